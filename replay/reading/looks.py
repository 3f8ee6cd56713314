"""Whether a line looks like a round, before anything is known of the text that it is in.

That tells rounds from a plain list of cards, from a sheet's headings, and from remarks.
"""

import re
from contextlib import suppress

from replay.errors import Unclear
from replay.reading.cards import without_comment
from replay.reading.grammar import BOX, SIDE, VERSUS, lone_side, read_round
from replay.reading.words import LONGEST_ROUND, cards_in

_NUMBERS = (
    r"(?:(?:hand|round|game|deal) *#? *|[hr](?!17))\d+\b[.:)\]]?",  # Hand 3: or R3
    r"(?P<hash>#\d+)\b[.:)]?",  # #3
    r"\(?\d+(?:\)|\.(?!\d\d?\.\d)|:(?!\d))",  # 3. or 3) or 3:, but no date and no 6:5
)
NUMBER = re.compile(rf"""^[\s"|*=\[-]*(?:{"|".join(_NUMBERS)})""", re.IGNORECASE)
"""A round's number, at the start of its line."""
# Where a line has no "vs", two hands may seem to lie on either side of one of these.
_GAPS = (r"\|", "/", ";", "\t", " - ", r"\] *,? *(?=\[)", r",(?!\d{3})", " {2,}", " ")
_SMALL_HAND = 3
_LARGE_HAND = 10


def says_round(text: str) -> bool:
    """Tell whether a line has `vs`, a slash or a side's name beside cards, as no plain list has."""
    signs = rf"(?i){VERSUS.pattern}|{SIDE.pattern}|\s/|/\s"
    rest, found = re.subn(signs, " ", text[:LONGEST_ROUND])
    return bool(found and re.search(r"(?i)[\d?]|\b(?:[atjqk]{1,2}|bj)\b", rest))


def is_a_round_put_aside(remark: str) -> bool:
    """Tell whether a line that begins with # is a round, or one side of one, and not prose."""
    text = remark[:LONGEST_ROUND].lstrip("# ")
    return looks_like_a_round(text) or (says_round(text) and bool(VERSUS.search(text)))


def looks_like_a_round(text: str) -> bool:
    """Tell whether a line seems to be two hands, unlike the list `ATKJ, 2345`.

    It need not follow the grammar. `10 8, K Q` does not, and must be asked about: read as a plain
    list, its cards would be dealt in another order.
    """
    text = without_comment(NUMBER.sub("", text))[:LONGEST_ROUND].strip(" |")
    if lone_side(text):  # The round may take two lines.
        return len(cards_in(BOX.sub(" ", SIDE.sub(" ", text)))) > 1
    if VERSUS.search(text) or SIDE.search(text):
        return is_readable(text)
    sizes = [len(cards_in(piece)) for piece in _pieces(text)]
    if len(sizes) < 2 or any(sizes[2:]):
        return False
    mine, theirs = sizes[:2]
    has_only_single_spaces = not re.search(r"[^\w ]|\t|  ", text)
    largest = _SMALL_HAND if has_only_single_spaces else _LARGE_HAND
    return mine > 1 and 0 < min(mine, theirs) <= _SMALL_HAND and max(mine, theirs) <= largest


def is_readable(text: str) -> bool:
    with suppress(Unclear):
        read_round(text)
        return True
    return False


def _pieces(text: str) -> list[str]:
    """Cut a line at the first kind of gap that it has."""
    cuts = (re.split(gap, text) for gap in _GAPS)
    pieces = [piece.strip() for piece in next((cut for cut in cuts if len(cut) > 1), [])]
    # A number after two hands, as in "10 8 | K Q | 25", is more likely a bet than cards.
    ends_in_a_number = len(pieces) == 3 and pieces[2].isdigit()
    return pieces[:2] if ends_in_a_number and " " in pieces[0] and " " in pieces[1] else pieces
