"""All that a course sets, and the lab file that holds it."""

import sys
from dataclasses import asdict, dataclass, field, fields, replace
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple, get_args

from dealer.faults import InputError
from dealer.files import MB, read_at_most
from dealer.lab import kinds
from dealer.lab.scheme import LAB, Measure, Ties
from dealer.lab.steps import ADVANCED_STEPS, STEPS, Step
from dealer.seats.timed_lines import START_SECONDS, TimeLimits
from dealer.table import LAB_GAMES
from protocol.rules import LAB_RULES, Rules
from protocol.text import decode_file

LAB_MEMORY = 400 * MB
"""A lab file's cap unless it sets one. With the dealer, it fits Gradescope's usual container."""

_MEASURE = kinds.one_of(*get_args(Measure))


class Setting(NamedTuple):
    """What the lab file and the command line need to know about one field of a Lab."""

    section: str
    """The lab file's section that holds it, or "" for the top."""
    kind: kinds.Kind
    help: str
    """For its option, if a command has one."""


def _setting(default: object, section: str, kind: kinds.Kind, help: str = "") -> Any:
    return field(default=default, metadata={"setting": Setting(section, kind, help)})


@dataclass(frozen=True, kw_only=True)
class Lab:
    """Each field has the name of its option and of its key. None leaves a choice to the command."""

    title: str = _setting("Slackjack", "", kinds.LINE)
    due: datetime | None = _setting(None, "", kinds.DEADLINE)
    games: int = _setting(LAB_GAMES, "", kinds.GAMES, "Games to play. [default: 10,000]")
    packages: tuple[str, ...] | None = _setting(None, "", kinds.PACKAGES)
    handout_text: str | None = _setting(None, "", kinds.PARAGRAPHS)
    rules: Rules = LAB_RULES

    scale: tuple[kinds.Mark, ...] | None = _setting(
        None,
        "grading",
        kinds.SCALE,
        "SCORE:GRADE marks, joined by straight lines. A SCORE may be a built-in player's name."
        " [default: 16:80,18:100]",
    )
    min_grade: float = _setting(
        LAB.min_grade, "grading", kinds.POINTS, "The least that a finished run gets. [default: 0]"
    )
    grade_by: Measure | None = _setting(
        None, "grading", _MEASURE, "[default: average; skill if a mark is a name]"
    )
    rank_by: Measure = _setting(LAB.rank_by, "grading", _MEASURE, "[default: average]")
    bonuses: tuple[float, ...] = _setting(
        LAB.bonuses, "grading", kinds.BONUSES, "By place. [default: 100,80,60,40,20]"
    )
    ties: Ties = _setting(
        LAB.ties,
        "grading",
        kinds.one_of(*get_args(Ties)),
        "Who shares a place: equal scores, or all that the run cannot tell apart. [default: exact]",
    )
    late_penalty: float = _setting(0, "grading", kinds.POINTS, "Taken off late work. [default: 0]")

    timeout: float = _setting(
        5,
        "limits",
        kinds.SECONDS,
        f"For one reply, and {START_SECONDS} more for the first; 0 for no limit."
        " [default: 5, or 300 for serve]",
    )
    time_limit: float | None = _setting(
        None,
        "limits",
        kinds.SECONDS,
        "For the run after the first reply; 0 for no limit."
        " [default: 300 per 10,000 games, at least 60; over a socket, 0]",
    )
    memory: float | None = _setting(
        None,
        "limits",
        kinds.SIZE,
        "Cap a player's memory, as in 400M or 2G; 0 for no cap."
        " [default: 400M with a lab file; without one, 1G for a hand-in and else 0]",
    )

    def __post_init__(self) -> None:
        if self.min_grade > (self.scale or LAB.scale)[-1][1]:
            raise InputError("--min-grade (min_grade in a lab file) is above the top of the scale")

    @property
    def named_marks(self) -> list[tuple[str, float]]:
        return [(name, grade) for name, grade in self.scale or () if isinstance(name, str)]

    @property
    def is_advanced(self) -> bool:
        """Whether it has steps 4 and 5, which it does if its scale names their players."""
        return any(name in ("search", "optimal") for name, _ in self.named_marks)

    @property
    def steps(self) -> tuple[Step, ...]:
        """The steps that can be checked."""
        return ADVANCED_STEPS if self.is_advanced else STEPS

    @property
    def measure(self) -> Measure:
        """What a run is graded by."""
        return self.grade_by or ("skill" if self.named_marks else "average")

    @property
    def time_limits(self) -> TimeLimits:
        return TimeLimits(self.timeout, self.time_limit or default_time_limit(self.games))


