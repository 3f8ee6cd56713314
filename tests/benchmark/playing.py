"""One player's run: through a pipe, over a socket, in-process, and with each analysis."""

import subprocess
import sys
import time
from importlib.util import find_spec

from course.assignment.solutions import solution
from dealer.starters import lab_file, template
from protocol.rules import LAB_RULES
from tests.benchmark.measure import (
    FLOOR,
    SLACKJACK,
    baseline,
    cost,
    flat_row,
    medians,
    pipe_floors,
    ratio_row,
    row,
    timing,
)
from tests.dealer.planners import searcher
from tests.dealer.students import WHEN_ASKED, student
from tests.support import ADVANCED_RULES, write

SLOW_MOVES = "\ndef should_hit():\n    import time\n    time.sleep(1)\n"


def grade(folder):
    cost(SLACKJACK, "solve")
    starter = write(folder / "right.py", solution("python", "3b", LAB_RULES))
    with subprocess.Popen([SLACKJACK, "serve", "--port=0"], stdout=subprocess.PIPE) as server:
        try:
            address = server.stdout.readline().split()[-1].decode()
            *floors, plain, reviewed, optimal, connected, piped, direct = medians(
                *pipe_floors(),
                timing(SLACKJACK, "grade", "lookahead"),
                timing(SLACKJACK, "grade", "lookahead", "--review"),
                timing(SLACKJACK, "grade", "optimal"),
                timing(SLACKJACK, "connect", address, "lookahead"),
                timing(SLACKJACK, "grade", starter),
                timing(sys.executable, starter, address),
                rounds=11,
            )
        finally:
            server.kill()
    row(FLOOR, ", ".join(f"{each:.2f} s" for each in floors), "on any cores, and on one")
    ratio_row("`grade lookahead`", plain, FLOOR, min(floors), 2)
    ratio_row("the same with `--review`", reviewed, FLOOR, min(floors), 2.6)
    ratio_row("`grade optimal`", optimal, "`grade lookahead`", plain, 3)
    ratio_row("`connect` with `lookahead`", connected, "`grade lookahead`", plain, 1.5)
    ratio_row("a starter on its own socket", direct, "`grade` of it", piped, 1.5)
    small, large = (cost(SLACKJACK, "grade", "lookahead", "--games", n) for n in (10**4, 10**6))
    flat_row("`grade lookahead`", small.megabytes, large.megabytes, 10**6)


def analyses(folder):
    cost(SLACKJACK, "solve")
    players = {
        "`lookahead`": "lookahead",
        "a correct starter": write(folder / "right.py", student()),
        "one with a bug": write(folder / "buggy.py", student(WHEN_ASKED)),
    }
    for name, player in players.items():
        plain, checked = medians(
            timing(SLACKJACK, "grade", player), timing(SLACKJACK, "check", player, codes=(0, 1))
        )
        ratio_row(f"`check` of {name}", checked, "`grade` of it", plain, 2)
    reviewed, compared = medians(
        timing(SLACKJACK, "grade", "lookahead", "--review"),
        timing(SLACKJACK, "compare", "lookahead", "safe"),
    )
    ratio_row("`compare lookahead safe`", compared, "`grade lookahead --review`", reviewed, 2.2)

    for name, rule in ("random moves", "random.random() < 0.5"), ("always standing", "False"):
        source = "import random\n" + template("my_player.py").replace("len(hand) < 2", rule)
        player = write(folder / "poor.py", source)
        plain, reviewed = medians(
            *(timing(SLACKJACK, "grade", player, *more) for more in ([], ["--review"]))
        )
        added = reviewed - plain
        without = f"without: {plain:.2f} s"
        row(f"`--review` of {name}", f"adds {added:.2f} s", without, "at most 1.5 s", added <= 1.5)


def waits(folder):
    """In the advanced lab: building it, and how soon a slow player is told of a wrong part."""
    lab = write(folder / "advanced.toml", lab_file(advanced=True))
    built = cost(SLACKJACK, "assign", lab, "--out", folder / "advanced")
    row("an advanced `assign`, from a cold cache", f"{built.seconds:.1f} s")

    check = SLACKJACK, "check", "--lab", lab
    starter = write(folder / "starter.py", template("my_player.py", ADVANCED_RULES, average=25))
    slow = write(folder / "slow.py", searcher("count * best", "best", SLOW_MOVES))
    whole, told = medians(
        timing(*check, starter, codes=(1,)), lambda: seconds_until("Open search", *check, slow)
    )
    what = "`check` names the wrong part of a player that takes 1 s a move"
    ratio_row(what, told, "`check` of the starter", whole, 2)


def seconds_until(words, *argv):
    """Time a command until it prints these words, and then stop it."""
    start = time.perf_counter()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen(list(map(str, argv)), **pipes) as process:
        assert any(words in line for line in process.stdout)
        seconds = time.perf_counter() - start
        process.terminate()
    return seconds


def api(_folder):
    if not find_spec("pyspiel"):
        rate = f"{baseline('slackjack')():,.0f} hands/s"
        row("`eleven` in-process", rate, "not measured: run `scripts/venv benchmark`")
        return
    # The best rate of each: a trial is so short that a slow spell of the machine can halve it.
    rounds = [(baseline("slackjack")(), baseline("open_spiel")()) for _ in range(15)]
    ours, theirs = map(max, zip(*rounds, strict=True))
    measured = f"{ours:,.0f} hands/s, {ours / theirs:.2f} x"
    other = f"{theirs:,.0f} hands/s"
    row("`eleven` in-process", measured, f"OpenSpiel: {other}", "at least 3 x", ours >= 3 * theirs)
