"""What the instructor asked for, with what the output folder remembers filled in."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

from course.classroom.folder.settings import COPIES, Options, Remembered, RunSettings, as_typed
from course.classroom.folder.store import DAMAGED, SETTINGS, Store
from course.classroom.grading import Replies
from course.lms.download import checksum
from course.lms.export import BONUSES, GRADEBOOK
from course.lms.spreadsheet import MAX_BYTES
from dealer.answers import PRACTICE_SEEDS
from dealer.deck import secret_seed
from dealer.faults import InputError
from dealer.files import read_at_most, same_file
from dealer.lab import settings as lab_settings
from dealer.lab.settings import Lab, LabFile
from dealer.process.interpreters import describe_python, lacking_packages
from dealer.process.workspace import DEFAULT_MEMORY, find_python
from protocol.text import decode_file, listed, quote


@dataclass(frozen=True, kw_only=True)
class Request:
    """One `class` command. Most fields are named after their options."""

    path: Path | None
    out: Path
    options: Options
    over_lab: Mapping[str, Any]
    """The options that win over the lab file, by name."""
    lab_file: LabFile | None
    """The file that --lab names. It has been read already, and a pipe cannot be read twice."""
    forget: tuple[str, ...]
    seed: str | None
    sandbox: bool
    replies: Replies
    export_is_current: bool
    jobs: int | None


class GivenFile(NamedTuple):
    path: Path
    content: bytes
    saved_at: float = 0
    note: str = ""
    """What staff should know about a file that was not given again."""


@dataclass(frozen=True, kw_only=True)
class Inputs:
    """The options, files and lab that a command goes by: the request's, or else the folder's."""

    request: Request
    store: Store
    options: Options
    over_lab: Mapping[str, Any]
    files: Mapping[str, GivenFile]
    """By the name of the option."""
    lab: Lab
    settings: RunSettings
    notes: tuple[str, ...]

    @property
    def entries(self) -> tuple[str, ...]:
        return self.options.entry or ()

    @property
    def secrets(self) -> tuple[Path, ...]:
        """What no player may read."""
        return tuple(each.resolve() for each in (self.request.path, self.request.out) if each)

    def remember(self, assignment: str | None) -> None:
        """Store these inputs. Do so once they are found good, or a mistake would stick."""
        for name, file in self.files.items():
            self.store.write(COPIES[name], file.content)
        paths: dict[str, Any] = {
            name: path_from(self.store.out, file.path) for name, file in self.files.items()
        }
        remembered = Remembered(
            settings=self.settings,
            options=replace(
                self.options, **paths, assignment=assignment, python=self.settings.python
            ),
            over_lab={name: as_typed(name, value) for name, value in self.over_lab.items()},
            export_saved_at=self.files["gradebook"].saved_at if "gradebook" in self.files else 0,
            checksums={COPIES[name]: checksum(file.content) for name, file in self.files.items()},
        )
        self.store.save(SETTINGS, remembered)


def inputs_of(request: Request, store: Store) -> Inputs:
    """Fill in a request, and refuse settings that would be unfair to work already graded."""
    remembered = _remembered(store)
    earlier = remembered.settings if remembered else None
    given = {name: value for name, value in vars(request.options).items() if value is not None}
    replaced = {*given, *request.over_lab, *request.forget}
    stored = _stored_options(remembered, store) if remembered else {}
    recalled = {name: value for name, value in stored.items() if name not in replaced}

    copies = {name: _copy_of(name, remembered, store) for name in COPIES}
    saved_at = remembered.export_saved_at if remembered else 0
    files = {
        name: _recalled_file(name, Path(recalled[name]), copies[name], saved_at)
        for name in COPIES
        if name in recalled
    }
    files |= {name: _given_file(name, request) for name in COPIES if name in given}
    # A folder keeps the cap that it was graded under, whatever the default is by now.
    lab = Lab(memory=(earlier.memory or inf) if earlier else None)
    if "lab" in files:
        file = LabFile(str(files["lab"].path), decode_file(files["lab"].content))
        last_copy = None if "lab" in given else copies["lab"]
        recalled = _not_set_by(file, last_copy, recalled)
        lab = file.over(lab)

    chosen = recalled | given
    over_lab = {name: chosen.pop(name) for name in lab_settings.SETTINGS if name in chosen}
    over_lab |= request.over_lab
    lab = replace(lab, **over_lab)
    options = Options(**chosen)
    settings = _settings(request, lab, options.python, earlier)
    if conflicts := earlier and earlier.conflicts_with(settings):
        raise InputError(
            f"{store.out} was graded with {', '.join(conflicts)}. Use the same settings, or"
            " choose another --out. Limits may be raised and the scheme changed."
        )
    notes = filter(None, [_as_before(recalled), *(each.note for each in files.values())])
    return Inputs(
        request=request,
        store=store,
        options=options,
        over_lab=over_lab,
        files=files,
        lab=replace(lab, memory=settings.memory or inf),
        settings=settings,
        notes=tuple(notes),
    )


def path_from(folder: Path, path: Path) -> str:
    try:
        parent = os.path.relpath(os.path.realpath(path.parent), folder.resolve())
        return Path(parent, path.name).as_posix()
    except ValueError:  # On Windows, it is on another drive.
        return os.path.abspath(path)


def _remembered(store: Store) -> Remembered | None:
    path = store.folder / SETTINGS
    if not path.exists():
        results = "saved/runs", "results.json", "grades.csv"
        if found := [store.out / each for each in results if (store.out / each).exists()]:
            raise InputError(
                f"{found[0]} exists but {path} does not, so these results cannot be added to."
                " Choose another --out."
            )
        return None
    try:
        return store.load(SETTINGS, Remembered)
    except DAMAGED:
        raise store.damaged_settings() from None


def _stored_options(remembered: Remembered, store: Store) -> dict[str, Any]:
    """Read the remembered options, with each path made whole."""
    options = {name: value for name, value in vars(remembered.options).items() if value is not None}
    for name in COPIES.keys() & options.keys():
        options[name] = os.path.normpath(store.out.resolve() / options[name])
    try:
        kinds = {name: lab_settings.SETTINGS[name].kind for name in remembered.over_lab}
        return options | {name: kinds[name].from_toml(remembered.over_lab[name]) for name in kinds}
    except DAMAGED:
        raise store.damaged_settings() from None


def _copy_of(name: str, remembered: Remembered | None, store: Store) -> bytes | None:
    """Read the folder's copy of an option's file, unless it is missing or damaged."""
    copy = store.read(COPIES[name])
    is_whole = remembered and remembered.checksums.get(COPIES[name]) == checksum(copy or b"")
    return copy if is_whole else None


def _given_file(name: str, request: Request) -> GivenFile:
    path = Path(getattr(request.options, name))
    if any(same_file(path, request.out / each) for each in (GRADEBOOK, BONUSES)):
        raise InputError(f"--{name} must not be {path}, which is where the grades are written")
    if name == "lab" and request.lab_file:
        return GivenFile(path, request.lab_file.text.encode())
    content = read_at_most(path, MAX_BYTES)
    return GivenFile(path, content, os.path.getmtime(path))


def _recalled_file(name: str, path: Path, copy: bytes | None, saved_at: float) -> GivenFile:
    """Read a remembered file again, or the folder's copy. Unless edited, it keeps `saved_at`."""
    if os.path.isfile(path):
        content = read_at_most(path, MAX_BYTES)
        is_edited = copy and decode_file(copy) != decode_file(content)
        note = f"{path} has been edited, and was read again." if is_edited else ""
        return GivenFile(path, content, os.path.getmtime(path) if is_edited else saved_at, note)
    if copy is None:
        raise InputError(
            f"{path} is gone, and the folder's copy of it is damaged. Give --{name} again."
        )
    return GivenFile(path, copy, saved_at, f"{path} is gone, so the folder's copy of it was used.")


