"""What the instructor asked for, with what the output folder remembers filled in."""

import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from math import inf
from pathlib import Path
from typing import Any, get_args

from course.classroom import formats
from course.classroom.store import Store
from course.lms.gradebook import read_gradebook
from course.lms.imports import BONUSES, GRADEBOOK
from course.lms.spreadsheet import MAX_BYTES
from dealer.answers import PRACTICE_SEEDS
from dealer.deck import secret_seed
from dealer.faults import InputError, Limit
from dealer.files import MB, read_at_most, same_file
from dealer.lab.settings import SETTINGS, Lab, LabFile
from dealer.process.interpreters import describe_python, lacking_packages
from dealer.process.workspace import DEFAULT_MEMORY, find_python
from dealer.reports import words
from protocol.rules import LAB_RULES, Rules
from protocol.text import decode_file, listed, quote

_COPIES = {
    "lab": "given/lab.toml",
    "adjust": "given/adjust.csv",
    "gradebook": "given/gradebook.csv",
}
OPTIONS: dict[str, Any] = {
    **dict.fromkeys(_COPIES, str),
    "entry": tuple[str, ...],
    "assignment": str,
    "out_of": float,
    "python": str,
}
"""The type of each option that a folder remembers, besides those that override the lab file."""


@dataclass(frozen=True, kw_only=True)
class Request:
    """One `class` command. Most fields are named after their options."""

    path: Path
    out: Path
    given: dict[str, Any]
    """The options that the folder is to remember, by name."""
    lab_file: LabFile | None
    """The file that --lab names. It has been read already, and a pipe cannot be read twice."""
    forget: tuple[str, ...]
    seed: str | None
    sandbox: bool
    regrade: tuple[str, ...]
    drop: tuple[str, ...]
    keep: tuple[str, ...]
    replace: tuple[str, ...]
    on_time: bool
    jobs: int | None


@dataclass(frozen=True, kw_only=True)
class RunSettings:
    """How every run of one class is played, late work included. A limit of None is no limit."""

    seed: str
    games: int
    python: str | None
    sandbox: bool
    timeout: float | None
    time_limit: float | None
    memory: int | None
    rules: Rules = LAB_RULES

    def conflicts_with(self, later: "RunSettings") -> list[str]:
        """Say how each setting was given that `later` changes, unless that only raises a limit."""
        as_given = {
            "seed": "another seed (leave --seed out to keep it)",
            "games": f"--games {self.games}",
            "python": f"--python {self.python}" if self.python else "no --python",
            "sandbox": f"--sandbox {'on' if self.sandbox else 'off'}",
            "timeout": f"--timeout {self.timeout or 0:.12g}",
            "time_limit": f"--time-limit {self.time_limit or 0:.12g}",
            "memory": f"--memory {self.memory // MB}M" if self.memory else "--memory 0",
            "rules": f"other rules ({words.rules(self.rules)})",
        }
        was, now = vars(self), vars(later)
        raised = [name for name in get_args(Limit) if (now[name] or inf) > (was[name] or inf)]
        return [as_given[name] for name in was if was[name] != now[name] and name not in raised]


