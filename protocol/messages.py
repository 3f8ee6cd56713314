"""What the dealer says, and the line that says it."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache

from protocol.cards import DECK, Card
from protocol.rules import Rules

VERSION = 1


class Message:
    """One line from dealer to player."""

    def __str__(self) -> str:
        raise NotImplementedError

    @cached_property
    def line(self) -> bytes:
        return f"{self}\n".encode()


@dataclass(frozen=True)
class Greeting(Message):
    version: int

    def __str__(self) -> str:
        return f"slackjack {self.version}"


@dataclass(frozen=True)
class Announcement(Message):
    """The rules in force. It is sent only when they are not the lab's."""

    rules: Rules

    def __str__(self) -> str:
        rules = self.rules
        return (
            f"rules target {rules.target} bust {rules.bust} exactly {rules.exactly}"
            f" shuffle_at {rules.shuffle_at}"
        )


@dataclass(frozen=True)
class Invitation(Message):
    """The player may now report its counts (`left`) or `working`, or offer to give `answers`."""

    subject: str

    def __str__(self) -> str:
        return f"tell {self.subject}"


@dataclass(frozen=True)
class Ask(Message):
    """A question about a chosen hand and deck. Only a player that has offered answers gets one."""

    part: str
    """The line of working that is wanted, such as `search`, or else `move`."""
    hand: tuple[int, ...]
    """The values of its cards."""
    left: tuple[int, ...]

    def __str__(self) -> str:
        return " ".join(map(str, ["ask", self.part, "left", *self.left[1:], "hand", *self.hand]))


class Shuffle(Message):
    def __str__(self) -> str:
        return "shuffle"


@dataclass(frozen=True)
class Deal(Message):
    card: Card

    def __str__(self) -> str:
        return f"card {self.card.rank} {self.card.suit}"


class Question(Message):
    def __str__(self) -> str:
        return "hit or stand?"


@dataclass(frozen=True)
class Reward(Message):
    points: int

    def __str__(self) -> str:
        return f"reward {self.points}"


@dataclass(frozen=True)
class Note(Message):
    """Words for the player's author to read."""

    text: str

    def __str__(self) -> str:
        return f"note {self.text}"


@dataclass(frozen=True)
class Error(Message):
    text: str

    def __str__(self) -> str:
        return f"error {self.text}"


@dataclass(frozen=True)
class End(Message):
    games: int
    total: int

    def __str__(self) -> str:
        return f"end {self.games} {self.total}"


@dataclass(frozen=True)
class Unknown(Message):
    """A line from a later version of the protocol. Players ignore it."""

    text: str

    def __str__(self) -> str:
        return self.text


GREETING = Greeting(VERSION)
TELL_LEFT = Invitation("left")
TELL_WORKING = Invitation("working")
TELL_ANSWERS = Invitation("answers")
INVITATIONS = TELL_LEFT, TELL_WORKING, TELL_ANSWERS
SHUFFLE = Shuffle()
QUESTION = Question()
DEALS = {card: Deal(card) for card in DECK}

_FIXED = {each.line: each for each in (*INVITATIONS, SHUFFLE, QUESTION, *DEALS.values())}
_N = "(-?[0-9]{1,18})"


@lru_cache(maxsize=256)  # A run is the same 80 lines or so, over and over.
def parse_message(line: bytes) -> Message:
    """The message that a line of the dealer's carries."""
    if fixed := _FIXED.get(line.strip() + b"\n"):
        return fixed
    text = line.decode(errors="replace").strip()
    if match := re.fullmatch(f"reward {_N}", text):
        return Reward(int(match[1]))
    if match := re.fullmatch("slackjack ([0-9]{1,9})", text):
        return Greeting(int(match[1]))
    if match := re.fullmatch(f"end {_N} {_N}", text):
        return End(int(match[1]), int(match[2]))
    if match := re.fullmatch(f"rules target {_N} bust {_N} exactly {_N} shuffle_at {_N}", text):
        target, bust, exactly, shuffle_at = map(int, match.groups())
        with suppress(ValueError):  # Rules that only a later version allows.
            return Announcement(Rules(target, exactly, bust, shuffle_at))
    if match := re.fullmatch("ask ([a-z]+) left((?: [0-9]{1,2}){10}) hand((?: 10| [1-9])*)", text):
        left, hand = (tuple(map(int, numbers.split())) for numbers in match.group(2, 3))
        return Ask(match[1], hand, (0, *left))
    word, _, rest = text.partition(" ")
    return Error(rest) if word == "error" else Note(rest) if word == "note" else Unknown(text)
