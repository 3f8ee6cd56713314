"""Splits, surrender and insurance, as people write them."""

import pytest

from tests.replay.nights import asked, summary

SPLIT = ["8 3 10 and 8 K v 6 10 9 10 +3"]


@pytest.mark.parametrize(
    "text",
    [
        "8 3 10 double and 8 K vs 6 10 9",
        "8 3 10 dbl & 8 K vs 6 10 9",
        "8 3 10 x2 and 8 K vs 6 10 9 +30",
        "split 8 3 10 double / 8 K vs 6 10 9",
        "8 8 split into 8 3 10 double and 8 K vs 6 10 9",
        "split 8s: 8 3 10 dd and 8 K vs 6 10 9",
        "8 3 10 dbl win and 8 K win vs 6 10 9",
        "8 3 10 and 8 K vs 6 10 9 double",
        "split 8s 3h 10d dd and 8h Kc vs 6 10 9",
        "Me: 8 3 10 double and 8 K  Dealer: 6 10 9",
        "Hand,Me,Dealer,Bet,Net\n1,8 3 10 dbl,6 10 9,10,+20\n1,8 K,,10,+10",
        "Round,Who,Cards\n1,me,8 3 10 dbl\n1,me,8 K\n1,dealer,6 10 9",
        "Me,Dealer\n8 3 10 double and 8 K,6 10 9",
        "Me,Dealer,Moves\n8 3 10 / 8 K,6 10 9,P D / S",
        'Me,Dealer,Moves\n8 3 10 / 8 K,6 10 9,"split, doubled first hand"',
        "Hand,Me,Dealer,Double,Split\n1,8 3 10,6 10 9,yes,yes\n1,8 K,6 10 9,,yes",
        "Me;Dealer;Actions\n[[8, 3, 10], [8, K]];[6, 10, 9];[['P', 'D'], ['S']]",
    ],
)
def test_these_are_the_same_split(text):
    assert summary(text, "6 decks") == SPLIT


@pytest.mark.parametrize(
    "text",
    [
        "8 3, 8 2 vs 6 10 9",
        "5 4 | 9 2 vs 6 10 9",
        "8 3 + 8 2 vs 6 10 9",
        "8 3   8 2 vs 6 10 9",
        'Me,Dealer\n"8 3\n8 2",6 10 9',
    ],
)
def test_a_gap_that_may_be_a_split_is_asked_about(text):
    (question,) = asked(text).values()
    assert "may be one hand or two" in question


@pytest.mark.parametrize(
    "hands", ["2 2 split 9 and 2 K", "2 2 sp 2 9 & 2 K", "split 8s 8 3 10 dd and 8 K"]
)
def test_the_pair_is_not_counted_twice(hands):
    assert "pair may be written twice" in asked(f"{hands} vs 6 K 9")[1]


@pytest.mark.parametrize("hand", ["8, 3, 8", "8 3, 8", "8  3  8", "8 and 3 and hit 8"])
def test_one_hand_is_not_taken_for_a_split(hand):
    assert summary(f"{hand} vs K 8") == ["8 3 8 v K 8 10 +1"]


@pytest.mark.parametrize(
    "text, won",
    [
        *((f"10 6 {word} vs A", "-0.5") for word in ("surrender", "surrendered", "surr")),
        ("10 6 vs A surrender -5", "-0.5"),
        ("Me,Dealer,Surrender\n10 6,A,yes", "-0.5"),
        ("Me,Dealer,Moves\n10 6,A,N R", "-0.5"),
        *((f"10 6 {word} vs A 7", "-1.5") for word in ("insurance", "insured", "ins")),
        ("10 6 vs A 7 no insurance", "-1"),
        ("Me,Dealer,Insurance\n10 6,A 7,5", "-1.5"),
        ("Me,Dealer,Insurance Bet\n10 6,A K,5", "+0"),
        ("Me,Dealer,Insurance\n10 6,A 7,0", "-1"),
        ("Me,Dealer,Moves\n10 6,A K,I", "+0"),
        ("Me,Dealer,Even money\nA K,A 9,yes", "+1"),
        ("Me,Dealer,Notes\nA K,A K,even money", "+1"),
    ],
)
def test_surrender_and_insurance(text, won):
    (found,) = summary(text, "6 decks, surrender")
    assert found.endswith(f" 10 {won}")
