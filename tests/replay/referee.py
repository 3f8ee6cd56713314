"""Blackjack played card by card, sharing no code with the product, to check it against."""

from fractions import Fraction
from functools import cache


class NoCard(Exception):
    pass


class Undecided(Exception):
    """The moves ran out. It carries the legal next ones."""


VALUE = {card: min(value, 10) for value, card in enumerate("A23456789TJQK", start=1)}


def points(hand):
    hard = sum(map(VALUE.get, hand))
    return hard + 10 if "A" in hand and hard <= 11 else hard


def play_round(cards, bet, money, choose):
    """The cards left, the money, and both hands. `choose` picks among the legal moves."""
    deck = iter(cards)
    player = []
    dealer = []

    def draw(hand):
        hand.append(next(deck, None))
        if hand[-1] is None:
            hand.pop()
            raise NoCard

    def gain():
        for hand in player, dealer, player, dealer:
            draw(hand)
        if 21 in (points(player), points(dealer)):
            if points(player) == points(dealer):
                return 0
            return Fraction(3, 2) if points(player) == 21 else -1
        stake = 1
        while stake == 1:
            legal = ["stand"] + ["hit"] * (points(player) < 21)
            doubles = points(player) in (10, 11) or sorted(player) == ["9", "A"]
            legal += ["double"] * (len(player) == 2 and doubles and money >= 2 * bet)
            move = choose(legal, player, dealer[0])
            assert move in legal
            if move == "stand":
                break
            stake += move == "double"
            draw(player)
            if points(player) > 21:
                return -stake
        while points(dealer) < 17:
            draw(dealer)
        lead = 1 if points(dealer) > 21 else points(player) - points(dealer)
        return stake * ((lead > 0) - (lead < 0))

    try:
        money += bet * gain()
    except NoCard:
        return "", money, player, dealer
    return "".join(deck), money, player, dealer


def following(moves):
    def choose(legal, _hand, _upcard):
        if not moves:
            raise Undecided(legal)
        return moves.pop(0)

    return choose


@cache
def exhaustive(cards, bet, money, moves=()):
    if not cards or money < bet:
        return money
    try:
        rest, after, _, _ = play_round(cards, bet, money, following(list(moves)))
    except Undecided as choice:
        return max(exhaustive(cards, bet, money, (*moves, move)) for move in choice.args[0])
    return exhaustive(rest, bet, after)


def check_plan(plan, cards, bet, money):
    for played in plan.rounds:
        assert cards
        assert money >= bet
        moves = list(played.moves)
        cards, money, player, dealer = play_round(cards, bet, money, following(moves))
        assert moves == []
        assert money == played.money
        for hand, shown in (player, played.player), (dealer, played.dealer):
            assert "".join(hand) == "".join(shown).replace("10", "T")
    assert plan.money == money
    assert plan.stopped == ("out_of_money" if cards else "out_of_cards")
    assert not cards or money < bet


# Rows by sum, columns by the dealer's card from 2 to 10 and then the ace.
HARD = {10: "DDDDDDDDHH", 11: "DDDDDDDDDH", 12: "HHSSSHHHHH"}
HARD |= dict.fromkeys(range(13, 17), "SSSSSHHHHH") | dict.fromkeys(range(17, 22), "S" * 10)
SOFT = {18: "SSSSSSSHHH"} | dict.fromkeys(range(19, 22), "S" * 10)


def chart_move(legal, hand, upcard):
    soft = "A" in hand and points(hand) != points([*hand, "T", "T"]) - 20
    row = (SOFT if soft else HARD).get(points(hand), "H" * 10)
    move = {"H": "hit", "S": "stand", "D": "double"}[row[points([upcard]) - 2]]
    return move if move in legal else "hit"


def by_the_chart(cards, bet, money):
    while cards and money >= bet:
        cards, money, _, _ = play_round(cards, bet, money, chart_move)
    return money
