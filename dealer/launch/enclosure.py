"""Where other people's code is built and run: a scratch copy, a bare environment, and caps."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dealer import system
from dealer.launch import sandbox
from dealer.launch.child import Child
from dealer.launch.guard import MAX_THREADS, MAX_WRITTEN_BYTES, MB, Caps
from dealer.launch.interpreters import describe_python
from dealer.launch.workspace import Command, Setup, Workspace

DEFAULT_MEMORY = 1024 * MB

_ENVIRONMENT = {
    "USER": "player",
    "LANG": "C.UTF-8",
    "PYTHONHASHSEED": "0",  # Or the order of a set, and so a result, could differ between runs.
    "PYTHONDONTWRITEBYTECODE": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}
_WINDOWS_NEEDS = ("SYSTEMROOT", "PATH", "PATHEXT", "COMSPEC")


@dataclass(frozen=True)
class Walls:
    """What stands between a player and the machine, beyond the caps."""

    sandbox: bool = False
    user: str | None = None
    secrets: tuple[Path, ...] = ()
    """What the sandbox must hide even if it lies in a folder that the interpreter needs."""


class Enclosure(Workspace):
    def __init__(self, setup: Setup, walls: Walls) -> None:
        super().__init__(setup)
        self._walls = walls

    def python(self) -> str:
        # A version manager's shim would not work in the bare environment.
        return describe_python(super().python()).executable

    def admit(self, path: Path) -> tuple[Path, Path]:
        return self._copy_in(path)

    def start(self, command: Command, **options: Any) -> Child:
        walls, argv, cwd = self._walls, command.argv, command.cwd or self.scratch
        temporary = self.scratch / "tmp"
        temporary.mkdir(exist_ok=True)
        if walls.sandbox:
            python = describe_python(self.python())
            argv = sandbox.wrap(argv, self.scratch, temporary, cwd, python, walls.secrets)
        if walls.user:
            options |= system.account(walls.user)
            system.give_away(self.scratch, options["user"], options["group"])
        return Child(
            argv,
            cwd=cwd,
            env={**_environment(temporary), **command.env},
            show_stderr=self.setup.show_stderr,
            caps=Caps(self.setup.memory, self.scratch, sandbox.OWN_PROCESSES * walls.sandbox),
            wrapped=walls.sandbox,
            # A file may grow just past the guard's cap, so that the guard names the cause.
            preexec_fn=system.kernel_limits(
                MAX_WRITTEN_BYTES + MB, MAX_THREADS if walls.user else None
            ),
            **options,
        )


def _environment(temporary: Path) -> dict[str, str]:
    folders = dict.fromkeys(("HOME", "TMPDIR", "TEMP", "TMP"), str(temporary))
    if system.POSIX:
        return {**_ENVIRONMENT, **folders, "PATH": "/usr/local/bin:/usr/bin:/bin"}
    return {**_ENVIRONMENT, **folders, **{n: os.environ.get(n, "") for n in _WINDOWS_NEEDS}}
