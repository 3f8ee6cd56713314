"""Rounds from a record that names one side at a time, such as a `Who,Card` sheet."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from protocol.cards import TWENTY_ONE
from replay.errors import ReplayError, at_line
from replay.reading.splits import as_hands
from replay.reading.words import ENDINGS, joined
from replay.rules import DEALER_STANDS, hand_score, is_blackjack
from replay.written import Part, WrittenRound

_LONGEST_ROUND = 24  # In cards.


class Turn(NamedTuple):
    """A row or a line that gives cards to one side."""

    line: int
    to_dealer: bool | None
    """None for a line with only a bet, a move or a result."""
    parts: tuple[Part, ...]
    number: str = ""

    @property
    def part(self) -> Part:
        return joined(self.parts)


def rounds_of(turns: Sequence[Turn]) -> Iterator[WrittenRound]:
    """The rounds, told apart by their numbers if they have any, or by whose cards come when."""
    as_dealt = [(t.to_dealer, len(t.part.cards)) for t in turns[:2]] == [(False, 1), (True, 1)]
    numbered = _by_number(turns)
    for turn in turns:
        if turn.to_dealer is None and (not numbered or all(t.to_dealer is None for t in turns)):
            raise at_line(
                turn.line,
                "which round is this for? Put it on that round's line, like 10 8 vs K Q bet 25.",
            )
    groups = numbered or list(_as_dealt(turns) if as_dealt else _hand_by_hand(turns))
    for group in groups:
        if len(group) == len(group[0].part.cards) == 1 and group is not groups[-1]:
            raise _lost_at(group[0].line)
        hands = as_hands(_parts(group, to_dealer=False))
        last = as_dealt and group is groups[-1]
        yield WrittenRound(
            group[0].line, hands, _hand(group, to_dealer=True), may_be_cut_short=last
        )


def _parts(turns: Sequence[Turn], *, to_dealer: bool) -> list[Part]:
    return [part for turn in turns if bool(turn.to_dealer) == to_dealer for part in turn.parts]


def _hand(turns: Sequence[Turn], *, to_dealer: bool) -> Part:
    return joined(_parts(turns, to_dealer=to_dealer))


def _by_number(turns: Sequence[Turn]) -> list[list[Turn]]:
    groups = [list(group) for _, group in groupby(turns, key=lambda turn: turn.number)]
    numbered = any(turn.number for turn in turns) and len(groups) < len(turns)
    return groups if numbered and all(map(_may_be_one_round, groups)) else []


def _may_be_one_round(turns: Sequence[Turn]) -> bool:
    """Whether turns with one number fit in a round. The number could count shoes instead."""
    dealers_hands = sum(len(turn.part.cards) > 1 for turn in turns if turn.to_dealer)
    return dealers_hands < 2 and sum(len(turn.part.cards) for turn in turns) <= _LONGEST_ROUND


def _hand_by_hand(turns: Sequence[Turn]) -> Iterator[list[Turn]]:
    """The rounds of a record that gives one side's whole hand, then the other's."""
    hands = [list(run) for _, run in groupby(turns, key=lambda turn: turn.to_dealer)]
    for at in range(0, len(hands), 2):
        group = [turn for hand in hands[at : at + 2] for turn in hand]
        # After a lone card of the dealer's, your next may be a hit or the start of a new round.
        if at + 2 < len(hands) and len(_hand(group, to_dealer=True).cards) == 1:
            ended = any(mark.kind in ENDINGS for turn in group for mark in turn.part.marks)
            if not ended and not _is_over(_hand(group, to_dealer=False).cards):
                raise _lost_at(group[0].line)
        yield group


def _as_dealt(turns: Sequence[Turn]) -> Iterator[list[Turn]]:
    """The rounds of a record that goes you, dealer, you, and then on as dealt or as seen."""
    start = 0
    player: tuple[str, ...] = ()
    dealer: tuple[str, ...] = ()
    dealer_played = False
    for at, turn in enumerate(turns):
        if turn.to_dealer:
            dealer += turn.part.cards
            dealer_played = len(dealer) > 2 or len(player) > 2
        elif len(player) >= 2:
            dealer_is_next = at + 1 == len(turns) or turns[at + 1].to_dealer
            dealer_stands = hand_score(dealer)[0] >= DEALER_STANDS and dealer_is_next
            if dealer_played or dealer_stands or _is_over(player) or is_blackjack(dealer):
                if not dealer_is_next:
                    raise _lost_at(turn.line)
                yield list(turns[start:at])
                start, player, dealer, dealer_played = at, (), (), False
        if not turn.to_dealer:
            player += turn.part.cards
        if len(player) < 2 <= len(dealer) or at - start > 2 * _LONGEST_ROUND:
            raise _lost_at(turn.line)
    yield list(turns[start:])


def _is_over(player: tuple[str, ...]) -> bool:
    return hand_score(player)[0] > TWENTY_ONE or is_blackjack(player)


def _lost_at(line: int) -> ReplayError:
    return at_line(
        line,
        "cannot tell where this round begins and ends. Give each row its round's number in a column"
        " headed Round, or write each round on one line, like 10 8 vs K Q.",
    )
