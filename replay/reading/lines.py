"""A night as lines of text: rounds, their numbers, and the lines between them."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from typing import NamedTuple

from replay.errors import Questions, Unclear
from replay.reading.cards import Lines, is_shuffle, without_comment
from replay.reading.found import Reading
from replay.reading.grammar import BOX, SIDE, VERSUS, lone_side, read_round
from replay.reading.prose import (
    BANKROLL,
    Setting,
    is_a_title,
    not_a_rule,
    read_setting,
)
from replay.reading.words import LONGEST_ROUND, cards_in, read_part
from replay.rounds import BETS, Note, WrittenRound

_SAMPLE = 50  # So many lines show whether a text is rounds.
_LABEL = re.compile(
    r'^[\s"|*=\[-]*(?:(?:(?:hand|round|game|deal) *#? *|[hr](?!17))\d+\b[.:)\]]?'
    r"|(?P<hash>#\d+)\b[.:)]?|\(?\d+(?:[.)](?!\d\d:)|:(?!\d)))",
    re.IGNORECASE,
)
_TIME = re.compile(
    r"\s*[\[(]?(?:\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4},? )?"
    r"\d{1,2}:(?P<minutes>[0-5]\d)(?::\d\d)?(?: ?[ap]m)?\b[\])]?",
    re.IGNORECASE,
)
_BARE_NUMBER = re.compile(r"\s*(\d{1,9})[-\s,;|]")
_TOTAL = re.compile(r"[^\w?]*(?:(?:(?:grand |sub)?totals?|net)\b[^a-z]*)?", re.IGNORECASE)
_RESULT = re.compile(r"\W*(?:result|outcome|balance)\b", re.IGNORECASE)
# Where a line has no "vs", two hands may seem to lie on either side of one of these.
_GAPS = (r"\|", "/", ";", "\t", " - ", r"\] *,? *(?=\[)", r",(?!\d{3})", " {2,}", " ")


class _Line(NamedTuple):
    number: int
    text: str
    """Without the round's number and any remark."""
    remarks: list[Note]
    is_numbered: bool
    is_hashed: bool
    """Whether the round's number follows a #, which could also begin a remark."""

    def then(self, below: "_Line") -> "_Line":
        return self._replace(
            text=f"{self.text} ; {below.text}", remarks=self.remarks + below.remarks
        )


def shows_rounds(lines: Lines) -> bool:
    """Tell whether a text says `vs` or names a side, or half of its lines look like two hands."""
    sample = [line for line in islice(_lines(lines), _SAMPLE) if not _TOTAL.fullmatch(line.text)]
    if any(says_round(line.text) for line in sample if not line.is_hashed):
        return True
    if len(sample) == 1 and re.fullmatch(r"\w+ \w+", sample[0].text):  # As in the list AT KJ.
        return False
    rounds = sum(line.is_hashed or looks_like_a_round(line.text) for line in sample)
    return 2 * rounds >= len(sample) > 0


def says_round(text: str) -> bool:
    """Tell whether a line has `vs`, a slash or a side's name beside cards, as no plain list has."""
    signs = rf"(?i){VERSUS.pattern}|{SIDE.pattern}|\s/|/\s"
    rest, found = re.subn(signs, " ", text[:LONGEST_ROUND])
    return bool(found and re.search(r"(?i)[\d?]|\b(?:[atjqk]{1,2}|bj)\b", rest))


def looks_like_a_round(text: str) -> bool:
    """Tell whether a line seems to be two hands, unlike the list `ATKJ, 2345`.

    It need not follow the grammar. `10 8, K Q` does not, and must be asked about: read as a plain
    list, its cards would be dealt in another order.
    """
    text = without_comment(_LABEL.sub("", text))[:LONGEST_ROUND].strip(" |")
    if lone_side(text):  # The round may take two lines.
        return len(cards_in(BOX.sub(" ", SIDE.sub(" ", text)))) > 1
    if VERSUS.search(text) or SIDE.search(text):
        return _is_readable(text)
    pieces = next((pieces for gap in _GAPS if len(pieces := re.split(gap, text)) > 1), [])
    # A number after two hands, as in "10 8 | K Q | 25", is more likely a bet than cards.
    if (
        len(pieces) == 3
        and pieces[2].strip().isdigit()
        and all(" " in p.strip() for p in pieces[:2])
    ):
        pieces.pop()
    sizes = [len(cards_in(piece)) for piece in pieces]
    if len(sizes) < 2 or any(sizes[2:]):
        return False
    largest = 10 if re.search(r"[^\w ]|\t|  ", text) else 3
    return sizes[0] > 1 and 0 < min(sizes[:2]) <= 3 and max(sizes) <= largest


def _is_readable(text: str) -> bool:
    with suppress(Unclear):
        read_round(text)
        return True
    return False


