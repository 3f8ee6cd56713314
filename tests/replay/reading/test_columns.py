"""A sheet's columns: found by their headings or named, and always told."""

import re
import shlex

import pytest

import replay
from replay import ReplayError
from replay.reading import read
from tests.replay.nights import asked, read_night, summary

FINALS = """\
Game,Player Initial,Player Final,Dealer Initial,Dealer Final,Total Bet
1,10 8,10 8,K,K Q,50
2,10 2,10 2 7,K,K 8,100
"""
GERMAN = "Freitag;;;\nNr;Meine Karten;Geber;Einsatz (€, netto)\n1;10 8;K Q;25,50\n"


def refusal(text, **options):
    with pytest.raises(ReplayError) as caught:
        read(text, rounds=True, **options)
    return str(caught.value)


@pytest.mark.parametrize("columns", [None, "player=Player Final,dealer=Dealer Final,bet=Total Bet"])
def test_final_hands_and_a_total_bet(columns):
    assert replay.review(FINALS, 10, columns=columns).result == 50
    told = read(FINALS, columns=columns).columns
    assert told.passed_over == ["Player Initial", "Dealer Initial"]
    assert told.used == {
        "player": ["Player Final"],
        "dealer": ["Dealer Final"],
        "round": ["Game"],
        "bet": ["Total Bet"],
    }


@pytest.mark.parametrize(
    "text, columns",
    [
        (GERMAN, "player=meine karten, DEALER=Geber, bet=Einsatz (€, netto)"),
        ("玩家,庄家,下注\n１０ ８,K Q,25.5", "player=玩家,dealer=庄家,bet=下注"),  # noqa: RUF001
        ("Игрок\tДилер\tBet\n10 8\tK Q\t25.5", "player=игрок,dealer=дилер"),  # noqa: RUF001
        ("J,K,A\n10 8,K Q,25.5", "player=J,dealer=K,bet=A"),
        ("Me,Dealer,Bet\nK Q,10 8,25.5", "player=Dealer,dealer=Me"),
        ("Me,Rest,Open,Bet\n10 8,Q,K,25.5", "dealer=Open+Rest"),
        ("Me,Dealer,Bet,Result\n10 8,K Q,25.5,win", "result="),
    ],
)
def test_named_columns(text, columns):
    assert summary(text, columns=columns) == ["10 8 v K Q 25.5 -1"]


@pytest.mark.parametrize(
    "text",
    [
        "Freitag;;\nNr;Meine Karten;Geber\n1;10 8;K Q",
        "玩家,庄家\n10 8,K Q",
        'Start,"Al\'s $ hand",Croupière\n10 8,10 8,K Q',
    ],
)
def test_the_error_lists_the_headings_and_the_columns_to_type(text):
    headings, option = re.search(r"are: (.*)\. Say .* as in (.*)\.$", refusal(text)).groups()
    flag, columns = shlex.split(option)
    assert flag == "--columns"
    assert summary(text, columns=columns) == ["10 8 v K Q 10 -1"]
    assert headings.split("; ") == re.split("[;,](?! )", text.splitlines()[-2].replace('"', ""))


@pytest.mark.parametrize(
    "text, columns, said",
    [
        ("user,player score,dealer score\nal,18,20", None, "cards are needed, not their sum"),
        ("user,me,them\nal,18,20", "player=me,dealer=them", "cards are needed, not their sum"),
        (GERMAN, "player=Karten,dealer=Geber", "no column 'Karten'. The headings are: Nr; Meine"),
        (FINALS, "bet=Stake", "no column 'Stake'"),
        (FINALS, "money=Total Bet", "The roles are player, dealer"),
        (FINALS, "Player Final", "does not name a column"),
        (FINALS, "bet=Game,bet=Total Bet", "names bet twice"),
        (FINALS, ["player"], "must be a string"),
        ("10 8 vs K Q", "player=Me", "is for a sheet"),
    ],
)
def test_what_cannot_be_found(text, columns, said):
    assert said in refusal(text, columns=columns)


TRACKED = "Me,Dealer,{}\n10 8,K Q,10\n6 5 9 double,K 8,20\n10 9,K 8,10\n8 9 and 8 K,6 K 9,20"


@pytest.mark.parametrize("heading", ["Total bet", "Wagered", "Bet (incl. doubles)", "Bet"])
def test_bets_that_may_include_the_doubles_are_asked_about(heading):
    text = TRACKED.format(heading)
    questions = asked(text)
    assert list(questions) == [3, 5]
    options = re.findall(r'--columns "(.*?)"', questions[3])
    assert [replay.review(text, 1, columns=each).result for each in options] == [80, 40]


