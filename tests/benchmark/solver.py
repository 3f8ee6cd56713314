"""Solving from an empty cache, Numba's compilation included."""

import os
import shutil
import sys

from tests.benchmark.measure import SLACKJACK, budget_row, cost, ratio_row, row
from tests.support import OTHER_LAB, OTHER_RULES, write

MARKS = f"""
from player.solver.ladder import Rules, averages
averages(["starter", "lookahead"], rules={OTHER_RULES!r})
"""


def _cold(*argv):
    shutil.rmtree(os.environ["SLACKJACK_CACHE"], ignore_errors=True)
    return cost(*argv)


def solver(folder):
    solve = SLACKJACK, "solve"
    other_rules = "--lab", write(folder / "other.toml", OTHER_LAB)
    commands = (
        solve,
        (*solve, *other_rules),
        (*solve, "--ladder"),
        (*solve, "--ladder", *other_rules),
        (sys.executable, "-c", MARKS),
    )
    rounds = [[_cold(*argv) for argv in commands] for _ in range(3)]
    lab, other, ladder, other_ladder, marks = (
        sorted(costs, key=lambda each: each.seconds)[1] for costs in zip(*rounds, strict=True)
    )
    budget_row("cold `solve`, with compilation", lab.seconds, lab.megabytes, 12, 700)
    ratio_row("the same under other rules", other.seconds, "the lab's", lab.seconds, 6)
    for what, each in (
        ("cold `solve --ladder`", ladder),
        ("the same under other rules", other_ladder),
    ):
        ratio = each.seconds / lab.seconds
        row(
            what,
            f"{each.seconds:.1f} s, {ratio:.2f} x, {each.megabytes:.0f} MB",
            f"cold `solve`: {lab.seconds:.1f} s",
            "at most 15 x, 1,500 MB",
            ratio <= 15 and each.megabytes <= 1500,
        )
    row("first grade marks under other rules", f"{marks.seconds:.1f} s, {marks.megabytes:.0f} MB")
