"""Rounds at a casino's table, dealt card by card from a real shoe to several seats.

The rules and the money share no code with the product. The players ask it what a move is worth.
"""

from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import replay
from replay.odds import split_once_worth
from replay.sign import read_table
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
    hole_card: bool = True


SIX_DECKS = Rules("6 decks")
AMERICAN = Rules("6 decks, H17, surrender", hits_soft_17=True, surrender=True)
EUROPEAN = Rules("6 decks, surrender, no hole card", surrender=True, hole_card=False)
TABLES = [
    SIX_DECKS,
    AMERICAN,
    EUROPEAN,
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
        is_split_of_tens = len(self.hands) > 1 and self.hands[0].cards[0] in "TJQK"
        hands = " and ".join(map(str, self.hands))
        return hands + " split" * is_split_of_tens + " insurance" * self.insured

    @property
    def theirs(self):
        return str(Hand(self.dealer))

    def __str__(self):
        return f"{self.mine} vs {self.theirs}"


def deal_rounds(dice, rules, rounds, sloppiness):
    """The player's one box in each round."""
    return [boxes[0] for boxes in deal_boxes(dice, rules, [1] * rounds, sloppiness)]


def deal_boxes(dice, rules, boxes_by_round, sloppiness):
    """The player's boxes in each round, between two other people's. Half of a shoe is dealt."""
    shoe = []
    for boxes in boxes_by_round:
        if len(shoe) < max(26 * rules.decks, 52):
            shoe = list("A23456789TJQK" * 4 * rules.decks)
            dice.shuffle(shoe)
        seats = [Seat([Hand([shoe.pop(), shoe.pop()])], s) for s in (0, *[sloppiness] * boxes, 0)]
        mine = seats[1:-1]
        dealer = [shoe.pop(), shoe.pop()] if rules.hole_card else [shoe.pop()]
        for seat in mine:
            if dealer[0] == "A" and dice.random() < sloppiness:
                _insure(rules, seat)
        if points(dealer) != 21:
            for seat in seats:
                _play(dice, rules, seat, dealer[0], shoe)
            while len(dealer) < 2 or (any(map(_waits, seats)) and _dealer_draws(rules, dealer)):
                dealer.append(shoe.pop())
        for seat in mine:
            seat.dealer = dealer
            seat.gain = _gain(rules, seat, dealer)
        yield mine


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
    seat.insured = True
    seat.cost = 0.5 - 1.5 * tens / (52 * rules.decks - 3)


def _legal(rules, cards, hands, upcard):
    is_first = len(cards) == 2
    is_split_ace = hands > 1 and cards[0] == "A"
    may_surrender = rules.surrender and (rules.hole_card or upcard != "A")
    may_double = is_first and (hands == 1 or rules.double_after_split)
    if rules.doubles:
        may_double = may_double and points(cards) in rules.doubles
    is_pair = is_first and points(cards[:1]) == points(cards[1:])
    allowed = {
        "stand": True,
        "hit": not is_split_ace,
        "double": may_double and not is_split_ace,
        "split": is_pair and hands < rules.most_hands and (rules.resplit_aces or not is_split_ace),
        "surrender": is_first and hands == 1 and may_surrender,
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
            legal = _legal(rules, hand.cards, len(seat.hands), upcard)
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
    dealer_has_blackjack = len(dealer) == 2 and points(dealer) == 21
    gain = 0
    if seat.insured:
        gain = 1 if dealer_has_blackjack else -0.5
    if _has_blackjack(seat):
        return gain if dealer_has_blackjack else gain + rules.blackjack_pays
    for hand in seat.hands:
        mine = points(hand.cards)
        if hand.move == "surrender":
            gain -= 0.5
            continue
        if mine > 21 or dealer_has_blackjack:
            lead = -1
        else:
            lead = 1 if points(dealer) > 21 else mine - points(dealer)
        stake = 2 if hand.move == "double" else 1
        gain += stake * ((lead > 0) - (lead < 0))
    return gain
