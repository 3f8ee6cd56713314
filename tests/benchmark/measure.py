"""Time and memory of whole processes, and the rows that report them."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

BIN = Path(sys.executable).parent
SLACKJACK = BIN / "slackjack"
FLOOR = "24,000 bare pipe round trips"


@dataclass
class Cost:
    seconds: float
    megabytes: float
    """The peak resident memory of the largest process."""
    output: str


# A child's peak memory starts at its parent's, so a small process does the starting.
_STOPWATCH = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(f"\\n{time.perf_counter() - start} {usage.ru_maxrss}", end="")
sys.exit(os.waitstatus_to_exitcode(status))
"""


def cost(*argv, codes=(0,)):
    command = [sys.executable, "-S", "-c", _STOPWATCH, *map(str, argv)]
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        code = subprocess.run(command, stdout=out, stderr=err).returncode
        out.seek(0)
        err.seek(0)
        if code not in codes:
            sys.exit(f"{argv} failed:\n{err.read()}")
        output, _, figures = out.read().rpartition("\n")
    seconds, peak = map(float, figures.split())
    return Cost(seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6, output)


def private_megabytes(*argv):
    """The sampled peak of a process tree, less mapped files, which the system can drop at will."""
    process = psutil.Popen(list(map(str, argv)), stdout=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        with suppress(psutil.Error):
            sizes = [each.memory_info() for each in (process, *process.children(recursive=True))]
            peak = max(peak, sum(size.rss - getattr(size, "shared", 0) for size in sizes))
        time.sleep(0.05)
    assert process.returncode == 0
    return peak / 1e6


def medians(*trials, rounds=7):
    """Each trial's median. They take turns, so that a slow spell of the machine hits them all."""
    results = [[trial() for trial in trials] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*results, strict=True)]


def timing(*argv, **options):
    return lambda: cost(*argv, **options).seconds


def baseline(name):
    return lambda: float(cost(sys.executable, "-m", "tests.benchmark.baselines", name).output)


def pipe_floors():
    """Trials for `medians`. Sharing a core changes a round trip severalfold: take the faster."""
    shared = [baseline("pipe_on_one_core")] if hasattr(os, "sched_setaffinity") else []
    return baseline("pipe"), *shared


def row(what, measured, against="", target="", met=None):
    verdict = {None: "", True: "met", False: "**missed**"}[met]
    print(f"| {what} | {measured} | {against} | {target} | {verdict} |", flush=True)


def ratio_row(what, seconds, against, baseline_seconds, most):
    ratio = seconds / baseline_seconds
    measured = f"{seconds:.2f} s, {ratio:.2f} x"
    row(what, measured, f"{against}: {baseline_seconds:.2f} s", f"at most {most} x", ratio <= most)


def flat_row(what, small, large, games):
    met = large <= 1.1 * small
    before = f"10,000 games: {small:.0f} MB"
    row(f"{what}, {games:,} games", f"{large:.0f} MB", before, "flat (within 10%)", met)


def budget_row(what, seconds, megabytes, most_seconds, most_megabytes):
    met = seconds <= most_seconds and megabytes <= most_megabytes
    target = f"at most {most_seconds} s, {most_megabytes:,} MB"
    row(what, f"{seconds:.1f} s, {megabytes:.0f} MB", "", target, met)
