"""A sheet's rounds. A column is read in full as a part of the round, or not at all."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, takewhile

from protocol.sheets import cells_of
from replay.errors import Unclear, columns_option, quoted
from replay.money import MINUS, Money, is_amount, total
from replay.reading.cards import count_cards, is_shuffle, without_comment
from replay.reading.columns import Roles
from replay.reading.found import Reading
from replay.reading.headings import heads_notes
from replay.reading.prose import MENTIONS
from replay.reading.row_hands import RowHands
from replay.reading.seats import Seats
from replay.reading.setting import read_setting
from replay.reading.sheet import TOO_MANY_CELLS, TOTALS, Row, Sheet
from replay.reading.words import cards_in
from replay.rounds import BETS, MONEY_WON, Kind, Note, WrittenRound

_MOST_ROWS = 500
# In a title, as in "Bet:" and "25", a label and its value may have a cell each.
_LABEL_AND_ITS_VALUE = re.compile(r"(:|\b(?:bet|stake|decks)(?=, \W?\d)),", re.IGNORECASE)
_HEADS_NO_BETS = re.compile(
    "total|sum|score|value|point|card|hole|balance|bankroll|count|date|time|shoe|deck|table|seat"
    "|^(?:player|dealer|my).{0,3}(?:hand)?$"
)


def read_rows(sheet: Sheet, roles: Roles, reading: Reading) -> Iterator[WrittenRound]:
    """Read the rounds, and give `reading` whatever the titles and the other rows say."""
    reading.bets_are_named = "bet" in sheet.named or bool(roles["staked"])
    _read_titles(sheet, reading)
    if not (roles["bet"] or reading.bets_are_named):
        _ask_where_the_bets_are(sheet, roles, reading)
    return _SheetReader(sheet, roles, reading).rounds()


def _read_titles(sheet: Sheet, reading: Reading) -> None:
    for line, text in takewhile(lambda each: each[0] < sheet.heading_line, sheet.lines):
        cells = filter(None, cells_of(without_comment(text), sheet.delimiter))
        title = _LABEL_AND_ITS_VALUE.sub(r"\1", ", ".join(cells))
        try:
            reading.adopt(line, read_setting(title))
        except Unclear as doubt:
            reading.questions.ask(line, doubt)


def _ask_where_the_bets_are(sheet: Sheet, roles: Roles, reading: Reading) -> None:
    """Ask about each column that is passed over, but holds only amounts that could be bets."""
    used = set(chain(*roles.values()))
    for at, heading in enumerate(sheet.headings):
        cells = sheet.sample(at)
        counts_rows = cells[:3] == ["1", "2", "3"][: len(cells)]
        if at in used or not heading or counts_rows or _HEADS_NO_BETS.search(heading.lower()):
            continue
        if all(is_amount(cell) and cell[0] not in f"{MINUS}+0" for cell in cells):
            if_none = columns_option(bet="")
            advice = f"Give {columns_option(bet=heading)}, or {if_none} if no column does."
            question = Unclear(f"{quoted(heading)} may hold the bets", advice)
            reading.questions.ask(sheet.heading_line, question)


class _SheetReader:
    def __init__(self, sheet: Sheet, roles: Roles, reading: Reading) -> None:
        self._sheet = sheet
        self._roles = roles
        self._reading = reading
        self._hands = RowHands(sheet, roles)
        self._used = set(chain(*roles.values()))

    def rounds(self) -> Iterator[WrittenRound]:
        reading = self._reading
        rows = list(filter(_may_be_a_round, self._sheet.rows))
        bet_above = reading.standing_bet
        above: list[WrittenRound] = []
        for own, first in Seats(self._sheet, self._roles, rows, reading).rounds():
            if len(own) == 1 and self._adopt_if_a_setting(own[0]):
                continue
            try:
                written = self._round(own, first)
            except Unclear as doubt:
                is_too_wide = any(map(self._sheet.is_too_wide, own))
                reading.questions.ask(own[0].line, TOO_MANY_CELLS if is_too_wide else doubt)
                continue
            if not any(hand.is_a_hand for hand in written.hands):
                self._check_that_it_is_no_round(written, own[0], above)
                continue
            above.append(written)
            if bets := written.said(*BETS):
                bet_above = bets[0].value
            elif not reading.bet_lines and bet_above != reading.standing_bet:
                problem = "this row has no bet, and the one above is not --bet"
                reading.questions.ask(written.line, Unclear(problem, "Fill it in."))
                continue
            yield written

    def _round(self, own: Sequence[Row], first: Row) -> WrittenRound:
        """Read the player's `own` rows. The dealer's cards may be on the round's `first`."""
        if len(own) > _MOST_ROWS:
            problem = f"this round has more than the limit of {_MOST_ROWS} rows"
            raise Unclear(problem, "Give each round its own number.")
        notes = self._notes(own)
        if "who" in self._roles:
            boxes, dealer = self._hands.of_card_rows(own)
            if not self._hands.text(own[0], "round"):
                raise Unclear(
                    "where each round ends is not written",
                    "Give each row its round's number in a column headed Round. For a plain list"
                    f" of cards, give {columns_option(who='')}.",
                )
        else:
            boxes, dealer = self._hands.of_hand_rows(own, first)
        return WrittenRound(own[0].line, boxes, dealer, notes, self._reading.standing_bet)

    def _adopt_if_a_setting(self, row: Row) -> bool:
        """Take in a row whose one cell sets the bet or names the table."""
        if len(row.cells) != 1:
            return False
        (text,) = row.cells.values()
        with suppress(Unclear):
            setting = read_setting(text)
            if not setting.rest:
                self._reading.adopt(row.line, setting)
                return True
        return self._reading.handle_talk_of_a_bet(row.line, text)

    def _notes(self, rows: Sequence[Row]) -> list[Note]:
        """Collect what was not read: the remarks in cells, and the columns that are passed over."""
        notes = []
        with_a_hand = [row for row in rows if self._hands.text(row, "player")]
        boxes = list(dict.fromkeys(self._hands.text(row, "box") for row in with_a_hand))
        for row in rows:
            self._check_the_width(row)
            name = self._hands.text(row, "box")
            box = boxes.index(name) if name in boxes and all(boxes) else None
            for at, cell in row.cells.items():
                if at not in self._used:
                    notes.append(Note(self._heading_passed_over(at, cell), cell, box))
                elif " # " in cell and at not in self._roles["ignore"]:
                    notes.append(Note("", cell.partition(" # ")[2], box))
        return notes

    def _check_the_width(self, row: Row) -> None:
        """Refuse cells beyond the headings, unless a comma in a last column of notes made them."""
        last = len(self._sheet.headings) - 1
        if max(row.cells) > last:
            is_prose = re.match(r"[^\W\d]+\b", row.cells.get(last, "")) and not cards_in(
                row.cells[last]
            )
            if not (heads_notes(self._sheet.heading(last)) and is_prose):
                raise TOO_MANY_CELLS

    def _heading_passed_over(self, at: int, cell: str) -> str:
        heading = self._sheet.heading(at)
        if not heading and at > min(self._used) and cards_in(cell):
            raise Unclear(
                "there are cards in a column with no heading",
                "Keep each hand in one cell, and give every column a heading.",
                quoted(cell),
            )
        return heading

    def _check_that_it_is_no_round(
        self, written: WrittenRound, row: Row, above: Sequence[WrittenRound]
    ) -> None:
        """Ask about a row without the player's cards, unless it is empty or holds totals."""
        is_totals = not self._hands.text(row, "round") and _adds_up(written, above)
        if not (_is_empty(written) or is_totals):
            question = Unclear("this row may be a round", "Write your cards, or ? ? if unknown.")
            self._reading.questions.ask(written.line, question)


