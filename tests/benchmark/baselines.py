"""What we are measured against. `python -m tests.benchmark.baselines NAME` prints one figure.

OpenSpiel plays casino blackjack against a dealer, not Slackjack, so a hand is not the same work.
"""

import os
import random
import subprocess
import sys
import time

ROUND_TRIPS = 24_000
HANDS = 100_000
ECHO = "for line in lines: out.write('hit\\n'); out.flush()"


def _round_trips(source, sink):
    for _ in range(ROUND_TRIPS):
        os.write(sink, b"hit or stand?\n")
        os.read(source, 100)


def pipe():
    """Seconds, with the child's start."""
    start = time.perf_counter()
    argv = [sys.executable, "-c", f"import sys; lines, out = sys.stdin, sys.stdout\n{ECHO}"]
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        _round_trips(child.stdout.fileno(), child.stdin.fileno())
    return time.perf_counter() - start


def pipe_on_one_core():
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    return pipe()


def slackjack():
    """Hands a second, as is the next."""
    from dealer import play
    from player import eleven

    start = time.perf_counter()
    play(eleven, games=HANDS)
    return HANDS / (time.perf_counter() - start)


def open_spiel():
    """Its leanest loop: all cards are equally likely, so their chances need not be fetched."""
    import pyspiel

    game = pyspiel.load_game("blackjack")
    hit = 0
    stand = 1
    start = time.perf_counter()
    for _ in range(HANDS):
        state = game.new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(random.choice(state.legal_actions()))
            else:
                state.apply_action(hit if state.get_best_player_total(0) <= 11 else stand)
        state.returns()
    return HANDS / (time.perf_counter() - start)


if __name__ == "__main__":
    print(globals()[sys.argv[1]]())
