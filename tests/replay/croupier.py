"""Rounds at a casino's table, dealt card by card from a real shoe to several seats.

The rules and the money share no code with the product. The players ask it what a move is worth.
"""

from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import replay
from replay.casino import read_table
from replay.odds import split_once_worth
from tests.replay.referee import VALUE, points


class Rules(NamedTuple):
    sign: str
    decks: int = 6
    hits_soft_17: bool = False
    doubles: range | None = None
    """The hard sums that may be doubled, unless any two cards may."""
    double_after_split: bool = True
    most_hands: int = 4
    resplit_aces: bool = False
    surrender: bool = False
    blackjack_pays: float = 1.5


FIVE_TABLES = [
    Rules("6 decks"),
    Rules("6 decks, H17, surrender", hits_soft_17=True, surrender=True),
    Rules("8 decks, RSA, split to 3, 6:5", 8, resplit_aces=True, most_hands=3, blackjack_pays=1.2),
    Rules("2 decks, double 9-11, no DAS", 2, doubles=range(9, 12), double_after_split=False),
    Rules("1 deck, H17, double 10-11, split to 2", 1, True, range(10, 12), most_hands=2),
]


@dataclass
class Hand:
    cards: list
    move: str = ""

    def __str__(self):
        return " ".join([*self.cards, self.move]).replace("T", "10").strip()


@dataclass
class Seat:
    hands: list
    sloppiness: float
    """The chance that a move is made at random."""
    insured: bool = False
    cost: float = 0
    """Of its mistakes, in bets."""
    gain: float = 0
    dealer: list = field(default_factory=list)

    @property
    def mine(self):
        return " and ".join(map(str, self.hands)) + (" insurance" if self.insured else "")

    @property
    def theirs(self):
        return str(Hand(self.dealer))

    def __str__(self):
        return f"{self.mine} vs {self.theirs}"


def deal_rounds(dice, rules, rounds, sloppiness):
    """The middle one of three seats in each round. The shoe is shuffled when half is dealt."""
    shoe = []
    for _ in range(rounds):
        if len(shoe) < max(26 * rules.decks, 52):
            shoe = list("A23456789TJQK" * 4 * rules.decks)
            dice.shuffle(shoe)
        seats = [Seat([Hand([shoe.pop(), shoe.pop()])], each) for each in (0, sloppiness, 0)]
        dealer = [shoe.pop(), shoe.pop()]
        if dealer[0] == "A" and dice.random() < sloppiness:
            _insure(rules, seats[1])
        if points(dealer) != 21:
            for seat in seats:
                _play(dice, rules, seat, dealer[0], shoe)
            while any(map(_waits, seats)) and _dealer_draws(rules, dealer):
                dealer.append(shoe.pop())
        seats[1].dealer, seats[1].gain = dealer, _gain(rules, seats[1], dealer)
        yield seats[1]


def _hard(cards):
    return sum(map(VALUE.get, cards))


def _dealer_draws(rules, dealer):
    return points(dealer) < 17 or (rules.hits_soft_17 and points(dealer) == 17 != _hard(dealer))


def _has_blackjack(seat):
    return len(seat.hands) == 1 and len(cards := seat.hands[0].cards) == 2 and points(cards) == 21


def _waits(seat):
    alive = (points(hand.cards) <= 21 and hand.move != "surrender" for hand in seat.hands)
    return any(alive) and not _has_blackjack(seat)


def _insure(rules, seat):
    tens = 16 * rules.decks - sum(card in "TJQK" for card in seat.hands[0].cards)
    seat.insured, seat.cost = True, 0.5 - 1.5 * tens / (52 * rules.decks - 3)


def _legal(rules, cards, hands):
    is_first, is_split_ace = len(cards) == 2, hands > 1 and cards[0] == "A"
    may_double = is_first and (hands == 1 or rules.double_after_split)
    if rules.doubles:
        may_double = may_double and points(cards) in rules.doubles
    is_pair = is_first and points(cards[:1]) == points(cards[1:])
    allowed = {
        "stand": True,
        "hit": not is_split_ace,
        "double": may_double and not is_split_ace,
        "split": is_pair and hands < rules.most_hands and (rules.resplit_aces or not is_split_ace),
        "surrender": is_first and hands == 1 and rules.surrender,
    }
    return [move for move in allowed if allowed[move]]


def _by_value(cards):
    return " ".join(sorted("T" if card in "JQK" else card for card in cards))


@cache
def _worths(cards, upcard, sign):
    worths = replay.move_values(cards, upcard, table=sign)
    if "split" in worths:  # Best play splits again only where that pays.
        once = split_once_worth(read_table(sign), [VALUE[cards[0]]] * 2, VALUE[upcard])
        worths["split"] = max(worths["split"], once)
    return worths


def _play(dice, rules, seat, upcard, shoe):
    for hand in seat.hands:  # A split adds to this list.
        while not hand.move and points(hand.cards) < 21:
            if len(hand.cards) == 1:
                hand.cards.append(shoe.pop())
                continue
            worths = _worths(_by_value(hand.cards), _by_value([upcard]), rules.sign)
            legal = _legal(rules, hand.cards, len(seat.hands))
            best = max(legal, key=worths.get)
            move = dice.choice(legal) if dice.random() < seat.sloppiness else best
            seat.cost += worths[best] - worths[move]
            if move == "stand":
                break
            if move == "split":
                seat.hands.append(Hand([hand.cards.pop()]))
            if move in ("hit", "double"):
                hand.cards.append(shoe.pop())
            if move in ("double", "surrender"):
                hand.move = move


def _gain(rules, seat, dealer):
    if len(dealer) == 2 and points(dealer) == 21:
        return int(seat.insured) - (0 if _has_blackjack(seat) else 1)
    gain = -0.5 if seat.insured else 0
    if _has_blackjack(seat):
        return gain + rules.blackjack_pays
    for hand in seat.hands:
        mine = points(hand.cards)
        lead = -1 if mine > 21 else 1 if points(dealer) > 21 else mine - points(dealer)
        stake = 2 if hand.move == "double" else 1
        gain += -0.5 if hand.move == "surrender" else stake * ((lead > 0) - (lead < 0))
    return gain
