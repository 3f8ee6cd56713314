"""The scripted player: the moves in a text file, repeated from the top."""

import re
from itertools import cycle
from pathlib import Path

from player.errors import CannotPlay
from protocol.replies import MOVES
from protocol.rules import STAND, Move, Strategy
from protocol.text import decode_file, quote

MAX_BYTES = 10 * 2**20

WORDS: dict[str, Move] = {**MOVES, "stay": STAND}
"""What a person may write or type for a move."""

_WORD = re.compile(r"""[^\s,;"'\u2018\u2019\u201c\u201d\u200b\ufeff\x1a]+""")


def read_moves(path: Path) -> list[Move]:
    """Read a file's moves, separated by spaces, commas or lines. `#` starts a comment."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise CannotPlay(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise CannotPlay(f"{path} is larger than the {MAX_BYTES >> 20} MB limit for a script")
    moves = []
    for number, line in enumerate(re.split(r"\r\n?|\n", decode_file(data)), start=1):
        for word in _WORD.findall(line.partition("#")[0]):
            if word.lower() not in WORDS:
                raise CannotPlay(
                    f"{path}, line {number}: {quote(word)} is not a move; write hit or stand"
                )
            moves.append(WORDS[word.lower()])
    if not moves:
        raise CannotPlay(f"{path} holds no moves; write hit or stand, as often as you like")
    return moves


def scripted(path: Path) -> Strategy:
    moves = cycle(read_moves(path))
    return lambda _position: next(moves)
