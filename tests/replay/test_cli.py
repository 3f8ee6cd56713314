import json
import os
import random
import re
import sys
from decimal import Decimal

import pytest

from tests.replay import nights
from tests.support import BIN, execute, write


def run(*arguments, bet=10, money=100, **options):
    return nights.run(*arguments, "--bet", bet, "--money", money, **options)


def test_the_plan_and_the_comparison():
    lines = run("5T6TT", "TT6T", "--ended-with", "90").stdout.splitlines()
    rows = [" ".join(line.split()) for line in lines]
    assert rows[0] == "9 cards, bet 10, starting money 100"
    assert rows[2:5] == ["Best possible 120 (+20)", "Basic strategy 120 (+20)", "You 90 (-10)"]
    assert "1 5 6 10 (21) 10 10 (20) double win 120" in rows
    assert "2 10 6 (16) 10 10 (20) hit push, cards ran out* 120" in rows
    for said in "no cards are left", "write your rounds", "one seat, a fixed bet":
        assert said in "\n".join(lines)


def test_a_result_above_the_best_is_questioned():
    assert "more than these rules allow" in run("ATKT", "--ended-with", 116).stdout


def test_a_long_plan_is_cut_unless_all_is_asked():
    assert run("ATKT" * 50).stdout.count("Blackjack") == 20
    assert "30 more rounds" in run("ATKT" * 50).stdout
    assert run("ATKT" * 50, "--all").stdout.count("Blackjack") == 50


def test_quiet_from_arguments_a_file_and_stdin():
    assert run("ace", "of", "spades", "T", "K", "T", "--quiet", bet=5).stdout == "107.5\n"
    assert run("--file", write("c.csv", "ATKT"), "--quiet", money="$1,000").stdout == "1015\n"
    assert run("-", "--quiet", stdin="ATKT").stdout == "115\n"
    arguments = "--file", "-", "--quiet", "--bet", "2.50", "--money", "10"
    assert execute(sys.executable, "-m", "replay", *arguments, stdin="ATKT").stdout == "13.75\n"


def test_json_money_is_exact():
    data = json.loads(run("ATKT", "--json", bet="0.1", money=10**20).stdout, parse_float=Decimal)
    most = Decimal(f"{10**20}.15")
    assert data["format"] == 1
    assert data["max_money"] == most
    assert data["basic_strategy_money"] == most
    hands = {"player": ["A", "K"], "dealer": ["10", "10"]}
    assert data["rounds"] == [{**hands, "moves": [], "outcome": "blackjack", "money": most}]


NIGHT = "10 8 vs K Q\n10 2 vs 9 10 bet 20\n# 10 8 vs 6\n6 5 9 vs 6 K 3 double\n"


def test_the_verdict_leads_and_the_most_money_is_the_first_figure():
    done = run("-", "--ended-with", 70, stdin=NIGHT)
    rows = [" ".join(line.split()) for line in done.stdout.splitlines() if line]
    assert rows[0].startswith("Your luck was ordinary")
    assert rows[2].startswith("Best possible")
    assert "You 90 (-10)" in rows
    assert "2 10 2 (12) 9 stand hit 4.00" in rows
    for said in (
        "Table: 6 decks, S17",
        "puzzle's rules",
        "these rounds come to 90",
        "bet 10 on every round",
    ):
        assert said in done.stdout
    assert done.stderr == ""


@pytest.mark.parametrize(
    "rounds, verdict",
    [
        (["10 8 vs K Q"] * 3, "You were unlucky, not bad"),
        (["10 10 vs K 9"], "You were neither unlucky nor bad: your luck was ordinary"),
        (["10 10 vs K 9"] * 3, "You were neither unlucky nor bad: luck was with you"),
        (["10 2 vs K 6 K"] * 3, "You were not unlucky: luck was with you"),
        (["6 5 vs 6 K 3", "10 9 vs K 8"], "You were not unlucky: your luck was ordinary"),
        (["6 5 vs 6 K 3"] * 8, "You were more bad than unlucky"),
        (["10 2 vs K 9", *["10 8 vs K Q"] * 3], "You were more unlucky than bad"),
        (["? ? vs ? +10"], "No move could be priced"),
        (["1. 10 8 vs K Q", "2. 10 9 vs K Q"], "You were unlucky, not bad"),
        (["bet 5", "10 8 | K Q", "A K | 9 9"], "You were neither"),
    ],
)
def test_each_verdict(rounds, verdict):
    assert run(*rounds).stdout.startswith(verdict)


