"""The kinds of value that a setting can have, as an option or the lab file gives them.

A user writes 0 for no limit, which becomes `inf` here and is that everywhere else.
"""

import re
from collections.abc import Callable
from datetime import date, datetime, time
from itertools import pairwise
from math import inf
from typing import Any, NamedTuple

from dealer.built_ins import LADDER
from dealer.files import MB
from protocol.text import shorten

Mark = tuple[float | str, float]
"""A score or a built-in player's name, and the grade that it earns."""

_NUMBER = r"\s*(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)\s*"
_WHOLE_NUMBER = r"[0-9]+|[0-9]{1,3}(?:[,_][0-9]{3})+"
_LARGEST = 999_999_999
_MOST_GAMES = 999_999_999_999
_SMALLEST_MEMORY = 16 * MB
_REQUIREMENT = r"[A-Za-z0-9][\w.-]*(\[[\w,-]+\])?( ?,? ?(==|~=|!=|[<>]=?) ?[\w.*+]+)*"


class Kind(NamedTuple):
    """How one kind of value is read from an option or from TOML, and written back."""

    metavar: str
    read: Callable[[Any], object]
    """From an option's text. It raises ValueError with the form that it wants."""
    wanted: str
    """What to say if the lab file has a value of another type."""
    toml_types: tuple[type, ...] = (str,)
    to_toml: Callable[[Any], object] = lambda value: value

    def from_toml(self, given: object) -> object:
        """Read a value that is written as its option's text, or as the TOML that says the same."""
        if type(given) not in self.toml_types:
            raise ValueError(f"give {self.wanted}")
        if str not in self.toml_types:  # No option sets it, so it has no text.
            return self.read(given)
        if isinstance(given, dict):
            given = [f"{key}:{value}" for key, value in given.items()]
        if isinstance(given, list):
            given = ",".join(map(str, given))
        return self.read(str(given))


def number(text: str) -> float:
    if not re.fullmatch(_NUMBER, text):
        raise ValueError(f"{text!r} is not a number of 0 or more")
    return _at_most(_LARGEST, text)


def game(text: str) -> int:
    return _whole(text, "games are numbered from 1")


def seed(text: str) -> str:
    if not text:
        raise ValueError("a seed cannot be empty")
    return text


def address(text: str) -> tuple[str, int]:
    match = re.fullmatch(r"\[?(.+?)\]?:([0-9]{1,5})", text)
    if not match or not 0 < int(match[2]) < 65536:
        raise ValueError(f"{text!r} is not an address such as 127.0.0.1:5233")
    return match[1], int(match[2])


def one_of(*words: str) -> Kind:
    def read(text: str) -> str:
        if text not in words:
            raise ValueError(f"{text!r} is not {' or '.join(words)}")
        return text

    return Kind(f"[{'|'.join(words)}]", read, " or ".join(f'"{word}"' for word in words))


def _whole(text: str, if_zero: str) -> int:
    if not re.fullmatch(_WHOLE_NUMBER, text):
        raise ValueError(f"{text!r} is not a whole number of 1 or more")
    count = int(_at_most(_MOST_GAMES, re.sub("[,_]", "", text)))
    if not count:
        raise ValueError(if_zero)
    return count


def _at_most(largest: int, digits: str) -> float:
    value = float(digits)
    if value >= largest + 1:
        raise ValueError(f"{shorten(digits.strip(), 30)} is too large: give at most {largest:,}")
    return value


def _bytes(text: str) -> float:
    match = re.fullmatch(rf"({_NUMBER})(?:([MG])(?:i?B)?)?", text, re.IGNORECASE)
    if not match:
        raise ValueError(f"{text!r} is not a size such as 400M or 2G")
    amount = number(match[1])
    megabytes = amount * 1024 if match[2] in ("G", "g") else amount
    size = int(megabytes) * MB
    if amount and size < _SMALLEST_MEMORY:
        raise ValueError(f"no player runs in {text!r}; give a size such as 400M or 2G")
    return size or inf


