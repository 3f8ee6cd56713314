import json
import re
from pathlib import Path

import pytest

import dealer
import player
from tests.dealer.students import student
from tests.support import EXACT, grade, in_process, program, write

pytestmark = pytest.mark.usefixtures("solution")

TALKS = """
decide = should_hit
def should_hit():
    print("holding", hand, "\\x1b[2J", file=sys.stderr)
    return decide()
"""


def test_a_game_is_shown_as_it_was_played_with_stderr_in_place():
    write("p.py", student(TALKS))
    grade("p.py", "--log", "log", games=300)
    games = Path("log").read_text().split("> reward")
    number = max(range(300), key=lambda n: games[n].count("< hit")) + 1
    cards = re.findall(r"> card (\w+) (\w+)", games[number - 1])
    first = max(n for n in range(number) if "> shuffle" in games[n]) + 1

    done = in_process("show", "p.py", "--seed", "test", "--game", number)
    assert (done.returncode, done.stderr) == (0, "")
    assert re.findall(r"game (\d+):", done.stdout) == [str(n) for n in range(first, number)]
    turns = done.stdout.split("Dealt the ")[1:]
    moves = re.findall("< (hit|stand)", games[number - 1])
    assert len(turns) == len(moves) >= 4
    for held, (turn, move) in enumerate(zip(turns, moves, strict=True), start=1):
        values = [{"A": 1}.get(r) or int(r) if r not in "JQK" else 10 for r, _ in cards[:held]]
        assert turn.startswith("{} of {}".format(*cards[held - 1]))
        assert re.findall(r"stderr \| (.*)", turn) == [f"holding {values} \\x1b[2J"]
        true, told = re.findall(r"(?:Cards left|Its counts)(.*)", turn)
        assert true == told
        assert re.search(r"This hand +Deck left +Worth\n +Hit .*\n +Stand ", turn)
        assert ("It hit." if move == "hit" else "It stood.") in turn
    assert done.stdout.endswith(f"Reward {games[number].split()[0]}.\n")


def test_a_failure_names_the_command_that_shows_its_game():
    write("p.py", program("if asked == 3: sys.exit('oops')\nprint('stand')"))
    failed = in_process("grade", "p.py", "--seed", "it's")
    assert "slackjack show p.py --seed 'it'\"'\"'s' --game 3" in failed.stdout
    done = in_process("show", "p.py", "--seed", "it's", "--game", 50)
    assert done.returncode == 1
    assert "game 3, in shuffle 1" in done.stdout
    assert done.stdout.index("stderr | oops") < done.stdout.index("The run ended here")


def test_show_needs_a_player_and_a_seed():
    done = in_process("show", "eleven", "--game", 1)
    assert (done.returncode, "--seed" in done.stderr) == (2, True)


def compare(a, b, *more, code=0):
    done = in_process("compare", a, b, "--seed", "test", "--json", "--games", 2000, *more)
    assert done.returncode == code, done.stderr
    return json.loads(done.stdout)


def test_the_command_and_its_twin_give_the_gap_in_skill():
    found = compare("eleven", "aces")
    skills = [grade(name, "--review", games=2000)["skill"] for name in ("eleven", "aces")]
    assert found["difference"] == pytest.approx(skills[0] - skills[1])
    assert found["interval"][0] < found["difference"] < found["interval"][1] < 0
    assert (found["verdict"], found["better"]) == ("B is better.", "b")
    first = found["partings"][0]
    assert (first["moves"], first["soft"]) == (["stand", "hit"], True)
    twin = dealer.compare(player.eleven, player.aces, games=2000, seed="test")
    assert (twin.difference, list(twin.interval)) == (found["difference"], found["interval"])
    assert twin.verdict == found["verdict"]


def test_the_same_moves():
    found = compare("lookahead", write("p.py", student()))
    assert (found["difference"], found["interval"], found["partings"]) == (0, [0, 0], [])
    assert "same moves" in found["verdict"]


def test_a_close_pair_is_told_how_many_games_would_settle_it():
    close = dealer.compare(player.lookahead, player.optimal, games=500, seed=1)
    assert (close.better, close.interval) == (None, None)
    assert f"About {close.games_to_settle:,} games" in close.verdict
    longer = dealer.compare(player.lookahead, player.optimal, games=close.games_to_settle, seed=1)
    assert longer.better == "b"


def test_a_player_that_fails_gets_no_verdict():
    found = compare("eleven", write("p.py", "1 / 0"), code=1)
    assert (found["difference"], found["b"]["status"]) == (None, "crashed")
    assert in_process("compare", "eleven", "nothing.py").returncode == 2


def test_the_interval_covers_the_exact_gap_about_95_times_in_100():
    gap = EXACT["safe"] - EXACT["aces"]
    runs = [dealer.compare(player.safe, player.aces, games=2500, seed=n) for n in range(120)]
    assert 107 <= sum(each.interval[0] <= gap <= each.interval[1] for each in runs) <= 119