class Inputs:
    """The options, files and lab that a command goes by: the request's, or else the folder's."""

    def __init__(self, request: Request, store: Store) -> None:
        self.request, self.store = request, store
        self.notes: list[str] = []
        earlier, remembered, self._checksums = _read_class_file(store)
        self.options = self._recalled(remembered) | request.given
        self.files = {name: self._read(name) for name in _COPIES if name in self.options}
        # Paths are stored whole, since the next command may be typed in another folder.
        self.options |= {name: os.path.abspath(self.options[name]) for name in self.files}
        self.lab = self._lab(earlier)
        self.settings = self._settings(earlier)
        if conflicts := earlier and earlier.conflicts_with(self.settings):
            raise InputError(
                f"{store.out} was graded with {', '.join(conflicts)}. Use the same settings, or"
                " choose another --out. Limits may be raised and the scheme changed."
            )
        self.export = formats.checksum(self.files["gradebook"]) if "gradebook" in self.files else ""
        """A checksum of the gradebook's export."""
        self.book, self.title = None, self.options.get("assignment") or self.lab.title
        if path := self.options.get("gradebook"):
            is_named, data = bool(self.options.get("assignment")), self.files["gradebook"]
            self.book = read_gradebook(data, Path(path).name, self.title, insist=is_named)
            if not self.book.export.is_worksheet:
                self.title = self.book.column.title

    def has_file(self, name: str) -> bool:
        """Tell whether an option names a file of this name."""
        return any(Path(self.options[option]).name == name for option in self.files)

    def settle_column(self, titles: Sequence[str]) -> None:
        """Refuse a column that --assignment did not name, if the lab or `titles` contradict it."""
        if self.book and not self.book.export.is_worksheet and not self.options.get("assignment"):
            own = [self.lab.title] if self.lab.title != Lab.title else []
            self.book.check_column([*own, *titles])
            # The next export will have grades in it, and so no longer settles the column alone.
            self.options["assignment"] = self.title

    def remember(self) -> None:
        """Store these inputs. Do so once they are found good, or a mistake would stick."""
        checksums = {}
        for name, content in self.files.items():
            checksums[_COPIES[name]] = formats.checksum(content)
            self.store.write(_COPIES[name], content)
        options = {name: self.options.get(name) for name in OPTIONS}
        options["python"] = self.settings.python  # Its whole path.
        options["over_lab"] = {
            key: as_typed(key, value) for key, value in self.options.items() if key in SETTINGS
        }
        settings = asdict(self.settings)
        self.store.write_json("class.json", settings=settings, memory=options, checksums=checksums)

    def _recalled(self, remembered: dict[str, Any]) -> dict[str, Any]:
        """Return the remembered options that are neither given again nor to be forgotten."""
        dropped = *self.request.given, *self.request.forget
        recalled = {name: value for name, value in remembered.items() if name not in dropped}
        typed = []
        for name, value in recalled.items():
            for each in value if name == "entry" else [value]:
                typed.append(f"--{name.replace('_', '-')} {as_typed(name, each) or quote('')}")
        if typed:
            self.notes.append(f"As before: {', '.join(typed)}. --forget drops one.")
        return recalled

    def _read(self, name: str) -> bytes:
        """Read an option's file. If a remembered one is gone, read the folder's copy of it."""
        path, is_given = self.options[name], name in self.request.given
        if any(same_file(Path(path), self.store.out / each) for each in (GRADEBOOK, BONUSES)):
            raise InputError(f"--{name} must not be {path}, which is where the grades are written")
        if name == "lab" and self.request.lab_file:
            return self.request.lab_file.text.encode()
        copy, checksum = self.store.read(_COPIES[name]), self._checksums.get(_COPIES[name])
        if checksum and checksum != formats.checksum(copy or b""):  # Format 2 has no checksums.
            copy = None
        if is_given or os.path.isfile(path):
            content = read_at_most(Path(path), MAX_BYTES)
            if not is_given and copy and decode_file(copy) != decode_file(content):
                self.notes.append(f"{path} has been edited, and was read again.")
            return content
        if copy is None:
            raise InputError(
                f"{path} is gone, and the folder's copy of it is damaged. Give --{name} again."
            )
        self.notes.append(f"{path} is gone, so the folder's copy of it was used.")
        return copy

    def _lab(self, earlier: RunSettings | None) -> Lab:
        # A folder keeps the cap that it was graded under, whatever the default is by now.
        lab = Lab(memory=(earlier.memory or inf) if earlier else None)
        if "lab" in self.files:
            lab = LabFile(self.options["lab"], decode_file(self.files["lab"])).over(lab)
        return replace(lab, **{key: each for key, each in self.options.items() if key in SETTINGS})

    def _settings(self, earlier: RunSettings | None) -> RunSettings:
        lab, seed, python = self.lab, self.request.seed, self.options.get("python")
        if seed in PRACTICE_SEEDS and not earlier:
            raise InputError(
                f"students' kits hold the cards and the answers of the seed {seed}. Leave out"
                " --seed, and the class is dealt secret cards."
            )
        # A player that does without a missing package would play worse, and never say so.
        if lacking := lacking_packages(lab.packages, find_python(python)):
            raise InputError(
                f"the lab allows {listed(lacking)}, which the class's Python lacks. Install that,"
                " or give --python."
            )
        limits, memory = lab.time_limits, lab.memory or DEFAULT_MEMORY
        return RunSettings(
            seed=seed or (earlier.seed if earlier else secret_seed()),
            games=lab.games,
            python=python and describe_python(find_python(python)).executable,
            sandbox=self.request.sandbox,
            timeout=None if limits.timeout == inf else limits.timeout,
            time_limit=None if limits.time_limit == inf else limits.time_limit,
            memory=None if memory == inf else int(memory),
            rules=lab.rules,
        )


def _read_class_file(store: Store) -> tuple[RunSettings | None, dict[str, Any], dict[str, str]]:
    """Return a folder's settings, its options, and the checksums of its copies of their files."""
    if not (path := store.folder / "class.json").exists():
        results = "saved/*.json", "results.json", "grades.csv"
        if found := [each for pattern in results for each in store.out.glob(pattern)]:
            raise InputError(
                f"{found[0]} exists but {path} does not, so these results cannot be added to."
                " Choose another --out."
            )
        return None, {}, {}
    try:
        data = store.read_json(path.name)
        stored = data["memory"] if data["format"] > 1 else {}
        stored |= stored.pop("over_lab", {})  # Early in format 2, late_penalty lay outside that.
        options = {name: _option(name, each) for name, each in stored.items() if each is not None}
        checksums = formats.read(dict[str, str], data.get("checksums", {}))
        return formats.read(RunSettings, data["settings"]), options, checksums
    except formats.DAMAGED:
        raise InputError(
            f"{path} is damaged. Choose another --out; to deal the same cards, give the seed in"
            " results.json as --seed."
        ) from None


def _option(name: str, stored: object) -> object:
    if name in OPTIONS:
        return formats.read(OPTIONS[name], stored)
    return SETTINGS[name].kind.from_toml(stored)


def as_typed(name: str, value: object) -> str:
    """Write the value of an option as it would be typed."""

    def exact(part: object) -> str:
        return f"{part:.9f}".rstrip("0").rstrip(".") if isinstance(part, float) else str(part)

    written = SETTINGS[name].kind.to_toml(value) if name in SETTINGS else value
    return ",".join(map(exact, written)) if isinstance(written, tuple) else exact(written)
