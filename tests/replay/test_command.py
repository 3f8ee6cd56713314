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
    for said in "no cards are left", "30 less than basic strategy", "one seat, a fixed bet":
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
    assert (data["format"], data["max_money"], data["basic_strategy_money"]) == (1, most, most)
    hands = {"player": ["A", "K"], "dealer": ["10", "10"]}
    assert data["rounds"] == [{**hands, "moves": [], "outcome": "blackjack", "money": most}]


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
        (["A", "--colour"], {}, "--colour"),
    ],
)
def test_bad_input_gets_one_line(arguments, amounts, said):
    write("many.txt", "A\n" * 100_001)
    done = run(*arguments, **amounts)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert said in done.stderr
