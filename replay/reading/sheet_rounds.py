"""The rounds in a sheet's rows, once the columns of its cards are known."""

import re
from collections.abc import Iterator
from itertools import chain

from protocol.text import listed
from replay.errors import at_line, quoted
from replay.reading.cards import is_cards, is_shuffle
from replay.reading.cells import FLAGS, Marks, card_cell, mentions_a_move, read_cell
from replay.reading.columns import Named, Roles, as_option, names_the_dealer, names_the_player
from replay.reading.layout import all_roles, amounts_passed_over
from replay.reading.sheet import FOOTER, Sheet, SheetRow
from replay.reading.splits import read_hands, unread_split
from replay.reading.turns import Turn, rounds_of
from replay.reading.words import ENDINGS, Unclear, joined, limited, read_part
from replay.rules import values_of
from replay.written import Part, WrittenRound

_TOTALS = re.compile(rf"(?:{FOOTER.pattern}|net)\b", re.IGNORECASE)
_WITH_MARKS = ("bet", "staked", "result", "moves", *FLAGS, "notes")

Hands = tuple[Part, ...]


class SheetReader:
    """Reads a column for each side, or `Who,Card`. What the user should know goes to `notes`."""

    def __init__(self, sheet: Sheet, named: Named, cards: Roles, notes: list[str]) -> None:
        self._sheet, self._notes = sheet, notes
        self._topics_told: set[str] = set()
        rows = limited(sheet.rows(), per_round=6 if "who" in cards else 2)
        self._rows = [row for row in rows if not _is_no_round(row)]
        self.roles = roles = all_roles(sheet, named, cards, self._rows)
        self._with_marks = [(at, role) for role in _WITH_MARKS for at in roles[role]]
        self._bets = roles["bet"] + roles["staked"]
        headed = (at for at, heading in enumerate(sheet.headings) if heading)
        self._known = {*headed, *chain(*roles.values())}
        if not self._bets and "bet" not in named and (unused := amounts_passed_over(sheet, roles)):
            notes.append(
                "no column was read as the bets. If they are in one of these, name it with"
                f" {as_option({'bet': 'HEADING'})}: {listed(unused)}."
            )

    def rounds(self) -> Iterator[WrittenRound]:
        if "who" in self.roles:
            return rounds_of(list(self._turns()))
        return filter(None, map(self._round, self._rows))

    def _round(self, row: SheetRow) -> WrittenRound | None:
        try:
            hands, dealer = self._player(row), self._dealer(row)
        except Unclear as error:
            if not (split := unread_split(row.text)):
                raise error.at(row.line) from None
            hands, dealer = (Part((), split),), Part()
        hands, marks = self._marked(row, hands)
        if not (any(hands[0]) or any(dealer) or any(mark.kind in ENDINGS for mark in marks)):
            return None
        written = WrittenRound(row.line, hands, dealer, marks, self._number(row))
        self._check_the_bet(row, written)
        return written

    def _cards(self, row: SheetRow, role: str) -> list[str]:
        return [cell for at in self.roles[role] if (cell := card_cell(row.cells.get(at, "")))]

    def _player(self, row: SheetRow) -> Hands:
        cells = self._cards(row, "player")
        first = self.roles["player"][0]
        if cells and not card_cell(row.cells.get(first, "")):
            raise at_line(
                row.line, f"the card under {quoted(self._sheet.heading(first))} is missing."
            )
        each = [read_hands(cell, numbered_aces=True) for cell in cells]
        if len(each) == 1:
            return each[0]
        if any(len(hands) > 1 for hands in each):
            raise Unclear(" ".join(cells), "is not clearly a split. Keep its hands in one cell.")
        return (joined([hands[0] for hands in each]),)

    def _dealer(self, row: SheetRow) -> Part:
        """The dealer's hand, with the face-up card first."""
        hand = joined([read_part(c, numbered_aces=True) for c in self._cards(row, "dealer")])
        if not (shown := self._cards(row, "up")):
            return hand
        up, rest = read_part(shown[0], numbered_aces=True).cards, list(hand.cards)
        if up and rest:
            alike = [card for card in rest[:2] if values_of([card]) == values_of(up)]
            if not alike:
                raise at_line(
                    row.line,
                    "the dealer's face-up card is not among the first two of the dealer's hand."
                    " Write the whole hand there, with that card first.",
                )
            rest.remove(up[0] if up[0] in alike else alike[0])
        return Part((*up, *rest), hand.marks)

    def _turns(self) -> Iterator[Turn]:
        seats: set[str] = set()
        side = number = ""
        for row in self._rows:
            side, number = row.cells.get(self.roles["who"][0], side), self._number(row) or number
            if not side:
                raise at_line(row.line, "this row does not say whose card it is.")
            if not names_the_dealer(side):
                seats.add("me" if names_the_player(side) else side.lower())
            if len(seats) > 1:
                names = " and ".join(map(quoted, sorted(seats)))
                raise at_line(
                    row.line,
                    f"the replay knows one seat, but cards go to {names}. Keep only your rows and"
                    " the dealer's.",
                )
            try:
                each = [read_hands(cell) for cell in self._cards(row, "card")]
            except Unclear as error:
                raise error.at(row.line) from None
            if len({joined(hands).cards for hands in each}) != 1:
                raise at_line(row.line, "this row needs one cell that says which card it is.")
            hands, marks = self._marked(row, each[0])
            yield Turn(row.line, names_the_dealer(side), (*hands, Part((), marks)), number)

    def _number(self, row: SheetRow) -> str:
        return row.cells.get(self.roles["round"][0], "") if self.roles["round"] else ""

    def _marked(self, row: SheetRow, hands: Hands) -> tuple[Hands, Marks]:
        """The hands with what the other columns say of each, and what they say of the round."""
        marks: Marks = ()
        for at, role in self._with_marks:
            said = self._cell(row, at, role, len(hands)) if at in row.cells else ((),)
            if len(said) == 1:
                marks += said[0]
            else:
                hands = tuple(h.then(Part((), m)) for h, m in zip(hands, said, strict=True))
        for at in sorted(row.cells.keys() - self._known):
            if at > self._sheet.columns[0] and is_cards(row.cells[at]):
                raise at_line(
                    row.line,
                    f"{quoted(row.cells[at])} is in a column with no heading. Keep each hand in one"
                    " cell, with spaces between its cards, and give every column a heading.",
                )
            marks += self._cell(row, at, "notes", 1)[0]
        return hands, marks

    def _cell(self, row: SheetRow, at: int, role: str, hands: int) -> tuple[Marks, ...]:
        heading, cell = self._sheet.heading(at), row.cells[at]
        try:
            return read_cell(role, heading, cell, hands)
        except Unclear:
            what = f"{quoted(cell)} under {quoted(heading)}"
        if split := unread_split(cell):
            return (split,)
        if at in self._bets:
            raise at_line(row.line, f"{what} is unclear. Write an amount like 25, 2.50 or 1,000.")
        if role in FLAGS:
            raise at_line(row.line, f"{what} is unclear. Write yes or no.")
        if mentions_a_move(cell):
            raise at_line(row.line, f"{what} is unclear. Write just the move, such as double.")
        # The cards show the result and the other moves anyway.
        self._tell_once(heading, row, f"{what} was not understood, and was passed over.")
        return ((),)

    def _check_the_bet(self, row: SheetRow, written: WrittenRound) -> None:
        for at in self._bets:
            heading = self._sheet.headings[at]
            # An empty cell or a dash could mean "the same again".
            if not card_cell(row.cells.get(at, "")) and written.dealer.cards:
                note = f"line {row.line} has no bet. It and any like it count at the usual bet"
                self._tell_once("no bet", None, f"{note} (--bet).")
            elif "total" in heading.lower() and at in self.roles["bet"] and _raises_stake(written):
                self._tell_once(
                    "total bet",
                    row,
                    f"{quoted(heading)} was read as the bet before any double or split. If it"
                    f" includes them, use {as_option({'staked': heading})}.",
                )

    def _tell_once(self, topic: str, row: SheetRow | None, note: str) -> None:
        if topic not in self._topics_told:
            self._topics_told.add(topic)
            self._notes.append(f"line {row.line}: {note}" if row else note)


def _raises_stake(written: WrittenRound) -> bool:
    return len(written.hands) > 1 or any(mark.kind == "double" for mark in written.all_marks)


def _is_no_round(row: SheetRow) -> bool:
    """Whether a row holds totals, or says only `shuffle` after its number."""
    first = next(iter(row.cells.values()))
    if _TOTALS.match(first):
        return True
    return len(row.cells) == 2 and first.isdigit() and is_shuffle(row.cells[max(row.cells)])
