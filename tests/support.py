"""Run the installed commands, and write the players that the tests seat."""

import io
import json
import shutil
import subprocess
import sys
import textwrap
import time
import zipfile
from functools import cache
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner
from hypothesis import strategies as st

from dealer import cli
from dealer.home import ROOT
from dealer.process.sandbox import why_unavailable
from protocol.cards import VALUE_OF_RANK, Card
from protocol.rules import LAB_RULES, Rules

BIN = Path(sys.executable).parent
SLACKJACK = str(BIN / "slackjack")
QUICK_JAVA = "java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"
"""These halve the time that Java takes to compile and start a source file."""
JAVA_STARTER = (ROOT / "dealer/starters/Player.java").read_text()
PHONE = {"width": 360, "height": 700}

# Long-run averages, from dynamic programming over every deck in double precision.
EXACT = {
    "starter": 15.605007,
    "eleven": 17.728969,
    "aces": 17.957126,
    "safe": 18.016597,
    "lookahead": 18.099873,
    "search": 18.101683,
    "optimal": 18.110093,
}

OTHER_RULES = Rules(target=19, exactly=50, bust=-5, shuffle_at=30)
OTHER_LAB = "[rules]\ntarget = 19\nexactly = 50\nbust = -5\nshuffle_at = 30\n"
OTHER_EXACT = {
    "starter": 13.587973,
    "eleven": 14.122046,
    "aces": 14.654744,
    "safe": 14.704323,
    "lookahead": 15.441523,
    "search": 15.444690,
    "optimal": 15.463213,
}

ADVANCED_RULES = Rules(exactly=100, bust=0)
ADVANCED_EXACT = {"lookahead": 24.754599, "search": 24.806217, "optimal": 24.964228}

any_rules = st.just(LAB_RULES) | st.integers(15, 21).flatmap(
    lambda target: st.builds(
        Rules,
        st.just(target),
        st.integers(target, 100),
        st.integers(-100, 0),
        st.integers(target, 170),
    )
)

needs_java = pytest.mark.skipif(not shutil.which("javac"), reason="no JDK is installed")
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")
needs_sandbox = pytest.mark.skipif(bool(reason := why_unavailable()), reason=str(reason))
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def execute(*argv, stdin="", **options):
    done = subprocess.run(
        list(map(str, argv)), input=stdin, capture_output=True, text=True, timeout=200, **options
    )
    assert "Traceback" not in done.stderr.split("End of the player's stderr")[0]
    return done


def slackjack(*arguments, **options):
    return execute(SLACKJACK, *arguments, **options)


def in_process(*arguments, stdin=""):
    """As `slackjack`, without starting Python again. A player still gets a process of its own."""
    words = list(map(str, arguments))
    done = CliRunner().invoke(
        cli.slackjack, words, input=stdin, catch_exceptions=False, prog_name="slackjack"
    )
    return subprocess.CompletedProcess(words, done.exit_code, done.stdout, done.stderr)


def background(*arguments, **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([SLACKJACK, *map(str, arguments)], text=True, **pipes, **options)


def grade(*arguments, code=0, games=200, **options):
    """The JSON of a short seeded run, whose exit code must be `code`.

    With `options` for a process, the dealer gets a process of its own.
    """
    run = slackjack if options else in_process
    done = run("grade", "--json", "--games", games, "--seed", "test", *arguments, **options)
    assert done.returncode == code, done.stderr
    return json.loads(done.stdout)


def write(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def program(reply='print("stand", flush=True)', before="", after=""):
    """A Python player. `reply` runs at each question, with `asked` counting them from 1."""
    return "\n".join(
        [
            "import os, signal, subprocess, sys, time",
            textwrap.dedent(before),
            "asked = total = 0",
            "for line in sys.stdin:",
            "    if line.startswith('card'):",
            "        rank = line.split()[1]",
            "        total += 1 if rank == 'A' else int(rank) if rank.isdigit() else 10",
            "    if line.startswith('reward'): total = 0",
            "    if line.startswith('hit or stand?'):",
            "        asked += 1",
            textwrap.indent(textwrap.dedent(reply), " " * 8),
            textwrap.dedent(after),
        ]
    )


def hits_below(limit, **parts):
    return program(f'print("hit" if total < {limit} else "stand", flush=True)', **parts)


def position(hand, left, rules=LAB_RULES):
    """From strings of ranks, with T for 10."""
    ranks = [rank.replace("T", "10") for rank in hand]
    held = rules.after_shuffle
    for rank in ranks:
        held = held.draw(Card(rank, "spades", VALUE_OF_RANK[rank]))
    values = [VALUE_OF_RANK[rank.replace("T", "10")] for rank in left]
    return held._replace(left=tuple(values.count(value) for value in range(11)))


@cache
def phone(browser):
    """One for all tests, since a new one costs more than most of them do."""
    return browser.new_context(viewport=PHONE, offline=True, bypass_csp=True)


def visit(browser, path):
    """Open a page on a phone, and check what holds for all of them."""
    page = phone(browser).new_page()
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(Path(path).absolute().as_uri())
    assert requests == [page.url]
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert page.locator("script:not(#viewer-script), img, link").count() == 0
    return page


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return outcome


def running(marker):
    """The live processes that have `marker` in their command line."""
    return [
        process
        for process in psutil.process_iter(["cmdline"])
        if any(str(marker) in word for word in process.info["cmdline"] or ())
    ]
