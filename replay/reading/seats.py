"""Which rows of a sheet make up each round, and which of those are the player's own.

A round takes one row, or a row for each person, box or hand of a split, or a row for each card.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from protocol.text import listed
from replay.casino import MOST_BOXES
from replay.errors import ReplayError, Unclear, at_line, columns_option, option, quoted
from replay.reading.columns import Roles
from replay.reading.found import Reading
from replay.reading.grammar import names_the_dealer, names_the_player
from replay.reading.row_hands import RowHands
from replay.reading.sheet import Row, Sheet

_HEADS_NO_SEATS = re.compile(
    "total|sum|score|value|result|pay|balance|bankroll|note|comment|time|hand", re.IGNORECASE
)


class RoundRows(NamedTuple):
    own: list[Row]
    """The player's rows. In a sheet with a row for each card, the dealer's are among them."""
    first: Row
    """It has the dealer's cards, whoever's row it is."""


class Seats:
    """Sorts the rows of a sheet by round and by person. It gives `reading` any questions."""

    def __init__(self, sheet: Sheet, roles: Roles, rows: Sequence[Row], reading: Reading) -> None:
        self._sheet = sheet
        self._roles = roles
        self._rows = rows
        self._reading = reading
        self._text = RowHands(sheet, roles).text
        self._by_card = "who" in roles
        self._role_of_names = "who" if self._by_card else "person"

    def rounds(self) -> Iterator[RoundRows]:
        """Go through the rounds that the chosen person played, and the rows that are no round."""
        person = self._chosen_person()
        if not self._by_card:
            self._ask_about_unknown_seats()
        for rows in self._groups():
            is_a_setting = len(rows[0].cells) == 1
            own = self._rows_of(person, rows) if person and not is_a_setting else rows
            if own:
                yield RoundRows(own, rows[0])

    def _groups(self) -> Iterator[list[Row]]:
        group: list[Row] = []
        seats: set[tuple[str, str]] = set()
        for row in self._rows:
            if group and not self._goes_on(group[0], seats, row):
                yield group
                group = []
                seats = set()
            group.append(row)
            seats.add(self._seat(row))
        if group:
            yield group

    def _goes_on(self, first: Row, seats: set[tuple[str, str]], row: Row) -> bool:
        """Tell whether a row belongs to the round that began with `first`, and has these seats."""
        number = self._text(row, "round")
        if number and number != self._text(first, "round"):
            return False
        if self._by_card:
            return not any(len(r.cells) == 1 and not self._text(r, "card") for r in (first, row))
        if self._dealer(row) not in ("", self._dealer(first)):
            return False
        # Without a number, the next round begins where a seat comes again.
        return bool(number) or (any(self._seat(row)) and self._seat(row) not in seats)

    def _seat(self, row: Row) -> tuple[str, str]:
        return self._text(row, "person"), self._text(row, "box")

    def _dealer(self, row: Row) -> str:
        return self._text(row, "dealer", "up")

    def _name(self, row: Row) -> str:
        """Say whose row it is, with one name for the dealer and one for `I`, `me` and the like."""
        name = self._text(row, self._role_of_names)
        if self._by_card and names_the_dealer(name):
            return "dealer"
        return "me" if names_the_player(name) else name

    def _chosen_person(self) -> str:
        """Find whose night is asked for, in lower case. It is empty if there is only one person."""
        names = map(self._name, (row for row in self._rows if len(row.cells) > 1))
        people = {name.casefold(): name for name in names if name not in ("", "dealer")}
        wanted = self._reading.person
        if wanted is None and len(people) < 2:
            return ""
        key = "me" if names_the_player(wanted or "") else (wanted or "").strip().casefold()
        if key not in people:
            raise self._which_person(list(people.values()))
        self._reading.person = people[key]
        return key

    def _which_person(self, people: list[str]) -> ReplayError:
        if not people:
            return ReplayError(
                "--player needs a column that says whose each row is. Name it with"
                f" {columns_option(person='HEADING')}."
            )
        wanted = self._reading.person
        heading = self._sheet.heading(self._roles[self._role_of_names][0])
        problem = "names several people" if wanted is None else f"has no {quoted(wanted)}, only"
        message = (
            f"{quoted(heading)} {problem}: {listed(people)}. Say whose night to judge, as in"
            f" {option('player', people[0])}."
        )
        if wanted is None and not self._by_card:
            message += f" If they are all yours, give {columns_option(box=heading)}."
        return at_line(self._sheet.heading_line, message)

    def _rows_of(self, person: str, rows: Sequence[Row]) -> list[Row]:
        """Pick one person's rows, if they played. A row without a name is like the one above."""
        own = []
        name = ""
        has_played = False
        for row in rows:
            name = self._name(row).casefold() or name
            if not name and self._text(row, "player", "boxes"):
                question = Unclear("this row does not say whose it is", "Fill in the name.")
                self._reading.questions.ask(row.line, question)
            if name in (person, "dealer"):
                own.append(row)
            has_played = has_played or name == person
        return own if has_played else []

    def _ask_about_unknown_seats(self) -> None:
        """Ask about a column that is passed over, but tells apart the rows of one dealer's hand."""
        pairs = [pair for pair in pairwise(self._rows) if self._are_unexplained(*pair)]
        # Without the rounds' numbers, a few dealer's hands are the same by chance.
        least = 1 if self._roles["round"] else max(2, len(self._rows) // 4)
        if len(pairs) < least:
            return
        used = set(chain(*self._roles.values()))
        for at, heading in enumerate(self._sheet.headings):
            if at in used or not heading or _HEADS_NO_SEATS.search(heading):
                continue
            seats = len({row.cells.get(at) for row in self._rows})
            come_again = self._roles["round"] or 2 * seats <= len(self._rows)
            if seats <= MOST_BOXES and come_again and all(_differ(at, *pair) for pair in pairs):
                question = Unclear(
                    f"{quoted(heading)} may tell people or boxes apart",
                    f"Give {columns_option(person=heading)} or {columns_option(box=heading)}, or"
                    f" if it does not, {columns_option(ignore=heading)}.",
                )
                self._reading.questions.ask(self._sheet.heading_line, question)

    def _are_unexplained(self, above: Row, row: Row) -> bool:
        """Tell whether two rows face one dealer's hand, and neither a seat nor a split says why."""
        if self._text(above, "round") != self._text(row, "round"):
            return False
        if not self._dealer(above) or self._dealer(row) not in ("", self._dealer(above)):
            return False
        says_split = self._text(row, "split") or "split" in self._text(row, "moves").lower()
        return self._seat(above) == self._seat(row) and not says_split


def _differ(column: int, above: Row, row: Row) -> bool:
    return (
        column in above.cells and column in row.cells and above.cells[column] != row.cells[column]
    )