def test_the_first_sentence_agrees_with_the_percentile():
    dice = random.Random(3)
    kinds = set()
    for player in [*nights.PLAYERS] * 12:
        text = nights.run(*nights.deal(dice, 5, player), "--bet", 10, "--table", "puzzle").stdout
        kind = re.search(r"Yours was (?:very )?(\w+)", text)[1]
        headline = text.splitlines()[0]
        assert ("luck was with you" in headline) == (kind == "good")
        assert ("luck was ordinary" in headline) == (kind == "ordinary")
        kinds.add(kind)
    assert kinds == {"poor", "ordinary", "good"}


def test_the_verdict_says_what_it_assumed():
    text = nights.run("2 decks, H17", "6 5 9 double vs 6 K 4 bet 25").stdout
    assert text.split("Assumed:\n")[1].splitlines() == [
        "  Where you named no rule, the table has: double any, DAS, split to 4, no RSA, no"
        " surrender, hole card, 3:2.",
        "  The dealer's first card was the face-up one, such as the 6 on line 2.",
        "  The bet on line 2 is one hand's, before any double.",
    ]


def test_the_odds_of_a_sum():
    lines = run("--odds", "16 vs 10").stdout.splitlines()
    assert lines[0].startswith("hit ")
    assert lines[5].endswith("each by its chance: 10 6, 9 7, 8 8.")
    data = json.loads(run("--odds", "soft 18 vs 9", "--json").stdout)
    assert data["mean_of"] == [["7", "A"]]
    assert data["moves"]["hit"] == pytest.approx(-0.098469022)


def test_a_close_call_is_in_the_figures_but_not_in_the_headline():
    text = run("10 6 vs 10 9", "--table", "puzzle", bet=1000, money=5000).stdout
    assert text.splitlines()[0].endswith("you made no mistake.")
    assert "-0.60" in text
    assert "1 close call" in text
    assert "costliest" not in text


def test_the_verdict_opens_with_the_table_that_would_price_it():
    lines = run("10 8 vs A 6 4", "10 6 surr vs K", "K Q vs 9 9").stdout.splitlines()
    assert lines[0].startswith('Give --table "6 decks, H17, surrender"')
    assert {"  line 1: the dealer hit soft 17", "Your result        -5.00"} <= set(lines)


def test_a_table_leaves_out_the_most_money():
    text = run("8 3 10 double and 8 K vs 6 10 9", "--table", "6 decks").stdout
    assert "You  130  (+30)" in text
    assert "house edge is 0.40%" in text
    assert not any(said in text for said in ("Best possible", "Basic strategy", "best line"))


def test_a_sheet_needs_no_amounts_and_tells_its_columns():
    sheet = "Day,Me,Dealer,Stake\nFri,10 8,K Q,25"
    done = execute(BIN / "blackjack-replay", "-", "--table=puzzle", stdin=sheet)
    assert done.stdout.splitlines()[2:5] == [
        "1 round, bet 25",
        "Columns used: player=Me; dealer=Dealer; bet=Stake",
        "Columns passed over: Day",
    ]


def test_the_odds_with_the_best_move_first():
    options = "--odds", "8 8 vs A", "--table", "H17, surrender"
    lines = run(*options).stdout.splitlines()
    assert [line.split() for line in lines[:2]] == [
        ["surrender", "-0.500000"],
        ["split", "-0.514035"],
    ]
    data = json.loads(run(*options, "--json").stdout)
    assert list(data["moves"]) == [line.split()[0] for line in lines[:5]]
    assert data["insurance"] == pytest.approx(1.5 * 96 / 309 - 0.5)


def test_no_heavy_import_for_a_plain_list():
    write("cards.txt", "ATKT")
    arguments = "--file", "cards.txt", "--bet", 10, "--money", 100
    done = execute(sys.executable, "-X", "importtime", "-m", "replay", *arguments)
    imported = {line.split()[-1] for line in done.stderr.splitlines()}
    assert imported & {"click", "numpy", "numba", "jinja2", "python_calamine"} == {"click"}


def test_the_review_as_json():
    done = run("-", "--json", "--table", "puzzle", stdin=NIGHT)
    data = json.loads(done.stdout, parse_float=str)
    assert data["max_money"] == int(run("10 K 8 Q  10 9 2 10  6 6 5 K 9 3", "--quiet").stdout)
    assert 0 < float(data["review"].pop("percentile")) < 50
    mistake = {"line": 2, "hand": ["10", "2"], "dealer": "9", "move": "stand", "better": "hit"}
    assert data["review"] == {
        "rounds": 3,
        "result": -10,
        "expected": "-0.5",
        "mistake_cost": "4.06",
        "luck": "-5.44",
        "mistakes": [{**mistake, "cost": "4.06"}],
        "unpriced": [],
        "table_needed": None,
    }
    assert done.stderr == ""


