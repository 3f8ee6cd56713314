"""Talks to the dealer for my_player.py. You need not read this file, change it or hand it in."""

import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from typing import Any, TextIO

FULL_DECK = [0, 4, 4, 4, 4, 4, 4, 4, 4, 4, 16]
FEW_CARDS = 5
MOST_FEATURES = 60  # More would not fit on one line.
OF_A_HAND = {"mean": "mean_after_hit", "search": "search_after_hit", "learned": "learned_search"}
OF_A_DECK = {"deck": "deck_value", "estimate": "learned_value"}
NO_DEALER = """This player needs a dealer. Either let the dealer start it:
    slackjack check my_player.py
or start `slackjack serve --check`, and run this with the argument 127.0.0.1:5233."""


class Player:
    """The student's functions and variables, looked up by name each time that they are used."""

    def __init__(self, names: dict[str, Any]) -> None:
        self.names = names
        self.cards: list[int] = []  # Our own copy of the hand.

    def call(self, function: str, *arguments: object) -> Any:
        if function not in self.names:
            raise NotImplementedError(function)
        return self.names[function](*arguments)

    def deal(self, value: int) -> None:
        self.names["hand"].append(value)
        self.cards.append(value)
        self.call("track_values", value)

    def end_hand(self) -> None:
        self.names["hand"].clear()
        self.cards.clear()

    def move(self) -> str:
        return "hit\n" if self.call("should_hit") else "stand\n"

    def counts(self) -> list[int] | None:
        """A copy of `left`, or None if the student keeps the counts in some other way."""
        try:
            counts = [0, *map(int, self.names["left"][1:])]
        except (LookupError, TypeError, ValueError):
            return None
        return counts if len(counts) == len(FULL_DECK) else None

    def working(self, part: str, cards: list[int], counts: list[int] | None) -> str:
        """A line with what one function gives, or nothing if that is not written yet."""
        said = ""
        if part == "sum":
            total = attempt(lambda: self.call("hand_sum", cards))
            kind = attempt(lambda: "soft" if self.call("is_soft", self.cards[:]) else "hard")
            said = total and f"{total} {kind}".strip()
        elif part == "pays":
            said = attempt(lambda: self.call("reward", self.call("hand_sum", cards)))
        elif part in OF_A_HAND and counts:
            said = attempt(lambda: self.call(OF_A_HAND[part], cards, counts))
        elif part in OF_A_DECK and counts:
            said = attempt(lambda: self.call(OF_A_DECK[part], counts))
        elif part == "features":
            said = attempt(lambda: numbers(self.call("features", counts)), length=1000)
            trained = numbers(self.names.get("TRAINED", []), most=1 + MOST_FEATURES)
            said = said and f"{said}\ntrained {trained}"
        return said and f"{part} {said}\n"

    def working_for_a_move(self) -> str:
        parts = ["sum", "pays", "mean"]
        counts = self.counts()
        # A search is slow from a low sum, and the value of a deck is slow with many cards.
        if len(self.cards) > 1 and sum(self.cards) > self.names.get("TARGET", 21) // 2:
            parts.append("search")
        if counts and sum(map(abs, counts)) <= FEW_CARDS:
            parts.append("deck")
        # The functions get copies, so that asking does not change how the student plays.
        with redirect_stdout(sys.stderr):  # What they print is then not taken for a reply.
            return "".join(self.working(p, self.cards[:], counts and counts[:]) for p in parts)

    def set_up(self, hand: list[int], deck: list[int]) -> None:
        """Deal the cards that are gone, so that all the student's variables fit a question."""
        self.end_hand()
        self.call("shuffled")
        for value in range(1, 11):
            for _ in range(FULL_DECK[value] - deck[value] - hand.count(value)):
                self.deal(value)
                self.end_hand()
        for value in hand:
            self.deal(value)

    def answer(self, question: str) -> str:
        """Answer a question such as `search left 1 0 0 0 1 0 0 0 0 2 hand 10 6`."""
        part, _, *words = question.split()
        counts = [0, *map(int, words[:10])]
        cards = [*map(int, words[11:])]
        with redirect_stdout(sys.stderr):
            self.set_up(cards, counts)
            if part == "move":
                return self.move()
            tracked = self.counts()
            said = self.working(part, cards, counts)
        # The dealer is also told whether the function left the hand and the counts as they were.
        if sorted(cards) != sorted(self.cards):
            said += f"hand {numbers(cards)}\n"
        if part == "left" or self.counts() != tracked:
            return said + counts_line(self.counts()) + "done\n"
        return said + counts_line(counts) + "done\n"


def attempt(work_out: Callable[[], object], length: int = 60) -> str:
    """What a function gives, as text. For one that fails, the error and the student's line."""
    try:
        return " ".join(str(work_out()).split())[:length]
    except NotImplementedError:
        return ""
    except Exception as error:
        line = ""
        place = error.__traceback__
        while place:
            if place.tb_frame.f_code.co_filename != __file__:
                line = f" in line {place.tb_lineno}"
            place = place.tb_next
        return type(error).__name__ + line


def numbers(values: Iterable[float], most: int = MOST_FEATURES) -> str:
    return " ".join(f"{value:.6g}" for value in list(values)[:most])


def counts_line(counts: list[int] | None) -> str:
    try:
        return "left" + " %d" * 10 % tuple((counts or [])[1:]) + "\n"
    except TypeError:
        return ""


def connect() -> tuple[Iterable[str], TextIO]:
    """The dealer's lines after its greeting, and where to write the replies."""
    lines = sys.stdin
    replies = sys.stdout
    if sys.argv[1:]:
        import socket  # Here, as it would slow down every other start.

        host, _, port = sys.argv[1].rpartition(":")
        try:
            dealer = socket.create_connection((host.strip("[]"), int(port)))
        except (OSError, ValueError) as error:
            sys.exit(f"Cannot connect to {sys.argv[1]}: {error}\n{NO_DEALER}")
        dealer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        lines = dealer.makefile("r", encoding="utf-8")
        replies = dealer.makefile("w")
    waiting = threading.Timer(2, print, [NO_DEALER, "Press Enter."], {"file": sys.stderr})
    waiting.start()
    greeting = "" if lines.isatty() else lines.readline()
    waiting.cancel()
    if not greeting.startswith("slackjack"):
        sys.exit(NO_DEALER)
    return lines, replies


def play(names: dict[str, Any]) -> None:
    """Play a run with the functions in `names`, which is the player's `globals()`."""
    player = Player(names)
    lines, replies = connect()
    wanted = set()  # What the dealer wants to be told.
    for line in lines:
        word, _, rest = line.strip().partition(" ")
        if word == "card":
            rank = rest.split()[0]
            player.deal(1 if rank == "A" else 10 if rank in ("J", "Q", "K") else int(rank))
        elif line.startswith("hit or stand?"):
            move = player.move()
            counts = counts_line(player.counts()) if "left" in wanted else ""
            working = player.working_for_a_move() if "working" in wanted else ""
            replies.write(counts + working + move)
            replies.flush()
        elif word == "reward":
            player.end_hand()
        elif word == "shuffle":
            player.call("shuffled")
        elif word == "ask":
            replies.write(player.answer(rest))
            replies.flush()
        elif word == "tell":
            wanted.add(rest)
            replies.write("answers\n" if rest == "answers" else "")
            replies.flush()
        elif word == "note":
            print(rest)
        elif word in ("end", "error"):
            if sys.argv[1:]:
                print(line.strip())
            break
