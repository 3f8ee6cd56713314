"""Several boxes in one round, and several people in one sheet."""

import pytest

import replay
from tests.replay.nights import asked, run, summary


@pytest.mark.parametrize(
    "text",
    [
        "K Q / 10 7 vs 10 8",
        "two boxes, $10 each\nK Q / 10 7 vs 10 8",
        "K Q win / 10 7 loss vs 10 8",
        "K Q +10 / 10 7 -10 vs 10 8 net 0",
        "K Q / 10 7 vs 10 8 +10 -10",
        "K Q / 10 7 vs 10 8 win, loss",
        "Box 1: K Q, Box 2: 10 7 vs 10 8",
        "box 1 K Q and box 2 10 7 vs 10 8",
        "Box 1: K Q\nBox 2: 10 7\nDealer: 10 8",
        "Dealer: 10 8  Box 1: K Q  Box 2: 10 7",
        "Me: K Q / 10 7\nDealer: 10 8",
        "Me,Dealer,Bet,Result\nK Q / 10 7,10 8,10 / 10,W / L",
        "Box 1,Box 2,Box 3,Dealer\nK Q,10 7,,10 8",
        "Round,Box,Me,Dealer,Net\n1,1,K Q,10 8,10\n1,2,10 7,10 8,-10",
        "Round,Box,Me,Dealer\n1,left,K Q,10 8\n,right,10 7,",
        "Spot,Me,Dealer\n1,K Q,10 8\n2,10 7,10 8",
        "Round,Name,Seat,Cards,Dealer\n1,Al,3,K Q,10 8\n1,Al,4,10 7,10 8",
        "Round,Who,Box,Card\n1,me,1,K\n1,me,2,10\n1,dealer,,10\n1,me,1,Q\n1,me,2,7\n1,dealer,,8",
    ],
)
def test_these_are_the_same_two_boxes(text):
    assert summary(text) == ["K Q / 10 7 v 10 8 10 +0"]
    assert replay.review(text, 10).mistakes == ()


@pytest.mark.parametrize(
    "line, won",
    [
        ("K Q $25 / 10 7 $5 vs 10 8", 20),
        ("K Q / 10 9 vs 10 8 bet 25", 50),
        ("bet 25: K Q / 10 9 vs 10 8", 50),
        ("K Q bet 5 / 10 9 vs 10 8 bet 25", 30),
        ("BJ / 10 7 vs 9 9", 5),
        ("A K / A 9 vs 9 9 boxes", 25),
        ("8 3 10 double and 8 K / 10 6 K vs 6 10 9", 20),
        ("10 9 insurance / 9 9 vs A K", -10),
        ("6 5 9 / 10 8 vs K 8 double", 20),
        ("K Q / 10 7 vs 10 ? +0", 0),
    ],
)
def test_each_box_has_its_own_bet_and_moves(line, won):
    review = replay.review(line, 10)
    assert review.result == won
    assert review.unpriced == ()


@pytest.mark.parametrize(
    "text, said",
    [
        ("K Q and 10 7 vs 10 8", "For a split, add the word split"),
        ("Round,Me,Dealer\n1,K Q,10 8\n1,10 7,10 8", "add a Box column"),
        ("K Q and 9 7 vs 10 8", "put / between boxes"),
        ("8 3 10 double / 8 K vs 6 10 9", "write and in place of the /"),
        ("K Q / 10 7 bet 25 vs 10 8", "only some of the boxes have a bet"),
        ("K Q / 10 7 vs A 8 insurance", "which box was insured"),
        ("K Q loss / 10 7 win vs 10 8", "the result is not what the cards give"),
        ("Box,Me,Dealer,Memo\n1,6 5 9 dbl,K 8,\n2,6 4 9,K 8,I doubled", "may tell of a double"),
        ("10 9 / " * 7 + "10 9 vs K 8", "7 boxes at most"),
        pytest.param("Round,Me,Dealer" + "\n1,8 9,K 8" * 501, "limit of 500 rows", id="rows"),
        ("box 5 4 9 vs 10 8", "the box's number or a card"),
    ],
)
def test_what_may_be_a_split_or_boxes_is_asked_about(text, said):
    (question,) = asked(text).values()
    assert said in question


def test_a_split_of_tens_needs_the_word():
    (mistake,) = replay.review("K Q and 10 7 split vs 10 8", 10).mistakes
    assert mistake.move == "split"


def test_a_pair_in_two_boxes_meets_no_question_in_a_night_of_two_boxes():
    assert replay.review("K Q / 10 7 vs 10 8\nA K / A 9 vs 9 9", 10).result == 25


TWO_PEOPLE = [
    "round,player_id,cards,dealer,bet\n1,p7,K Q,10 8,10\n1,b2,10 7,10 8,50\n2,b2,10 6 K,9 9,100",
    "Player,Cards,Dealer,Bet\np7,K Q,10 8,10\nb2,10 7,10 8,50\nb2,10 6 K,9 9,100",
    "Hand,Name,Player,Dealer,Bet\n1,b2,10 7,10 8,50\n,p7,K Q,,10\n2,b2,10 6 K,9 9,100",
    "Round,Who,Cards,Bet\n1,p7,K Q,10\n1,b2,10 7,50\n1,dealer,10 8,\n2,b2,10 6 K,100\n2,dealer,9,",
]


@pytest.mark.parametrize("text", TWO_PEOPLE)
def test_of_several_people_the_user_picks_one(text):
    assert "names several people" in asked(text)[1]
    assert replay.review(text, 1, player="P7").result == 10
    assert replay.review(text, 1, player="b2").result == -150
    assert "has no 'c3', only" in asked(text, player="c3")[1]


def test_the_verdict_says_whose_it_is():
    assert "\np7, 1 round, bet 10\n" in run("-", "--player", "P7", stdin=TWO_PEOPLE[0]).stdout


def test_seats_may_be_people_or_boxes():
    text = "Round,Seat,Me,Dealer\n1,1,K Q,10 8\n1,2,10 7,10 8"
    question = asked(text)[1]
    assert '--player "1"' in question
    assert '--columns "box=Seat"' in question
    assert replay.review(text, 10, player="2").result == -10
    assert replay.review(text, 10, columns="box=Seat").result == 0


@pytest.mark.parametrize(
    "text",
    [
        "Round,Friend,Cards,Dealer\n1,Al,8 Q,K 7\n1,Bo,8 7,K 7\n2,Al,10 9,9 K",
        "Friend,Me,Dealer\nAl,10 9,K 8\nBo,10 7,K 8\nAl,10 8,9 9\nBo,10 7,9 9",
    ],
)
def test_people_under_an_unknown_heading_are_neither_one_night_nor_a_split(text):
    assert '--columns "person=Friend"' in asked(text)[1]
    assert replay.review(text, 10, columns="person=Friend", player="Al").result == 10


def test_a_box_that_was_not_played_is_left_out():
    assert summary("Round,Box,Me,Dealer,Bet\n1,1,K Q,10 8,25\n1,2,,,") == ["K Q v 10 8 25 +1"]
