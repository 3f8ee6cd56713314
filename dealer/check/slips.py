"""Name a common slip that would explain a player's wrong moves or counts, or none.

We keep a sample of the run and hold it against players that have one known slip each, written in
the several ways that students write it. A cause is named only if such a player makes every sampled
move, no player with another slip does, and no sound player comes close.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from dealer.check.faulty import (
    RIGHT_COUNTING,
    Cause,
    Counting,
    FaultyPlayer,
    HandReading,
    Moment,
    countings,
    faulty_players,
    highest_free,
    readings,
    right_reading,
    sound_players,
)
from dealer.check.working import Counts, Part
from dealer.lab.steps import Step, can_bust, hard_limit, soft_limit, step_3b_allows
from dealer.record import Game, Record
from protocol.cards import FULL_DECK
from protocol.replies import NO_WORKING
from protocol.rules import HIT, LAB_RULES, QUIT, Hand, Move

_EARLY_GAMES = 1500  # These are kept whatever their moves.
_ODD_GAMES = 300  # So are this many games with a move that is not the handout's.
# With fewer moves than these, one of the many faulty players could fit by chance.
_ENOUGH_MOVES = 1000
_ENOUGH_PROOF = 3  # Of those that no sound player explains.

PARTS_SPOILT_BY: dict[Cause, tuple[Part, ...]] = {
    "no_reset": ("left",),
    "bust_untracked": ("left",),
    "counted_twice": ("left",),
    "wrong_deck": ("left",),
    "ace": ("sum",),
    "integer_division": ("mean",),
    "other_rules": ("sum", "pays", "mean"),
}
"""The parts of a player's working in which each slip shows."""


class MoveSample:
    """Takes a run's games in order, and keeps the first ones and some with a wrong move."""

    def __init__(self, record: Record) -> None:
        self._rules = record.rules
        self._working = record.working
        self._early: list[Moment] = []
        self._odd: list[Moment] = []
        self._odd_games = 0
        self._shuffle: list[Game] = []
        self._gone_before = [0] * len(FULL_DECK)

    def add(self, game: Game, *, departs: bool, miscounts: bool) -> None:
        """`departs`: a move is not the handout's. `miscounts`: the counts first go wrong here."""
        if self._shuffle and game.shuffle != self._shuffle[0].shuffle:
            self._gone_before = [*self._gone_before]
            for card in (card for each in self._shuffle for card in each.cards):
                self._gone_before[card.value] += 1
            self._shuffle = []
        if miscounts or (departs and self._odd_games < _ODD_GAMES):
            self._odd_games += 1
            self._odd.extend(self._moments(game))
        elif game.number <= _EARLY_GAMES:
            self._early.extend(self._moments(game))
        self._shuffle.append(game)

    @cached_property
    def varying_hands(self) -> set[Hand]:
        """The sums on which the very same cards got a hit at one time and a stand at another."""
        move_on: dict[tuple[int, ...], Move] = {}
        return {
            (moment.position.total, moment.position.soft)
            for moment in self._moves()
            if move_on.setdefault(moment.values, moment.move) != moment.move
        }

    def nearest_counting_step(self) -> Step:
        """Which of the two steps that use the counts its moves are more like."""
        hard = [moment for moment in self._moves() if not moment.position.soft]
        against_3a = sum((each.move == HIT) == can_bust(each.position) for each in hard)
        against_3b = sum(not step_3b_allows(each.position, each.move) for each in hard)
        varies_when_soft = any(soft for _, soft in self.varying_hands)
        return "3b" if varies_when_soft or against_3b < against_3a else "3a"

    def cause_in_counts(self, counts: Counts) -> Cause | None:
        if counts.verdict != "wrong":
            return None
        moments = [moment for moment in (*self._odd, *self._early) if moment.told]
        return _only(
            counting.cause
            for counting in (*countings(), *_starting_deck(counts))
            for clamp in (False, True)
            if all(counting.believed(moment, clamp) == moment.told for moment in moments)
        )

    def cause_in_moves(self) -> Cause | None:
        moments, rules = self._moves(), self._rules
        if len(moments) < _ENOUGH_MOVES or _hits_up_to(right_reading(rules), moments) is not None:
            return None
        for player in sound_players(rules):
            if len(list(islice(player.misses(moments), _ENOUGH_PROOF))) < _ENOUGH_PROOF:
                return None
        limits = {(each.cause, _hits_up_to(each, moments)) for each in readings(rules)}
        # Last term's sum also looks like a slip with the ace, but last term's limit gives it away.
        if ("other_rules", hard_limit(LAB_RULES)) in limits and rules.target != LAB_RULES.target:
            return "other_rules"
        if by_sum := {cause for cause, limit in limits if limit is not None}:
            return _only(by_sum)
        # A count gone to nonsense can look just like no count at all, so there must be a hand on
        # which the move varies. If a rule kept from step 2 may decide that hand, it shows nothing.
        if not self.varying_hands:
            return None
        free = range(soft_limit(rules) + 1, highest_free(rules) + 1)
        plain = all(soft and total in free for total, soft in self.varying_hands)
        players = (each for each in faulty_players(rules) if not (plain and each.keeps >= 2))
        return _only(_causes_that_fit(players, moments))

    def _moves(self) -> list[Moment]:
        """The games with a wrong move come first, as they rule most players out at once."""
        return [moment for moment in (*self._odd, *self._early) if moment.move != QUIT]

    def _moments(self, game: Game) -> Iterator[Moment]:
        earlier = tuple(self._shuffle)
        for number, (position, move) in enumerate(game.decisions, start=game.moves_before):
            told = self._working.get(number, NO_WORKING).left
            yield Moment(position, move, told, game.shuffle, earlier, self._gone_before)


def _starting_deck(counts: Counts) -> Iterator[Counting]:
    """A first report that is already wrong may just show the deck that the player starts from."""
    if counts.after == "start":
        deck = [*counts.told]
        deck[counts.hand[0].value] += 1
        if any(deck):
            yield RIGHT_COUNTING._replace(cause="wrong_deck", deck=tuple(deck))


def _hits_up_to(reading: HandReading, moments: Sequence[Moment]) -> int | None:
    """The highest hard sum that the player hits, if it goes by one hard and one soft limit alone.

    `reading` says what sum the player sees in each hand.
    """
    highest_hit = {False: 0, True: 0}
    lowest_stand = dict.fromkeys(highest_hit, reading.rules.target)
    for moment in moments:
        total, soft = reading.now(moment.values)
        if moment.move == HIT:
            highest_hit[soft] = max(highest_hit[soft], total)
        else:
            lowest_stand[soft] = min(lowest_stand[soft], total)
        if highest_hit[soft] >= lowest_stand[soft]:
            return None
    return highest_hit[False]


def _causes_that_fit(players: Iterable[FaultyPlayer], moments: list[Moment]) -> set[Cause | None]:
    found = set()
    for player in players:
        if player.cause in found:
            continue
        if (miss := next(player.misses(moments), None)) is None:
            found.add(player.cause)
        else:  # What rules out one player tends to rule out the next.
            moments.insert(0, moments.pop(miss))
    return found


def _only(causes: Iterable[Cause | None]) -> Cause | None:
    found = set(causes)
    return found.pop() if len(found) == 1 else None
