"""A night as lines of text: rounds, their numbers, bets that hold for a while, and remarks."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import dropwhile, islice, pairwise
from typing import NamedTuple

from replay.errors import Questions, ReplayError, quoted
from replay.money import CURRENCY
from replay.reading.cards import (
    TextLines,
    count_cards,
    is_cards,
    is_shuffle,
    limited,
    without_comment,
)
from replay.reading.grammar import (
    DEALER,
    LONGEST_ROUND,
    PLAYER,
    SIDE,
    VERSUS,
    bet_alone,
    read_round,
)
from replay.written import Note, Part, Words, WrittenRound

_SAMPLE = 50  # So many lines show whether a text is rounds.
_NUMBER = re.compile(
    r'[\s"|*-]*(?:(?:hand|round|game|deal) *#? *\d+\b[.:)]?|(?P<hash>#\d+)\b[.:)]?'
    r"|\(?\d+(?:[.)]|:(?!\d)))",
    re.IGNORECASE,
)
_BARE_NUMBER = re.compile(r"\s*(\d{1,9})[-\s,;|]")
_LAST_NUMBER = re.compile(r"^(\w+ [\w ]+([|,;\t]) *\w+ [\w ]+)\2 *\d+$")
_NO_ROUND = re.compile(r"[^\w?]*(?:(?:(?:grand |sub)?totals?|net)\b[^a-z]*)?", re.IGNORECASE)
_BEARS_ON_ROUNDS = re.compile(
    rf"\b(?:bet(?:s|ting)?|stakes?|wagers?|won|lost|push|bust|doubled|split|surrendered)\b|{CURRENCY}"
    rf"|(?<!\S)[-+]\d|\b(?:{DEALER})\b.*\b(?:{PLAYER})\b",
    re.IGNORECASE,
)


class _Line(NamedTuple):
    number: int
    text: str
    """Without the round's number and any remark."""
    remark: str
    is_numbered: bool
    is_hashed: bool
    """Whether the round's number follows a #, which could also begin a remark."""


def shows_rounds(lines: TextLines) -> bool:
    """Tell whether a text says `vs` or names a side, or half of its lines look like two hands."""
    sample = list(islice(_lines(lines), _SAMPLE))
    if any(says_round(line.text) for line in sample if not line.is_hashed):
        return True
    if len(sample) == 1 and re.fullmatch(r"\w+ \w+", sample[0].text):  # As in the list AT KJ.
        return False
    # A number after two hands, as in "10 8 | K Q | 25", is more likely a bet than cards.
    rounds = (line.is_hashed or is_a_round(_LAST_NUMBER.sub(r"\1", line.text)) for line in sample)
    return 2 * sum(rounds) >= len(sample) > 0


def says_round(text: str) -> bool:
    """Tell whether a line has `vs`, a slash or a side's name beside cards, as no plain list has."""
    rest, found = re.subn(
        rf"(?i){VERSUS.pattern}|{SIDE.pattern}|\s/|/\s", " ", text[:LONGEST_ROUND]
    )
    return bool(found and re.search(r"(?i)[\d?]|\b(?:[atjqk]{1,2}|bj)\b", rest))


def is_a_round(text: str) -> bool:
    """Tell whether a line is two hands of ordinary size, unlike the list `ATKJ, 2345`."""
    with suppress(ReplayError):
        hands, dealer = read_round(text)
        sizes = [len(part.cards) for part in (*(hands or ()), dealer or Part())]
        largest = 10 if re.search(r"[^\w ]|\t|  ", text.strip()) else 3
        return (sizes[0] > 1 and 0 < min(sizes) <= 3 and max(sizes) <= largest) or says_round(text)
    return False


