"""The player's side of the protocol: follow the dealer's lines, answer its questions."""

from collections.abc import Callable, Iterable

from protocol.cards import FULL_DECK, Card, add_value
from protocol.messages import (
    QUESTION,
    SHUFFLE,
    TELL_ANSWERS,
    Announcement,
    Ask,
    Deal,
    End,
    Error,
    Message,
    Reward,
    parse_message,
)
from protocol.replies import DONE, OFFER
from protocol.rules import LAB_RULES, Position, Strategy


class Tracker:
    """Keeps what the dealer's messages reveal: the rules, the hand and the cards left."""

    def __init__(self) -> None:
        self.rules = LAB_RULES
        self._hand: tuple[Card, ...] = ()
        self._total = 0
        self._soft = False
        self._left = list(FULL_DECK)

    def hear(self, message: Message) -> None:
        if type(message) is Deal:
            value = message.card.value
            self._hand += (message.card,)
            self._total, self._soft = add_value(self._total, self._soft, value, self.rules.target)
            self._left[value] -= 1
        elif type(message) is Reward:
            self._hand = ()
            self._total = 0
            self._soft = False
        elif message is SHUFFLE:
            self._left = list(FULL_DECK)
        elif type(message) is Announcement:
            self.rules = message.rules

    def position(self) -> Position:
        return self.rules.position_class(self._hand, self._total, self._soft, tuple(self._left))


def speak(
    strategy: Strategy,
    lines: Iterable[bytes],
    write: Callable[[bytes], object],
    tracker: Tracker | None = None,
) -> None:
    """Play until `end`, `error` or the end of `lines`."""
    tracker = tracker or Tracker()
    for message in map(parse_message, lines):
        if message is QUESTION:
            write(f"{strategy(tracker.position())}\n".encode())
        elif message is TELL_ANSWERS:
            write(f"{OFFER}\n".encode())
        elif type(message) is Ask:
            asked = tracker.rules.position(message.hand, message.left)
            write(f"{strategy(asked) if message.part == 'move' else DONE}\n".encode())
        elif type(message) is End or type(message) is Error:
            return
        else:
            tracker.hear(message)
