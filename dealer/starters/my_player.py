"""A Slackjack player. Test it with: slackjack check my_player.py

Fill in the functions as the handout's steps ask, and use them in should_hit. `check` tests each
one as soon as you have written it, so keep their names and their parameters.

Only moves may go to stdout. To debug, use print(..., file=sys.stderr) and add --show-stderr.
"""

import socket
import sys
import threading
from collections.abc import Callable

TARGET = 21  # Above this sum a hand busts. Below it, a hand pays its sum.
EXACTLY = 42  # The reward at the target.
BUST = -10  # The reward above it.
# <advanced>
SHUFFLE_AT = 21  # Before a hand, the deck is shuffled if the cards left sum to this or less.
# </advanced>

hand: list[int] = []  # The values of the cards in this hand: an ace is 1; J, Q and K are 10.
left = [0] * 11  # left[value] is the number of such cards in the deck, once you track them.


def should_hit() -> bool:
    """True to hit, False to stand."""
    return len(hand) < 2  # This stands after two cards: do better.


def hand_sum(cards: list[int]) -> int:
    """Step 1. The sum of these cards. One ace counts 11 if the sum stays at or below TARGET."""
    raise NotImplementedError


def is_soft(cards: list[int]) -> bool:
    """Step 2. Whether an ace counts 11 in the sum of these cards."""
    raise NotImplementedError


def track_values(value: int) -> None:
    """Step 3a. Called with the value of every card dealt. Keep `left` up to date here."""


def reward(total: int) -> int:
    """Step 3b. What a finished hand with this sum pays."""
    raise NotImplementedError


def mean_after_hit(cards: list[int], counts: list[int]) -> float:
    """Step 3b. The mean reward for drawing one more card and then standing.

    `cards` is a hand, and `counts` is a deck in the same form as `left`.
    """
    raise NotImplementedError


# <advanced>
def search_after_hit(cards: list[int], counts: list[int]) -> float:
    """Step 4. The mean reward for drawing one more card and then playing the hand at its best."""
    raise NotImplementedError


# </advanced>
def shuffled() -> None:
    """Called when all 52 cards are back in the deck."""
    left[:] = [0, 4, 4, 4, 4, 4, 4, 4, 4, 4, 16]


# The rest talks to the dealer. You need not change it.

NO_DEALER = """This player needs a dealer. Either let the dealer start it:
    slackjack check my_player.py
or start `slackjack serve --check`, and run this with the argument 127.0.0.1:5233."""


def value_of(rank: str) -> int:
    if rank == "A":
        return 1
    return 10 if rank in ("J", "Q", "K") else int(rank)


def counts_line() -> str:
    try:
        return "left" + " %d" * 10 % tuple(left[1:]) + "\n"
    except (LookupError, NameError, TypeError):
        return ""  # You keep your counts in some other way, which is fine.


def reported(start: str, work_out: Callable[[], object]) -> str:
    """`start` and what one of your functions gives, or nothing if you have not written it."""
    try:
        return start + " ".join(str(work_out()).split())[:40]
    except (NotImplementedError, NameError):
        return ""
    except Exception as error:
        return start + type(error).__name__


def working_lines(cards: list[int], asked: int) -> str:
    """Your functions get copies, so that asking them does not change how you play."""
    total = reported("sum ", lambda: hand_sum(cards[:]))
    lines = [
        total and total + reported(" ", lambda: "soft" if is_soft(cards[:]) else "hard"),
        reported("pays ", lambda: reward(hand_sum(cards[:]))),
        reported("mean ", lambda: mean_after_hit(cards[:], left[:])),
    ]
    # <advanced>
    # A search is slow, above all from a low sum, so only some are reported.
    if asked <= 2000 and len(cards) > 1 and sum(cards) > TARGET // 3:
        lines.append(reported("search ", lambda: search_after_hit(cards[:], left[:])))
    # </advanced>
    return "".join(line + "\n" for line in lines if line)


def main() -> None:
    lines, replies, asked = sys.stdin, sys.stdout, 0
    wanted, cards = set(), []  # What the dealer wants to be told, and our own copy of the hand.
    if sys.argv[1:]:
        host, _, port = sys.argv[1].rpartition(":")
        try:
            dealer = socket.create_connection((host.strip("[]"), int(port)))
        except (OSError, ValueError) as error:
            sys.exit(f"Cannot connect to {sys.argv[1]}: {error}\n{NO_DEALER}")
        dealer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        lines, replies = dealer.makefile("r", encoding="utf-8"), dealer.makefile("w")
    waiting = threading.Timer(2, print, [NO_DEALER, "Press Enter."], {"file": sys.stderr})
    waiting.start()
    greeting = "" if lines.isatty() else lines.readline()
    waiting.cancel()
    if not greeting.startswith("slackjack"):
        sys.exit(NO_DEALER)

    for line in lines:
        word, _, rest = line.strip().partition(" ")
        if word == "card":
            value = value_of(rest.split()[0])
            hand.append(value)
            cards.append(value)
            track_values(value)
        elif line.startswith("hit or stand?"):
            asked += 1
            move = "hit\n" if should_hit() else "stand\n"
            counts = counts_line() if "left" in wanted else ""
            working = working_lines(cards, asked) if "working" in wanted else ""
            replies.write(counts + working + move)
            replies.flush()
        elif word == "reward":
            hand.clear()
            cards.clear()
        elif word == "shuffle":
            shuffled()
        elif word == "tell":
            wanted.add(rest)
        elif word == "note":
            print(rest)
        elif word in ("end", "error"):
            if sys.argv[1:]:
                print(line.strip())
            break


if __name__ == "__main__":
    main()
