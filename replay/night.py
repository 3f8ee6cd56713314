"""A night's rounds at a table. Every one counts, and its moves are priced if the table has them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from protocol.cards import ACE, TWENTY_ONE, VALUES
from replay.casino import MOST_HANDS, PUZZLE, SIX_TO_FIVE, CasinoTable
from replay.doubts import check_amounts, check_notes
from replay.errors import Questions, ReplayError
from replay.money import Money
from replay.odds import Choice, choices
from replay.played import PlayedHand, PlayedRound, Ranks
from replay.rules import DEALER_STANDS, UNSEEN, hand_score, values_of
from replay.settling import NoBet, settle
from replay.written import WrittenRound

_LINES_NAMED = 5
_MAX_CARDS = 200_000

Objection = tuple[str, str | None]
"""Why a table cannot price a round, and the word of a sign that would mend that, if any would."""


class CountedRound(NamedTuple):
    played: PlayedRound
    is_priced: bool
    """Whether the moves that its cards show are priced."""
    unpriced: str
    """Why some or all of its moves are not priced. It is empty if all are."""


@dataclass
class Night:
    table: CasinoTable
    rounds: list[CountedRound] = field(default_factory=list)
    words_needed: dict[str, None] = field(default_factory=dict)
    """What the table's sign would have to say for more rounds to be priced, in order."""
    ranks: list[str] = field(default_factory=list)
    """The cards in the order dealt, for the most money."""
    lines_without_order: list[int] = field(default_factory=list)
    """The rounds that do not show every card in the order dealt."""

    @property
    def table_needed(self) -> str | None:
        """The sign of a table that would price more of the rounds."""
        if not self.words_needed:
            return None
        table = CasinoTable() if self.table == PUZZLE else self.table
        return table.with_words(self.words_needed).sign(in_full=False)

    @property
    def no_maximum(self) -> str | None:
        """Why the most money cannot be worked out from these rounds, if it cannot."""
        if not (lines := self.lines_without_order):
            return None
        return (
            "the most money needs every card in the order dealt, which cannot be told from"
            f" {line_numbers(lines)}"
        )


def line_numbers(lines: Sequence[int]) -> str:
    """Write `line 3`, or `lines 3, 4, 8, 9, 12 and 7 more`."""
    named = ", ".join(map(str, lines[:_LINES_NAMED]))
    if len(lines) > _LINES_NAMED:
        named += f" and {len(lines) - _LINES_NAMED:,} more"
    return f"lines {named}" if len(lines) > 1 else f"line {named}"


def night_of(
    rounds: Iterable[WrittenRound], bet: Money | None, table: CasinoTable, questions: Questions
) -> Night:
    """Settle every round, or raise all the `questions`. `bet` is for the rounds that name none."""
    night, with_notes, without_a_bet = Night(table), [], []
    for written in rounds:
        with questions.about(written.line):
            try:
                played = settle(written, bet, table.blackjack_pays)
            except NoBet:
                without_a_bet.append(written.line)
                continue
            _add(night, written, played)
            if written.notes:
                check_notes(written, played, questions)
                with_notes.append((written, played))
        if len(night.ranks) > _MAX_CARDS:
            raise ReplayError(f"the rounds hold more than {_MAX_CARDS:,} cards, which is the limit")
    check_amounts(with_notes, questions)
    if without_a_bet:
        first, *others = without_a_bet
        too = f", nor on {line_numbers(others)}" if others else ""
        questions.ask(first, f"there is no bet here{too}. Give your usual one, as in --bet 10.")
    questions.stop_if_any()
    return night


