"""A Slackjack player. Test it with: slackjack check my_player.py

Only moves may go to stdout. To debug, use print(..., file=sys.stderr) and add --show-stderr.
"""

import socket
import sys
import threading

TARGET = 21  # Above this sum a hand busts. Below it, a hand pays its sum.
EXACTLY = 42  # The reward at the target.
BUST = -10  # The reward above it.

hand: list[int] = []  # The values of the cards in this hand: an ace is 1; J, Q and K are 10.
left = [0] * 11  # left[value] is the number of such cards in the deck, once you track them.


def should_hit() -> bool:
    """True to hit, False to stand. This one stands after two cards: do better."""
    return len(hand) < 2


def track_values(value: int) -> None:
    """Called with the value of every card dealt. Keep `left` up to date here."""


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


def main() -> None:
    lines, replies, tell = sys.stdin, sys.stdout, False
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
            track_values(value)
        elif line.startswith("hit or stand?"):
            move = "hit\n" if should_hit() else "stand\n"
            replies.write(counts_line() + move if tell else move)
            replies.flush()
        elif word == "reward":
            hand.clear()
        elif word == "shuffle":
            shuffled()
        elif word == "tell":
            tell = True
        elif word == "note":
            print(rest)
        elif word in ("end", "error"):
            if sys.argv[1:]:
                print(line.strip())
            break


if __name__ == "__main__":
    main()
