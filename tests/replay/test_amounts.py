"""Bets and amounts: each is in the verdict only as it was written, and none is dropped."""

import pytest

import replay
from tests.replay.nights import asked, messages, read_night

RUNNING = "K Q vs 10 8 +10\n10 9 vs 10 8 +20\n10 6 9 vs 10 +10"
PAID = "Me,Dealer,Bet,Winnings\nK Q,10 8,10,20\n10 8,K Q,10,0\n10 8,9 9,10,10"


def result(text, **options):
    return replay.review(text, 10, **options).result


@pytest.mark.parametrize(
    "text, amounts, won",
    [
        (RUNNING, "running", 10),
        ("Me,Dealer,Result\nK Q,10 8,210\n10 9,10 8,\n10 6 9,10,210", "running", 10),
        (PAID, "paid", 0),
    ],
)
def test_amounts_that_fit_another_reading_get_one_question_and_one_answer(text, amounts, won):
    (message,) = messages(text)
    assert f"If that is what they are, give --amounts {amounts}." in message
    assert result(text, amounts=amounts) == won
    assert result(text, amounts="ignore") == won


def test_a_running_total_still_checks_the_cards():
    assert list(asked(f"{RUNNING}\n6 5 9 vs K 8 +30\n10 9 vs K 8 +40", amounts="running")) == [4]
    assert result(f"{RUNNING}\n10 8 vs K ? +20", amounts="running") == 20


@pytest.mark.parametrize("figures", ["total +10, total +30", "bal $110, balance: 130"])
def test_a_running_figure_with_its_word_needs_no_option(figures):
    first, second = figures.split(", ")
    assert result(f"K Q vs 10 8 {first}\n6 5 9 double vs K 8 won $20 {second}") == 30
    assert "unwritten double" in asked(f"K Q vs 10 8 {first}\n6 5 9 vs K 8 {second}")[2]


@pytest.mark.parametrize(
    "line, won, said",
    [
        ("10 6 9 vs 10 +10", 10, "a bet of 10 gives -10.00"),
        ("6 5 9 vs K 8 +20", 20, "unwritten double"),
        ("10 6 vs K 9 -5", -5, "unwritten surrender"),
        ("10 9 vs A 7 +5", 5, "unwritten insurance"),
        ("A K vs 9 9 +12", 12, "make 6:5 one of the table's words"),
        ("A K vs 9 9 bet 25 +37", 37, "gives +37.50"),
        ("8 8 split vs 6 K 9 won 20", 20, "not written out"),
        ("10 8 vs K Q 10 -10", -10, "must stand"),
    ],
)
def test_an_amount_that_the_cards_cannot_give_counts_only_if_it_is_trusted(line, won, said):
    assert said in asked(line)[1]
    review = replay.review(line, 10, amounts="won")
    assert review.result == won
    assert review.mistakes == ()
    assert len(review.unpriced) == 1


@pytest.mark.parametrize("line", ["10 8 vs K Q win -10", "8 9 -10 and 8 K vs 6 K 9"])
def test_an_amount_that_is_itself_in_doubt_is_not_trusted(line):
    assert list(asked(line, amounts="won")) == [1]


@pytest.mark.parametrize(
    "line, as_first, as_total",
    [
        ("6 5 9 double $20 vs 10 8", 40, 20),
        ("6 5 9 double $30 vs 10 8", 60, 30),
        ("6 5 9 double vs 10 8 bet 20", 40, 20),
        ("8 9 and 8 K vs 6 K 9 $20", 40, 20),
        ("K Q / 10 9 vs 10 8 $20", 40, 20),
    ],
)
def test_a_bet_that_may_be_the_total_is_asked_about_in_text_too(line, as_first, as_total):
    assert "--stakes first" in asked(line)[1]
    assert result(line, stakes="first") == as_first
    assert result(line, stakes="total") == as_total