def read_lines(lines: Lines, reading: Reading) -> Iterator[WrittenRound]:
    """Read a round from each line, and give `reading` whatever the other lines say."""
    found = list(_lines(_without_times(lines)))
    _check_hashes(found, reading.questions)
    found = _below_the_titles(found, reading)
    found = _without_bare_numbers(_with_rounds_joined(found), reading.questions)
    for line in found:
        try:
            boxes, dealer = read_round(line.text)
        except Unclear as doubt:
            _read_between_rounds(line, reading, doubt)
        else:
            yield WrittenRound(line.number, boxes, dealer, line.remarks, reading.standing_bet)
    if found and found[-1].number in reading.bet_lines:
        question = Unclear("no round follows this bet", "Put it above its rounds.")
        reading.questions.ask(found[-1].number, question)


def _below_the_titles(lines: list[_Line], reading: Reading) -> list[_Line]:
    """Take in the lines above the first round, and give the others."""
    # Without "vs" or names, a title might be what says which side is whose.
    allows_titles = any(says_round(line.text) for line in lines[:_SAMPLE])
    for at, line in enumerate(lines):
        setting = None if _is_readable(line.text) else _setting_in(line.text)
        if not setting or (setting.rest and not (allows_titles and is_a_title(setting.rest))):
            return lines[at:]
        reading.adopt(line.number, setting)
    return []


def _setting_in(text: str) -> Setting | None:
    with suppress(Unclear):
        return read_setting(text)
    return None


def _read_between_rounds(line: _Line, reading: Reading, doubt: Unclear) -> None:
    """Take in a line that sets the bet or names the table. Ask about any other, with `doubt`."""
    if VERSUS.search(line.text) or lone_side(line.text) or "|" in line.text:
        reading.questions.ask(line.number, doubt)
        return
    try:
        setting = read_setting(line.text)
    except Unclear as about_the_setting:
        reading.questions.ask(line.number, about_the_setting)
        return
    # Words alone, such as "same again", may stand for a round.
    sets_something = setting.sign or setting.bet is not None
    is_harmless = BANKROLL.fullmatch(setting.rest) or (sets_something and is_a_title(setting.rest))
    if not setting.rest or is_harmless:
        reading.adopt(line.number, setting)
    elif not reading.ask_if_it_tells_of_a_bet(line.number, line.text):
        reading.questions.ask(line.number, not_a_rule(setting.rest) if setting.sign else doubt)


def _with_rounds_joined(lines: Sequence[_Line]) -> list[_Line]:
    """Make one line of a round that has a line for each side or box, or one for its result."""
    joined: list[_Line] = []
    sides: list[str] = []  # Of the lines that make up the last of those.
    for line in lines:
        side = lone_side(line.text)
        is_by_sides = len(set(sides)) == 2
        if side and sides and _goes_on(sides, side, line):
            joined[-1] = joined[-1].then(line)
            sides.append(side)
        elif _TOTAL.fullmatch(line.text) and not (is_by_sides and line is not lines[-1]):
            continue
        elif joined and (is_by_sides or _RESULT.match(line.text)) and _is_a_result(line.text):
            joined[-1] = joined[-1].then(line)
        elif not _TOTAL.fullmatch(line.text):
            joined.append(line)
            sides = [side] if side else []
    return joined


def _goes_on(sides: Sequence[str], side: str, line: _Line) -> bool:
    """Tell whether a line with one side belongs to the round whose lines so far have `sides`."""
    is_another_box = side == sides[-1] == "player" and bool(BOX.match(line.text))
    return not line.is_numbered and (side not in sides or is_another_box)


def _is_a_result(text: str) -> bool:
    with suppress(Unclear):
        part = read_part(text)
        return bool(part.words) and not part.cards and not part.says(*BETS, "so_far")
    return False


def _without_times(lines: Lines) -> Lines:
    """Drop the time of day from each line that begins with one. `9:10` alone may be a card."""
    times = {number: time for number, text in lines if ":" in text and (time := _TIME.match(text))}
    if all(time["minutes"] == "10" and time[0].endswith("10") for time in times.values()):
        return lines
    return [(n, text[times[n].end() :] if n in times else text) for n, text in lines]


def _lines(lines: Lines) -> Iterator[_Line]:
    """Go through the lines that hold more than a number, a remark or a shuffle."""
    for number, text in lines:
        text = unicodedata.normalize("NFKC", text)
        label = _LABEL.match(text)
        rest = text[label.end() :] if label else text
        kept = without_comment(rest)
        is_hashed = bool(label and label["hash"])
        if is_hashed and not ("|" in kept or says_round(kept) or looks_like_a_round(kept)):
            continue
        if re.search(r"[\w?]", kept) and not is_shuffle(kept):
            remarks = [Note("", rest[len(kept) :].lstrip("# "))] if kept != rest else []
            yield _Line(number, kept.strip(' ,;\t"'), remarks, bool(label), is_hashed)


def _check_hashes(lines: Sequence[_Line], questions: Questions) -> None:
    hashed = [line for line in lines if line.is_hashed]
    if hashed and any(not line.is_hashed and looks_like_a_round(line.text) for line in lines):
        question = Unclear(
            "the # may number a round or begin a remark",
            "Number every round that way, or put a space after the #.",
        )
        for line in hashed:
            questions.ask(line.number, question)


def _without_bare_numbers(lines: list[_Line], questions: Questions) -> list[_Line]:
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
        is_doubtful = [not ok and n <= 10 for n, ok in zip(numbers, counts_up, strict=True)]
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
