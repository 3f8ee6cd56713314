"""A person at a real terminal, and without one."""

import json
import re
import sys
from pathlib import Path

import pexpect
import pytest

from tests.support import SLACKJACK, execute, grade, program, slackjack, write


def terminal(*arguments):
    return pexpect.spawn(SLACKJACK, list(arguments), encoding="utf-8", timeout=60)


def answer(game, *moves):
    for move in moves:
        game.expect_exact("hit or stand? ")
        game.sendline(move)


def finish(game):
    game.expect(pexpect.EOF)
    game.close()
    assert "Traceback" not in game.before
    return game.exitstatus, game.before


@pytest.mark.parametrize(
    "leave, code",
    [(lambda g: g.sendline("quit"), 0), (lambda g: g.sendeof(), 0), (lambda g: g.sendintr(), 130)],
    ids=["quit", "end of input", "Ctrl-C"],
)
def test_a_person_plays_and_every_way_out_gives_a_summary(leave, code):
    game = terminal("play", "--seed", "slackjack")
    game.expect("Shuffle.*Game 1.*[♣♦♥♠].*sum")
    answer(game, "hti")
    game.expect_exact('"hti" is not a move')
    answer(game, "HIT", " stay")
    game.expect(r"Reward \d+\. Average [\d.]+ after 1 game")
    game.expect_exact("hit or stand? ")
    leave(game)
    status, screen = finish(game)
    assert status == code
    assert "human: 1 game" in screen
    assert "Average" in screen


def test_human_as_a_subprocess_uses_the_terminal_for_ten_games():
    game = terminal("grade", "human", "--timeout", "0.001")
    answer(game, *["s"] * 10)
    status, screen = finish(game)
    assert status == 0
    assert "human: 10 games" in screen


def test_ctrl_c_ends_human_as_a_subprocess():
    game = terminal("grade", "human")
    answer(game, "s")
    game.expect_exact("hit or stand? ")
    game.sendintr()
    assert finish(game)[0] == 130


def test_a_terminal_gets_a_progress_bar():
    waits = "while asked == 5001 and not os.path.exists('go'): time.sleep(0.01)"
    game = terminal("grade", str(write("p.py", program(f"{waits}\nprint('stand')"))))
    game.expect(r"Playing.*5000/10000")
    write("go", "")
    assert finish(game)[0] == 0


def test_every_seat_deals_the_same_hands():
    moves = "hit\nstand\n" * 40
    common = "--games", 40, "--seed", "test"
    grade(write("moves.txt", moves), "--log", "pipe.log", games=40)
    grade("human", "--log", "human.log", games=40, stdin=moves)
    typed = slackjack("play", *common, "--log", "typed.log", "--json", stdin=moves)
    raw = slackjack("play", "--raw", *common, stdin=moves)
    log = Path("pipe.log").read_text()
    assert log == Path("typed.log").read_text() == Path("human.log").read_text()
    assert raw.stdout.splitlines() == re.findall("(?m)^> (.*)", log)
    assert log.endswith(f"> end 40 {json.loads(typed.stdout)['total']}\n")


def test_without_a_terminal_it_is_plain_text():
    done = execute(sys.executable, "-m", "dealer", stdin="s\nstand\n")
    assert done.returncode == 0
    assert re.search(r"Game 1\n  \w+ of \w+  sum \d+", done.stdout)
    assert "human: 2 games" in done.stdout
    assert done.stdout.isascii()
    assert "\x1b" not in done.stdout


def test_raw_mode_is_strict():
    done = slackjack("play", "--raw", stdin="stay\n")
    assert done.returncode == 1
    assert done.stdout.splitlines()[-1].startswith("error invalid")


def test_the_hints_and_the_review_agree():
    done = slackjack("play", "--hints", "--review", "--seed", "test", stdin="stand\n")
    hit, stand = map(float, re.search(r"worth ([\d.]+), stand (\d+)", done.stdout).groups())
    cost = float(re.search(r"hit was better by ([\d.]+)", done.stdout)[1])
    assert cost == pytest.approx(hit - stand, abs=0.011)
    assert "Cards left: A x4, 2 x4, 3 x4, 4 x4, 5 x4, 6 x4, 7 x3, 8 x4, 9 x4, 10 x16" in done.stdout
