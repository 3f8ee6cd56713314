"""A night as lines of text: its titles, its rounds, and the lines between those."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from replay.errors import Unclear
from replay.reading.bare_lines import (
    TOTAL,
    Line,
    bare_lines,
    check_hashes,
    without_bare_numbers,
    without_times,
)
from replay.reading.cards import Lines
from replay.reading.found import Reading
from replay.reading.grammar import BOX, VERSUS, lone_side, read_round
from replay.reading.looks import is_readable, looks_like_a_round, says_round
from replay.reading.prose import BANKROLL, is_a_title
from replay.reading.setting import Setting, not_a_rule, read_setting
from replay.reading.words import read_part
from replay.rounds import BETS, WrittenRound

_SAMPLE = 50  # So many lines show whether a text is rounds.
_RESULT = re.compile(r"\W*(?:result|outcome|balance)\b", re.IGNORECASE)


def shows_rounds(lines: Lines) -> bool:
    """Tell whether a text says `vs` or names a side, or half of its lines look like two hands."""
    sample = [line for line in islice(bare_lines(lines), _SAMPLE) if not TOTAL.fullmatch(line.text)]
    if any(says_round(line.text) for line in sample if not line.is_hashed):
        return True
    if len(sample) == 1 and re.fullmatch(r"\w+ \w+", sample[0].text):  # As in the list AT KJ.
        return False
    rounds = sum(line.is_hashed or looks_like_a_round(line.text) for line in sample)
    return 2 * rounds >= len(sample) > 0


def read_lines(lines: Lines, reading: Reading) -> Iterator[WrittenRound]:
    """Read a round from each line, and give `reading` whatever the other lines say."""
    found = list(bare_lines(without_times(lines)))
    check_hashes(found, reading.questions)
    found = _below_the_titles(found, reading)
    found = _with_rounds_joined(found)
    found = without_bare_numbers(found, reading.questions)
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


def _below_the_titles(lines: list[Line], reading: Reading) -> list[Line]:
    """Take in the lines above the first round, and give the others."""
    # Without "vs" or names, a title might be what says which side is whose.
    allows_titles = any(says_round(line.text) for line in lines)
    for at, line in enumerate(lines):
        setting = None if is_readable(line.text) else _setting_in(line.text)
        if not setting or (setting.rest and not (allows_titles and is_a_title(setting.rest))):
            return lines[at:]
        reading.adopt(line.number, setting)
    return []


def _setting_in(text: str) -> Setting | None:
    with suppress(Unclear):
        return read_setting(text)
    return None


def _read_between_rounds(line: Line, reading: Reading, doubt: Unclear) -> None:
    """Take in a line that sets the bet or names the table. Ask about any other, with `doubt`."""
    if TOTAL.fullmatch(line.text):
        with suppress(Unclear):
            said = read_part(line.text).said("so_far", "net")
            reading.totals += [(line.number, word.value) for word in said]
        return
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
    elif not reading.handle_talk_of_a_bet(line.number, line.text):
        reading.questions.ask(line.number, not_a_rule(setting.rest) if setting.sign else doubt)


def _with_rounds_joined(lines: Sequence[Line]) -> list[Line]:
    """Make one line of a round that has a line for each side or box, or for its result or bet."""
    joined: list[Line] = []
    sides: list[str] = []  # Of the lines that make up the last of those.
    bets_follow = _has_a_bet_below_each_round(lines)
    for line in lines:
        side = lone_side(line.text)
        if side:
            belongs_above = bool(sides) and _goes_on(sides, side, line)
        elif len(set(sides)) == 2:
            is_the_nights_total = line is lines[-1] and TOTAL.fullmatch(line.text)
            belongs_above = not is_the_nights_total and _is_said_of_a_round(line.text, bets_follow)
        else:
            is_a_result = _RESULT.match(line.text) and _is_said_of_a_round(line.text, False)
            belongs_above = bool(is_a_result and joined and is_readable(joined[-1].text))
        if belongs_above:
            joined[-1] = joined[-1].then(line)
        else:
            joined.append(line)
            sides = []
        if side:
            sides.append(side)
    return joined


def _has_a_bet_below_each_round(lines: Sequence[Line]) -> bool:
    """Tell whether each of the dealer's lines has one line with a bet between it and the next."""
    order = ""
    for line in lines:
        if lone_side(line.text) == "dealer":
            order += "d"
        elif order and re.match(r"(?i)(?:bet|stake|wager)\b", line.text):
            order += "b"
    return bool(re.fullmatch("(?:db)+", order))


def _goes_on(sides: Sequence[str], side: str, line: Line) -> bool:
    """Tell whether a line with one side belongs to the round whose lines so far have `sides`."""
    is_another_box = side == sides[-1] == "player" and bool(BOX.match(line.text))
    return not line.is_numbered and (side not in sides or is_another_box)


def _is_said_of_a_round(text: str, may_be_a_bet: bool) -> bool:
    """Tell whether a line holds only words, such as a result, and no cards or running total."""
    with suppress(Unclear):
        part = read_part(text)
        is_for_the_night = part.says("so_far") or (part.says(*BETS) and not may_be_a_bet)
        return bool(part.words) and not part.cards and not is_for_the_night
    return False
