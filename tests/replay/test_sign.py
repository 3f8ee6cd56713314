"""The words of a table's sign: given as an option, or in the night's own file."""

import random
from itertools import product

import pytest

import replay
from replay.sign import full_sign, read_table, short_sign
from tests.replay.nights import asked, whole_night


def test_our_own_words_are_read_back_in_any_order_and_case():
    dice = random.Random(0)
    choices = [
        ("1 deck", "3 decks", "8 decks"),
        ("S17", "H17"),
        ("double any", "double 9-11", "double 10-11"),
        ("DAS", "no DAS"),
        ("split to 2", "split to 3"),
        ("RSA", "no RSA"),
        ("surrender", "no surrender"),
        ("no hole card",),
        ("3:2", "6:5"),
    ]
    for words in dice.sample(list(product(*choices)), 100):
        written = dice.choice([", ", ",", " ", "; "]).join(dice.sample(words, len(words)))
        case = dice.choice([str.upper, str.lower, str.title])
        assert full_sign(read_table(case(written))) == ", ".join(words)


@pytest.mark.parametrize(
    "sign, words",
    [
        ("Dealer must hit soft 17", "6 decks, H17"),
        ("Blackjack pays 6 to 5", "6 decks, 6:5"),
        ("Dealer must draw to 16 and stand on all 17s", "6 decks"),
        ("DEALER MUST STAND ON 17 AND MUST DRAW TO 16. INSURANCE PAYS 2 TO 1", "6 decks"),
        ("Dealer must draw to 16, and stand on all 17's", "6 decks"),
        ("Dealer stands on hard 17 and hits soft 17", "6 decks, H17"),
        ("eight-deck shoe, no double after split, late surrender", "8 decks, no DAS, surrender"),
        ("Double on 9, 10 or 11 only; European no hole card", "6 decks, double 9-11, no hole card"),
        ("single deck, double on any two cards, surrender not allowed", "1 deck"),
        ("double deck H17 NDAS 6 to 5", "2 decks, H17, no DAS, 6:5"),
        ("2decks, double 9\u201311, resplit aces", "2 decks, double 9-11, RSA"),
    ],
)
def test_the_felts_own_words(sign, words):
    assert short_sign(read_table(sign)) == words


def test_what_holds_if_unsaid():
    usual = "S17, double any, DAS, split to 4, no RSA, no surrender, 3:2"
    assert full_sign(read_table("3:2")) == f"6 decks, {usual}"


@pytest.mark.parametrize(
    "word",
    ["9 decks", "16 decks", "split to 5", "early surrender", "7:5", "Dealer never hits soft 17"],
)
def test_an_unknown_word_is_refused_with_the_list(word):
    with pytest.raises(replay.ReplayError, match=f"^'{word}' is not a rule.*RSA; surrender"):
        replay.house_edge(f"H17, {word}")


def test_a_sign_cannot_contradict_itself():
    with pytest.raises(replay.ReplayError, match="both S17 and H17"):
        replay.house_edge("Dealer stands on all 17s, 6 decks, H17")


@pytest.mark.parametrize(
    "text",
    [
        "2 decks, H17, 6:5\nA K vs 9 9",
        "Friday at the club (2 decks, H17, 6:5)\nA K vs 9 9",
        "Table: double deck\nDealer must hit soft 17\nBlackjack pays 6 to 5\nA K vs 9 9",
        "Club: 2 decks, H17, 6:5, insurance pays 2 to 1, bet 10\nA K vs 9 9",
        "6 TO 5\n$5 minimum - $1,000 maximum\n2D H17. Split aces get one card.\nA K vs 9 9",
        "2 decks, H17, 6:5\nMe,Dealer\nA K,9 9",
        "Decks:;2\nRules:;H17, 6:5\nMe;Dealer\nA K;9 9",
        "2 decks, H17, 6:5\nA K vs 9 9\n2 decks\n# as it says, the dealer hits soft 17",
    ],
)
def test_a_night_can_name_its_table(text):
    night = whole_night(text)
    assert short_sign(night.table) == "2 decks, H17, 6:5"
    assert night.rounds[0].won == 12


def test_a_remark_on_a_rule_is_answered_by_naming_that_rule():
    text = "# the next table pays 6:5\nA K vs 9 9"
    assert list(asked(text, "H17")) == [1]
    assert whole_night(text, "3:2").rounds[0].won == 15


def test_the_option_and_the_night_describe_one_table():
    assert short_sign(whole_night("6:5\nA K vs 9 9", "2 decks").table) == "2 decks, 6:5"
    assert "cannot be both 3:2 and 6:5" in asked("6:5\nA K vs 9 9", "3:2")[1]


@pytest.mark.parametrize(
    "text, line, said",
    [
        ("Blackjack pays 7:5\nA K vs 9 9", 1, "not clearly a rule"),
        ("Vegas with 2 decks\nA K vs 9 9", 1, "not clearly a rule"),
        ("Blackjack pays 7:5\nMe,Dealer\nA K,9 9", 1, "not clearly a rule"),
        ("2 decks, you may hit split aces\nA K vs 9 9", 1, "not clearly a rule"),
        ("6 5\nA K vs 9 9", 1, "vs between the sides"),
        ("A K vs 9 9\n6:5\nA K vs 9 9", 2, "the table changes here"),
        ("# 2 decks, H17, 6:5\nA K vs 9 9", 1, '--table "2 decks, H17, 6:5"'),
        ("A K vs 9 9 # it only paid 6 to 5", 1, '--table "6 decks, 6:5"'),
        ("Me,Dealer,Decks\nA K,9 9,2", 2, '--table "2 decks"'),
    ],
)
def test_no_rule_is_dropped(text, line, said):
    assert said in asked(text)[line]


@pytest.mark.parametrize(
    "remark", ["6 decks", "I should surrender more", "6 5 again", "left at 6:50", "no surrender"]
)
def test_a_remark_that_tells_of_no_other_table_meets_no_question(remark):
    assert whole_night(f"# {remark}\nA K vs 9 9").rounds[0].won == 15
