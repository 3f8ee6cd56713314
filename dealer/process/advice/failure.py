"""What is known about a player that failed, and the form of the advice that it gets."""

from collections.abc import Callable, Sequence
from math import inf
from pathlib import Path
from typing import Literal, NamedTuple

Kind = Literal["build", "exit", "memory", "bad_reply", "no_reply", "input_unread", "input_full"]


class SourceFacts(NamedTuple):
    """What a player's files showed before it started. Nothing is known of a remote player."""

    code: str = ""
    """Its source without the comments, or else its command line."""
    language: str = ""
    version: Callable[[], str] = str
    """Names what compiles or runs it, such as `Python 3.11.7`."""
    file_names: frozenset[str] = frozenset()
    """The names of its source files."""
    folders: tuple[Path, ...] = ()
    """The folder of its file as the user gave it, and those above that in a hand-in."""
    left_its_folder: bool = False
    """Whether it is a lone file that runs somewhere else."""
    has_no_loop: bool = False
    """Whether it is Python that never reads its input."""
    not_unicode: str = ""
    """The name of a source file that was saved in a code page, if there is one."""
    packages: Sequence[str] | None = None
    """The Python packages that its lab allows, if it has a lab."""


class Failure(NamedTuple):
    kind: Kind
    stdout: bytes = b""
    """The line that was not a move, or the start of a line that was never finished."""
    stderr: str = ""
    source: SourceFacts = SourceFacts()
    asked_for_working: bool = False
    has_replied: bool = False
    is_computing: bool | None = None
    """Whether a silent player was using the processor. That cannot be seen across a socket."""
    signal: str | None = None
    """The name of the signal that killed it."""
    memory_cap: float = inf


class Advice(NamedTuple):
    hint: str
    true_cause: str = ""
    """What to add to the error's first line, which is all that a class's table shows."""
