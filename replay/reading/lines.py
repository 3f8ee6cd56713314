"""Rounds written as lines of text: `10 8 vs K Q`, `3. Me: 10 8  Dealer: K Q  bet 25`."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from typing import NamedTuple

from replay.errors import ReplayError, at_line, quoted
from replay.reading.cards import (
    RANK_WORD,
    SUIT_SIGNS,
    TextLines,
    in_plain_letters,
    is_cards,
    is_shuffle,
    without_comment,
)
from replay.reading.sheet import FIRST_LINES
from replay.reading.splits import read_hands, unread_split
from replay.reading.turns import Turn, rounds_of
from replay.reading.words import (
    DEALER,
    LONGEST_ROUND,
    PLAYER,
    Unclear,
    limited,
    read_dealer,
    read_part,
)
from replay.written import Mark, Part, WrittenRound

_LONGEST_HAND = 10  # Of those that people see.
_NO_RANK = "[b-il-prsu-z]"  # So T8vKQ is a round, and "five" is not.
_VERSUS = rf"(?=[av])(?<!{_NO_RANK})(?:versus|against|vs?)(?!{_NO_RANK})\.?"
_A_CARD = rf"""["\[(]?(?:[\d?{SUIT_SIGNS}]|[atjqk](?:\w?\b|[\datjqk])|bj|black|{RANK_WORD})"""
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


class _RoundLine(NamedTuple):
    number: int
    text: str
    """Less the round's number and any remark."""
    label: str
    """The round's number."""
    hashed: bool
    """Whether that number follows a #, which could also begin a remark."""
    remark: str


def shows_rounds(lines: TextLines) -> bool:
    """Whether an early line has a `vs`, a slash or a side's name, which no plain list has."""
    return any(
        line.hashed
        or _SIGN_OF_A_ROUND.search(line.text, 0, LONGEST_ROUND)
        or _is_marked_round(line.text)
        for line in islice(_lines(lines), FIRST_LINES)
    )


def is_a_round(text: str) -> bool:
    with suppress(Unclear):
        if len(text) <= LONGEST_ROUND and (sides := _two_sides(_line(0, text).text)):
            mine, theirs = read_hands(sides[0])[0], read_part(sides[1])
            return _is_a_hand(mine) and _is_a_hand(theirs) and len(mine.cards) != 1
    return False


def has_versus(text: str) -> bool:
    return bool(_DIVIDERS[0].search(text, 0, LONGEST_ROUND))


def _is_marked_round(text: str) -> bool:
    return bool("/" in text or _SIGN_OF_A_ROUND.search(text, 0, LONGEST_ROUND)) and is_a_round(text)


def each_is_two_hands(lines: TextLines, skip: int = 0) -> bool:
    """Whether a plain list looks like `10 8 | K Q` on every line, and not like `ATKJ 2345`."""
    shortest = _LONGEST_HAND
    with suppress(Unclear):
        for line in _lines(lines):
            if line.number > skip:
                hands = len(line.text) <= LONGEST_ROUND and _divided(line.text)
                sizes = [len(read_part(hand).cards) for hand in hands or ()]
                if not sizes or sizes[0] < 2 or max(sizes) > _LONGEST_HAND:
                    return False
                shortest = min(shortest, *sizes)
        return shortest <= 3
    return False


def read_lines(lines: TextLines, notes: list[str]) -> Iterator[WrittenRound]:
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


def _lines(lines: TextLines) -> Iterator[_RoundLine]:
    for number, text in lines:
        line = _line(number, text)
        if (line.label or not _NO_ROUND.fullmatch(line.text)) and not is_shuffle(line.text):
            yield line


def _line(number: int, text: str) -> _RoundLine:
    text = in_plain_letters(text)
    found = _NUMBER.match(text)
    label = found["named"] or found["marked"] if found else ""
    rest = text[found.end() :] if found else text
    kept, remark = rest, ""
    if "#" in rest:
        kept = without_comment(rest)
        remark = rest[len(kept) :]
    hashed = bool(found and found["hash"])
    if hashed and not ("|" in kept or _SIGN_OF_A_ROUND.search(kept) or is_a_round(kept)):
        return _RoundLine(number, "", "", False, text)
    return _RoundLine(number, kept.rstrip(" ,;\t"), label, hashed, remark)


def _less_titles(lines: list[_RoundLine], notes: list[str]) -> list[_RoundLine]:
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
        note = f"line {line.number}: {quoted(line.text)} was taken for a title."
        if re.search("[,;\t|]", line.text):
            note += " If it holds headings, name them with --columns."
        notes.append(note)
    return lines


def _check_hashes(lines: Sequence[_RoundLine]) -> None:
    hashed = [line for line in lines if line.hashed]
    if hashed and any(not line.hashed and is_a_round(line.text) for line in lines):
        raise at_line(
            hashed[0].number,
            f"does #{hashed[0].label} number a round or begin a remark? Number every round that"
            " way, or put a space after the #.",
        )


def _less_bare_numbers(lines: list[_RoundLine], notes: list[str]) -> list[_RoundLine]:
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


def _numbered(line: _RoundLine, lead: re.Match[str]) -> _RoundLine:
    return _RoundLine(line.number, line.text[lead.end() :], lead[1], False, line.remark)


def _entries(lines: Sequence[_RoundLine]) -> Iterator[WrittenRound | Turn]:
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


def _entry(line: _RoundLine, text: str, label: str) -> WrittenRound | Turn:
    remarks = (Mark("remark", line.remark),) if line.remark else ()
    try:
        if sides := _two_sides(text):
            mine, theirs = read_hands(sides[0]), read_dealer(sides[1])
            return WrittenRound(line.number, mine, theirs, remarks, line.label)
        if len(named := _labelled(text)) == 1:
            ((to_dealer, side),) = named.items()
            parts = (read_part(side),) if to_dealer else read_hands(side)
            return Turn(line.number, to_dealer, (*parts, Part((), remarks)), label)
        whole = read_part(_less_versus(text))
        if not whole.cards and whole.marks:
            return Turn(line.number, None, (whole,), label)
        problem = _not_two_hands(line.number, text)
    except Unclear as error:
        problem = error.at(line.number)
    if split := unread_split(text):
        return WrittenRound(line.number, (Part(),), Part(), split)
    raise problem


def _not_two_hands(line: int, text: str) -> ReplayError:
    return at_line(
        line,
        f"{quoted(text.strip())} is not clearly two hands. Write one round on each line, with"
        " your cards first, like 10 8 vs K Q.",
    )


def _two_sides(text: str) -> tuple[str, str] | None:
    """The text of the player's side of a round, and then of the dealer's.

    Where a side is put together from pieces of the line, each piece is on a line of its own.
    """
    if sides := _labelled(text):
        return (sides[False], sides[True]) if len(sides) == 2 else None
    return _divided(text)


def _labelled(text: str) -> dict[bool, str]:
    """The text that follows each side's name, by whether it is the dealer's."""
    before, *rest = _LABEL.split(text)
    if not rest:
        return {}
    to_dealer, after = bool(rest[0]), rest[1]
    if len(rest) > 4 or (len(rest) == 4 and bool(rest[2]) == to_dealer):
        raise Unclear(text)
    if len(rest) == 2 and _is_marked_round(before):  # 10 8 vs A K, dealer BJ
        return {}
    lead = "" if before.strip(' ,;|"\t').isdigit() else _less_versus(before)
    if read_hands(lead)[0].cards:  # 10 8 vs dealer K Q
        if len(rest) == 4:
            raise Unclear(before)
        return {to_dealer: _less_versus(after), not to_dealer: lead}
    if len(rest) == 4:
        return {to_dealer: f"{lead}\n{_less_versus(after)}", not to_dealer: _less_versus(rest[3])}
    if _SIGN_OF_A_ROUND.search(after) and (pair := _divided(after)):  # Me: 10 8 vs K Q
        return {to_dealer: f"{lead}\n{pair[0]}", not to_dealer: pair[1]}
    return {to_dealer: f"{lead}\n{_less_versus(after)}"}


def _less_versus(text: str) -> str:
    return _DIVIDERS[0].sub(" ", text)


def _divided(text: str) -> tuple[str, str] | None:
    """The two sides of the surest divider in the text, which must leave exactly two hands."""
    for divider in _DIVIDERS:
        if len(pieces := divider.split(text)) > 1:
            if len(pieces) == 2 and divider is _DIVIDERS[0]:
                return pieces[0], pieces[1]
            hands = [at for at, piece in enumerate(pieces) if _is_a_hand(read_hands(piece)[0])]
            if len(hands) == 2:
                return "\n".join(pieces[: hands[1]]), "\n".join(pieces[hands[1] :])
            if len(hands) > 2:
                return None
    words = text.split()
    if len(words) == 2 and is_cards(words[0]) and len(read_part(words[0]).cards) > 1:  # T8 KQ
        return words[0], words[1]
    return None


def _is_a_hand(part: Part) -> bool:
    return bool(part.cards) or any(mark.kind == "blackjack" for mark in part.marks)
