"""Signals that reach the dealer at an awkward moment."""

import os
import sys

import pytest

from tests.support import execute, slackjack, write


def with_handlers(source):
    start = "import signal, time, weakref\nfrom dealer import system\nsystem.interrupt_on_signals()"
    return execute(sys.executable, "-c", f"{start}\n{source}")


@pytest.mark.parametrize(
    "place",
    [
        "class Dying:\n    __del__ = stop\nDying()",
        "thing = set(); watcher = weakref.ref(thing, stop); del thing",
        "def steps():\n    try: yield\n    finally: stop()\nnext(steps())",
    ],
    ids=["finalizer", "weak reference", "generator"],
)
def test_a_signal_is_not_lost_where_python_discards_exceptions(place):
    done = with_handlers(
        "def stop(*_): signal.raise_signal(signal.SIGTERM)\n"
        f"try:\n    exec({place!r})\n    for _ in range(400): time.sleep(0.01)\n"
        "except KeyboardInterrupt: print('interrupted')"
    )
    assert done.stdout == "interrupted\n"
    assert done.stderr == ""


def test_a_signal_waits_for_a_step_that_must_be_finished():
    done = with_handlers(
        "try:\n    with system.interrupts_held():\n"
        "        signal.raise_signal(signal.SIGTERM); print('finished')\n"
        "except KeyboardInterrupt: print('interrupted')"
    )
    assert done.stdout == "finished\ninterrupted\n"


def test_ctrl_c_while_the_command_loads_prints_no_traceback():
    write("early/click.py", "import signal; signal.raise_signal(signal.SIGINT)")
    done = slackjack("grade", "eleven", env={**os.environ, "PYTHONPATH": "early"})
    assert done.returncode == 130
    assert done.stderr == "Interrupted.\n"
