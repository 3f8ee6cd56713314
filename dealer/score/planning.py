"""Tell a player that departs from the handout in order to plan ahead from one that has a bug.

A move also changes the deck for later hands, so the best move is not always the handout's. A player
has gone beyond the handout if its departures gain at least twice what they lose, both early in the
deck and late in it. Without the solver we can price only the early ones, which is enough to know
nearly every bug.
"""

from collections.abc import Callable, Iterable
from typing import Literal

from protocol.cards import VALUES
from protocol.rules import HIT, Move, Position, Rules

Worth = Callable[[Position], tuple[float, float]]
"""What hitting and standing are worth."""

_LATE = 100  # In the sum of the cards that are still to be dealt before the shuffle.
_ROUNDING = 1e-3


def judge_departures(
    departures: Iterable[tuple[Position, Move]], rules: Rules, worth: Worth, *, is_exact: bool
) -> Literal["better", "worse", "unknown"]:
    """A `worth` that is not exact can show that they are worse, but never that they are better."""
    # By whether the move is late: the net loss at which we need look no further. The errors of a
    # rough worth add up to far less, and so do the misses of a player that plans roughly.
    widest = rules.exactly - rules.bust
    clear_loss = {False: widest / 10, True: 2 * widest}
    gained, lost = dict.fromkeys(clear_loss, 0.0), dict.fromkeys(clear_loss, 0.0)
    for position, move in departures:
        late = sum(value * position.left[value] for value in VALUES) - rules.shuffle_at <= _LATE
        if late and not is_exact:
            continue
        hit, stand = worth(position)
        lead = hit - stand if move == HIT else stand - hit
        gained[late] += max(lead, 0)
        lost[late] += max(-lead, 0)
        if lost[late] - gained[late] > clear_loss[late]:
            return "worse"
    if not is_exact:
        return "unknown"
    pays = all(gained[late] >= 2 * lost[late] - _ROUNDING for late in clear_loss)
    return "better" if pays else "worse"
