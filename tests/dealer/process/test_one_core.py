"""A quick player shares the dealer's core, until it has a use for more."""

import os
import sys

import pytest

from dealer.process.child import Child
from dealer.process.one_core import OneCore
from tests.dealer.handin.support import SLEEPER, dealer_after
from tests.support import execute, program, write

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs Linux and two cores"
)


def test_one_core_is_shared_until_the_player_thinks():
    everywhere = os.sched_getaffinity(0)
    starts_a_helper = f"input(); print(subprocess.Popen({SLEEPER}).pid, flush=True); input()"
    with Child([sys.executable, "-c", f"import os, subprocess, sys; {starts_a_helper}"]) as child:
        (player,) = child.tree.threads()
        core = OneCore(child.tree, clock=iter([0, 0, 9, 9]).__next__)
        try:
            core.look()
            core.look()
            assert len(os.sched_getaffinity(0)) == 1
            assert os.sched_getaffinity(player) == os.sched_getaffinity(0)
            child.stdin.write(b"\n")
            helper = int(child.stdout.readline())
            core.look()
            core.look()
            assert [os.sched_getaffinity(pid) for pid in (0, player, helper)] == [everywhere] * 3
        finally:
            core.release()


def test_a_player_with_threads_keeps_its_cores():
    everywhere = os.sched_getaffinity(0)
    code = "import threading; threading.Timer(99, int).start(); print(flush=True); input()"
    with Child([sys.executable, "-c", code]) as child:
        child.stdout.readline()
        core = OneCore(child.tree, clock=lambda: 0)
        try:
            core.look()
            core.look()
            assert [os.sched_getaffinity(pid) for pid, *_ in child.tree.members()] == [everywhere]
        finally:
            core.release()


def test_a_player_gets_its_cores_back_while_it_thinks():
    cores = "os.sched_getaffinity(0)"
    thinks = f"assert len({cores}) == 1\n    while len({cores}) == 1: time.sleep(0.01)"
    write("p.py", program(f"if asked == 150:\n    {thinks}\nprint('stand')"))
    # However slow this machine is, the player counts as quick until a reply takes a second.
    dealer = dealer_after(
        "from dealer import system; system.POLL_SECONDS = 1\n"
        "from dealer.process import one_core; one_core._QUICK_SECONDS = 99"
    )
    done = execute(*dealer, "grade", "p.py", "--games", 151)
    assert done.returncode == 0, done.stderr
