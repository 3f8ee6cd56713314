"""Where a player's programs are built and run, when the user trusts them."""

import os
import shutil
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from math import inf
from pathlib import Path
from typing import Any, Literal

from dealer.errors import InputError, MachineFault
from dealer.files import scratch_folder
from dealer.launch.child import Child
from dealer.launch.guard import MB, Caps

Sandbox = Literal["auto", "on", "off"]
DEFAULT_MEMORY = 1024 * MB


@dataclass(frozen=True)
class Command:
    argv: list[str]
    cwd: Path | None = None
    env: Mapping[str, str] = field(default_factory=dict)
    """Added to the workspace's environment."""


@dataclass(frozen=True)
class Setup:
    """The user's choices about how players are run."""

    python: str | None = None
    show_stderr: bool = False
    spool_stderr: bool = False
    """Keep it so that `Child.new_errors` can place it between the moves."""
    entries: Sequence[str] = ()
    """Names of the file to start, in a submission that has several."""
    memory: float | None = None
    """In bytes. The default is no cap, or DEFAULT_MEMORY for a player that is not trusted."""
    sandbox: Sandbox = "off"
    user: str | None = None
    """Compile and run the player as this user."""
    trusted: bool = True
    """If not, it gets a scratch copy, a bare environment and caps, even with no sandbox."""
    secrets: tuple[Path, ...] = ()
    """What the sandbox must hide even if it lies in a folder that the interpreter needs."""


class Workspace(ExitStack):
    """The user's own folder and environment, with a temporary folder for what gets built."""

    def __init__(self, setup: Setup) -> None:
        super().__init__()
        self.setup = setup
        self.memory = setup.memory or inf
        self.copy: Path | None = None

    @cached_property
    def scratch(self) -> Path:
        return self.enter_context(scratch_folder())

    def python(self) -> str:
        return find_python(self.setup.python)

    def admit(self, path: Path) -> tuple[Path, Path | None]:
        """The file to start for a file, folder or zip, and the folder to start it in."""
        if is_bundle(path):
            return self._copy_in(path)
        return path.absolute(), None

    def holds(self, path: Path) -> bool:
        """Whether `path` is in the copy of a submission, all of which belongs to the player."""
        return self.copy is not None and path.is_relative_to(self.copy)

    def start(self, command: Command, **options: Any) -> Child:
        return Child(
            command.argv,
            cwd=command.cwd,
            env={**os.environ, **command.env},
            show_stderr=self.setup.show_stderr,
            caps=Caps(self.memory) if self.memory < inf else None,
            tidy=self.tidy,
            **options,
        )

    def tidy(self, text: str) -> str:
        """`text` without the temporary folder's name, which differs on every run."""
        if "scratch" in vars(self):
            for folder in self.scratch / "submission", self.scratch / "sources", self.scratch:
                text = text.replace(f"{folder}{os.sep}", "")
        return text

    def _copy_in(self, path: Path) -> tuple[Path, Path]:
        from dealer.submissions.entry import find_entry
        from dealer.submissions.staging import stage_path

        self.copy = copy = self.scratch / "submission"
        stage_path(path, copy)
        entry = copy / (find_entry(copy, self.setup.entries) if is_bundle(path) else path.name)
        return entry, entry.parent


def is_bundle(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".zip"


def find_python(name: str | None) -> str:
    if name is None:
        return sys.executable
    if found := shutil.which(os.path.expanduser(name)):
        return os.path.abspath(found)
    raise InputError(f"--python: there is no program {name}")


def find_tool(name: str, needed_for: str) -> str:
    if found := shutil.which(name):
        return os.path.abspath(found)
    raise MachineFault(f"`{name}` is not installed, or not on PATH: {needed_for}")
