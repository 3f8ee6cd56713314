"""Readers for settings, as an option or the lab file gives them.

Each raises ValueError with the form that it wants. A user writes 0 for no limit, which becomes
`inf` here and is that everywhere else.
"""

import re
from datetime import date, datetime, time
from itertools import pairwise
from math import inf
from typing import get_args

from dealer.grading.handout import LADDER
from dealer.grading.scheme import Measure
from dealer.launch.guard import MB

Mark = tuple[float | str, float]
"""A score or a built-in player's name, and the grade that it earns."""

_NUMBER = r"\s*[0-9]{1,9}(?:\.[0-9]*)?\s*|\s*\.[0-9]+\s*"
_SMALLEST_MEMORY = 16 * MB
_REQUIREMENT = r"[A-Za-z0-9][\w.-]*(\[[\w,-]+\])?( ?,? ?(==|~=|!=|[<>]=?) ?[\w.*+]+)*"


def number(text: str) -> float:
    if not re.fullmatch(_NUMBER, text):
        raise ValueError(f"{text!r} is not a number of 0 or more")
    return float(text)


def _whole(text: str, if_zero: str) -> int:
    if not re.fullmatch(r"[0-9]{1,12}|[0-9]{1,3}([,_][0-9]{3}){1,3}", text):
        raise ValueError(f"{text!r} is not a whole number")
    if not (count := int(re.sub("[,_]", "", text))):
        raise ValueError(if_zero)
    return count


def games(text: str) -> int:
    return _whole(text, "at least one game must be played")


def game(text: str) -> int:
    return _whole(text, "games are numbered from 1")


def seed(text: str) -> str:
    if not text:
        raise ValueError("a seed cannot be empty")
    return text


def seconds(text: str) -> float:
    return number(text) or inf


def memory(text: str) -> float:
    """In bytes."""
    match = re.fullmatch(rf"({_NUMBER})(?:([MG])(?:i?B)?)?", text, re.IGNORECASE)
    if not match:
        raise ValueError(f"{text!r} is not a size such as 400M or 2G")
    size = int(float(match[1]) * (1024 if match[2] in ("G", "g") else 1)) * MB
    if float(match[1]) and size < _SMALLEST_MEMORY:
        raise ValueError(f"no player runs in {text!r}; give a size such as 400M or 2G")
    return size or inf


def measure(text: str) -> Measure:
    measures: tuple[Measure, ...] = get_args(Measure)
    for each in measures:
        if each == text:
            return each
    raise ValueError(f"{text!r} is not {' or '.join(measures)}")


def scale(text: str) -> tuple[Mark, ...]:
    """The marks by rising grade."""
    pairs = [pair.split(":") for pair in text.split(",")]
    if len(pairs) < 2 or any(len(pair) != 2 for pair in pairs):
        raise ValueError("give two or more SCORE:GRADE marks, such as 16:80,18:100")
    marks = [(_score(score.strip()), number(grade)) for score, grade in pairs]
    scores = sorted((score, grade) for score, grade in marks if not isinstance(score, str))
    players = sorted((LADDER.index(name), grade) for name, grade in marks if isinstance(name, str))
    for rising in scores, players:
        if any(low[0] == high[0] or low[1] > high[1] for low, high in pairwise(rising)):
            raise ValueError("scores must differ, and a higher score cannot have a lower grade")
    ordered: list[Mark] = [*scores, *((LADDER[place], grade) for place, grade in players)]
    return tuple(sorted(ordered, key=lambda mark: mark[1]))


def _score(text: str) -> float | str:
    if text.lower() in LADDER:
        return text.lower()
    if text[:1].isalpha():
        raise ValueError(f"{text!r} is neither a score nor one of {', '.join(LADDER)}")
    return number(text)


def bonuses(text: str) -> tuple[float, ...]:
    points = tuple(map(number, text.split(","))) if text.strip() else ()
    if any(first < second for first, second in pairwise(points)):
        raise ValueError("list the bonuses from first place down, such as 100,80,60,40,20")
    return points


def title(text: str) -> str:
    if not text.strip() or re.search(r"[\x00-\x1f\x7f-\x9f]", text):
        raise ValueError("give one line of text")
    return text.strip()


def due(text: str) -> datetime:
    """A day alone means its last second."""
    try:
        if len(text) <= len("2030-01-31"):
            return datetime.combine(date.fromisoformat(text), time(23, 59, 59))
        return datetime.fromisoformat(text)
    except ValueError:
        raise ValueError(f"{text!r} is not a date such as 2030-01-31 or 2030-01-31 17:00") from None


def package(text: str) -> str:
    """It ends up in a requirements file, where anything but a name could be an option to pip."""
    if len(text) > 200 or not re.fullmatch(_REQUIREMENT, text, re.ASCII):
        raise ValueError(f'{text!r} is not a package such as "numpy" or "numpy>=2"')
    return text


def address(text: str) -> tuple[str, int]:
    match = re.fullmatch(r"\[?(.+?)\]?:([0-9]{1,5})", text)
    if not match or not 0 < int(match[2]) < 65536:
        raise ValueError(f"{text!r} is not an address such as 127.0.0.1:5233")
    return match[1], int(match[2])
