"""The player's side of the protocol: follow the dealer's lines, answer its questions."""

from collections.abc import Callable, Iterable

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

START = LAB_RULES.after_shuffle
"""What a player takes for granted until the dealer says otherwise."""


def track_values(position: Position, message: Message) -> Position:
    """The position after a message: the hand, and how many cards of each value are left."""
    if type(message) is Deal:
        return position.draw(message.card)
    if type(message) is Reward:
        return position.discard()
    if type(message) is Announcement:
        return message.rules.after_shuffle
    return position.rules.after_shuffle if message is SHUFFLE else position


def speak(
    strategy: Strategy,
    lines: Iterable[bytes],
    write: Callable[[bytes], object],
    show: Callable[[Message], None] | None = None,
) -> None:
    """Play until `end`, `error` or the end of `lines`. `show` sees each message first."""
    position = START
    for message in map(parse_message, lines):
        if show:
            show(message)
        if message is QUESTION:
            write(f"{strategy(position)}\n".encode())
        elif type(message) is Deal:  # As `track_values` would, without the cost of calling it.
            position = position.draw(message.card)
        elif type(message) in (End, Error):
            return
        elif message is TELL_ANSWERS:
            write(f"{OFFER}\n".encode())
        elif type(message) is Ask:
            asked = position.rules.position(message.hand, message.left)
            write(f"{strategy(asked) if message.part == 'move' else DONE}\n".encode())
        else:
            position = track_values(position, message)
