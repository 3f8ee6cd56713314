"""The one error that the replay raises, and the questions that it gathers before raising it."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby

from protocol.text import listed, printable, shorten

_MOST_QUESTIONS = 25_000
_MOST_RANGES = 40
_MOST_EXAMPLES = 5


class ReplayError(ValueError):
    """The input cannot be used. The message has a line for each cause."""


class Unclear(ReplayError):
    """Something in a night cannot be read, or can be read in two ways.

    The `problem` and the `advice` are the same wherever the cause is the same, so that one message
    can serve many lines. What differs from line to line goes in the `example`.
    """

    def __init__(self, problem: str, advice: str, example: str = "") -> None:
        super().__init__(problem, advice, example)
        self.problem = problem
        self.advice = advice
        self.example = example

    def __str__(self) -> str:
        return f"{self.reason}. {self.advice}"

    @property
    def reason(self) -> str:
        return f"{self.problem}: {self.example}" if self.example else self.problem


class Questions:
    """What the user must answer before there is a verdict, so that all is asked at once."""

    def __init__(self) -> None:
        self._asked: list[tuple[int, Unclear]] = []

    def ask(self, line: int, question: Unclear) -> None:
        self._asked.append((line, question.with_traceback(None)))
        if len(self._asked) == _MOST_QUESTIONS:  # This is no night, and reading on is only a wait.
            self.stop_if_any()

    @property
    def lines(self) -> set[int]:
        return {line for line, _ in self._asked}

    def stop_if_any(self) -> None:
        """Raise a ReplayError with one message for each cause, in the order of their lines."""
        if not self._asked:
            return
        by_cause: dict[tuple[str, str], list[tuple[int, str]]] = defaultdict(list)
        for line, question in sorted(self._asked, key=lambda asked: asked[0]):
            by_cause[question.problem, question.advice].append((line, question.example))
        messages = []
        for (problem, advice), places in by_cause.items():
            examples = dict.fromkeys(example for _, example in places if example)
            question = Unclear(problem, advice, listed(list(examples), _MOST_EXAMPLES))
            messages.append(f"{line_numbers(line for line, _ in places)}: {question}")
        messages.append(
            "A verdict needs every round. To leave one out, put # and a space before it."
        )
        raise ReplayError("\n".join(messages))


def at_line(line: int, message: str) -> ReplayError:
    return ReplayError(f"line {line}: {message}")


def line_numbers(lines: Iterable[int]) -> str:
    """Write `line 3`, or `lines 3, 4, 8-12`."""
    numbers = sorted(set(lines))
    ranges = []
    # Among numbers that follow one another, a number less its place in the list is the same.
    for _, group in groupby(enumerate(numbers), key=lambda each: each[1] - each[0]):
        run = [str(number) for _, number in group]
        ranges += [f"{run[0]}-{run[-1]}"] if len(run) > 2 else run
    named = ", ".join(ranges[:_MOST_RANGES])
    if len(ranges) > _MOST_RANGES:
        named += " and more"
    return f"lines {named}" if len(numbers) > 1 else f"line {named}"


def checked_text(text: str, name: str) -> str:
    if not isinstance(text, str):
        raise ReplayError(f"{name} must be a string, not a {type(text).__name__}")
    return text


def quoted(text: str) -> str:
    """Quote the user's text for a message: short, and with control characters escaped."""
    return repr(shorten(text.strip(), 30))


def option(name: str, value: str) -> str:
    """Write an option as it would be typed in a shell."""
    text = printable(value)
    is_safe_in_double_quotes = not re.search(r'[$`"!\\]', text)
    return f'--{name} "{text}"' if is_safe_in_double_quotes else f"--{name} {shlex.quote(text)}"


def columns_option(**headings: str) -> str:
    """Write the `--columns` that gives these roles to these headings."""
    return option("columns", ",".join(f"{role}={heading}" for role, heading in headings.items()))