def test_an_unseen_card_leaves_the_verdict_alone():
    night = "10 8 vs K Q", "10 6 K vs 9 ?"
    text = run(*night).stdout
    assert "Luck percentile" in text
    assert "cannot be told from line 2" in text
    assert "Best possible" not in text
    data = json.loads(run(*night, "--json").stdout)
    assert data["max_money"] is None
    assert data["rounds"] == []
    assert data["review"]["result"] == -20
    assert "line 2" in data["no_maximum"]


def test_two_bare_hands_are_a_round():
    done = run("10 10 | 9 9", "--quiet")
    assert done.stdout == "110\n"
    assert done.stderr == ""


def test_rounds_without_a_bet_are_named():
    said = nights.run("10 8 vs K Q", "10 8 vs K Q $5", "10 8 vs K Q").stderr
    assert "lines 1, 3: there is no bet. Give your usual one" in said


def test_a_file_needs_no_option():
    assert run(write("night.csv", "Me,Dealer\n10 8,K Q")).stdout.startswith("You were")
    write("ATKT", "9 9 9 9")
    assert run("ATKT", "--quiet").stdout == "115\n"
    assert "would overwrite" in run("night.csv", "--report", "night.csv").stderr


def test_an_unclear_night_gets_every_question_and_no_verdict():
    done = run("10 8 vs K", "10 8 vs K Q", "10 8 vs K Q win", "--report", "night.html")
    assert done.returncode == 2
    assert done.stdout == ""
    assert os.listdir() == []
    assert re.findall(r"line (\d):", done.stderr) == ["1", "3"]
    assert "put # and a space before it" in done.stderr


def test_the_answers_can_be_typed_as_they_are_given():
    write("night.csv", "Me,Dealer,Total bet,Memo,Tip\n6 5 9 dbl,K 8,20,split?,split")
    questions = nights.run("night.csv").stderr
    answers = set(re.findall(r'--columns "((?:staked|ignore)=.*?)"', questions))
    assert len(answers) == 3
    done = nights.run("night.csv", "--json", *(f"--columns={each}" for each in answers))
    assert json.loads(done.stdout)["review"]["result"] == 20


def test_basic_strategys_rounds():
    basic = run("TT6T4", "--basic").stdout.split("Basic strategy on the same cards:")[1]
    assert "10 6 4 (20)  10 10 (20)  hit, stand  push" in basic
    data = json.loads(run("TT2T9", "--basic", "--json").stdout)
    assert data["basic_strategy_rounds"][0]["moves"] == ["hit", "stand"]
    assert data["review"] is None


@pytest.mark.parametrize(
    "arguments, amounts, said",
    [
        (["A"], {"bet": 0}, "more than 0"),
        (["A"], {"bet": -5}, "more than 0"),
        (["A"], {"money": -1}, "0 or more"),
        (["A"], {"bet": "2.500"}, "written like"),
        (["A"], {"bet": ""}, "unquoted $"),
        (["A"], {"money": "9" * 5000}, "digits"),
        (["--file", "missing.txt"], {}, "No such file"),
        (["--file", "many.txt"], {}, "100,000"),
        (["missing.csv"], {}, "No such file"),
        ([], {}, "give the cards"),
        (["A", "X"], {}, "column 3"),
        (["10 6 K vs 9 ?", "--quiet"], {}, "cannot be told from line 1"),
        (["A", "--colour"], {}, "--colour"),
        (["--file", "empty.txt"], {}, "holds no cards"),
        (["A K vs 9 9", "--table", "9 decks"], {}, "The words are: 1 deck to 8 decks"),
        (["A K vs 9 9", "--table", "H17", "--basic"], {}, "one of --basic and --table"),
        (["Geber,Spieler\nK Q,10 8", "--table", "H17"], {}, "The headings are: Geber; Spieler"),
        (["--odds", "10 6 K vs 9"], {}, "is bust"),
        (["--odds", "22 vs 9"], {}, "no sum to move on"),
        (["--odds", "soft 11 vs 9"], {}, "no sum to move on"),
        (["--odds", "X 6 vs 9"], {}, "not clearly cards"),
        (["--chart", "10 8 vs K Q"], {}, "--chart takes no night"),
        (["10 8 vs K Q", "--player", "Al"], {}, "this is no sheet"),
        (["10 8 vs K Q", "--amounts", "some"], {}, "--amounts"),
        (["--odds", "A A A A vs A", "--table", "1 deck"], {}, "so many cards"),
        (["--file", "empty.txt", "--report", "empty.txt"], {}, "would overwrite"),
        (["A K vs 9 9", "--report", "no/night.html"], {}, "cannot write"),
    ],
)
def test_bad_input_gets_one_line(arguments, amounts, said):
    write("many.txt", "A\n" * 100_001)
    write("empty.txt", "")
    done = run(*arguments, **amounts)
    assert done.returncode == 2
    assert done.stdout == ""
    assert done.stderr.count("\n") == 1
    assert said in done.stderr
