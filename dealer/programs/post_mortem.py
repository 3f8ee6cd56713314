"""Why a program ended too soon, and whose fault that was."""

import os
import re
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from dealer.faults import MachineFault, PlayerFault
from dealer.programs.child import Child
from dealer.programs.guard import MAX_WRITTEN_BYTES
from dealer.programs.stderr import headline
from protocol.text import printable

_EXIT_SECONDS = 1
_REQUESTS_TO_STOP = "SIGKILL", "SIGTERM", "SIGHUP"  # No bug in a program raises these by itself.
_SENDS_SIGNALS = r"\b(?:kill|killpg|pthread_kill|raise_signal) ?\(|\braise ?\( ?(?:SIG|\d)|\bkill -"
_DISK_FULL = "No space left on device", "Disk quota exceeded", "not enough space on the disk"
_MISSING_FILE = r"(?i)No such file|NoSuchFile|FileNotFound|ENOENT|not found|cannot find|not open"
_CLOSED_READER = r"NoSuchElementException.*\n.*Scanner|IOException: Stream closed"


@dataclass(frozen=True)
class Clues:
    """What was known of the player before it started."""

    code: str = ""
    """Its source, or else its command line."""
    only_defines: bool = False
    """Whether it is Python that has functions but reads no input."""
    away_from: Path | None = None
    """The folder of a lone file, if it runs somewhere else."""
    doubts: tuple[str, ...] = ()
    """Notes on other files, worth giving only if this one fails at once."""


def why_it_left(child: Child, clues: Clues) -> PlayerFault:
    """For a player whose output ended while a reply was needed. Any other fault is raised."""
    exited = child.wait(_EXIT_SECONDS)
    child.check_caps()
    if not exited:
        return PlayerFault("crashed", "the player closed its output while a reply was needed")
    check_machine(child, "the player", clues.code)
    errors = child.errors.last_lines()
    why, advice = headline(errors), ""
    if not child.exit_code and clues.only_defines:
        why = " (it has no loop that reads the dealer's lines and prints its moves)"
        advice = (
            "A function alone is not a player. `slackjack new python` writes a starter that has the"
            " loop: put your strategy in its should_hit."
        )
    elif re.search(_CLOSED_READER, errors):
        advice = (
            "Make only one Scanner or reader on System.in, and keep it open: each new one takes"
            " several lines at once, and closing one closes the input."
        )
    if clues.away_from and (name := _file_left_behind(clues.away_from, clues.code, errors)):
        advice = (
            f"It seems to need {printable(name)}, which lies beside it. Name the whole folder as"
            " the player, and hand in the whole folder."
        )
    cause = f"the player {child.describe_exit()} while a reply was needed{why}"
    return PlayerFault("crashed", cause, advice)


def check_machine(child: Child, name: str, code: str = "") -> None:
    """Raise MachineFault if a child ended for a reason that lies with this machine.

    No system says who sent a signal, so a program whose `code` sends signals is taken to have.
    """
    if child.fatal_signal in _REQUESTS_TO_STOP and not _sends_signals(code):
        cause = f"{name} {child.describe_exit()}, from outside: did this machine run out of memory?"
        raise MachineFault(cause, "crashed")
    errors = child.errors.last_lines()
    if child.wrapped and re.fullmatch(r"bwrap: (?!execvp).*", errors) and "bwrap" not in code:
        raise MachineFault(f"the sandbox could not be set up ({errors})")
    if any(words in errors for words in _DISK_FULL):
        import tempfile

        # Anyone can print those words, so look.
        if shutil.disk_usage(folder := tempfile.gettempdir()).free < MAX_WRITTEN_BYTES:
            raise MachineFault(f"{name} failed because the disk of {folder} is full", "crashed")


def _sends_signals(code: str) -> bool:
    """The code may be in several languages, so what is a comment in any of them is left out."""
    from dealer.programs.code import without_comments

    return bool(
        re.search(_SENDS_SIGNALS, without_comments(without_comments(code, "python"), "java"))
    )


def _file_left_behind(folder: Path, code: str, errors: str) -> str | None:
    """A file or folder beside the player that it could not open."""
    # Of the paths in its complaint, not those in a traceback's lines on where it happened.
    complaints = [line for line in errors.splitlines() if re.search(_MISSING_FILE, line)]
    named = set(re.split(r"""[/\\'":()]""", "'".join(complaints)))
    named = {*map(str.strip, named), *(word for part in named for word in part.split())}
    with suppress(OSError):
        found = [name for name in sorted(os.listdir(folder)) if name in named]
        return next((name for name in found if name.partition(".")[0] in code), None)
    return None
