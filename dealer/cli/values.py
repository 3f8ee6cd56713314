"""Readers for the options' values. Each raises BadParameter with the form that it wants."""

import re
from itertools import pairwise
from math import inf

from click import BadParameter

from dealer.launch.guard import MB

_NUMBER = r"\s*[0-9]{1,9}(?:\.[0-9]*)?\s*|\s*\.[0-9]+\s*"
_SMALLEST_MEMORY = 16 * MB


def number(text: str) -> float:
    if not re.fullmatch(_NUMBER, str(text)):
        raise BadParameter(f"{text!r} is not a number of 0 or more")
    return float(text)


def games(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,12}|[0-9]{1,3}([,_][0-9]{3}){1,3}", str(text)):
        raise BadParameter(f"{text!r} is not a whole number")
    if not (count := int(re.sub("[,_]", "", str(text)))):
        raise BadParameter("at least one game must be played")
    return count


def seed(text: str) -> str:
    if not text:
        raise BadParameter("a seed cannot be empty")
    return text


def seconds(text: str) -> float:
    """0 is no limit."""
    return number(text) or inf


def memory(text: str) -> int:
    """In bytes. 0 is no limit."""
    match = re.fullmatch(rf"({_NUMBER})(?:([MG])(?:i?B)?)?", text, re.IGNORECASE)
    if not match:
        raise BadParameter(f"{text!r} is not a size such as 400M or 2G")
    size = int(float(match[1]) * (1024 if match[2] in ("G", "g") else 1)) * MB
    if float(match[1]) and size < _SMALLEST_MEMORY:
        raise BadParameter(f"no player runs in {text!r}; give a size such as 400M or 2G")
    return size


def scale(text: str) -> tuple[tuple[float, float], ...]:
    pairs = [pair.split(":") for pair in text.split(",")]
    if len(pairs) < 2 or any(len(pair) != 2 for pair in pairs):
        raise BadParameter("give two or more SCORE:GRADE marks, such as 16:80,18:100")
    marks = sorted((number(score), number(grade)) for score, grade in pairs)
    if any(low[0] == high[0] or low[1] > high[1] for low, high in pairwise(marks)):
        raise BadParameter("scores must differ, and a higher score cannot have a lower grade")
    return tuple(marks)


def bonuses(text: str) -> tuple[float, ...]:
    points = tuple(map(number, text.split(","))) if text.strip() else ()
    if any(first < second for first, second in pairwise(points)):
        raise BadParameter("list the bonuses from first place down, such as 100,80,60,40,20")
    return points


def address(text: str) -> tuple[str, int]:
    match = re.fullmatch(r"\[?(.+?)\]?:([0-9]{1,5})", text)
    if not match or not 0 < int(match[2]) < 65536:
        raise BadParameter(f"{text!r} is not an address such as 127.0.0.1:5233")
    return match[1], int(match[2])
