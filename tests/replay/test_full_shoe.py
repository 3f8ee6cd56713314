"""The exact odds, against an independent calculator and against a plain, slow version."""

import json
from itertools import combinations_with_replacement
from pathlib import Path

import pytest

import replay
from replay.full_shoe import FullShoeOdds
from replay.sign import read_table
from tests.replay.slow_odds import SlowOdds, points

TABLES = json.loads(Path(__file__).with_name("tables.json").read_text())["tables"]
each_table = pytest.mark.parametrize("known", TABLES, ids=lambda known: known["table"])


@each_table
def test_what_each_move_is_worth(known):
    for position in known["positions"]:
        worths = {move: position[move] for move in position.keys() - {"hand", "dealer"}}
        found = replay.move_values(position["hand"], position["dealer"], table=known["table"])
        assert found == pytest.approx(worths, abs=1e-9)
        assert list(found) == sorted(worths, key=worths.get, reverse=True)


@each_table
def test_the_house_edge(known):
    assert replay.house_edge(known["table"]) == pytest.approx(known["house_edge"], abs=1e-9)


@pytest.mark.parametrize(
    "hand, upcard, worths",
    [
        ("6 5", "10", {"stand": -0.577507291, "hit": 0.031701864, "double": 0.009251415}),
        ("6 5", "A", {"stand": -0.766928949, "hit": -0.208938905, "double": -0.531947560}),
        ("10 6", "10", {"stand": -0.576608463, "hit": -0.570817266, "double": -1.141634533}),
        ("A K", "A", {"stand": 1.5 * (1 - 95 / 309)}),
    ],
)
def test_moves_without_a_hole_card(hand, upcard, worths):
    assert replay.move_values(hand, upcard, "no hole card") == pytest.approx(worths, abs=1e-9)


def test_having_no_hole_card_costs_the_published_share_of_a_bet():
    cost = replay.house_edge("no hole card") - replay.house_edge()
    assert round(cost, 4) == 0.0011


def test_a_sum_is_worth_the_mean_of_its_first_two_cards():
    # The ways to draw each hand from 6 decks less a ten. None holds an ace, so each is as likely
    # to be beaten by a dealer's Blackjack.
    ways = {"10 6": 2 * 95 * 24, "9 7": 2 * 24 * 24, "8 8": 24 * 23}
    each = {hand: replay.move_values(hand, "10") for hand in ways}
    means = {
        move: sum(ways[hand] * each[hand][move] for hand in ways) / sum(ways.values())
        for move in ("hit", "stand", "double")
    }
    assert replay.move_values("16", "10") == pytest.approx(means, abs=1e-12)
    assert replay.move_values("hard 16", "K") == replay.move_values("16", "10")
    assert replay.move_values("soft 18", "9") == replay.move_values("A 7", "9")


TINY_SHOE = (1,) * 5 + (3, 5, 6) + (8,) * 6 + (10,) * 8


@pytest.mark.parametrize(
    "sign, upcard",
    [
        ("S17, RSA", 10),
        ("H17, split to 3, surrender", 1),
        ("H17, no DAS, RSA, split to 3", 6),
        ("double 10-11, split to 2", 5),
        ("no hole card, RSA, split to 3", 1),
        ("no hole card, H17, surrender", 10),
    ],
)
def test_a_tiny_shoe_against_the_slow_version(sign, upcard):
    table = read_table(sign)
    fast = FullShoeOdds(table, [TINY_SHOE.count(value) for value in range(1, 11)])
    slow = SlowOdds(table, TINY_SHOE, upcard)
    hands = [*combinations_with_replacement((1, 8, 10), 2), (3, 8), (1, 3), (1, 1, 3), (1, 3, 10)]
    for hand in (hand for hand in hands if points(hand) < 21):
        for move in table.moves(hand, upcard):
            found = fast.worth(hand, upcard, move, table.most_hands_from(hand[0]))
            assert found == pytest.approx(slow.worth(hand, move), abs=1e-12), (hand, move)
