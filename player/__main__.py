"""`python -m player NAME`: a built-in player that speaks the protocol on stdin and stdout."""

import gc
import os
import sys
from contextlib import suppress
from functools import partial
from typing import TextIO

from player.errors import CannotPlay
from player.loop import speak

try:
    from player.strategies import STRATEGIES
except ModuleNotFoundError:  # The students' kit has only the human and the script.
    STRATEGIES = {}

# There is no argument parser, because its import would be a tenth of a whole run.
_USAGE = f"usage: python -m player {{{','.join(STRATEGIES)},human,MOVES.txt}}"


def _keyboard() -> TextIO:
    """Stdin carries the protocol, so a person types on the dealer's stdin or the terminal."""
    lent = os.environ.get("SLACKJACK_KEYBOARD_FD")
    terminal = "CONIN$" if os.name == "nt" else "/dev/tty"
    try:
        return open(int(lent) if lent else terminal, errors="replace")
    except OSError:
        raise CannotPlay("human needs a terminal to type on; try `slackjack play`") from None


def _play(name: str) -> None:
    lines = sys.stdin.buffer
    write = partial(os.write, sys.stdout.fileno())
    if name in STRATEGIES:
        speak(STRATEGIES[name], lines, write)
    elif name == "human":
        from player.human import Human

        human = Human(_keyboard(), sys.stderr)
        speak(human.move, lines, write, human)
    elif name.lower().endswith(".txt"):
        from pathlib import Path

        from player.script import scripted

        speak(scripted(Path(name)), lines, write)
    else:
        raise CannotPlay(f"there is no player named {name!r}\n{_USAGE}")


def main(arguments: list[str]) -> int:
    if arguments in (["-h"], ["--help"]):
        print(_USAGE)
        return 0
    try:
        if len(arguments) != 1:
            raise CannotPlay(_USAGE)
        with suppress(ConnectionError):  # The dealer has left, which ends a run like `end`.
            _play(arguments[0])
    except CannotPlay as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    gc.freeze()  # Or Python searches every object for cycles as it exits, while the dealer waits.
    sys.exit(main(sys.argv[1:]))
