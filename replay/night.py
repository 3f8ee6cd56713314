"""A night's rounds, sorted into those that are priced, those that only count, and the rest.

A round counts in the result if its money is known. Its moves are priced if the table allows it too.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from protocol.cards import ACE, TWENTY_ONE, VALUES
from replay.casino import MOST_HANDS, PUZZLE, SIX_TO_FIVE, CasinoTable
from replay.errors import quoted
from replay.money import Money
from replay.odds import Choice, choices
from replay.played import PlayedHand, PlayedRound, Ranks
from replay.rules import DEALER_STANDS, UNSEEN, hand_score, values_of
from replay.settling import CutShort, Unsettled, settle
from replay.written import WrittenRound

_A_MOVE = re.compile(r"\b(?:doubled|dbl|split|surrendered|insured)\b", re.IGNORECASE)
_LINES_NAMED = 5

Objection = tuple[str, str | None]
"""Why a table cannot price a round, and the word of a sign that would mend that, if any would."""


@dataclass(frozen=True)
class SetAside:
    """A round that is left out of every answer."""

    line: int
    reason: str


@dataclass(frozen=True)
class Unpriced:
    """A round whose money counts in the result, but whose moves are not judged."""

    line: int
    reason: str


@dataclass
class Night:
    table: CasinoTable
    rounds: list[tuple[PlayedRound, Unpriced | None]] = field(default_factory=list)
    """All that count, each with the reason if it is not priced."""
    set_aside: list[SetAside] = field(default_factory=list)
    words_needed: dict[str, None] = field(default_factory=dict)
    """What the table's sign would have to say for more rounds to be priced, in order."""
    ranks: list[str] = field(default_factory=list)
    """The cards of the priced rounds in the order dealt, under the puzzle's rules only."""
    unseen_lines: list[int] = field(default_factory=list)
    """The priced rounds that have an unseen card."""

    @property
    def unpriced(self) -> list[Unpriced]:
        return [why for _, why in self.rounds if why]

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
        if self.table != PUZZLE:
            return "the most money is not worked out at a casino's table"
        if not (lines := self.unseen_lines):
            return None
        return f"the most money needs every card, and a card is unseen on {line_numbers(lines)}"

    @property
    def left_out(self) -> list[str]:
        """A warning for each round that is not priced or is set aside."""
        how = "is not priced" if self.no_maximum else "is not priced, nor part of the most money"
        warnings = [(each.line, how, each.reason) for each in self.unpriced]
        warnings += [(each.line, "is set aside", each.reason) for each in self.set_aside]
        return [f"line {line} {what}: {reason}." for line, what, reason in sorted(warnings)]


def line_numbers(lines: Sequence[int]) -> str:
    """`line 3`, or `lines 3, 4, 8, 9, 12 and 7 more`."""
    named = ", ".join(map(str, lines[:_LINES_NAMED]))
    if len(lines) > _LINES_NAMED:
        named += f" and {len(lines) - _LINES_NAMED:,} more"
    return f"lines {named}" if len(lines) > 1 else f"line {named}"


def night_of(
    rounds: Iterable[WrittenRound], bet: Money | None, table: CasinoTable, notes: list[str]
) -> Night:
    """`bet` is for the rounds that name none. What the user should know is added to `notes`."""
    night = Night(table)
    for written in rounds:
        try:
            played = settle(written, bet, table.blackjack_pays, notes)
        except Unsettled as error:
            if isinstance(error, CutShort) and written.may_be_cut_short:
                night.ranks += _as_dealt(written.hands[0].cards, written.dealer.cards)
                notes.append(f"line {written.line}: the verdict leaves out this unfinished round.")
            else:
                night.set_aside.append(SetAside(written.line, error.args[0]))
        else:
            _add(night, written, played)
            notes += _moves_in_remarks(written, played)
    return night


def _add(night: Night, written: WrittenRound, played: PlayedRound) -> None:
    if objections := list(_objections(night.table, played)):
        hopeless = [reason for reason, word in objections if not word]
        if not hopeless:
            night.words_needed |= dict.fromkeys(word for _, word in objections if word)
        reason = hopeless[0] if hopeless else objections[0][0]
        night.rounds.append((played, Unpriced(played.line, reason)))
        return
    night.rounds.append((played, None))
    if night.table == PUZZLE:
        cards = _as_dealt(played.hands[0].cards, played.dealer)
        night.ranks += cards
        # A "BJ" in place of the cards does not say which came first.
        if UNSEEN in cards or not (written.hands[0].cards and written.dealer.cards):
            night.unseen_lines.append(played.line)


def _as_dealt(player: Ranks, dealer: Ranks) -> Ranks:
    return player[:1] + dealer[:1] + player[1:2] + dealer[1:2] + player[2:] + dealer[2:]


def _moves_in_remarks(written: WrittenRound, played: PlayedRound) -> Iterator[str]:
    for mark in written.marks:
        if mark.kind == "remark" and (word := _A_MOVE.search(mark.text)):
            hand = played.hands[0]
            if not (hand.doubled or hand.surrendered or played.insured or len(played.hands) > 1):
                yield f"line {played.line}: {quoted(word[0])} is in a remark, and was not counted."


def _objections(table: CasinoTable, played: PlayedRound) -> Iterator[Objection]:
    if played.hidden:
        yield played.hidden, None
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
    if table.decks:
        seen = Counter(values_of(sum((hand.cards for hand in played.hands), played.dealer)))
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
    """For a move that the table does not allow."""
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
