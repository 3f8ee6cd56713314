"""A Slackjack player that plays from q_table.json, which train.py saves. Hand in both.

Only moves may go to stdout. To debug, use print(..., file=sys.stderr) and add --show-stderr.
"""

import json
import sys
from pathlib import Path

TABLE = Path(__file__).with_name("q_table.json")

hand: list[int] = []  # The values of the cards in this hand: an ace is 1; J, Q and K are 10.
rules = {"target": 21, "exactly": 42, "bust": -10, "shuffle_at": 21}  # Unless the dealer says.


def should_hit(q: list[list[list[float]]]) -> bool:
    soft = 1 in hand and sum(hand) + 10 <= rules["target"]
    stand, hit = q[sum(hand) + 10 * soft][soft]
    return hit > stand


def value_of(rank: str) -> int:
    if rank == "A":
        return 1
    return 10 if rank in ("J", "Q", "K") else int(rank)


def main() -> None:
    if sys.stdin.isatty():
        sys.exit("This player needs a dealer. Run: slackjack grade my_player.py")
    if not TABLE.exists():
        sys.exit(f"{TABLE.name} is missing. Run train.py, and keep its table beside this file.")
    learned = json.loads(TABLE.read_text())
    for line in sys.stdin:
        word, *rest = line.split()
        if line.strip() == "hit or stand?":
            print("hit" if should_hit(learned["q"]) else "stand", flush=True)
        elif word == "card":
            hand.append(value_of(rest[0]))
        elif word == "reward":
            hand.clear()
        elif word == "rules":
            rules.update((name, int(rest[rest.index(name) + 1])) for name in list(rules))
        elif word == "shuffle" and rules != learned["rules"]:
            sys.exit(f"The table was trained for {learned['rules']}, but the rules are {rules}.")
        elif word in ("end", "error"):
            break


if __name__ == "__main__":
    main()
