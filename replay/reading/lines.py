"""A night as lines of text: rounds, their numbers, bets that hold for a while, and remarks."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import dropwhile, islice, pairwise
from typing import NamedTuple

from replay.errors import Questions, ReplayError, quoted
from replay.money import Money
from replay.reading.cards import Lines, is_shuffle, without_comment
from replay.reading.grammar import (
    LONGEST_ROUND,
    SIDE,
    VERSUS,
    bet_alone,
    cards_in,
    is_a_title,
    lone_side,
    read_round,
)
from replay.rounds import Note, WrittenRound

_SAMPLE = 50  # So many lines show whether a text is rounds.
_NUMBER = re.compile(
    r'^[\s"|*-]*(?:(?:hand|round|game|deal) *#? *\d+\b[.:)]?|(?P<hash>#\d+)\b[.:)]?'
    r"|\(?\d+(?:[.)]|:(?!\d)))",
    re.IGNORECASE,
)
_BARE_NUMBER = re.compile(r"\s*(\d{1,9})[-\s,;|]")
_LAST_NUMBER = re.compile(r"^(\w+ [\w ]+([|,;\t]) *\w+ [\w ]+)\2 *\d+$")
_NO_ROUND = re.compile(r"[^\w?]*(?:(?:(?:grand |sub)?totals?|net)\b[^a-z]*)?", re.IGNORECASE)


class _Line(NamedTuple):
    number: int
    text: str
    """Without the round's number and any remark."""
    remarks: list[Note]
    is_numbered: bool
    is_hashed: bool
    """Whether the round's number follows a #, which could also begin a remark."""


def shows_rounds(lines: Lines) -> bool:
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
    text = without_comment(_NUMBER.sub("", text))
    if lone_side(text):  # The round may take two lines.
        return len(cards_in(SIDE.sub(" ", text))) > 1
    with suppress(ReplayError):
        hands, dealer = read_round(text)
        sizes = [len(part.cards) for part in (*hands, dealer)]
        largest = 10 if re.search(r"[^\w ]|\t|  ", text.strip()) else 3
        return (sizes[0] > 1 and 0 < min(sizes) <= 3 and max(sizes) <= largest) or says_round(text)
    return False


def read_lines(lines: Lines, bet: Money | None, questions: Questions) -> Iterator[WrittenRound]:
    """Read a round from each line. `bet` holds until a line such as `bet 25` changes it."""
    found = _less_titles(list(_lines(lines)))
    _check_hashes(found, questions)
    for line in _with_sides_joined(_less_bare_numbers(found, questions)):
        try:
            yield WrittenRound(line.number, *read_round(line.text), line.remarks, bet)
        except ReplayError as error:
            if (new_bet := bet_alone(line.text)) is None:
                questions.ask(line.number, str(error))
            else:
                bet = new_bet
    if found and bet_alone(found[-1].text):
        questions.ask(found[-1].number, "no round follows this bet. Put it above its rounds.")


def _less_titles(lines: list[_Line]) -> list[_Line]:
    """Drop the titles above rounds that say which side is whose. Elsewhere one might say that."""
    rest = list(dropwhile(lambda line: is_a_title(line.text), lines))
    return rest if any(says_round(line.text) for line in rest[:2]) else lines


def _with_sides_joined(lines: list[_Line]) -> list[_Line]:
    """Make one line of each round that has a line for each side."""
    joined = lines[:1]
    for line in lines[1:]:
        above = joined[-1]
        if (side := lone_side(line.text)) and lone_side(above.text) not in (side, None):
            text, remarks = f"{above.text} ; {line.text}", above.remarks + line.remarks
            joined[-1] = above._replace(text=text, remarks=remarks)
        else:
            joined.append(line)
    return joined


def _lines(lines: Lines) -> Iterator[_Line]:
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
            remarks = [Note("", rest[len(kept) :].lstrip("# "))] if kept != rest else []
            yield _Line(number, kept.strip(' ,;\t"'), remarks, bool(label), is_hashed)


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