def _may_be_a_round(row: Row) -> bool:
    """Tell whether a row is neither one of totals nor a numbered shuffle."""
    first, *others = row.cells.values()
    if TOTALS.match(first):
        return any(cards_in(cell)[1:] and not is_amount(cell) for cell in others)
    return not (first.isdigit() and len(others) == 1 and is_shuffle(others[0]))


def _is_empty(written: WrittenRound) -> bool:
    """Tell whether a row without your cards says nothing of a round, as when made in advance."""
    words = [word for word in written.words if word.kind != "box"]
    is_told = any(word.value or not is_amount(word.text) for word in words)
    notes = " ".join(note.text.lower() for note in written.notes if not is_amount(note.text))
    is_noted = count_cards(notes) > 2 or any(re.search(p, notes) for p in MENTIONS.values())
    return not (written.dealer.cards or is_told or is_noted)


def _adds_up(written: WrittenRound, above: Sequence[WrittenRound]) -> bool:
    """Tell whether a row without cards holds the sum of the results above, and of any bets."""

    def added(rounds: Sequence[WrittenRound], *kinds: Kind) -> Money:
        return total(word.value for each in rounds for word in each.said(*kinds))

    if written.dealer.cards or not written.says(*MONEY_WON):
        return False
    if written.says("bet") and (len(above) < 2 or added([written], "bet") != added(above, "bet")):
        return False
    return added([written], *MONEY_WON) == added(above, *MONEY_WON)