def _not_set_by(file: LabFile, last_copy: bytes | None, options: dict[str, Any]) -> dict[str, Any]:
    """Drop each remembered option whose key the lab file has set since that option was given.

    Without a `last_copy` to compare it with, all of the file is new.
    """
    names = options.keys() & lab_settings.SETTINGS.keys()
    with_options = replace(Lab(), **{name: options[name] for name in names})
    now = file.over(with_options)
    before = with_options
    with suppress(InputError):
        before = LabFile(file.name, decode_file(last_copy)).over(before) if last_copy else before
    outdated = {name for name in names if getattr(now, name) != getattr(before, name)}
    return {name: value for name, value in options.items() if name not in outdated}


def _as_before(recalled: Mapping[str, Any]) -> str:
    typed = [
        f"--{name.replace('_', '-')} {as_typed(name, each) or quote('')}"
        for name, value in recalled.items()
        for each in (value if name == "entry" else [value])
    ]
    return f"As before: {', '.join(typed)}. --forget drops one." if typed else ""


def _settings(
    request: Request, lab: Lab, python: str | None, earlier: RunSettings | None
) -> RunSettings:
    seed = request.seed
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
    limits = lab.time_limits
    memory = lab.memory or DEFAULT_MEMORY
    return RunSettings(
        seed=seed or (earlier.seed if earlier else secret_seed()),
        games=lab.games,
        python=python and describe_python(find_python(python)).executable,
        sandbox=request.sandbox,
        timeout=None if limits.timeout == inf else float(limits.timeout),
        time_limit=None if limits.time_limit == inf else float(limits.time_limit),
        memory=None if memory == inf else int(memory),
        rules=lab.rules,
    )
