"""How unusual a night's luck was, among nights with the same bets, boxes and mistakes."""

from collections.abc import Sequence

from replay.casino import CasinoTable
from replay.percentile.luck import RoundResult, all_bets, luck_of, normal_rank

_SHORT_NIGHT = 30  # Over more rounds than this, luck is as good as normal.


def percentile(table: CasinoTable, night: Sequence[RoundResult]) -> float:
    """Work out the share of nights with worse luck, from 0 to 100."""
    if not night:
        return 50.0
    night = sorted(night, key=all_bets, reverse=True)
    largest = all_bets(night[0])
    # A night that hangs on a few large bets is short, however many small ones it has.
    if sum((all_bets(boxes) / largest) ** 2 for boxes in night) > _SHORT_NIGHT:
        return 100 * normal_rank(*luck_of(table, night))
    from replay.percentile import short_night  # It needs NumPy, which is slow to load.

    rest = luck_of(table, night[_SHORT_NIGHT:])
    return 100 * short_night.rank_of(table, night[:_SHORT_NIGHT], rest)
