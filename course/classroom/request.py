"""What the instructor asked for, with what the output folder remembers filled in."""

import os
from dataclasses import dataclass, replace
from math import inf
from pathlib import Path

from course.classroom.settings import RememberedOptions, RunSettings, flag
from course.classroom.store import Store
from course.lms.imports import BONUSES, GRADEBOOK
from course.lms.spreadsheet import MAX_BYTES
from dealer.answers import PRACTICE_SEEDS
from dealer.deck import secret_seed
from dealer.faults import InputError
from dealer.files import read_at_most, same_file
from dealer.lab.settings import Lab, LabFile
from dealer.process.interpreters import describe_python, lacking_packages
from dealer.process.workspace import DEFAULT_MEMORY, Setup, find_python
from protocol.text import decode_file, listed, quote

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
    drop: tuple[str, ...]
    keep: tuple[str, ...]
    replace: tuple[str, ...]
    on_time: bool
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
        # A folder keeps the cap that it was graded under, whatever the default is by now.
        lab = Lab(memory=earlier.limit("memory") if earlier else None)
        self.lab = replace(file.over(lab) if file else lab, **self.options.lab_values())
        self.settings = _settings(self.lab, request, self.options.python, earlier)
        if conflicts := earlier and self.settings.conflicts_with(earlier):
            raise InputError(
                f"{store.out} was graded with {', '.join(conflicts)}. Use the same settings, or"
                " choose another --out. Limits may be raised and the scheme changed."
            )

    def remember(self) -> None:
        """Store these inputs. Do so once they are found good, or a mistake would stick."""
        copies = {_COPIES[name]: content for name, content in self.files.items()}
        # Its full path, since the next command may be typed in another folder.
        self._store.adopt(self.settings, replace(self.options, python=self.settings.python), copies)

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
        }
        return RememberedOptions.from_names(recalled | kept)

    def _read(self, name: str, path: str, *, given: bool) -> bytes:
        if any(same_file(Path(path), self._store.out / each) for each in (GRADEBOOK, BONUSES)):
            raise InputError(f"--{name} must not be {path}, which is where the grades are written")
        copy = None if given else self._store.copy(_COPIES[name])
        if not given and not os.path.isfile(path):
            if copy is None:
                raise InputError(
                    f"{path} is gone, and the folder's copy of it is damaged. Give --{name} again."
                )
            self.notes.append(f"{path} is gone, so the folder's copy of it was used.")
            return copy
        content = read_at_most(Path(path), MAX_BYTES)
        if copy not in (None, content):
            self.notes.append(f"{path} has been edited, and was read again.")
        return content


def _settings(
    lab: Lab, request: Request, python: str | None, earlier: RunSettings | None
) -> RunSettings:
    if request.seed in PRACTICE_SEEDS and not earlier:
        raise InputError(
            f"students' kits hold the cards and the answers of the seed {request.seed}. Leave out"
            " --seed, and the class is dealt secret cards."
        )
    # A player that does without a missing package would play worse, and never say so.
    if lacking := lacking_packages(lab.packages, find_python(python)):
        raise InputError(
            f"the lab allows {listed(lacking)}, which the class's Python lacks. Install that, or"
            " give --python."
        )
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
