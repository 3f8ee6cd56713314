"""What the dealer says, and the line that says it."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property

from protocol.cards import DECK, Card
from protocol.rules import reward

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
SHUFFLE = Shuffle()
QUESTION = Question()
DEALS = {card: Deal(card) for card in DECK}
REWARDS = {points: Reward(points) for points in map(reward, range(2, 23))}

_COMMON = {each.line: each for each in (SHUFFLE, QUESTION, *DEALS.values(), *REWARDS.values())}


def parse_message(line: bytes) -> Message:
    """The message that a line of the dealer's carries."""
    return _COMMON.get(line) or _COMMON.get(line.strip() + b"\n") or _parse_rare(line)


def _parse_rare(line: bytes) -> Message:
    text = line.decode(errors="replace").strip()
    if match := re.fullmatch(r"slackjack ([0-9]{1,9})", text):
        return Greeting(int(match[1]))
    if match := re.fullmatch(r"end ([0-9]{1,18}) (-?[0-9]{1,18})", text):
        return End(int(match[1]), int(match[2]))
    word, _, rest = text.partition(" ")
    return Error(rest) if word == "error" else Unknown(text)
