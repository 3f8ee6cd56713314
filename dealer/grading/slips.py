"""Name the bug behind a player's wrong moves, or none.

We keep a sample of the run and hold it against players that have one known slip each, written in
the several ways that students write it. A cause is named only if such a player makes every sampled
move, no player with another slip does, and no sound player comes close.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from dealer.grading.faulty import (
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
from dealer.grading.handout import hard_limit, soft_limit
from dealer.record import Game, Record
from protocol.cards import FULL_DECK, Card
from protocol.rules import HIT, LAB_RULES, QUIT, Hand, Move

_EARLY_GAMES = 1500  # Kept whatever their moves,
_ODD_GAMES = 300  # and after them, this many that depart from the handout.
# With fewer moves than these, one of the many faulty players could fit by chance.
_ENOUGH_MOVES = 1000
_ENOUGH_PROOF = 3  # Of those that no sound player explains.

Event = Literal["start", "shuffle", "bust", "new_hand", "card"]


@dataclass(frozen=True, kw_only=True)
class Counts:
    """How the counts that a player reported compare with the deck."""

    verdict: Literal["right", "wrong", "not_tracking"]
    game: int | None = None
    """If wrong, the first game in which they were, and what follows describes that moment."""
    after: Event | None = None
    hand: tuple[Card, ...] = ()
    last_hand: tuple[Card, ...] = ()
    told: tuple[int, ...] = ()
    left: tuple[int, ...] = ()


class Diary:
    """Takes a run's games in order. Its memory does not grow with them."""

    def __init__(self, record: Record) -> None:
        self._rules = record.rules
        # Counts that come only now and then are something else that happens to look like them.
        told = {number: each.left for number, each in record.working.items() if each.left}
        self._told = told if 0 in told else {}
        self._early: list[Moment] = []
        self._odd: list[Moment] = []
        self._odd_games = 0
        self._shuffle: list[Game] = []
        self._last_game: Game | None = None
        self._gone_before = [0] * len(FULL_DECK)
        self._move_on: dict[tuple[int, bool, bool], Move] = {}
        self._varies_on: set[Hand] = set()
        self._first_miscount: Counts | None = None

    def add(self, game: Game, *, odd: bool) -> None:
        """`odd` says that one of the game's moves is not the handout's."""
        if self._shuffle and game.shuffle != self._shuffle[0].shuffle:
            self._gone_before = [*self._gone_before]
            for card in (card for each in self._shuffle for card in each.cards):
                self._gone_before[card.value] += 1
            self._shuffle = []
        miscounted = bool(self._told) and not self._first_miscount and self._miscounts(game)
        odd = miscounted or (odd and self._odd_games < _ODD_GAMES)
        if odd or game.number <= _EARLY_GAMES:
            self._odd_games += odd
            (self._odd if odd else self._early).extend(self._moments(game))
        for at, move in game.decisions:
            usual = self._move_on.setdefault((at.total, at.soft, len(at.hand) == 1), move)
            if move != usual and move != QUIT:
                self._varies_on.add((at.total, at.soft))
        self._shuffle.append(game)
        self._last_game = game

    def counts(self) -> Counts | None:
        if not self._told:
            return None
        if self._first_miscount and len(set(self._told.values())) == 1:
            return Counts(verdict="not_tracking")
        return self._first_miscount or Counts(verdict="right")

    def cause_in_counts(self) -> Cause | None:
        if not (counts := self.counts()) or counts.verdict != "wrong":
            return None
        moments = [moment for moment in (*self._odd, *self._early) if moment.told]
        return _only(
            counting.cause
            for counting in (*countings(), *_starting_deck(counts))
            for clamp in (False, True)
            if all(counting.believed(moment, clamp) == moment.told for moment in moments)
        )

    def cause_in_moves(self) -> Cause | None:
        # The odd moves come first, as they rule most players out at once.
        moments = [moment for moment in (*self._odd, *self._early) if moment.move != QUIT]
        rules = self._rules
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
        if not self._varies_on:
            return None
        free = range(soft_limit(rules) + 1, highest_free(rules) + 1)
        plain = all(soft and total in free for total, soft in self._varies_on)
        players = (each for each in faulty_players(rules) if not (plain and each.keeps >= 2))
        return _only(_causes_that_fit(players, moments))

    def _moments(self, game: Game) -> Iterator[Moment]:
        earlier = tuple(self._shuffle)
        for number, (position, move) in enumerate(game.decisions, start=game.moves_before):
            told = self._told.get(number)
            yield Moment(position, move, told, game.shuffle, earlier, self._gone_before)

    def _miscounts(self, game: Game) -> bool:
        for number, (position, _) in enumerate(game.decisions, start=game.moves_before):
            if (told := self._told.get(number, position.left)) != position.left:
                last = self._last_game
                self._first_miscount = Counts(
                    verdict="wrong",
                    game=game.number,
                    after=self._event() if len(position.hand) == 1 else "card",
                    hand=position.hand,
                    last_hand=last.cards if last else (),
                    told=told,
                    left=position.left,
                )
                return True
        return False

    def _event(self) -> Event:
        """What came just before a game's first card."""
        if not self._last_game:
            return "start"
        if not self._shuffle:
            return "shuffle"
        return "bust" if self._last_game.reward == self._rules.bust else "new_hand"


def _starting_deck(counts: Counts) -> Iterator[Counting]:
    """A first report that is already wrong may just show the deck that the player starts from."""
    if counts.after == "start":
        deck = [*counts.told]
        deck[counts.hand[0].value] += 1
        if any(deck):
            yield RIGHT_COUNTING._replace(cause="wrong_deck", deck=tuple(deck))


def _hits_up_to(reading: HandReading, moments: Sequence[Moment]) -> int | None:
    """The highest hard sum that it hits, if with hands read so it plays by two limits alone."""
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
