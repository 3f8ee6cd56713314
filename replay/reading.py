"""From a file's bytes to its cards, and to its rounds if it shows them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import BinaryIO

from protocol.text import decode_file
from replay.errors import ReplayError, at_line
from replay.money import Money
from replay.night import Night, night_of
from replay.notation import Lines, NotACard, is_shuffle, ranks_in, without_comment
from replay.round_lines import each_is_two_hands, is_a_round, read_lines, shows_rounds
from replay.round_sheets import read_two_sided, read_who_sheet
from replay.spreadsheet import find_sheet
from replay.written import Written

MAX_CARDS = 100_000
_MAX_CARDS_IN_ROUNDS = 200_000
MAX_BYTES = 16 * 2**20
_LINES_NAMED = 5


@dataclass
class Reading:
    ranks: list[str]
    """In the order dealt."""
    night: Night | None = None
    """None for a plain list of cards."""
    notes: list[str] = field(default_factory=list)
    """What the user should know of how the text was read."""

    @property
    def no_maximum(self) -> str | None:
        """Why the most money cannot be worked out, if it cannot."""
        rounds = self.night.rounds if self.night else []
        if not (lines := [played.line for played in rounds if not played.all_seen]):
            return None
        named = ", ".join(map(str, lines[:_LINES_NAMED]))
        if len(lines) > _LINES_NAMED:
            named += f" and {len(lines) - _LINES_NAMED:,} more"
        return (
            "the most money needs every card, and a card is unseen"
            f" on line{'s' * (len(lines) > 1)} {named}"
        )

    @property
    def warnings(self) -> list[str]:
        aside = self.night.set_aside if self.night else []
        return self.notes + [f"line {each.line} is set aside: {each.reason}." for each in aside]


def read_file(file: BinaryIO) -> str:
    """The text of a file saved as UTF-8, UTF-16 or Windows-1252."""
    data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise ReplayError(f"the file is larger than the limit of {MAX_BYTES >> 20} MB")
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise ReplayError("this is a workbook or an archive; save the cards as CSV or plain text")
    return decode_file(data)


def read(text: str, bet: Money, *, rounds: bool = False) -> Reading:
    """Text that is a plain list of cards is read as one, unless `rounds` says otherwise."""
    if not isinstance(text, str):
        raise ReplayError(f"the cards must be one string, not a {type(text).__name__}")
    lines = Lines(text)
    notes: list[str] = []

    def as_rounds(written: Iterator[Written]) -> Reading:
        night = night_of(written, bet, notes)
        return Reading(_at_most(night.ranks, _MAX_CARDS_IN_ROUNDS), night, notes)

    if written := read_two_sided(lines, notes):
        return as_rounds(written)
    if sheet := find_sheet(lines):
        sheet.check_titles()
    if sheet and not sheet.is_a_list:
        if written := read_who_sheet(sheet, notes):
            return as_rounds(written)
        if rounds:
            raise at_line(
                sheet.heading_line,
                "this sheet does not say whose the cards are. For rounds it needs a column for"
                " each side, Player and Dealer, or a Who column.",
            )
        return Reading(_at_most(sheet.ranks()))
    if not rounds and (listed := _plain_list(lines, sheet.heading_line if sheet else 0)):
        return listed
    return as_rounds(read_lines(lines, notes))


def _plain_list(lines: Lines, skip: int) -> Reading | None:
    """None if the lines are rounds instead."""
    try:
        ranks = _at_most(_listed(lines, skip))
    except NotACard as error:
        if shows_rounds(lines):
            return None
        if any(is_a_round(line) for _, line in islice(lines, _LINES_NAMED)):
            raise ReplayError(f"{error} If each line is a round, add --rounds.") from None
        raise
    if not ranks:
        return None if shows_rounds(lines) else Reading([])
    if each_is_two_hands(lines, skip):
        note = (
            "every line looks like two hands, but the cards were read in the order dealt. If each"
            " line is your hand and the dealer's, add --rounds (in Python, rounds=True)."
        )
        return Reading(ranks, notes=[note])
    return Reading(ranks)


def _listed(lines: Lines, skip: int) -> Iterator[str]:
    for number, line in lines:
        if number > skip and not is_shuffle(text := without_comment(line)):
            yield from ranks_in(text, number)


def _at_most(found: Iterable[str], limit: int = MAX_CARDS) -> list[str]:
    ranks = list(islice(found, limit + 1))
    if len(ranks) > limit:
        raise ReplayError(f"there are more than {limit:,} cards, which is the limit")
    return ranks
