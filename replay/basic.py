"""Basic strategy, which sees only its own hand and the dealer's first card."""

from collections.abc import Sequence

from protocol.cards import ACE
from replay.rules import BET, DEALT, DOUBLE_BET, Finish, Way, score, ways


def basic_line(cards: Sequence[int], purse: int) -> list[Way]:
    line, start = [], 0
    while start < len(cards) and purse >= BET:
        way = _choose(cards, start, purse)
        line.append(way)
        start, purse = way.end, purse + way.gain
    return line


def _choose(cards: Sequence[int], start: int, purse: int) -> Way:
    choices = ways(cards, start)
    if choices[0].finish is None:
        return choices[0]
    hand, upcard = list(cards[start : start + DEALT : 2]), cards[start + 1]
    if purse >= DOUBLE_BET and _doubles(score(hand)[0], upcard):
        return _finishing(choices, "double")[0]
    for way in _finishing(choices, "stand"):
        if _stands(*score([*hand, *cards[start + DEALT : start + DEALT + way.draws]]), upcard):
            return way
    return _finishing(choices, "hit")[0]


def _finishing(choices: list[Way], finish: Finish) -> list[Way]:
    return [way for way in choices if way.finish == finish]


def _doubles(total: int, upcard: int) -> bool:
    return upcard != ACE and (total == 11 or (total == 10 and upcard <= 9))


def _stands(total: int, soft: bool, upcard: int) -> bool:
    if soft:
        return total >= 19 or (total == 18 and 2 <= upcard <= 8)
    return total >= 17 or (total >= 13 and 2 <= upcard <= 6) or (total == 12 and 4 <= upcard <= 6)
