"""What we are measured against. `python -m tests.benchmark.baselines NAME` prints one figure.

The libraries play casino blackjack against a dealer, not Slackjack, so a hand is not the same work.
"""

import os
import random
import socket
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


def tcp():
    start = time.perf_counter()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        code = (
            f"import socket; s = socket.create_connection({listener.getsockname()})\n"
            "s.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)\n"
            f"lines, out = s.makefile('r'), s.makefile('w')\n{ECHO}"
        )
        with subprocess.Popen([sys.executable, "-c", code]), listener.accept()[0] as connection:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            _round_trips(connection.fileno(), connection.fileno())
    return time.perf_counter() - start


def slackjack():
    """Hands a second, as are the rest."""
    from dealer import play
    from player import eleven

    start = time.perf_counter()
    play(eleven, games=HANDS)
    return HANDS / (time.perf_counter() - start)


def open_spiel(lean=False):
    import pyspiel

    game, hit, stand = pyspiel.load_game("blackjack"), 0, 1
    start = time.perf_counter()
    for _ in range(HANDS):
        state = game.new_initial_state()
        while not state.is_terminal():
            if not state.is_chance_node():
                state.apply_action(hit if state.get_best_player_total(0) <= 11 else stand)
            elif lean:  # All cards are equally likely, so their chances need not be fetched.
                state.apply_action(random.choice(state.legal_actions()))
            else:
                state.apply_action(random.choice(state.chance_outcomes())[0])
        state.returns()
    return HANDS / (time.perf_counter() - start)


def open_spiel_lean():
    return open_spiel(lean=True)


def gymnasium():
    import gymnasium

    game, hands = gymnasium.make("Blackjack-v1"), HANDS // 10
    start = time.perf_counter()
    for _ in range(hands):
        (seen, _), over = game.reset(), False
        while not over:
            seen, _, over, _, _ = game.step(int(seen[0] <= 11))
    return hands / (time.perf_counter() - start)


if __name__ == "__main__":
    print(globals()[sys.argv[1]]())
