"""The moves that a table allows."""

import pytest

from replay.sign import read_table


@pytest.mark.parametrize(
    "sign, hand, hands, moves",
    [
        ("surrender", (8, 8), 1, "stand hit double split surrender"),
        ("surrender", (8, 8), 3, "stand hit double split"),
        ("surrender", (8, 8), 4, "stand hit double"),
        ("surrender", (2, 3, 6), 1, "stand hit"),
        ("no DAS", (8, 3), 2, "stand hit"),
        ("double 9-11", (5, 4), 1, "stand hit double"),
        ("double 9-11", (1, 8), 1, "stand hit"),
        ("double 10-11", (5, 4), 1, "stand hit"),
        ("DAS", (1, 1), 2, "stand"),
        ("RSA", (1, 1), 2, "stand split"),
        ("RSA, split to 2", (1, 1), 2, "stand"),
        ("DAS", (10, 1), 2, "stand"),
    ],
)
def test_the_legal_moves(sign, hand, hands, moves):
    assert read_table(sign).moves(hand, 10, hands) == moves.split()


def test_without_a_hole_card_there_is_no_surrender_against_an_ace():
    table = read_table("no hole card, surrender")
    assert "surrender" in table.moves((10, 6), 10)
    assert "surrender" not in table.moves((10, 6), 1)