def default_time_limit(games: int) -> float:
    return max(60, 300 * games / LAB_GAMES)


SETTINGS: dict[str, Setting] = {
    each.name: each.metadata["setting"] for each in fields(Lab) if each.metadata
}
_KEYS = {
    section: [key for key, setting in SETTINGS.items() if setting.section == section]
    for section in ("", "rules", "grading", "limits")
}
_KEYS["rules"] = [each.name for each in fields(Rules)]


class LabFile(NamedTuple):
    name: str
    text: str

    @classmethod
    def read(cls, path: Path) -> "LabFile":
        return cls(str(path), decode_file(read_at_most(path, MB)))

    def over(self, base: Lab) -> Lab:
        """Give `base`, with what the file sets. Any lab file limits the memory and the packages."""
        limited = replace(base, memory=base.memory or LAB_MEMORY, packages=base.packages or ())
        try:
            return replace(limited, **_settings(self.text))
        except ValueError as error:
            raise InputError(f"{self.name}: {error}") from None


def to_toml(lab: Lab) -> str:
    """Write a lab file that reads back as `lab`."""
    import json

    written = asdict(lab.rules) | {
        key: setting.kind.to_toml(getattr(lab, key))
        for key, setting in SETTINGS.items()
        if getattr(lab, key) is not None
    }
    encode = json.JSONEncoder(ensure_ascii=False).encode
    lines = []
    for section, keys in _KEYS.items():
        if section:
            lines.append(f"\n[{section}]")
        lines += [f"{key} = {encode(written[key])}" for key in keys if key in written]
    # JSON's strings and lists are TOML's too, but for one control character.
    return "\n".join(lines).replace("\x7f", "\\u007f") + "\n"


def _settings(text: str) -> dict[str, Any]:
    """Read the fields of a Lab that a lab file sets."""
    top = _parse(text)
    found: dict[str, Any] = {}
    tables = {section: top.pop(section, {}) for section in _KEYS if section}
    tables[""] = top
    for section, table in tables.items():
        if not isinstance(table, dict):
            raise ValueError(f"{section} must be a section, which starts with the line [{section}]")
        for key, given in table.items():
            name = f"{section}.{key}".lstrip(".")
            if key not in _KEYS[section]:
                raise ValueError(f"there is no key {name}. {_instead_of(key, section)}")
            try:
                if key in SETTINGS:
                    found[key] = SETTINGS[key].kind.from_toml(given)
            except ValueError as error:
                raise ValueError(f"{name}: {error}") from None
    try:
        return found | {"rules": Rules(**tables["rules"])}  # Rules checks its own numbers.
    except ValueError as error:
        raise ValueError(f"rules.{error}") from None


def _parse(text: str) -> dict[str, Any]:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib

    text = text.replace("\r\n", "\n").replace("\r", "\n")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = str(error).rpartition("(at line ")[2].partition(",")[0]
        shown = ": " + text.split("\n")[int(place) - 1].strip()[:100] if place.isdigit() else ""
        raise ValueError(f"this is not TOML. {error}{shown}") from None
    except RecursionError:
        raise ValueError("its values are nested too deeply") from None


def _instead_of(key: str, section: str) -> str:
    """Say what to write in place of a key that a section does not have."""
    from difflib import get_close_matches

    if key in _KEYS[""]:
        return "It belongs at the top, before any section."
    for other, keys in _KEYS.items():
        if key in keys:
            return f"It belongs under [{other}]."
    choices = _KEYS[section] if section else [*_KEYS[""], *filter(None, _KEYS)]
    if close := get_close_matches(key.lower(), choices, n=1):
        return f"Did you mean {close[0]}?"
    return f"The keys here are {', '.join(choices)}."