def _marks(text: str) -> tuple[Mark, ...]:
    """Read a scale's marks, and order them by rising grade."""
    pairs = [pair.split(":") for pair in text.split(",")]
    if len(pairs) < 2 or any(len(pair) != 2 for pair in pairs):
        raise ValueError("give two or more SCORE:GRADE marks, such as 16:80,18:100")
    marks = [(_score(score.strip()), number(grade)) for score, grade in pairs]
    scores = sorted((score, grade) for score, grade in marks if not isinstance(score, str))
    players = sorted((LADDER.index(name), grade) for name, grade in marks if isinstance(name, str))
    for rising in scores, players:
        for (low, low_grade), (high, high_grade) in pairwise(rising):
            if low == high or low_grade > high_grade:
                raise ValueError("scores must differ, and a higher score cannot have a lower grade")
    ordered: list[Mark] = [*scores, *((LADDER[place], grade) for place, grade in players)]
    return tuple(sorted(ordered, key=lambda mark: mark[1]))


def _score(text: str) -> float | str:
    if text.lower() in LADDER:
        return text.lower()
    if text[:1].isalpha():
        raise ValueError(f"{text!r} is neither a score nor one of {', '.join(LADDER)}")
    return number(text)


def _marks_as_text(marks: tuple[Mark, ...]) -> str:
    def exact(value: float | str) -> str:
        return value if isinstance(value, str) else f"{value:.9f}".rstrip("0").rstrip(".")

    return ",".join(f"{exact(score)}:{exact(grade)}" for score, grade in marks)


def _bonuses(text: str) -> tuple[float, ...]:
    points = tuple(map(number, text.split(","))) if text.strip() else ()
    if any(first < second for first, second in pairwise(points)):
        raise ValueError("list the bonuses from first place down, such as 100,80,60,40,20")
    return points


def _line(text: str) -> str:
    if not text.strip() or re.search(r"[\x00-\x1f\x7f-\x9f]", text):
        raise ValueError("give one line of text")
    return text.strip()


def _deadline(text: str) -> datetime:
    """Read a date and time. A day without a time means its last second."""
    try:
        if len(text) <= len("2030-01-31"):
            return datetime.combine(date.fromisoformat(text), time(23, 59, 59))
        return datetime.fromisoformat(text)
    except ValueError:
        raise ValueError(f"{text!r} is not a date such as 2030-01-31 or 2030-01-31 17:00") from None


def _packages(names: list[object]) -> tuple[object, ...]:
    """Refuse all but packages, as anything else in a requirements file could be pip's option."""
    for name in names:
        if not (type(name) is str and len(name) <= 200 and re.fullmatch(_REQUIREMENT, name, re.A)):
            raise ValueError(f'{name!r} is not a package such as "numpy" or "numpy>=2"')
    return tuple(names)


LINE = Kind("TEXT", _line, "one line of text, in quotation marks")
PARAGRAPHS = Kind("TEXT", str.strip, "text in quotation marks")
DEADLINE = Kind(
    "DATE", _deadline, "a date such as 2030-01-31", (str, date, datetime), datetime.isoformat
)
GAMES = Kind(
    "N", lambda text: _whole(text, "at least one game must be played"), "a whole number", (str, int)
)
PACKAGES = Kind("NAMES", _packages, 'a list of names, such as ["numpy"]', (list,))
POINTS = Kind("POINTS", number, "a number", (str, int, float))
SCALE = Kind("MARKS", _marks, 'marks such as "16:80,18:100"', (str, list, dict), _marks_as_text)
BONUSES = Kind("POINTS", _bonuses, "a list of numbers, such as [100, 80]", (str, list, int, float))
SECONDS = Kind(
    "SECONDS",
    lambda text: number(text) or inf,
    "a number of seconds",
    (str, int, float),
    lambda seconds: 0 if seconds == inf else seconds,
)
SIZE = Kind(
    "SIZE",
    _bytes,
    'a size such as "400M"',
    (str, int, float),
    lambda size: 0 if size == inf else f"{int(size) // MB}M",
)
