"""The one error that the replay raises, and the questions that it gathers before raising it."""

import re
import shlex
from collections.abc import Sequence

from protocol.text import printable, shorten

_LINES_NAMED = 5


class ReplayError(ValueError):
    """The input cannot be used. The message says why, with a line for each unclear round."""


class Questions:
    """What the user must answer before there is a verdict, so that all is asked at once."""

    def __init__(self) -> None:
        self._asked: list[tuple[int, str]] = []

    def ask(self, line: int, question: str) -> None:
        self._asked.append((line, question))

    def stop_if_any(self) -> None:
        if not self._asked:
            return
        first_asked: dict[str, int] = {}
        lines = []
        for line, question in sorted(set(self._asked)):
            first = first_asked.setdefault(question, line)
            lines.append(f"line {line}: {question if first == line else f'as on line {first}.'}")
        lines.append("A verdict needs every round. To leave one out, put # and a space before it.")
        raise ReplayError("\n".join(lines))


def at_line(line: int, message: str) -> ReplayError:
    return ReplayError(f"line {line}: {message}")


def line_numbers(lines: Sequence[int]) -> str:
    """Write `line 3`, or `lines 3, 4, 8, 9, 12 and 7 more`."""
    named = ", ".join(map(str, lines[:_LINES_NAMED]))
    if len(lines) > _LINES_NAMED:
        named += f" and {len(lines) - _LINES_NAMED:,} more"
    return f"lines {named}" if len(lines) > 1 else f"line {named}"


def checked_text(text: str, name: str) -> str:
    if not isinstance(text, str):
        raise ReplayError(f"{name} must be a string, not a {type(text).__name__}")
    return text


def quoted(text: str) -> str:
    """Quote the user's text for a message: short, and with control characters escaped."""
    return repr(shorten(text, 30))


def as_option(**named: str) -> str:
    """Write `--columns` as it would be typed."""
    text = printable(",".join(f"{role}={heading}" for role, heading in named.items()))
    return "--columns " + (shlex.quote(text) if re.search(r'[$`"!\\]', text) else f'"{text}"')
