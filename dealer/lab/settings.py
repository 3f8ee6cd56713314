"""All that a course sets, and the lab file that holds it."""

import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, fields, replace
from datetime import datetime
from math import inf
from pathlib import Path
from typing import Any

from dealer.errors import InputError
from dealer.files import read_at_most
from dealer.game.table import LAB_GAMES
from dealer.grading.handout import STEP_OF_PLAYER, Step
from dealer.grading.scheme import LAB, Measure
from dealer.lab import values
from dealer.launch.guard import MB
from dealer.seats.lines import TimeLimits
from protocol.rules import LAB_RULES, Rules
from protocol.text import decode_file

MAX_BYTES = 2**20


@dataclass(frozen=True, kw_only=True)
class Lab:
    """Each field has the name of its option and of its key. None leaves a choice to the command."""

    title: str = "Slackjack"
    due: datetime | None = None
    games: int = LAB_GAMES
    packages: tuple[str, ...] = ()
    rules: Rules = LAB_RULES

    scale: tuple[values.Mark, ...] | None = None
    min_grade: float = LAB.min_grade
    grade_by: Measure | None = None
    rank_by: Measure = LAB.rank_by
    bonuses: tuple[float, ...] = LAB.bonuses
    late_penalty: float = 0

    timeout: float = 5
    time_limit: float | None = None
    memory: float | None = None

    def __post_init__(self) -> None:
        if self.min_grade > (self.scale or LAB.scale)[-1][1]:
            raise InputError("--min-grade (min_grade in a lab file) is above the top of the scale")

    @property
    def named_marks(self) -> list[tuple[str, float]]:
        return [(name, grade) for name, grade in self.scale or () if isinstance(name, str)]

    @property
    def step_marks(self) -> tuple[tuple[Step, float], ...]:
        """The least that a player gets for each step whose built-in player the scale names."""
        marks = self.named_marks
        return tuple(
            (STEP_OF_PLAYER[name], grade) for name, grade in marks if name in STEP_OF_PLAYER
        )

    def guaranteed(self, held: Iterable[Step]) -> float | None:
        return max((grade for step, grade in self.step_marks if step in held), default=None)

    @property
    def measure(self) -> Measure:
        """What a run is graded by."""
        return self.grade_by or ("skill" if self.named_marks else "average")

    @property
    def time_limits(self) -> TimeLimits:
        return TimeLimits(self.timeout, self.time_limit or default_time_limit(self.games))


def default_time_limit(games: int) -> float:
    return max(60, 300 * games / LAB_GAMES)


def _packages(given: object) -> tuple[str, ...]:
    if not isinstance(given, list) or not all(isinstance(each, str) for each in given):
        raise ValueError('give a list of names, such as ["numpy"]')
    return tuple(map(values.package, given))


def _as_option(read: Callable[[str], object]) -> Callable[[object], object]:
    """A value may be written as its option's text, or as the TOML that says the same."""

    def text(given: object) -> str:
        if isinstance(given, dict):
            return ",".join(f"{key}:{value}" for key, value in given.items())
        return ",".join(map(str, given)) if isinstance(given, list) else str(given)

    return lambda given: read(text(given))


_SECTIONS: dict[str, dict[str, Callable[[object], object]]] = {
    "": {
        "title": _as_option(values.title),
        "due": _as_option(values.due),
        "games": _as_option(values.games),
        "packages": _packages,
    },
    "rules": {field.name: lambda given: given for field in fields(Rules)},  # Rules checks them.
    "grading": {
        "scale": _as_option(values.scale),
        "min_grade": _as_option(values.number),
        "grade_by": _as_option(values.measure),
        "rank_by": _as_option(values.measure),
        "bonuses": _as_option(values.bonuses),
        "late_penalty": _as_option(values.number),
    },
    "limits": {
        "timeout": _as_option(values.seconds),
        "time_limit": _as_option(values.seconds),
        "memory": _as_option(values.memory),
    },
}


@dataclass(frozen=True)
class LabFile:
    name: str
    text: str

    @classmethod
    def read(cls, path: Path) -> "LabFile":
        return cls(str(path), decode_file(read_at_most(path, MAX_BYTES)))

    def over(self, base: Lab) -> Lab:
        """`base`, with what the file sets."""
        try:
            top = _parse(self.text)
            tables = {name: top.pop(name, {}) for name in _SECTIONS if name} | {"": top}
            found = {name: _read_section(name, table) for name, table in tables.items()}
            rules = _rules(found.pop("rules"))
        except ValueError as error:
            raise InputError(f"{self.name}: {error}") from None
        settings = {key: value for section in found.values() for key, value in section.items()}
        return replace(base, rules=rules, **settings)


def to_toml(lab: Lab) -> str:
    """A lab file that reads back as `lab`."""
    import json

    lines = []
    for section, keys in _SECTIONS.items():
        lines += [f"\n[{section}]"] if section else []
        source = asdict(lab.rules) if section == "rules" else vars(lab)
        for key in keys:
            if source[key] is not None:
                lines.append(f"{key} = {json.dumps(_plain(key, source[key]), ensure_ascii=False)}")
    return "\n".join(lines) + "\n"


def _plain(key: str, value: Any) -> object:
    if key == "scale":
        return ",".join(f"{_exact(score)}:{_exact(grade)}" for score, grade in value)
    if isinstance(value, datetime):
        return value.isoformat()
    if value == inf:
        return 0
    return f"{int(value) // MB}M" if key == "memory" else value


def _exact(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:.9f}".rstrip("0").rstrip(".")


def _parse(text: str) -> dict[str, Any]:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib

    try:
        return tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n"))
    except tomllib.TOMLDecodeError as error:
        place = str(error).rpartition("(at line ")[2].partition(",")[0]
        line = text.splitlines()[int(place) - 1 :][:1] if place.isdigit() else []
        shown = "".join(f": {each.strip()[:100]}" for each in line)
        raise ValueError(f"this is not TOML. {error}{shown}") from None
    except RecursionError:
        raise ValueError("its values are nested too deeply") from None


def _read_section(section: str, table: object) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise ValueError(f"{section} must be a section, which starts with the line [{section}]")
    found = {}
    for key, given in table.items():
        name = f"{section}.{key}".lstrip(".")
        if key not in _SECTIONS[section]:
            raise ValueError(f"there is no key {name}. {_instead_of(key, section)}")
        try:
            found[key] = _SECTIONS[section][key](given)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
    return found


def _rules(numbers: Mapping[str, int]) -> Rules:
    try:
        return Rules(**numbers)
    except ValueError as error:
        raise ValueError(f"rules.{error}") from None


def _instead_of(key: str, section: str) -> str:
    from difflib import get_close_matches

    for home, keys in _SECTIONS.items():
        if key in keys:
            return f"It belongs {f'under [{home}]' if home else 'at the top, before any section'}."
    choices: Iterable[str] = [
        *_SECTIONS[section],
        *(filter(None, _SECTIONS) if not section else ()),
    ]
    if close := get_close_matches(key.lower(), list(choices), n=1):
        return f"Did you mean {close[0]}?"
    return f"The keys here are {', '.join(choices)}."