@pytest.mark.parametrize(
    "text, won",
    [
        ("6 5 9 double $10 vs 10 8", 20),
        ("6 5 9 double vs 10 8 bet 25", 50),
        ("6 5 9 double vs 10 8 bet 20 +40", 40),
        ("bet 20\n6 5 9 double vs 10 8", 40),
        ("10 9 vs 10 8\n10 9 vs 10 8 bet 20\n6 5 9 double vs 10 8 bet 20", 70),
    ],
)
def test_a_bet_that_is_clear_is_not(text, won):
    assert result(text) == won


def night_with(line):
    return f"10 8 vs K Q\n{line}\n10 8 vs K Q"


@pytest.mark.parametrize(
    "line",
    [
        "bet 20",
        "$20",
        "Bet: $20",
        "raised my bet to 20",
        "betting 20 now",
        "$20 a hand",
        "last hand, bet 20",
    ],
)
def test_a_line_that_sets_the_bet(line):
    assert result(night_with(line)) == -30


@pytest.mark.parametrize(
    "line",
    [
        "upped to 20",
        "# upped to 20",
        "# bet 20",
        "# raised the bet from 10 to 20",
        "# $20 table",
        "# 20 from here on",
        "# doubled my bet",
    ],
)
def test_a_line_that_may_change_the_bet_is_not_dropped_even_as_a_remark(line):
    assert "like bet 25" in asked(night_with(line))[2]
    for bet in 10, 20:
        night = read_night(night_with(f"# {line}\nbet {bet}"))
        assert night[1].won == -bet


@pytest.mark.parametrize("title", ["Einsatz 25", "Unit: $25", "Flat 25 tonight"])
@pytest.mark.parametrize("night", ["10 8 vs K Q", "Me,Dealer\n10 8,K Q"])
def test_a_title_whose_amount_may_be_the_bet_is_not_dropped(title, night):
    assert list(asked(f"{title}\n{night}")) == [1]
    assert replay.review(f"{title}\n{night}", 25).result == -25


@pytest.mark.parametrize(
    "title", ["Table 14", "March 9, 2030", "9/3 night 2", "14.03.2030", "the 3rd, 9pm"]
)
def test_a_titles_other_numbers_meet_no_question(title):
    assert result(f"{title}\n10 8 vs K Q") == -10


def test_a_bet_below_each_rounds_lines_is_that_rounds():
    block = "Me: 10 9\nDealer: K 8\nBet: {}\nResult: win\n"
    assert result(block.format(25) + block.format(50)) == 75


def test_a_line_with_the_total_is_held_to_the_rounds():
    night = "10 9 vs K 8\nTotal: +10\n6 5 9 {}vs K 8\nTotal: +30"
    assert result(night.format("double ")) == 30
    assert "the total is not what the rounds come to" in asked(night.format(""))[4]


def test_back_to_an_amount_sets_the_bet_only_if_that_was_the_bet_before():
    assert result("bet 25\n10 8 vs K Q\nback down to 10\n10 8 vs K Q") == -35
    assert list(asked("bet 25\n10 8 vs K Q\nback down to 200\n10 8 vs K Q")) == [3]


def test_a_bet_that_is_in_question_raises_no_questions_below_it():
    (message,) = messages("10 8 vs K Q -10\nupped to 20\n10 8 vs K Q -20")
    assert message.startswith("line 2: this may change the bet: 'upped to 20' for bet 20.")


def test_a_round_that_is_in_question_raises_none_about_the_balance_below_it():
    rows = ["10 9,K 8,110", "10 8,K Q,100", "10 9,K 8,110", "10 X,K 8,120", "10 8,K Q,110"]
    assert list(asked("\n".join(["Me,Dealer,Balance", *rows]))) == [5]


@pytest.mark.parametrize(
    "line", ["# back to 10", "# 10 9 vs K 8 bet 25", "# tipped the dealer $5", "# side bet 5"]
)
def test_a_remark_that_changes_no_bet_meets_no_question(line):
    assert result(night_with(line)) == -20


@pytest.mark.parametrize("option", [{"amounts": "all"}, {"stakes": 2}])
def test_an_unknown_answer_is_refused(option):
    with pytest.raises(replay.ReplayError, match="must be one of"):
        result("10 8 vs K Q", **option)
