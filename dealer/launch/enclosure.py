"""Where other people's code is built and run: a scratch copy, a bare environment, and caps."""

import os
from pathlib import Path
from typing import Any

from dealer import system
from dealer.launch import sandbox
from dealer.launch.child import Child
from dealer.launch.guard import MAX_THREADS, MAX_WRITTEN_BYTES, MB, Caps
from dealer.launch.interpreters import describe_python
from dealer.launch.workspace import DEFAULT_MEMORY, Command, Setup, Workspace

_ENVIRONMENT = {
    "USER": "player",
    "LANG": "C.UTF-8",
    "PYTHONHASHSEED": "0",  # Or the order of a set, and so a result, could differ between runs.
    "PYTHONDONTWRITEBYTECODE": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}
_WINDOWS_NEEDS = ("SYSTEMROOT", "PATH", "PATHEXT", "COMSPEC")


class Enclosure(Workspace):
    def __init__(self, setup: Setup, sandboxed: bool) -> None:
        super().__init__(setup)
        self.memory = setup.memory or DEFAULT_MEMORY
        self._sandboxed = sandboxed

    def python(self) -> str:
        # A version manager's shim would not work in the bare environment.
        return describe_python(super().python()).executable

    def admit(self, path: Path) -> tuple[Path, Path]:
        return self._copy_in(path)

    def start(self, command: Command, **options: Any) -> Child:
        setup, argv, cwd = self.setup, command.argv, command.cwd or self.scratch
        temporary = self.scratch / "tmp"
        temporary.mkdir(exist_ok=True)
        if self._sandboxed:
            python = describe_python(self.python())
            argv = sandbox.wrap(argv, self.scratch, temporary, cwd, python, setup.secrets)
        if setup.user:
            options |= system.account(setup.user)
            system.give_away(self.scratch, options["user"], options["group"])
        return Child(
            argv,
            cwd=cwd,
            env={**_environment(temporary), **command.env},
            show_stderr=self.setup.show_stderr,
            caps=Caps(self.memory, self.scratch, sandbox.OWN_PROCESSES * self._sandboxed),
            tidy=self.tidy,
            wrapped=self._sandboxed,
            # A file may grow just past the guard's cap, so that the guard names the cause.
            preexec_fn=system.kernel_limits(
                MAX_WRITTEN_BYTES + MB, MAX_THREADS if setup.user else None
            ),
            **options,
        )


def _environment(temporary: Path) -> dict[str, str]:
    folders = dict.fromkeys(("HOME", "TMPDIR", "TEMP", "TMP"), str(temporary))
    if system.POSIX:
        return {**_ENVIRONMENT, **folders, "PATH": "/usr/local/bin:/usr/bin:/bin"}
    return {**_ENVIRONMENT, **folders, **{n: os.environ.get(n, "") for n in _WINDOWS_NEEDS}}
