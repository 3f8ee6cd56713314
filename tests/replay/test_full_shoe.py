"""The exact odds, against an independent calculator and against a plain, slow version."""

import json
from itertools import combinations_with_replacement
from pathlib import Path

import pytest

import replay
from replay.casino import read_table
from replay.full_shoe import FullShoeOdds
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


TINY_SHOE = (1,) * 5 + (3, 5, 6) + (8,) * 6 + (10,) * 8


@pytest.mark.parametrize(
    "sign, upcard",
    [
        ("S17, RSA", 10),
        ("H17, split to 3, surrender", 1),
        ("H17, no DAS, RSA, split to 3", 6),
        ("double 10-11, split to 2", 5),
    ],
)
def test_a_tiny_shoe_against_the_slow_version(sign, upcard):
    table = read_table(sign)
    fast = FullShoeOdds(table, [TINY_SHOE.count(value) for value in range(1, 11)], upcard)
    slow = SlowOdds(table, TINY_SHOE, upcard)
    hands = [*combinations_with_replacement((1, 8, 10), 2), (3, 8), (1, 3), (1, 1, 3), (1, 3, 10)]
    for hand in (hand for hand in hands if points(hand) < 21):
        for move in table.moves(hand):
            found = fast.worth(hand, move, table.most_hands_from(hand[0]))
            assert found == pytest.approx(slow.worth(hand, move), abs=1e-12), (hand, move)
