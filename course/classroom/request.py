"""What the instructor asked for, with what the output folder remembers filled in."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from math import inf
from pathlib import Path

from course.classroom.settings import Memory, Settings
from course.classroom.store import Store
from course.lms.spreadsheet import read_file
from dealer.deck import secret_seed
from dealer.faults import InputError
from dealer.files import same_file
from dealer.grading.lab import Lab, LabFile
from dealer.programs.interpreters import describe_python
from dealer.programs.workspace import DEFAULT_MEMORY, Setup, find_python
from protocol.text import decode_file

FORGET = "none"
"""Given to an option that the folder remembers, it stands for leaving that option out."""
GRADEBOOK = "gradebook.csv"

_COPIES = {
    "lab": "given/lab.toml",
    "adjust": "given/adjust.csv",
    "gradebook": "given/gradebook.csv",
}


@dataclass(frozen=True, kw_only=True)
class Request:
    path: Path
    out: Path
    given: Memory
    """Those of the options that a folder remembers which were given this time."""
    lab_with: Callable[[LabFile | None], Lab]
    """The lab that the options make of this lab file."""
    seed: str | None
    setup: Setup
    """Its sandbox is on or off."""
    regrade: tuple[str, ...]
    jobs: int


class Inputs:
    """A remembered file is read again from where it was, or from our copy if it is gone."""

    def __init__(self, request: Request, store: Store) -> None:
        self.notes: list[str] = []
        self._store = store
        earlier, remembered = store.earlier()
        self.memory = self._merged(request.given, remembered)
        self.files = {
            name: self._read(name, path, given=getattr(request.given, name) is not None)
            for name in _COPIES
            if (path := getattr(self.memory, name))
        }
        file = self.memory.lab and LabFile(self.memory.lab, decode_file(self.files["lab"]))
        self.lab = request.lab_with(file or None)
        if self.memory.late_penalty is not None:
            self.lab = replace(self.lab, late_penalty=self.memory.late_penalty)
        self.settings = _settings(self.lab, request, earlier)
        if conflicts := earlier and self.settings.conflicts_with(earlier):
            raise InputError(
                f"{store.out} was graded with {', '.join(conflicts)}. Use the same settings, or"
                " choose another --out. Limits may be raised and the scheme changed."
            )

    def remember(self) -> None:
        """Only once they have been found good, so that a mistake does not stick."""
        for name, content in self.files.items():
            self._store.write(_COPIES[name], content)
        self._store.adopt(self.settings, self.memory)

    def _merged(self, given: Memory, remembered: Memory) -> Memory:
        values, recalled = {}, []
        for name, value in vars(given).items():
            if value is None and (value := getattr(remembered, name)) is not None:
                shown = f"{value:g}" if name == "late_penalty" else value
                for each in shown if isinstance(shown, tuple) else [shown]:
                    recalled.append(f"--{name.replace('_', '-')} {each}")
            elif value in (FORGET, (FORGET,)):
                value = None
            elif value and name in _COPIES:
                value = os.path.abspath(value)
            values[name] = value
        if recalled:
            self.notes.append(f"As before: {', '.join(recalled)}.")
        return Memory(**values)

    def _read(self, name: str, path: str, *, given: bool) -> bytes:
        if same_file(Path(path), self._store.out / GRADEBOOK):
            raise InputError(f"--{name} must not be {path}, which is where the grades are written")
        copy = None if given else self._store.read(_COPIES[name])
        if copy is not None and not os.path.isfile(path):
            self.notes.append(f"{path} is gone, so the folder's copy of it was used.")
            return copy
        content = read_file(Path(path))
        if copy not in (None, content):
            self.notes.append(f"{path} has been edited, and was read again.")
        return content


def _settings(lab: Lab, request: Request, earlier: Settings | None) -> Settings:
    limits, memory, python = lab.time_limits, lab.memory or DEFAULT_MEMORY, request.setup.python
    return Settings(
        seed=request.seed or (earlier.seed if earlier else secret_seed()),
        games=lab.games,
        python=python and describe_python(find_python(python)).executable,
        sandbox=request.setup.sandbox == "on",
        timeout=None if limits.timeout == inf else limits.timeout,
        time_limit=None if limits.time_limit == inf else limits.time_limit,
        memory=None if memory == inf else int(memory),
        rules=lab.rules,
    )