def _add(night: Night, written: WrittenRound, played: PlayedRound) -> None:
    reason = "a move was made on a card of yours that is unseen" if played.hides_a_move else ""
    if objections := list(_objections(night.table, played)):
        hopeless = [reason for reason, word in objections if not word]
        if not hopeless:
            night.words_needed |= dict.fromkeys(word for _, word in objections if word)
        reason = hopeless[0] if hopeless else objections[0][0]
    night.rounds.append(CountedRound(played, not objections, reason))
    night.ranks += (cards := _as_dealt([hand.cards for hand in played.hands], played.dealer))
    # Neither a "BJ" in place of the cards nor a second split shows which card came when.
    has_order = written.hands[0].cards and written.dealer.cards and len(played.hands) < 3
    if UNSEEN in cards or played.flaw or not has_order:
        night.lines_without_order.append(played.line)


def _as_dealt(hands: Sequence[Ranks], dealer: Ranks) -> Ranks:
    player = (*chain(*(hand[:1] for hand in hands), *(hand[1:] for hand in hands)),)
    return player[:1] + dealer[:1] + player[1:2] + dealer[1:2] + player[2:] + dealer[2:]


def _objections(table: CasinoTable, played: PlayedRound) -> Iterator[Objection]:
    if played.flaw or played.dealer[0] == UNSEEN:
        yield played.flaw or "the dealer's face-up card, which comes first, is unseen", None
        return
    if played.dealer_had_blackjack and len(played.hands[0].cards) > 2:
        yield "you drew before the dealer looked for Blackjack", None
    yield from _objections_to_the_moves(table, played.hands)
    if played.insured and table == PUZZLE:
        yield "these rules have no insurance", "6 decks"
    if played.dealer_played:
        yield from _objections_to_the_dealer(table, played.dealer)
    if played.blackjack_paid not in (0, table.blackjack_pays):
        word = "6:5" if played.blackjack_paid == SIX_TO_FIVE else "3:2"
        yield f"a Blackjack was paid at {word}", word
    cards = values_of(sum((hand.cards for hand in played.hands), played.dealer))
    if table.decks and len(cards) > min(table.shoe):
        seen = Counter(cards)
        if any(seen[value] > most for value, most in zip(VALUES, table.shoe, strict=True)):
            yield "the shoe does not hold so many cards of one value", "8 decks"


@lru_cache(maxsize=2**14)  # A night holds the same few hands many times over.
def _objections_to_the_moves(table: CasinoTable, hands: tuple[PlayedHand, ...]) -> list[Objection]:
    return [
        objection
        for choice in choices(hands)
        if choice.move not in table.moves(values_of(choice.held), choice.hands)
        for objection in _objections_to_a_move(table, choice)
    ]


def _objections_to_a_move(table: CasinoTable, choice: Choice) -> Iterator[Objection]:
    """Say why the table does not allow this move."""
    hand, is_split = values_of(choice.held), choice.hands > 1
    on_split_aces = is_split and hand[0] == ACE
    if choice.move == "split":
        if choice.hands >= table.most_hands:
            what = f"split to {choice.hands + 1} hands" if is_split else "split"
            yield f"these rules have no {what}", "split to 4" if choice.hands < MOST_HANDS else None
        if on_split_aces:
            yield "these rules do not split aces again", "RSA"
    elif hand_score(choice.held)[0] >= TWENTY_ONE:
        yield "you played on at 21", None
    elif choice.move == "surrender":
        if is_split or len(hand) > 2:
            yield "a surrender must be the round's first move", None
        yield "these rules have no surrender", "surrender"
    elif on_split_aces:
        yield "split aces get one card each", None
    else:
        if hand_score(choice.held) not in table.doubles:
            yield f"these rules have no double on {' '.join(choice.held)}", "double any"
        if is_split and not table.double_after_split:
            yield "these rules have no double after a split", "DAS"


@lru_cache(maxsize=2**14)
def _objections_to_the_dealer(table: CasinoTable, dealer: Ranks) -> list[Objection]:
    for held in range(2, len(dealer) + 1):
        if UNSEEN not in dealer[:held] and hand_score(dealer[:held]) == (DEALER_STANDS, True):
            drew = held < len(dealer)
            if drew and not table.hits_soft_17:
                return [("the dealer hit soft 17", "H17")]
            if table.hits_soft_17 and not drew:
                return [("the dealer stood on soft 17", "S17")]
    return []