@pytest.mark.parametrize(
    "text, won",
    [
        (TRACKED.format("Initial bet"), 80),
        ("Me,Dealer,Bet\n6 5 2 dbl,K Q,10\n10 8,K Q,10\n10 9,K 8,20\n6 5 9 dbl,K 8,20", 30),
        ("Me,Dealer,Bet\n10 8,K Q,10\n6 5 9 double,K 8,25", 40),
        ("Me,Dealer,Total bet,Net\n10 8,K Q,10,-10\n6 5 9 double,K 8,20,40", 30),
    ],
)
def test_bets_that_are_clear_are_not(text, won):
    assert replay.review(text, 1).result == won


@pytest.mark.parametrize("cell", ["", "-", "n/a"])
def test_a_row_without_a_bet_is_asked_about_unless_both_readings_agree(cell):
    text = f"Me,Dealer,Bet\n10 8,K Q,25\n10 8,K Q,{cell}"
    assert list(asked(text)) == [3]
    assert replay.review(text, 25).result == -50


@pytest.mark.parametrize(
    "text",
    [
        "Bet:,25\nMe,Dealer\n10 8,K Q\nbet 5,\n10 8,K Q",
        "Day,Me,Dealer\nbet 25\nFri,10 8,K Q\n$5,,\nFri,10 8,K Q",
        "Round,Who,Cards\nbet 25\n1,me,10 8\n1,dealer,K Q\nbet 5\n2,me,10 8\n2,dealer,K Q",
    ],
)
def test_a_bet_on_a_row_of_its_own_holds_until_the_next(text):
    assert [each.boxes[0].bet for each in read_night(text)] == [25, 5]


@pytest.mark.parametrize(
    "heading, row",
    [
        ("Notes", "10 9,A K,bought insurance again"),
        ("Memo", "6 5 9,K 8,doubled"),
        ("Memo", "6 5 9,K 8,oh no doubled"),
        ("Memo", "10 6,K 9,took half back"),
        ("Hit or double", "6 5 9,K 8,Double"),
        ("Best play", "6 5 9,K 8,double"),
        ("Zug", "6 5 9,K 8,D"),
        ("is_double", "6 5 9,K 8,TRUE"),
        ("Side insurance cost", "10 9,A 7,5"),
        ("Gave up", "10 6,K 9,yes"),
        ("Split hand", "8 9,K 8,8 K"),
        ("Hand two", "8 9,K 9,8 K"),
        ("Notes", "10 9,K 8,raised my bet to 25"),
        ("Hit 1", "10 2,K 8,9"),
    ],
)
def test_a_column_passed_over_that_would_change_the_money_is_asked_about(heading, row):
    text = f"Me,Dealer,{heading}\n10 8,K Q,\n{row}"
    assert f'--columns "ignore={heading}"' in asked(text)[3]
    assert read(text, columns=f"ignore={heading}").columns.passed_over == [heading]
    assert len(read_night(text, columns=f"ignore={heading}")) == 2


@pytest.mark.parametrize(
    "row",
    [
        "6 5 9,K 8,should have doubled",
        "6 5 9 double,K 8,glad I doubled",
        "10 9,A 7,didn't take insurance",
        "10 9,K 8,my neighbour talks of insurance",
        "8 9 and 8 K,6 K 9,first split tonight",
    ],
)
def test_an_ordinary_note_meets_no_question(row):
    assert read(f"Me,Dealer,Notes\n{row}").columns.passed_over == ["Notes"]
    assert len(summary(f"Me,Dealer,Notes\n{row}")) == 1


def test_a_second_column_of_bets_may_show_a_double():
    text = "Me,Dealer,Bet,Total bet,Side bet\n10 9,K 8,5,5,25\n6 5 9 dbl,K 8,5,10,\n6 5 9,K 8,5,10,"
    assert list(asked(text)) == [4]


@pytest.mark.parametrize(
    "heading, cells",
    [
        ("Gewinn", [-10, 10, -10, 20, 10]),
        ("Payout", [0, 20, 0, 40, 20]),
        ("Balance", [90, 100, 90, 110, 120]),
        ("Chips before", [100, 90, 100, 90, 110]),
    ],
)
def test_a_column_that_follows_the_money_shows_a_double_left_out(heading, cells):
    def sheet(fourth):
        rows = "10 8,K Q", "10 9,K 8", "10 7,K 8", fourth, "10 9,K 8"
        return "\n".join([f"Me,Dealer,Bet,{heading}", *map("{},10,{}".format, rows, cells)])

    assert replay.review(sheet("6 5 9 double,K 8"), 10).result == 20
    assert list(asked(sheet("6 5 9,K 8"))) == [5]
    assert replay.review(sheet("6 5 9,K 8"), 10, columns=f"ignore={heading}").result == 10


