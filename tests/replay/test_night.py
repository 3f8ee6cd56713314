"""Which rounds are priced, which only count in the result, and which stop the night."""

import pytest

import replay
from replay.night import ranks_as_dealt
from replay.objections import objections, table_needed
from replay.sign import read_table
from tests.replay.nights import asked, read_night, summary, whole_night

CASINO = "6 decks, H17, surrender"


def test_a_dealer_who_draws_on_for_other_seats_is_ordinary():
    night = "10 10 vs 6 10 9\n10 6 9 vs 10 5 7\n10 5 K vs 9 4 6\n10 4 Q vs 8 6 5"
    for table in None, CASINO:
        review = replay.review(night, 10, table=table)
        assert review.rounds == 4
        assert review.result == -20
        assert review.unpriced == ()
        assert review.luck < 0
    # Those draws are no part of the cards that the most money is worked out from.
    assert ranks_as_dealt(whole_night("10 6 9 vs 10 5 7")) == ["10", "10", "6", "5", "9"]


@pytest.mark.parametrize(
    "line, won",
    [
        ("A K vs 9 5 4", 15),
        ("10 6 surrender vs 10 5 K", -5),
        ("10 6 K vs A 6 4", -10),  # How the dealer plays soft 17 for others makes no difference.
        ("8 3 10 double and 8 K vs 6 10 9", 30),
        ("8 6 K and 8 K vs 6 10 9", 0),  # A bust loses although the dealer busts.
        ("8 6 K and 8 7 K vs 6", -20),
        ("A K and A 9 vs 6 10 4", 10),  # 21 on a split hand is not Blackjack.
        ("A K and A Q vs 6 10 5", 0),
        ("10 9 insurance vs A K", 0),
        ("10 9 insurance vs A 7", 5),
        ("A K insurance vs A Q", 10),
        ("A K even money vs A", 10),
        ("10 6 ins surrender vs A", -10),
        ("K 5 vs 6 ? dealer busts", 10),
        ("K 5 vs 6 dealer busts", 10),
    ],
)
def test_the_money_of_a_priced_round(line, won):
    review = replay.review(line, 10, table=CASINO)
    assert review.result == won
    assert review.unpriced == ()


@pytest.mark.parametrize(
    "line, table, won, why, needed",
    [
        ("8 3 10 double and 8 K vs 6 10 9", "puzzle", 30, "no split", "6 decks"),
        ("10 6 vs 10 surrendered", None, -5, "no surrender", "6 decks, surrender"),
        ("10 9 vs A K insurance", "puzzle", 0, "no insurance", "6 decks"),
        ("5 4 K vs 6 K 9 double", "puzzle", 20, "no double on 5 4", "6 decks"),
        ("10 8 vs A 6 4", None, -10, "hit soft 17", "6 decks, H17"),
        ("A K even money vs A 9", "2 decks, 6:5", 10, "pays 3:2", "2 decks"),
        ("10 6 surrender vs A", "no hole card, surrender", -5, "against an ace", None),
        ("10 8 vs A 6", "H17, 8 decks", 10, "stood on soft 17", "8 decks"),
        ("8 3 9 dbl and 8 K vs 6 K 9", "no DAS", 30, "after a split", "6 decks"),
        ("A 5 4 dbl vs 6 K 9", "double 9-11", 20, "no double on A 5", "6 decks"),
        ("8 9 and 8 K and 8 Q vs 6 K 9", "split to 2", 30, "to 3 hands", "6 decks"),
        ("A 9 and A K and A 5 vs 6 K 9", "1 deck", 30, "aces again", "1 deck, RSA"),
        ("2 2 2 2 2 9 vs K 8", "1 deck", 10, "so many cards", "8 decks"),
        ("A 2 7 and A 9 vs 6 K 9", CASINO, 20, "one card each", None),
        ("10 2 4 surrender vs K", CASINO, -5, "first move", None),
        ("10 6 5 2 vs 9 9", None, -10, "played on at 21", None),
        ("10 2 5 vs A K", None, -10, "before the dealer looked", "6 decks, no hole card"),
        ("10 6 K vs ? 9", None, -10, "face-up card", None),
        ("10 6 vs 10 5 -10", None, -10, "may be yours", None),
        ("? ? vs ? -10", None, -10, "unseen", None),
    ],
)
def test_a_round_that_the_rules_cannot_price_still_counts(line, table, won, why, needed):
    (played,) = read_night(line, table)
    found = objections(read_table(table), played)
    assert played.won == won
    assert table_needed(read_table(table), found) == needed
    assert why in found[0][0]
    if needed:
        assert len(summary(line, needed)) == 1


@pytest.mark.parametrize(
    "line, won",
    [
        ("6 5 9 double vs A K", -20),
        ("8 3 10 double and 8 K vs K A", -30),
        ("7 7 7 vs K A", -10),
        ("7 7 7 vs K ? loss", -10),
        ("A K vs A Q", 0),
        ("6 5 9 double insurance vs A K", -10),
        ("10 6 surrender vs K A", -5),
        ("10 6 K vs 10", -10),
    ],
)
def test_without_a_hole_card_a_blackjack_takes_every_stake(line, won):
    review = replay.review(line, 10, table="no hole card, surrender")
    assert review.result == won
    assert review.unpriced == ()


