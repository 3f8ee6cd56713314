"""Hands a second in the Gymnasium environments, beside Gymnasium's own Blackjack.

That one is casino Blackjack, so a hand is not the same work. Every player here hits on 11 or less.
"""

import time
from functools import partial

from tests.benchmark.measure import medians, row

TABLES = 4096
SECONDS = 1
OURS = "dealer.learning:Slackjack-v0", "dealer.learning:SlackjackDeck-v0"
THEIRS = "Blackjack-v1"


def _single(env):
    hands = 0
    start = time.perf_counter()
    while (seconds := time.perf_counter() - start) < SECONDS:
        seen, _ = env.reset()
        over = False
        while not over:
            seen, _, over, _, _ = env.step(int(seen[0] <= 11))
        hands += 1
    return hands / seconds


def _vector(env):
    seen, _ = env.reset()
    hands = 0
    start = time.perf_counter()
    while (seconds := time.perf_counter() - start) < SECONDS:
        totals = seen[0] if isinstance(seen, tuple) else seen[:, 0]
        seen, _, over, _, _ = env.step((totals <= 11).astype(int))
        hands += over.sum()
    return hands / seconds


def learning(_folder):
    from gymnasium import make, make_vec

    names = THEIRS, *OURS
    singles = [partial(_single, make(name)) for name in names]
    vectors = [partial(_vector, make_vec(name, TABLES)) for name in names]
    rates = medians(*singles, *vectors, rounds=5)
    one, *our_ones = rates[: len(names)]
    many, *our_many = rates[len(names) :]

    def report(what, rate, baseline, theirs, *target):
        measured = f"{rate:,.0f} hands/s, {rate / theirs:,.1f} x"
        row(what, measured, f"{baseline} `{THEIRS}`: {theirs:,.0f} hands/s", *target)

    for name, alone, rate in zip(OURS, our_ones, our_many, strict=True):
        short = f"`{name.partition(':')[2]}`"
        report(f"one {short}", alone, "one", one)
        report(f"{TABLES:,} of {short}", rate, "one", one, "at least 300 x", rate >= 300 * one)
        report("the same", rate, f"{TABLES:,} of", many)
