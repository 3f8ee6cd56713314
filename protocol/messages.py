"""What the dealer says, and the line that says it."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from protocol.cards import DECK, Card
from protocol.rules import Rules

VERSION = 1


class Message:
    """One line from dealer to player. Messages are equal if their lines are.

    Fixed lines are plain Messages. So is a line from a later version, which players ignore.
    """

    def __init__(self, *words: object) -> None:
        self.line = f"{' '.join(map(str, words))}\n".encode()

    def __str__(self) -> str:
        return self.line.decode().removesuffix("\n")

    def __repr__(self) -> str:
        return f"<{self}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and self.line == other.line

    def __hash__(self) -> int:
        return hash(self.line)


class Announcement(Message):
    """The rules in force. It is sent only when they are not the lab's."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(
            f"rules target {rules.target} bust {rules.bust} exactly {rules.exactly}"
            f" shuffle_at {rules.shuffle_at}"
        )
        self.rules = rules


class Invitation(Message):
    """The player may now report its counts (`left`) or `working`, or offer to give `answers`."""


@dataclass(eq=False)  # A class's folder stores its fields.
class Ask(Message):
    """A question about a chosen hand and deck. Only a player that has offered answers gets one."""

    part: str
    """The line of working that is wanted, such as `search`, or else `move`."""
    hand: tuple[int, ...]
    """The values of its cards."""
    left: tuple[int, ...]

    def __post_init__(self) -> None:
        super().__init__("ask", self.part, "left", *self.left[1:], "hand", *self.hand)


class Deal(Message):
    def __init__(self, card: Card) -> None:
        super().__init__("card", card.rank, card.suit)
        self.card = card


class Reward(Message):
    def __init__(self, points: int) -> None:
        super().__init__("reward", points)
        self.points = points


class Note(Message):
    """Words for the player's author to read."""

    def __init__(self, text: str) -> None:
        super().__init__("note", text)
        self.text = text


class Error(Message):
    def __init__(self, text: str) -> None:
        super().__init__("error", text)
        self.text = text


class End(Message):
    def __init__(self, games: int, total: int) -> None:
        super().__init__("end", games, total)


GREETING = Message("slackjack", VERSION)
TELL_LEFT = Invitation("tell left")
TELL_WORKING = Invitation("tell working")
TELL_ANSWERS = Invitation("tell answers")
INVITATIONS = TELL_LEFT, TELL_WORKING, TELL_ANSWERS
SHUFFLE = Message("shuffle")
QUESTION = Message("hit or stand?")
DEALS = {card: Deal(card) for card in DECK}

_FIXED = {each.line: each for each in (*INVITATIONS, SHUFFLE, QUESTION, *DEALS.values())}
_NUMBER = "(-?[0-9]{1,18})"
_RULES = f"rules target {_NUMBER} bust {_NUMBER} exactly {_NUMBER} shuffle_at {_NUMBER}"


@lru_cache(maxsize=256)  # A run is the same 80 lines or so, over and over.
def parse_message(line: bytes) -> Message:
    """Read one of the dealer's lines."""
    if fixed := _FIXED.get(line.strip() + b"\n"):
        return fixed
    text = line.decode(errors="replace").strip()
    if match := re.fullmatch(f"reward {_NUMBER}", text):
        return Reward(int(match[1]))
    if match := re.fullmatch(f"end {_NUMBER} {_NUMBER}", text):
        return End(int(match[1]), int(match[2]))
    if match := re.fullmatch(_RULES, text):
        target, bust, exactly, shuffle_at = map(int, match.groups())
        with suppress(ValueError):  # Rules that only a later version allows.
            return Announcement(Rules(target, exactly, bust, shuffle_at))
    if match := re.fullmatch("ask ([a-z]+) left((?: [0-9]{1,2}){10}) hand((?: 10| [1-9])*)", text):
        left, hand = (tuple(map(int, numbers.split())) for numbers in match.group(2, 3))
        return Ask(match[1], hand, (0, *left))
    word, _, rest = text.partition(" ")
    if word == "error":
        return Error(rest)
    return Note(rest) if word == "note" else Message(text)
