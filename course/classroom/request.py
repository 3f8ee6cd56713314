"""What the instructor asked for, with what the output folder remembers filled in."""

import os
from dataclasses import dataclass, replace
from math import inf
from pathlib import Path

from course.classroom.settings import RememberedOptions, RunSettings, flag
from course.classroom.store import Store
from course.lms.spreadsheet import read_file
from dealer.deck import secret_seed
from dealer.faults import InputError
from dealer.files import same_file
from dealer.lab.settings import Lab, LabFile
from dealer.process.interpreters import describe_python
from dealer.process.workspace import DEFAULT_MEMORY, Setup, find_python
from protocol.text import decode_file, quote

GRADEBOOK = "gradebook.csv"

_NONE = "none"
"""As the value of an option that names something, it does what --forget does."""
_COPIES = {
    "lab": "given/lab.toml",
    "adjust": "given/adjust.csv",
    "gradebook": "given/gradebook.csv",
}


@dataclass(frozen=True, kw_only=True)
class Request:
    """One `class` command, as it was typed."""

    path: Path
    out: Path
    given: RememberedOptions
    lab_file: LabFile | None
    """The file that `given` names. It has been read already, and a pipe cannot be read twice."""
    forget: tuple[str, ...]
    """The names of the remembered options to drop."""
    seed: str | None
    setup: Setup
    """How players are started. Its `sandbox` is "on" or "off", since "auto" has been settled."""
    regrade: tuple[str, ...]
    jobs: int


class Inputs:
    """The options, files and lab that a run goes by: the request's, or else the folder's.

    A remembered file is read again from where it was, or from the folder's copy if it is gone.
    """

    def __init__(self, request: Request, store: Store) -> None:
        self.notes: list[str] = []
        self._store = store
        earlier, remembered = store.earlier()
        self.options = self._merged(request, remembered)
        self.files = {
            name: self._read(name, path, given=getattr(request.given, name) is not None)
            for name in _COPIES
            if (path := getattr(self.options, name))
        }
        if file := request.lab_file:
            self.files["lab"] = file.text.encode()
        elif self.options.lab:
            file = LabFile(self.options.lab, decode_file(self.files["lab"]))
        self.lab = replace(file.over(Lab()) if file else Lab(), **self.options.lab_values())
        self.settings = _settings(self.lab, request, self.options.python, earlier)
        if conflicts := earlier and self.settings.conflicts_with(earlier):
            raise InputError(
                f"{store.out} was graded with {', '.join(conflicts)}. Use the same settings, or"
                " choose another --out. Limits may be raised and the scheme changed."
            )

    def remember(self) -> None:
        """Store these inputs. Do so once they are found good, or a mistake would stick."""
        for name, content in self.files.items():
            self._store.write(_COPIES[name], content)
        # Its full path, since the next command may be typed in another folder.
        self._store.adopt(self.settings, replace(self.options, python=self.settings.python))

    def _merged(self, request: Request, remembered: RememberedOptions) -> RememberedOptions:
        given = request.given.by_name()
        recalled = {
            name: value
            for name, value in remembered.by_name().items()
            if name not in given and name not in request.forget
        }
        if recalled:
            typed = [
                f"{flag(name)} {each or quote(each)}"
                for name, value in recalled.items()
                for each in (value if isinstance(value, tuple) else [value])
            ]
            self.notes.append(f"As before: {', '.join(typed)}. --forget drops one.")
        kept = {
            name: os.path.abspath(value) if name in _COPIES else value
            for name, value in given.items()
            if value not in (_NONE, (_NONE,))
        }
        return RememberedOptions.from_names(recalled | kept)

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


def _settings(
    lab: Lab, request: Request, python: str | None, earlier: RunSettings | None
) -> RunSettings:
    limits, memory = lab.time_limits, lab.memory or DEFAULT_MEMORY
    return RunSettings(
        seed=request.seed or (earlier.seed if earlier else secret_seed()),
        games=lab.games,
        python=python and describe_python(find_python(python)).executable,
        sandbox=request.setup.sandbox == "on",
        timeout=None if limits.timeout == inf else limits.timeout,
        time_limit=None if limits.time_limit == inf else limits.time_limit,
        memory=None if memory == inf else int(memory),
        rules=lab.rules,
    )