def test_without_a_hole_card_the_moves_before_a_blackjack_are_judged():
    (mistake,) = replay.review("6 5 9 double vs K A", 1000, table="no hole card").mistakes
    assert mistake.better == "hit"
    assert float(mistake.cost) == pytest.approx(1000 * (0.031701864 - 0.009251415), abs=0.005)


def test_the_moves_before_an_unseen_card_are_priced():
    review = replay.review("10 7 ? vs 9 9 win", 10)
    assert [(each.hand, each.move) for each in review.mistakes] == [(("10", "7"), "hit")]
    assert [(each.line, "unseen" in each.reason) for each in review.unpriced] == [(1, True)]
    assert replay.review("10 2 ? vs K Q loss", 10).result == -10


@pytest.mark.parametrize(
    "text, won, mistakes",
    [
        ("Me,Dealer,Bet,Notes\n10 9,A K,20,took insurance", 0, ["insurance"]),
        ("Me,Dealer,Bet,Net\n10 7,10 6,100,-100\n10 10,K 9,10,+10", -90, []),
        ("Me,Dealer,Bet,Insurance Bet\n10 9,A K,20,10", 0, ["insurance"]),
        ("8 8 vs 6 10 9", 10, ["stand"]),
    ],
)
def test_every_round_counts_at_its_true_amount(text, won, mistakes):
    review = replay.review(text, 10)
    assert review.result == won
    assert [each.move for each in review.mistakes] == mistakes


@pytest.mark.parametrize(
    "line, why",
    [
        ("8 8 split vs 6 K 9", "not written out"),
        ("6 5 2 7 vs 6 K 9 double", "exactly one card"),
        ("6 5 vs 6 double 9", "Write it in your hand"),
        ("8 3 9 and 8 2 9 vs 6 K 9 double", "follow its own hand"),
        ("6 5 9 double vs A K", "make no hole card one of the table's words"),
        ("10 9 insurance vs K 9", "needs an ace"),
        ("A K 5 vs 9 9", "after a Blackjack"),
        ("10 8 vs K Q 10", "must stand: 20"),
        ("10 8 vs K 6", "not written"),
        ("10 6 K 2 vs 9 9", "you drew after a bust"),
        ("10 8 vs K Q win", "a bet of 10 gives -10.00"),
        ("10 8 vs K Q win -10", "the result is not what the cards give"),
        ("10 10 vs K 9 +250", "a bet of 10 gives +10.00"),
        ("10 10 vs K 9 won 20", "paid if they include the stake"),
        ("10 8 vs K Q bust", "not what the cards give: 'bust'"),
        ("10 6 vs 9 5 bust", "write dealer busts"),
        ("10 8 BJ vs K Q", "not what the cards give: 'BJ'"),
        ("10 6 hit vs K Q", "the card of a hit"),
        ("10 8 (19) vs K Q", "do not add up"),
        ("10 8 vs K", "not written"),
        ("A K vs 10 ?", "not written"),
        ("10 ? vs K Q", "not written"),
        ("10 5 vs K ? push", "gives -10.00 or +10.00"),
        ("10 8 vs", "not written"),
    ],
)
def test_a_round_whose_money_is_unknown_stops_the_night(line, why):
    ((number, question),) = asked(f"10 2 vs 9 9\n{line}\n9 9 vs 10 7").items()
    assert number == 2
    assert why in question


@pytest.mark.parametrize(
    "text, lines",
    [
        ("Me,Dealer,Split\n8 8,6 K 9,yes\n10 8,K Q,", [2]),
        ("Me,Dealer,Result\n10 8,K Q,\n10 8,K Q,W\n,,L", [3, 4]),
        ("Me,Dealer,Winnings\n10 8,K Q,0\n10 9,K 8,20", [2, 3]),
        ("Me,Dealer,Net\n10 8,K Q,-10\n10 8,K Q,10", [3]),
        ("Hand,Me,Dealer,Net\n1,8 9,6 K 9,+20\n1,8 K,6 K 9,+20", [2]),
        ("Me,Dealer,Bet,Double\n6 5 9,K 8,25,10", [2]),
    ],
)
def test_rows_whose_money_is_unknown(text, lines):
    assert list(asked(text)) == lines


def test_the_limit_on_cards():
    with pytest.raises(replay.ReplayError, match="200,000 cards, which is the limit"):
        read_night(("2 2 2 2 2 2 2 2 2 2 vs 2 2 2 2 2 2 2 2 2\n") * 11_000)


def test_one_table_is_named_for_all_the_rounds():
    night = "8 9 and 8 K vs 6 K 9\n10 6 surr vs 10\n10 8 vs A 6 4\n10 2 5 vs A K"
    review = replay.review(night, 10)
    assert [each.line for each in review.unpriced] == [2, 3, 4]
    assert review.result == review.expected + review.luck == -5
    assert review.table_needed == "6 decks, H17, surrender, no hole card"
    assert len(summary(night, review.table_needed)) == 4
