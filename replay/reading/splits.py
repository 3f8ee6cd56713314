"""The hands of a split: pieces of two cards or more that begin with cards of one value.

They may stand in one line or cell, as in `8 3 10 double and 8 K`, or on a line each.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise

from protocol.cards import VALUE_OF_RANK
from replay.casino import MOST_HANDS
from replay.reading.words import SPLIT, Unclear, joined, read_part
from replay.written import Mark, Part, WrittenRound

_SURE = r"\band\b(?! (?:then )?(?:hit|dr[ae]w|got))|[&/|]|[\])] *,? *[\[(]"
_SURE_JOINER = re.compile(_SURE, re.IGNORECASE)
# A comma, a wide gap and the like may join hands, but also stand between the cards of one.
_ANY_JOINER = re.compile(rf"{_SURE}|,(?!\d{{3}})|;|\s[-+]\s|\n|  ", re.IGNORECASE)


@lru_cache(maxsize=2**15)  # A night holds the same few hands many times over.
def read_hands(text: str, numbered_aces: bool = False) -> tuple[Part, ...]:
    """The player's side of a round: one hand, or those of a split. Raises Unclear."""
    numbered_aces = numbered_aces or "[" in text
    marks: tuple[Mark, ...] = ()
    if word := SPLIT.search(text):
        before, after = read_part(text[: word.start()], numbered_aces), text[word.start() :]
        if len(before.cards) == 2:  # In "8 8 split 8 3 and 8 K", the hands repeat the pair.
            text, marks = after, before.marks
    hands: tuple[Part, ...] = ()
    for joiner in _ANY_JOINER, _SURE_JOINER:
        hands = ()
        if len(pieces := joiner.split(text)) > 1:
            with suppress(Unclear):
                hands = _whole_hands([read_part(piece, numbered_aces) for piece in pieces])
        if _begin_alike(hands):
            if _SURE_JOINER.search(text):
                marks += (Mark("split", "and"),)
            return (hands[0].then(Part((), marks)), *hands[1:])
    if hands:
        raise Unclear(text, "is not clearly a split. Begin each hand with its card of the pair.")
    return (read_part(text, numbered_aces).then(Part((), marks)),)


def as_hands(parts: Sequence[Part]) -> tuple[Part, ...]:
    """These parts as the hands of a split if they are one, and else as a single hand."""
    hands = _whole_hands(parts)
    return hands if _begin_alike(hands) else (joined(parts),)


def unread_split(text: str) -> tuple[Mark, ...]:
    """The mark of a split, if unclear text mentions one. Such a round need not stop the night."""
    word = SPLIT.search(text)
    return (Mark("split", word[0]),) if word else ()


def with_splits_joined(found: Iterable[WrittenRound], notes: list[str]) -> list[WrittenRound]:
    """The rounds, with the lines that are hands of one split made into one."""
    rounds: list[WrittenRound] = []
    for written in found:
        if rounds and (whole := _as_one_split(rounds[-1], written)):
            rounds[-1] = whole
        else:
            rounds.append(written)
    if unsaid := [each for each in rounds if len(each.hands) > 1 and not _says_split(each)]:
        notes.append(
            f"line {unsaid[0].line} and any like it were read as a split. Write a split as"
            " 8 3 and 8 K, and a single hand with only spaces between its cards."
        )
    return rounds


def _as_one_split(first: WrittenRound, second: WrittenRound) -> WrittenRound | None:
    """Two lines as one round, if they share the dealer's hand and a number or the word split."""
    if first.number != second.number or second.dealer.cards not in (first.dealer.cards, ()):
        return None
    if not first.number and not (_says_split(first) and _says_split(second)):
        return None
    parts = (*_with_all_marks(first), *_with_all_marks(second))
    bets = {mark.value for mark in joined(parts).marks if mark.kind == "bet"}
    if len(bets) > 1 or len(parts) > MOST_HANDS or as_hands(parts) != parts:
        return None
    return WrittenRound(first.line, parts, Part(first.dealer.cards), (), first.number)


def _with_all_marks(written: WrittenRound) -> tuple[Part, ...]:
    *earlier, last = written.hands
    return (*earlier, last.then(Part((), written.dealer.marks + written.marks)))


def _says_split(written: WrittenRound) -> bool:
    return any(mark.kind == "split" for mark in written.all_marks)


def _whole_hands(parts: Sequence[Part]) -> tuple[Part, ...]:
    """These parts as two hands or more, if each is a whole hand or only marks. Else none."""
    starts = [at for at, part in enumerate(parts) if part.cards]
    if len(starts) < 2 or any(len(parts[at].cards) < 2 for at in starts):
        return ()
    return tuple(joined(parts[start:end]) for start, end in pairwise([0, *starts[1:], len(parts)]))


def _begin_alike(hands: Sequence[Part]) -> bool:
    return len({VALUE_OF_RANK.get(hand.cards[0]) for hand in hands}) == 1