def test_sums_beside_the_cards_are_passed_over():
    text = "Player Hand,Player Cards,Dealer Hand,Dealer Cards\n18,10 8,20,K Q\nsoft 19,A 8,17,K 7"
    assert summary(text) == ["10 8 v K Q 10 -1", "A 8 v K 7 10 +1"]
    assert read(text).columns.passed_over == ["Player Hand", "Dealer Hand"]


@pytest.mark.parametrize(
    "text, lines",
    [
        ("Time,Me,Dealer\nMar 9, 21:05,10 8,K Q\nMar 9, 21:07,10 9,K 8", [2, 3]),
        ("Time,Me,Dealer,Notes\n21:05,10 8,K Q,\nMar 9, 21:07,10 9,K 8,", [3]),
        ("Me,Dealer,Bet\n10 8,K Q,1,000", [2]),
        ("Me,Dealer,Bet,Notes\n10 8,K Q,2,50,ouch", [2]),
    ],
)
def test_a_row_with_one_cell_too_many_is_told_so(text, lines):
    questions = asked(text)
    assert list(questions) == lines
    assert all("more cells than there are headings" in each for each in questions.values())


def test_the_last_column_of_notes_may_hold_a_comma():
    assert summary("Me,Dealer,Notes\n10 8,K Q,oh well, never mind") == ["10 8 v K Q 10 -1"]


def test_a_column_of_amounts_may_be_the_bets():
    text = "Nr,Me,Dealer,Balance,Einsatz\n1,10 8,K Q,475,25"
    assert list(asked(text).values()) == [
        '\'Einsatz\' may hold the bets. Give --columns "bet=Einsatz", or --columns "bet=" if no'
        " column does."
    ]
    assert replay.review(text, 10, columns="bet=Einsatz").result == -25
    assert replay.review(text, 10, columns="bet=").result == -10


def test_the_face_up_card_is_enough_beside_a_result():
    assert summary("Me,Dealer up,Result\n10 3,6,loss") == ["10 3 v 6 ? 10 -1"]


def test_headings_are_looked_for_up_to_a_limit():
    assert summary("Friday night\n" * 999 + "Me,Dealer\n10 8,K Q") == ["10 8 v K Q 10 -1"]
    assert "first 1,000 lines, which is the limit" in refusal("Friday\n" * 1000 + "Me,Dealer")


def test_hands_as_lists():
    text = """\
dealer_up,initial_hand,dealer_final,dealer_final_value,player_final,actions_taken
10,"[10, 11]","[10, 4, 10]",24,"[[10, 11]]",[['S']]
9,"[10, 6]","[9, 1]",20,"[[10, 6, 11]]","[['H', 'S']]"
7,"[7, 7]","[7, 10]",17,"[[7, 4, 10], [7, 10]]","[['P', 'D'], ['S']]"
11,"[10, 7]","[11, 10]",BJ,"[[10, 7]]",[['I']]
11,"[10, 7]","[11, 6, 3]",20,"[[10, 7]]","[['N', 'R']]"
"""
    assert summary(text, "6 decks, H17, surrender") == [
        "10 A v 10 4 10 +1.5",
        "10 6 A v 9 A 10 -1",
        "7 4 10 and 7 10 v 7 10 10 +2",
        "10 7 v A 10 10 +0",
        "10 7 v A 6 10 -0.5",
    ]


def test_a_column_for_each_card():
    text = """\
,card1,card2,card3,card4,sumofcards,dealcard1,dealcard2,dealcard3,winloss
0,9,10,0,0,19,11,7,0,Win
1,3,10,0,5,18,6,10,1,Win
2,1,5,10.0,0,16,10,4,5,Loss
"""
    assert summary(text) == ["9 10 v A 7 10 +1", "3 10 5 v 6 10 A 10 +1", "A 5 10 v 10 4 5 10 -1"]


@pytest.mark.parametrize(
    "headings",
    [
        "Player's final hand,HOUSE_CARDS,Amount staked size,Doubled down?,P&L",
        "HeroHand,Banker,Initial wager ($),DD,+/-",
        "my-cards:,dlr full hand:,Bets:,Player decision:,Won/Lost:",
    ],
)
def test_ordinary_headings_in_any_spelling(headings):
    text = f"{headings}\n6 5 9,K 8,25,double,50"
    assert summary(text) == ["6 5 9 v K 8 25 +2"]
    assert read(text).columns.passed_over == []
