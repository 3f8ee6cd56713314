"""Rounds written as lines of text: `10 8 vs K Q`, `3. Me: 10 8  Dealer: K Q  bet 25`."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from replay.errors import ReplayError, at_line, quoted
from replay.notation import RANK_WORD, Lines, is_cards, is_shuffle, without_comment
from replay.spreadsheet import FIRST_LINES
from replay.turns import Turn, rounds_of
from replay.written import (
    DEALER,
    LONGEST_ROUND,
    OTHER_MOVE,
    PLAYER,
    Mark,
    Part,
    Unclear,
    Written,
    limited,
    read_part,
)

_LONGEST_HAND = 10  # Of those that people see.
_NO_RANK = "[b-il-prsu-z]"  # So T8vKQ is a round, and "five" is not.
_VERSUS = rf"(?=[av])(?<!{_NO_RANK})(?:versus|against|vs?)(?!{_NO_RANK})\.?"
_A_CARD = rf"""["\[(]?(?:[\d?♣♦♥♠♧♢♡♤]|[atjqk](?:\w?\b|[\datjqk])|bj|black|{RANK_WORD})"""
_LABEL = re.compile(
    r"(?![\d\sajqk])"  # Passing over cards at once doubles the speed.
    rf"\b(?:(?P<dealer>{DEALER}|d(?= *:))|{PLAYER}|(?:p|hand)(?= *:))(?:'s)?(?: hand| cards)?"
    rf"(?: *[:=]|(?: ha[sd]| got| shows)?[-\s,;|\"]+(?={_A_CARD}))",
    re.IGNORECASE,
)
_SIGN_OF_A_ROUND = re.compile(rf"{_VERSUS}|\s/|/\s|{_LABEL.pattern}", re.IGNORECASE)
# What may stand between two hands, the surest first.
_DIVIDERS = [
    re.compile(divider, re.IGNORECASE)
    for divider in (
        _VERSUS,
        r"\s/\s",
        "/",
        r"\|",
        ";",
        "\t",
        r"""[\])"'] *,? *[\[("']""",
        r"\s[-\u2013\u2014]\s",
        r"(?<=\S) {2,}",
        r",\s",
        r",(?!\d{3})",
    )
]
_NUMBER = re.compile(
    r'[\s"|*-]*(?:(?:(?:hand|round|game|deal|no\.?) *#? *|[hr]|(?P<hash>#))(?P<named>\d+)\b[.:)]?'
    r"|\(?(?P<marked>\d+)[.:)])",
    re.IGNORECASE,
)
_BARE_NUMBER = re.compile(r'[\s"|]*(\d{1,9})[-\s",;|/]')
_NO_ROUND = re.compile(r"[^\w?]*(?:(?:grand |sub)?totals?\b.*|net\b.*)?", re.IGNORECASE)
_HEADS_THE_DEALER_FIRST = re.compile(rf"\b(?:{DEALER})\b.*\b(?:{PLAYER})\b", re.IGNORECASE)
_NAMES_A_BET = re.compile(r"\b(?:bets?|stakes?|wagers?)\b|[$€£]", re.IGNORECASE)


class _Line(NamedTuple):
    number: int
    text: str
    """Less the round's number and any remark."""
    label: str
    """The round's number."""
    hashed: bool
    """Whether that number follows a #, which could also begin a remark."""
    remark: str


def shows_rounds(lines: Lines) -> bool:
    """Whether an early line has a `vs`, a slash or a side's name, which no plain list has."""
    return any(
        line.hashed
        or _SIGN_OF_A_ROUND.search(line.text, 0, LONGEST_ROUND)
        or _is_marked_round(line.text)
        for line in islice(_lines(lines), FIRST_LINES)
    )


def is_a_round(text: str) -> bool:
    with suppress(Unclear):
        if len(text) <= LONGEST_ROUND and (hands := _two_hands(_line(0, text).text)):
            return all(map(_is_a_hand, hands)) and len(hands[0].cards) != 1
    return False


def _is_marked_round(text: str) -> bool:
    return bool("/" in text or _SIGN_OF_A_ROUND.search(text, 0, LONGEST_ROUND)) and is_a_round(text)


def each_is_two_hands(lines: Lines, skip: int = 0) -> bool:
    """Whether a plain list looks like `10 8 | K Q` on every line, and not like `ATKJ 2345`."""
    shortest = _LONGEST_HAND
    with suppress(Unclear):
        for line in _lines(lines):
            if line.number > skip:
                hands = len(line.text) <= LONGEST_ROUND and _divided(line.text)
                sizes = [len(hand.cards) for hand in hands or ()]
                if not sizes or sizes[0] < 2 or max(sizes) > _LONGEST_HAND:
                    return False
                shortest = min(shortest, *sizes)
        return shortest <= 3
    return False


def read_lines(lines: Lines, notes: list[str]) -> Iterator[Written]:
    """The rounds. What the user should know of how they were read is added to `notes`."""
    found = _less_titles(list(limited(_lines(lines), per_round=4)), notes)
    _check_hashes(found)
    turns: list[Turn] = []
    for entry in _entries(_less_bare_numbers(found, notes)):
        if isinstance(entry, Turn):
            turns.append(entry)
            continue
        if turns:
            yield from rounds_of(turns)
            turns = []
        yield entry
    yield from rounds_of(turns)


def _lines(lines: Lines) -> Iterator[_Line]:
    for number, text in lines:
        line = _line(number, text)
        if (line.label or not _NO_ROUND.fullmatch(line.text)) and not is_shuffle(line.text):
            yield line


def _line(number: int, text: str) -> _Line:
    found = _NUMBER.match(text)
    label = found["named"] or found["marked"] if found else ""
    rest = text[found.end() :] if found else text
    kept, remark = rest, ""
    if "#" in rest:
        kept = without_comment(rest)
        remark = rest[len(kept) :]
    hashed = bool(found and found["hash"])
    if hashed and not ("|" in kept or _SIGN_OF_A_ROUND.search(kept) or is_a_round(kept)):
        return _Line(number, "", "", False, text)
    return _Line(number, kept.rstrip(" ,;\t"), label, hashed, remark)


def _less_titles(lines: list[_Line], notes: list[str]) -> list[_Line]:
    """Words above the first round are passed over, unless they may bear on the rounds."""
    for at, line in enumerate(lines):
        words = re.findall(r"[^\s,;|/]+", line.text[:LONGEST_ROUND])
        cards = sum(map(is_cards, words))
        marked = _SIGN_OF_A_ROUND.search(line.text) and (cards or re.search(r"\d", line.text))
        if line.label or marked or cards >= min(3, len(words) / 2) or is_a_round(line.text):
            return lines[at:]
        if _NAMES_A_BET.search(line.text) or _HEADS_THE_DEALER_FIRST.search(line.text):
            raise at_line(
                line.number,
                f"{quoted(line.text)} cannot set a bet or the order of the hands. Put # before it,"
                " and write each round like Me: 10 8  Dealer: K Q  bet 25.",
            )
        notes.append(f"line {line.number}: {quoted(line.text)} was taken for a title.")
    return lines


def _check_hashes(lines: Sequence[_Line]) -> None:
    hashed = [line for line in lines if line.hashed]
    if hashed and any(not line.hashed and is_a_round(line.text) for line in lines):
        raise at_line(
            hashed[0].number,
            f"does #{hashed[0].label} number a round or begin a remark? Number every round that"
            " way, or put a space after the #.",
        )


def _less_bare_numbers(lines: list[_Line], notes: list[str]) -> list[_Line]:
    """The 2 of `2 10 8 vs K Q` is a card, unless the lines count up as no cards can."""
    leads = []
    for line in (each for each in lines if not each.label):
        if not (lead := _BARE_NUMBER.match(line.text)):
            return lines
        leads.append(lead)
    numbers = [int(lead[1]) for lead in leads]
    counts_up = [after == before + 1 for before, after in pairwise(numbers)]
    rises = all(after > before for before, after in pairwise(numbers))
    if not rises and 2 * sum(counts_up) < len(counts_up):
        return lines
    if all(is_cards(lead[1]) for lead in leads):
        rests = (lead.string[lead.end() :] for lead in leads)
        if len(counts_up) > 1 and all(counts_up) and all(map(is_a_round, rests)):
            notes.append(
                "each line's first number was read as a card. If it numbers the round, put a full"
                " stop after it."
            )
        return lines
    each = iter(leads)
    return [line if line.label else _numbered(line, next(each)) for line in lines]


def _numbered(line: _Line, lead: re.Match[str]) -> _Line:
    return _Line(line.number, line.text[lead.end() :], lead[1], False, line.remark)


def _entries(lines: Sequence[_Line]) -> Iterator[Written | Turn]:
    label = ""
    for line in lines:
        label = line.label or label
        if len(line.text) > LONGEST_ROUND:
            raise at_line(line.number, "this is too long for a round. Put each on its own line.")
        pieces = line.text.split(";")
        if len(pieces) > 1 and not all(map(_is_marked_round, pieces)):
            pieces = [line.text]
        for text in filter(None, pieces):
            yield _entry(line, text, label)


def _entry(line: _Line, text: str, label: str) -> Written | Turn:
    remarks = (Mark("remark", line.remark),) if line.remark else ()
    try:
        if hands := _two_hands(text):
            return Written(line.number, *hands, remarks, line.label)
        if len(sides := _labelled(text)) == 1:
            ((to_dealer, part),) = sides.items()
            return Turn(line.number, to_dealer, part.then(Part((), remarks)), label)
        whole = _less_versus(text)
        if not whole.cards and whole.marks:
            return Turn(line.number, None, whole, label)
        problem = _not_two_hands(line.number, text)
    except Unclear as error:
        problem = error.at(line.number)
    # A split is written in many ways, and none of them needs to be understood.
    if move := OTHER_MOVE.search(text):
        return Written(line.number, Part(), Part(), (Mark("other_move", move[0]),))
    raise problem


def _not_two_hands(line: int, text: str) -> ReplayError:
    return at_line(
        line,
        f"{quoted(text.strip())} is not clearly two hands. Write one round on each line, with"
        " your cards first, like 10 8 vs K Q.",
    )


def _two_hands(text: str) -> tuple[Part, Part] | None:
    """The player's, then the dealer's."""
    if sides := _labelled(text):
        return (sides[False], sides[True]) if len(sides) == 2 else None
    return _divided(text)


def _labelled(text: str) -> dict[bool, Part]:
    """The hands that follow a side's name, by whether they are the dealer's."""
    before, *rest = _LABEL.split(text)
    if not rest:
        return {}
    to_dealer, after = bool(rest[0]), rest[1]
    if len(rest) > 4 or (len(rest) == 4 and bool(rest[2]) == to_dealer):
        raise Unclear(text)
    lead = Part() if before.strip(' ,;|"\t').isdigit() else _less_versus(before)
    if len(rest) == 4:
        if lead.cards:
            raise Unclear(before.strip())
        return {to_dealer: lead.then(_less_versus(after)), not to_dealer: _less_versus(rest[3])}
    if _is_marked_round(before):  # 10 8 vs A K, dealer BJ
        return {}
    if lead.cards:  # 10 8 vs dealer K Q
        return {to_dealer: _less_versus(after), not to_dealer: lead}
    if _SIGN_OF_A_ROUND.search(after) and (pair := _divided(after)):  # Me: 10 8 vs K Q
        return {to_dealer: lead.then(pair[0]), not to_dealer: pair[1]}
    return {to_dealer: lead.then(_less_versus(after))}


@lru_cache(maxsize=2**14)
def _less_versus(text: str) -> Part:
    return read_part(_DIVIDERS[0].sub(" ", text))


def _divided(text: str) -> tuple[Part, Part] | None:
    """At the surest divider, which must leave exactly two hands."""
    for divider in _DIVIDERS:
        if len(pieces := divider.split(text)) > 1:
            parts = list(map(read_part, pieces))
            if len(parts) == 2 and divider is _DIVIDERS[0]:
                return parts[0], parts[1]
            hands = [at for at, part in enumerate(parts) if _is_a_hand(part)]
            if len(hands) == 2:
                return _joined(parts[: hands[1]]), _joined(parts[hands[1] :])
            if len(hands) > 2:
                return None
    words = text.split()
    if len(words) == 2 and is_cards(words[0]) and len(read_part(words[0]).cards) > 1:  # T8 KQ
        return read_part(words[0]), read_part(words[1])
    return None


def _is_a_hand(part: Part) -> bool:
    return bool(part.cards) or any(mark.kind == "blackjack" for mark in part.marks)


def _joined(parts: Sequence[Part]) -> Part:
    return parts[0] if len(parts) == 1 else parts[0].then(_joined(parts[1:]))
