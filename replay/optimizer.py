"""The line of play that ends with the most money. A purse is a whole number of half bets.

More money at a card is not always better, since a richer player must play on and can go broke
with less left over. But a richer player can copy any line that lasts to the end of the cards.
So keeping the richest purse at each card is exact whenever it ends with a bet or more. If it does
not, every line ends with 0 or 1, and a second pass looks among all purses for one that ends with 1.
"""

from collections.abc import Sequence

from replay.rules import BET, Way, ways


def best_line(cards: Sequence[int], purse: int) -> list[Way]:
    if purse < BET or not cards:
        return []
    line = _richest_line(cards, purse)
    if purse + sum(way.gain for way in line) == 0:
        return _line_that_keeps_a_half(cards, purse) or line
    return line


def _richest_line(cards: Sequence[int], purse: int) -> list[Way]:
    last = len(cards)
    richest = [-1] * (last + 1)
    came_by: list[tuple[int, Way] | None] = [None] * (last + 1)
    richest[0] = purse
    for start in range(last):
        if (held := richest[start]) >= BET:
            for way in ways(cards, start):
                if held + way.gain > richest[way.end] and held >= way.stake:
                    richest[way.end] = held + way.gain
                    came_by[way.end] = (start, way)

    stops = (at for at in range(last, 0, -1) if at == last or richest[at] < BET)
    at = max(stops, key=richest.__getitem__)
    line = []
    while step := came_by[at]:
        at, way = step
        line.append(way)
    return line[::-1]


def _line_that_keeps_a_half(cards: Sequence[int], purse: int) -> list[Way] | None:
    """Bit p of `purses[i]` says that purse p can be held at card i.

    Even the richest line goes broke, so no purse is more than the remaining cards can lose,
    which bounds these integers at one bit for every two cards left.
    """
    purses = [0] * (len(cards) + 1)
    purses[0] = 1 << purse
    for start, held in enumerate(purses):
        if held & 0b10:
            return _trace_back(cards, purses, start, 1)
        if held >> BET and start < len(cards):
            for way in ways(cards, start):
                purses[way.end] |= (held >> way.stake) << (way.stake + way.gain)
    return None


def _trace_back(cards: Sequence[int], purses: list[int], at: int, purse: int) -> list[Way]:
    line = []
    while at:
        at, way = next(
            (start, way)
            for start in range(at - 1, -1, -1)
            if purses[start]
            for way in ways(cards, start)
            if way.end == at
            and purse - way.gain >= way.stake
            and (purses[start] >> (purse - way.gain)) & 1
        )
        purse -= way.gain
        line.append(way)
    return line[::-1]
