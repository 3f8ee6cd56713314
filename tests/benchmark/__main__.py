"""Print a Markdown table of every speed and memory target, each beside its baseline."""

import json
import os
import platform
import random
import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from dealer.home import ROOT
from tests.benchmark.measure import (
    BIN,
    SLACKJACK,
    budget_row,
    cost,
    medians,
    private_megabytes,
    ratio_row,
    row,
    timing,
)

STARTER = (ROOT / "dealer/starters/my_player.py").read_text()


def baseline(name):
    return lambda: float(cost(sys.executable, "-m", "tests.benchmark.baselines", name).output)


def student(path, rule):
    path.parent.mkdir(exist_ok=True)
    path.write_text("import random\n" + STARTER.replace("len(hand) < 2", rule))
    return path


def flat_row(what, small, large, games):
    met = large <= 1.1 * small
    before = f"10,000 games: {small:.0f} MB"
    row(f"{what}, {games:,} games", f"{large:.0f} MB", before, "flat (within 10%)", met)


def grade(_folder):
    with subprocess.Popen([SLACKJACK, "serve", "--port=0"], stdout=subprocess.PIPE) as server:
        try:
            address = server.stdout.readline().split()[-1].decode()
            pipe, piped, tcp, connected, relayed = medians(
                baseline("pipe"),
                timing(SLACKJACK, "grade", "lookahead"),
                baseline("tcp"),
                timing(SLACKJACK, "connect", address, "lookahead"),
                timing(
                    SLACKJACK, "connect", address, "--", sys.executable, "-m", "player", "lookahead"
                ),
                rounds=11,
            )
        finally:
            server.kill()
    ratio_row("`grade lookahead`", piped, "24,000 bare pipe round trips", pipe, 2)
    ratio_row("`connect` with `lookahead`", connected, "`grade lookahead`", piped, 1.5)
    row("the same", f"{connected / tcp:.2f} x", f"24,000 bare socket round trips: {tcp:.2f} s")
    ratio_row(
        "`connect` relaying to a `lookahead` process", relayed, "`grade lookahead`", piped, 1.5
    )
    small, large = (cost(SLACKJACK, "grade", "lookahead", "--games", n) for n in (10**4, 10**6))
    flat_row("`grade lookahead`", small.megabytes, large.megabytes, 10**6)


def api(_folder):
    if not (find_spec("pyspiel") and find_spec("gymnasium")):
        rate = f"{baseline('slackjack')():,.0f} hands/s"
        row("`eleven` in-process", rate, "not measured: run `scripts/venv benchmark`")
        return
    others = {
        "OpenSpiel": "open_spiel",
        "OpenSpiel, dealing from `legal_actions`": "open_spiel_lean",
        "Gymnasium": "gymnasium",
    }
    ours, *theirs = medians(*map(baseline, ["slackjack", *others.values()]), rounds=5)
    for name, rate in zip(others, theirs, strict=True):
        target = ("at least 2 x", ours >= 2 * rate) if name != "Gymnasium" else ()
        measured = f"{ours:,.0f} hands/s, {ours / rate:.2f} x"
        row("`eleven` in-process", measured, f"{name}: {rate:,.0f} hands/s", *target)


def solve(_folder):
    colds = []
    for _ in range(3):
        shutil.rmtree(os.environ["SLACKJACK_CACHE"], ignore_errors=True)
        colds.append(cost(SLACKJACK, "solve"))
    cold = sorted(colds, key=lambda each: each.seconds)[1]
    budget_row("cold `solve`, with compilation", cold.seconds, cold.megabytes, 12, 700)


def review(folder):
    cost(SLACKJACK, "solve")
    optimal, lookahead = medians(*(timing(SLACKJACK, "grade", n) for n in ("optimal", "lookahead")))
    ratio_row("`grade optimal`", optimal, "`grade lookahead`", lookahead, 3)
    players = {
        "`lookahead`": "lookahead",
        "random moves": student(folder / "dice.py", "random.random() < 0.5"),
        "always standing": student(folder / "stands.py", "False"),
    }
    for name, player in players.items():
        plain, reviewed = medians(
            *(timing(SLACKJACK, "grade", player, *o) for o in ([], ["--review"]))
        )
        added = reviewed - plain
        row(
            f"`--review` of {name}",
            f"adds {added:.2f} s",
            f"without: {plain:.2f} s",
            "at most 1.5 s",
            added <= 1.5,
        )


def classroom(folder):
    cost(SLACKJACK, "solve")

    def command(students, games=10_000):
        path = folder / f"{students}-{games}"
        for n in range(students):
            student(path / f"s{n}.py", f"sum(hand) + 10 * (1 in hand) < {9 + n % 10}")
        return (
            SLACKJACK,
            "class",
            path,
            f"--out={path}-out",
            f"--games={games}",
            "--jobs=2",
            "--json",
        )

    ten, hundred = cost(*command(10)), cost(*command(100))
    assert [player["status"] for player in json.loads(hundred.output)["players"]] == ["ok"] * 100
    settings = json.loads((folder / "100-10000-out/saved/class.json").read_text())["settings"]
    what = f"`class` of 100, {'with' if settings['sandbox'] else 'without'} the sandbox"
    row(what, f"{hundred.seconds:.1f} s", "", "at most 90 s", hundred.seconds <= 90)
    ratio_row("the same", hundred.seconds, "`class` of 10", ten.seconds, 11)
    small, large = (private_megabytes(*command(2, games)) for games in (10_000, 500_000))
    flat_row("`class` of 2, less mapped files", small, large, 500_000)


def replay(folder):
    def run(cards, money, *more):
        (folder / "cards").write_text(cards)
        argv = BIN / "blackjack-replay", "--file", folder / "cards", "--bet=10", "--money", money
        return cost(*argv, *more)

    dice = random.Random(0)
    cards = "".join("".join(dice.sample("A23456789TJQK" * 4, 52)) for _ in range(1924))[:100_000]
    large, small = medians(
        *(lambda n=n: run(cards[:n], 1000, "--all").seconds for n in (None, 10**4))
    )
    budget_row(
        "replay of 100,000 shuffled cards", large, run(cards, 1000, "--all").megabytes, 3, 200
    )
    ratio_row("the same", large, "10,000 cards", small, 12)

    # 8,000 rounds that can each be won or lost spread the purses wide. Then come enough dealer's
    # Blackjacks to ruin even the richest, ten rounds from the end.
    ruin = run("TTT6T" * 8000 + "TATK" * 15_000, 69_900, "--json")
    assert json.loads(ruin.output)["max_money"] == 0
    budget_row("replay of 100,000 cards, ruined late", ruin.seconds, ruin.megabytes, 30, 1000)


SECTIONS = {each.__name__: each for each in (grade, api, solve, review, classroom, replay)}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(SECTIONS):
        sys.exit(f"no section {', '.join(unknown)}; there are {', '.join(SECTIONS)}")
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores,", end=" ")
    print(f"Python {platform.python_version()}\n")
    print("| What | Measured | Baseline | Target | |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as name:
        os.environ["SLACKJACK_CACHE"] = f"{name}/cache"
        for unusual in "PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE":
            os.environ.pop(unusual, None)
        for section in sys.argv[1:] or SECTIONS:
            SECTIONS[section](Path(name))
