"""The words of a table's sign, and the moves that they allow."""

import pytest

import replay
from replay.casino import read_table


@pytest.mark.parametrize(
    "sign",
    [
        "2 decks, H17, double 9-11, no DAS, split to 3, RSA, surrender, 6:5",
        "6:5,SURRENDER,rsa,Split to 3,No Das,double 9\u201311,h17,2 Decks",
        "double deck H17 double 9-11 NDAS split to 3 RSA late surrender 6 to 5",
    ],
)
def test_any_order_and_case(sign):
    words = "2 decks, H17, double 9-11, no DAS, split to 3, RSA, surrender, 6:5"
    assert read_table(sign).sign() == words


def test_what_holds_if_unsaid():
    usual = "S17, double any, DAS, split to 4, no RSA, no surrender, 3:2"
    assert read_table("3:2").sign() == f"6 decks, {usual}"


@pytest.mark.parametrize("word", ["9 decks", "16 decks", "split to 5", "early surrender", "7:5"])
def test_an_unknown_word_is_refused_with_the_list(word):
    with pytest.raises(replay.ReplayError, match=f"^'{word}' is not a rule.*RSA; surrender"):
        replay.house_edge(f"H17, {word}")


def test_a_sign_cannot_contradict_itself():
    with pytest.raises(replay.ReplayError, match="both S17 and H17"):
        replay.house_edge("S17, 6 decks, H17")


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
    assert read_table(sign).moves(hand, hands) == moves.split()
