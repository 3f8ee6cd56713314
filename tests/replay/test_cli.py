import json
import sys
from decimal import Decimal

import pytest

from tests.support import BIN, execute, write


def run(*arguments, bet=10, money=100, **options):
    return execute(BIN / "blackjack-replay", *arguments, "--bet", bet, "--money", money, **options)


def test_the_plan_and_the_comparison():
    lines = run("5T6TT", "TT6T", "--ended-with", "90").stdout.splitlines()
    rows = [" ".join(line.split()) for line in lines]
    assert rows[0] == "9 cards, bet 10, starting money 100"
    assert rows[2:5] == ["Best possible 120 (+20)", "Basic strategy 120 (+20)", "You 90 (-10)"]
    assert "1 5 6 10 (21) 10 10 (20) double win 120" in rows
    assert "2 10 6 (16) 10 10 (20) hit push, cards ran out* 120" in rows
    for said in "no cards are left", "write your rounds", "one seat, a fixed bet":
        assert said in "\n".join(lines)
    assert not any("than basic strategy" in line or "fair" in line for line in lines)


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
    assert (data["format"], data["max_money"], data["basic_strategy_money"]) == (1, most, most)
    hands = {"player": ["A", "K"], "dealer": ["10", "10"]}
    assert data["rounds"] == [{**hands, "moves": [], "outcome": "blackjack", "money": most}]


NIGHT = "10 8 vs K Q\n10 2 vs 9 10 bet 20\n10 8 vs 6\n6 5 9 vs 6 K 3 double\n"
UNKNOWN = "who won hangs on an unseen card; add it, or write win, push or loss"


def test_the_verdict_leads_and_the_most_money_is_the_first_figure():
    done = run("-", "--ended-with", 70, stdin=NIGHT)
    rows = [" ".join(line.split()) for line in done.stdout.splitlines() if line]
    assert rows[0].startswith("You were more unlucky than bad")
    assert rows[2].startswith("Best possible")
    assert {"You 90 (-10)", f"line 3: {UNKNOWN}"} <= set(rows)
    assert "2 10 2 (12) 9 stand hit 4.06" in rows
    for said in "endless shoe", "these rounds come to 90", "bet 10 on every round":
        assert said in done.stdout
    assert done.stderr == ""


@pytest.mark.parametrize(
    "rounds, verdict",
    [
        (["10 8 vs K Q"], "You were unlucky, not bad"),
        (["10 10 vs K 9"], "You were neither unlucky nor bad"),
        (["10 2 vs K 6 K"], "You were not unlucky"),
        (["6 5 vs 6 K 3"], "You were more bad than unlucky"),
        (["8 8 split vs 6 K"], "There is no round to judge"),
        (["10 8 vs K Q", "8 8 split", "A K vs 9 9"], "You were neither"),
    ],
)
def test_each_verdict(rounds, verdict):
    assert run(*rounds).stdout.startswith(verdict)


def test_the_review_as_json():
    done = run("-", "--json", stdin=NIGHT)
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
        "set_aside": [{"line": 3, "reason": UNKNOWN}],
        "unpriced": [],
        "table_needed": None,
    }
    assert done.stderr == f"Warning: line 3 is set aside: {UNKNOWN}.\n"


def test_an_unseen_card_leaves_the_verdict_alone():
    night = "10 8 vs K Q", "10 6 K vs 9 ?"
    text = run(*night).stdout
    assert "Luck percentile" in text
    assert "unseen on line 2" in text
    assert "Best possible" not in text
    data = json.loads(run(*night, "--json").stdout)
    assert (data["max_money"], data["rounds"], data["review"]["result"]) == (None, [], -20)
    assert "line 2" in data["no_maximum"]


def test_two_bare_hands_warn_and_rounds_chooses():
    plain, rounds = (run("10 10 | 9 9", "--quiet", *option) for option in ([], ["--rounds"]))
    assert (plain.stdout, rounds.stdout, rounds.stderr) == ("100\n", "110\n", "")
    assert "add --rounds" in plain.stderr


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
        (["A"], {"bet": "2,50"}, "amount like"),
        (["A"], {"bet": ""}, "unquoted $"),
        (["A"], {"money": "9" * 5000}, "digits"),
        (["--file", "missing.txt"], {}, "No such file"),
        (["--file", "many.txt"], {}, "100,000"),
        (["many.txt"], {}, "--file"),
        ([], {}, "give the cards"),
        (["A", "X"], {}, "column 3"),
        (["10 6 K vs 9 ?", "--quiet"], {}, "unseen on line 1"),
        (["10 K 8 Q", "--rounds"], {}, "not clearly two hands"),
        (["A", "--colour"], {}, "--colour"),
    ],
)
def test_bad_input_gets_one_line(arguments, amounts, said):
    write("many.txt", "A\n" * 100_001)
    done = run(*arguments, **amounts)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert said in done.stderr
