"""The hands in the rows of one round, each with what the other columns say of it."""

import re
from collections.abc import Sequence
from itertools import chain

from replay.errors import Unclear, quoted
from replay.reading.cells import WORD_ROLES, is_negative, read_cell
from replay.reading.columns import Roles
from replay.reading.grammar import (
    Boxes,
    as_a_split_if_said,
    joined,
    joined_into_hands,
    names_the_dealer,
    read_boxes,
)
from replay.reading.prose import is_nothing
from replay.reading.sheet import Row, Sheet
from replay.reading.words import read_part
from replay.rounds import Part, Word, Words, WrittenBox
from replay.rules import values_of

_NEXT_HAND = re.compile(r"\] *, *\[|(?<!\bn)/|\band\b|&")
_NO_HAND: Boxes = ((Part(),),)


class RowHands:
    """Reads the cells of a sheet whose columns have these roles."""

    def __init__(self, sheet: Sheet, roles: Roles) -> None:
        self._sheet = sheet
        self._roles = roles
        self._with_words = [(role, at) for role in WORD_ROLES for at in roles[role]]
        self._signed = {at for at in roles["result"] if any(map(is_negative, sheet.sample(at)))}

    def text(self, row: Row, *roles: str) -> str:
        """Join the cells of these roles. A round's number and a name may well be 0."""
        columns = [at for role in roles for at in self._roles.get(role, ())]
        if len(columns) == 1:
            text = _text(row, columns[0])
            return "" if text == "-" else text
        return " ".join(text for at in columns if not is_nothing(text := _text(row, at)))

    def of_hand_rows(self, rows: Sequence[Row], dealers_row: Row) -> tuple[Boxes, Part]:
        """Read both sides from one row, or from a row for each box or each hand of a split."""
        dealer = self._dealer(dealers_row)
        if len(rows) == 1 and not self._roles["box"]:
            boxes, of_the_row = self._boxes_with_words(rows[0])
            return as_a_split_if_said(boxes, of_the_row), dealer.saying(of_the_row)
        by_box: dict[str, WrittenBox] = {}
        name = ""
        for row in rows:
            boxes, of_the_row = self._boxes_with_words(row)
            if boxes == _NO_HAND and not of_the_row:  # The box was not played.
                continue
            boxes = as_a_split_if_said(boxes, of_the_row)
            if len(boxes) > 1:
                problem = "a row of one box has a / between hands"
                raise Unclear(problem, "Write and between the hands of a split.")
            name = self.text(row, "box") or name
            label = (Word("box", name),) if name else ()
            *others, last = boxes[0]
            by_box[name] = (*by_box.get(name, ()), *others, last.saying(of_the_row + label))
        return tuple(by_box.values()) or _NO_HAND, dealer

    def of_card_rows(self, rows: Sequence[Row]) -> tuple[Boxes, Part]:
        """Read both sides from a row for each card. An empty side is the same as the one above."""
        by_box: dict[str, list[WrittenBox]] = {}
        dealer = Part()
        side = ""
        for row in rows:
            side = self.text(row, "who") or side
            cards = self._cells(row, "card")
            if not side or not cards:
                raise Unclear("a row of this round lacks its card, or whose it is", "Fill it in.")
            words = tuple(chain(*self._words(row, hands=1)))
            if names_the_dealer(side):
                dealer = dealer.then(read_part(cards[0], True)).saying(words).without("hit")
                continue
            name = self.text(row, "box")
            label = (Word("box", name),) if name else ()
            *others, last = _only_box(read_boxes(cards[0], True))
            by_box.setdefault(name, []).append((*others, last.saying(words + label)))
        return tuple(map(_box_of_card_rows, by_box.values())) or _NO_HAND, dealer

    def _cells(self, row: Row, role: str) -> list[str]:
        """List a role's cells of cards, less those that hold only a 0 or a dash."""
        cells = (_text(row, at) for at in self._roles[role])
        return [cell.removesuffix(".0") for cell in cells if not is_nothing(cell)]

    def _boxes_with_words(self, row: Row) -> tuple[Boxes, Words]:
        """Read the player's side of a row, and what is said of that row as a whole."""
        boxes = self._player(row)
        hands = sum(map(len, boxes))
        *of_hands, of_the_row = self._words(row, hands)
        words = iter(of_hands)
        return tuple(tuple(hand.saying(next(words)) for hand in box) for box in boxes), of_the_row

    def _player(self, row: Row) -> Boxes:
        if self._roles["boxes"]:
            boxes = [_only_box(read_boxes(cell, True)) for cell in self._cells(row, "boxes")]
            label = (Word("box", "box"),)
            return tuple((box[0].saying(label), *box[1:]) for box in boxes) or _NO_HAND
        each = [read_boxes(cell, True) for cell in self._cells(row, "player")]
        first_column = self._roles["player"][0]
        if each and is_nothing(_text(row, first_column)):
            heading = quoted(self._sheet.heading(first_column))
            raise Unclear(f"a card is needed under {heading}", "Fill it in.")
        if len(each) == 1:
            return each[0]
        hands = [hand for boxes in each for box in boxes for hand in box]
        if len(hands) > len(each):
            problem = "several hands are spread over several cells"
            raise Unclear(problem, "Keep them in one cell, like 8 3 10 and 8 K.")
        return ((joined(hands),),)

    def _dealer(self, row: Row) -> Part:
        """Read the dealer's hand, and put the face-up card first."""
        hand = self._dealers_part(row, "dealer")
        if not self._roles["up"]:
            return hand
        up = self._dealers_part(row, "up").cards
        rest = list(hand.cards)
        if up and rest:
            alike = [card for card in rest[:2] if values_of([card]) == values_of(up)]
            if not alike:
                raise Unclear(
                    "the dealer's face-up card is not among the first two of the dealer's hand",
                    "Write the whole hand there, with that card first.",
                )
            rest.remove(up[0] if up[0] in alike else alike[0])
        return Part((*up, *rest), hand.words)

    def _dealers_part(self, row: Row, role: str) -> Part:
        parts = [read_part(cell, True) for cell in self._cells(row, role)]
        return joined(parts).without("hit")  # The dealer's own would be taken for the player's.

    def _words(self, row: Row, hands: int) -> list[Words]:
        """Read what the other columns say of each of the hands, and then of the whole row."""
        found: list[Words] = [()] * (hands + 1)
        for role, at in self._with_words:
            cell = _text(row, at)
            pieces = _NEXT_HAND.split(cell) if hands > 1 else []
            places = enumerate(pieces) if len(pieces) == hands else [(hands, cell)]
            for place, text in places:
                words = read_cell(role, text.strip(), self._sheet.heading(at), at in self._signed)
                # Two columns may give the same result, which must not be added up.
                is_new = role != "result" or not set(words) <= set(found[place])
                found[place] += words if is_new else ()
        return found


def _text(row: Row, at: int) -> str:
    """Give a cell's text, less any remark."""
    return row.cells.get(at, "").partition(" # ")[0]


def _only_box(boxes: Boxes) -> WrittenBox:
    if len(boxes) > 1:
        raise Unclear("a cell of one box has a / between hands", "Write and between split hands.")
    return boxes[0]


def _box_of_card_rows(rows: Sequence[WrittenBox]) -> WrittenBox:
    """A hand and then its draws, as in the rows `10 2` and `7`, are one hand."""
    parts = list(chain(*rows))
    says_and = len(parts) > len(rows)
    if not says_and and any(len(part.cards) == 1 for part in parts):
        return (joined(parts),)
    return joined_into_hands(parts)
