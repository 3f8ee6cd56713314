"""Each line of a night without what stands around its round: a time, a number and a remark."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from protocol.cards import TEN
from replay.errors import Questions, Unclear
from replay.reading.cards import Lines, is_shuffle, without_comment
from replay.reading.looks import NUMBER, looks_like_a_round, says_round
from replay.reading.words import LONGEST_ROUND
from replay.rounds import Note

_LONGEST_LINE = 10 * LONGEST_ROUND  # Past this, it is a remark, or the round is refused anyway.
_BARE_NUMBER = re.compile(r"\s*(\d{1,9})[-\s,;|]")
_DATE = r"\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}"
_TIME = re.compile(
    rf"\s*[\[(]?(?:{_DATE},? )?\d\d?:(?P<minutes>[0-5]\d)(?::\d\d)?(?: ?[ap]m)?\b[\])]?", re.I
)
TOTAL = re.compile(r"\W*(?:(?:grand |sub)?totals?|net)\b[^a-z]*", re.IGNORECASE)
"""A whole line such as `Total: +40`."""


class Line(NamedTuple):
    number: int
    text: str
    """Without the round's number and any remark."""
    remarks: list[Note]
    is_numbered: bool
    is_hashed: bool
    """Whether the round's number follows a #, which could also begin a remark."""

    def then(self, below: "Line") -> "Line":
        text = f"{self.text} ; {below.text}"
        return self._replace(text=text, remarks=self.remarks + below.remarks)


def bare_lines(lines: Lines) -> Iterator[Line]:
    """Go through the lines that hold more than a number, a remark or a shuffle."""
    for number, whole in lines:
        text = unicodedata.normalize("NFKC", whole.lstrip()[:_LONGEST_LINE])
        label = NUMBER.match(text)
        rest = text[label.end() :] if label else text
        kept = without_comment(rest)
        is_hashed = bool(label and label["hash"])
        if is_hashed and not ("|" in kept or says_round(kept) or looks_like_a_round(kept)):
            continue
        if re.search(r"[\w?]", kept) and not is_shuffle(kept):
            remarks = [Note("", rest[len(kept) :].lstrip("# "))] if kept != rest else []
            yield Line(number, kept.strip(' ,;\t"'), remarks, bool(label), is_hashed)


def without_times(lines: Lines) -> Lines:
    """Drop the time of day from each line that begins with one.

    If every such time ends in `:10`, these may be the rounds' numbers and first cards instead.
    """
    times = {number: time for number, text in lines if ":" in text and (time := _TIME.match(text))}
    if all(time["minutes"] == "10" and time[0].endswith("10") for time in times.values()):
        return lines
    return [(n, text[times[n].end() :] if n in times else text) for n, text in lines]


def check_hashes(lines: Sequence[Line], questions: Questions) -> None:
    """Ask about rounds that begin like `#3`, unless all of them do."""
    hashed = [line for line in lines if line.is_hashed]
    if hashed and any(not line.is_hashed and looks_like_a_round(line.text) for line in lines):
        question = Unclear(
            "the # may number a round or begin a remark",
            "Number every round that way, or put a space after the #.",
        )
        for line in hashed:
            questions.ask(line.number, question)


def without_bare_numbers(lines: list[Line], questions: Questions) -> list[Line]:
    """Drop the numbers of lines that count up from 1. Elsewhere a leading 2 is a card."""
    rounds = [line for line in lines if "|" in line.text or says_round(line.text)]
    leads = {
        line.number: lead
        for line in rounds
        if not line.is_numbered and (lead := _BARE_NUMBER.match(line.text))
    }
    numbers = [int(lead[1]) for lead in leads.values()]
    counts_up = [True, *(after == before + 1 for before, after in pairwise(numbers))]
    if numbers[:1] == [1]:
        is_doubtful = [not ok and n <= TEN for n, ok in zip(numbers, counts_up, strict=True)]
    elif len(leads) == len(rounds) > 2 and all(counts_up):
        is_doubtful = counts_up
    else:
        return lines
    question = Unclear(
        "the first number may be a card or the round's number",
        "Put a full stop after each round's number, or number the rounds from 1.",
    )
    for number, doubtful in zip(leads, is_doubtful, strict=True):
        if doubtful:
            questions.ask(number, question)
    return [
        line._replace(text=line.text[lead.end() :]) if (lead := leads.get(line.number)) else line
        for line in lines
    ]