def read_lines(lines: TextLines, questions: Questions) -> Iterator[WrittenRound]:
    found = list(limited(_lines(lines), per_round=4))
    found = list(dropwhile(_is_a_title, found)) or found
    _check_hashes(found, questions)
    bet: Words = ()
    unused_bet = None
    half: tuple[_Line, tuple[Part, ...] | None, Part | None] | None = None
    for line in _less_bare_numbers(found, questions):
        with questions.about(line.number):
            if new_bet := bet_alone(line.text):
                bet, unused_bet = new_bet, line
                continue
            first, unused_bet, (hands, dealer) = line, None, read_round(line.text)
            if half and (half[1], hands).count(None) == (half[2], dealer).count(None) == 1:
                first, hands, dealer, half = half[0], half[1] or hands, half[2] or dealer, None
            elif half:
                _ask_for_the_other_side(half[0], questions)
                half = None
            if hands is None or dealer is None:
                half = line, hands, dealer
                continue
            remarks = {each.remark for each in (first, line) if each.remark}
            notes = tuple(Note("", remark.lstrip("# ")) for remark in sorted(remarks))
            yield WrittenRound(first.number, hands, dealer, notes).saying(bet)
    if half:
        _ask_for_the_other_side(half[0], questions)
    if unused_bet:
        questions.ask(unused_bet.number, "no round follows this bet. Put it above its rounds.")


def _ask_for_the_other_side(line: _Line, questions: Questions) -> None:
    questions.ask(line.number, "this is one side of a round. Write both, like 10 8 vs K Q.")


def _lines(lines: TextLines) -> Iterator[_Line]:
    """Go through the lines that are not remarks, shuffles or totals."""
    for number, text in lines:
        text = unicodedata.normalize("NFKC", text)
        label = _NUMBER.match(text)
        rest = text[label.end() :] if label else text
        kept = without_comment(rest)
        is_hashed = bool(label and label["hash"])
        if is_hashed and not ("|" in kept or says_round(kept) or is_a_round(kept)):
            continue
        if not (_NO_ROUND.fullmatch(kept) or is_shuffle(kept)):
            yield _Line(number, kept.strip(' ,;\t"'), rest[len(kept) :], bool(label), is_hashed)


def _is_a_title(line: _Line) -> bool:
    text = line.text[:LONGEST_ROUND]
    is_prose = (
        count_cards(text) < 2 and re.search(r"[^\W\d]{3}|\d{4}", text) and not line.is_numbered
    )
    return bool(is_prose) and not (
        is_cards(text) or says_round(text) or _BEARS_ON_ROUNDS.search(text)
    )


def _check_hashes(lines: Sequence[_Line], questions: Questions) -> None:
    hashed = [line for line in lines if line.is_hashed]
    if hashed and any(not line.is_hashed and is_a_round(line.text) for line in lines):
        for line in hashed:
            questions.ask(
                line.number,
                "does the # number a round or begin a remark? Number every round that way, or put"
                " a space after the #.",
            )


def _less_bare_numbers(lines: list[_Line], questions: Questions) -> list[_Line]:
    """Drop the numbers of lines that count up from 1. Elsewhere a leading 2 is a card."""
    leads = {
        line.number: lead
        for line in lines
        if not line.is_numbered and (lead := _BARE_NUMBER.match(line.text))
    }
    numbers = [int(lead[1]) for lead in leads.values()]
    counts_up = [after == before + 1 for before, after in pairwise(numbers)]
    if numbers[:1] == [1]:
        doubtful = [at for at, ok in enumerate(counts_up, 1) if not ok and numbers[at] <= 10]
    elif len(leads) == len(lines) > 2 and all(counts_up):
        doubtful = list(range(len(leads)))
    else:
        return lines
    places = list(leads)
    for at in doubtful:
        questions.ask(
            places[at],
            f"is {quoted(str(numbers[at]))} a card or the round's number? Put a full stop after"
            f" each round's number, or number the rounds from 1.",
        )
    return [
        line._replace(text=line.text[lead.end() :]) if (lead := leads.get(line.number)) else line
        for line in lines
    ]
