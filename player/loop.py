"""The player's side of the protocol: follow the dealer's lines, answer its questions."""

from collections.abc import Callable, Iterable

from protocol.messages import QUESTION, SHUFFLE, Deal, End, Error, Message, Reward, parse_message
from protocol.rules import AFTER_SHUFFLE, Position, Strategy


def track_values(position: Position, message: Message) -> Position:
    """The position after a message: the hand, and how many cards of each value are left."""
    if type(message) is Deal:
        return position.draw(message.card)
    if type(message) is Reward:
        return position.discard()
    return AFTER_SHUFFLE if message is SHUFFLE else position


def speak(
    strategy: Strategy,
    lines: Iterable[bytes],
    write: Callable[[bytes], object],
    show: Callable[[Message], None] | None = None,
) -> None:
    """Play until `end`, `error` or the end of `lines`. `show` sees each message first."""
    position = AFTER_SHUFFLE
    for message in map(parse_message, lines):
        if show:
            show(message)
        if message is QUESTION:
            write(f"{strategy(position)}\n".encode())
        elif type(message) in (End, Error):
            return
        else:
            position = track_values(position, message)
