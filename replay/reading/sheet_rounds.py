"""The rounds in a sheet's rows. A column is read in full as a part of the round, or not at all."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, groupby

from replay.errors import Questions, ReplayError, as_option, quoted
from replay.money import Money, is_amount, total
from replay.reading.cards import count_cards, is_shuffle, limited
from replay.reading.cells import WITH_WORDS, is_nothing, read_cell
from replay.reading.columns import Roles
from replay.reading.grammar import (
    MENTIONS,
    bet_alone,
    cards_in,
    joined,
    joined_into_hands,
    names_the_dealer,
    names_the_player,
    read_hands,
    read_part,
)
from replay.reading.sheet import TOTALS, Row, Sheet
from replay.rules import values_of
from replay.written import Kind, Note, Part, Words, WrittenRound

_NEXT_HAND = re.compile(r"\] *, *\[|/|\band\b")


class SheetReader:
    """Reads a sheet with a column for each side, or with a row for each card."""

    def __init__(self, sheet: Sheet, roles: Roles) -> None:
        self._sheet, self._roles, self._used = sheet, roles, {*chain(*roles.values())}
        self._with_words = [(role, at) for role in WITH_WORDS for at in roles[role]]
        self._signed = {at for at in roles["result"] if sheet.has_a_minus(at)}

    def rounds(self, questions: Questions) -> Iterator[WrittenRound]:
        above: list[WrittenRound] = []
        standing_bet: Words = ()
        for line, title in self._sheet.titles():
            standing_bet = bet_alone(title) or standing_bet
            has_bets = standing_bet or self._roles["bet"] or self._roles["staked"]
            if re.search(MENTIONS["a bet"], title.lower()) and not has_bets:
                questions.ask(line, "does this set the bet? Write only bet 25, or put # before it.")
        bet_above: Words = ()
        only_a_bet: list[int] = []
        for rows in self._groups():
            if new_bet := _bet_alone(rows[0]):
                standing_bet = new_bet
                continue
            with questions.about(rows[0].line):
                written = self._by_card(rows) if "who" in self._roles else self._by_hand(rows)
                bets = written.said("bet", "staked")
                if any(hand.is_a_hand for hand in written.hands):
                    while only_a_bet:  # Only at the end are they rows that were made in advance.
                        questions.ask(only_a_bet.pop(), "this bet has no cards. Add them.")
                    yield written if bets else written.saying(standing_bet or bet_above)
                    bet_above = (bets[0]._replace(kind="bet_above"),) if bets else bet_above
                    above.append(written)
                elif _is_unplayed(written):
                    only_a_bet += [written.line] if bets else []
                elif self._number(rows[0]) or not _adds_up(written, above):
                    raise ReplayError("is this a round? Write your cards, or ? ? if unknown.")

    def _groups(self) -> Iterator[list[Row]]:
        """Gather the rows of each round, and leave out totals and shuffles."""
        group: list[Row] = []
        for row in limited(self._sheet.rows(), per_round=8 if "who" in self._roles else 2):
            if _is_totals_or_shuffle(row):
                continue
            if group and not self._is_same_round(group[0], row):
                yield group
                group = []
            group.append(row)
        yield from [group] if group else ()

    def _is_same_round(self, first: Row, row: Row) -> bool:
        number = self._number(row)
        if "who" in self._roles:
            return number in ("", self._number(first)) and not any(map(_bet_alone, (first, row)))
        if not number or number != self._number(first):
            return False
        return self._cells(row, "dealer") in ([], self._cells(first, "dealer"))

    def _number(self, row: Row) -> str:
        return row.cells.get(self._roles["round"][0], "") if self._roles["round"] else ""

    def _cells(self, row: Row, role: str) -> list[str]:
        """List a role's cells, less those that hold only a 0 or a dash."""
        cells = (row.without_remark(at) for at in self._roles[role])
        return [cell.removesuffix(".0") for cell in cells if not is_nothing(cell)]

    def _by_hand(self, rows: list[Row]) -> WrittenRound:
        """Read a round from one row, or from a row for each hand of a split."""
        hands: list[Part] = []
        dealer = self._dealer(rows[0])
        for row in rows:
            own = self._player(row)
            *of_each, of_the_row = self._words(row, len(own))
            hands += map(Part.saying, own, of_each)
            if len(rows) > 1:
                hands[-1] = hands[-1].saying(of_the_row)
            else:
                dealer = dealer.saying(of_the_row)
        return WrittenRound(rows[0].line, tuple(hands), dealer, tuple(self._notes(rows)))

    def _player(self, row: Row) -> tuple[Part, ...]:
        each = [read_hands(cell, True) for cell in self._cells(row, "player")]
        if each and is_nothing(row.cells.get(first := self._roles["player"][0], "")):
            raise ReplayError(f"a card is needed under {quoted(self._sheet.heading(first))}.")
        if len(each) > 1 and any(hands[1:] for hands in each):
            raise ReplayError("keep all the cards of a split in one cell, like 8 3 10 and 8 K.")
        return each[0] if len(each) == 1 else (joined(chain(*each)),)

    def _dealer(self, row: Row) -> Part:
        """Read the dealer's hand, and put the face-up card first."""
        hand = _dealers(self._cells(row, "dealer"))
        up, rest = _dealers(self._cells(row, "up")).cards, list(hand.cards)
        if up and rest:
            alike = [card for card in rest[:2] if values_of([card]) == values_of(up)]
            if not alike:
                raise ReplayError(
                    "the dealer's face-up card is not among the first two of the dealer's hand."
                    " Write the whole hand there, with that card first."
                )
            rest.remove(up[0] if up[0] in alike else alike[0])
        return Part((*up, *rest), hand.words)

    def _by_card(self, rows: list[Row]) -> WrittenRound:
        """Read a round from a row for each card. An empty side is the same as the one above."""
        mine: list[Part] = []
        dealer, sides = Part(), [""]
        for row in rows:
            side = "".join(self._cells(row, "who")).lower() or sides[-1]
            cells = self._cells(row, "card")
            if not side or len(set(map(cards_in, cells))) != 1:
                raise ReplayError(f"the row on line {row.line} needs one card, and whose it is.")
            words = tuple(chain(*self._words(row, 1)))
            if names_the_dealer(side):
                sides.append("dealer")
                dealer = _less_hits(dealer.then(_dealers(cells[:1])).saying(words))
            else:
                sides.append("me" if names_the_player(side) else side)
                mine += read_hands(cells[0], True)
                mine[-1] = mine[-1].saying(words)
        if len({*sides} - {"", "dealer"}) > 1:
            raise ReplayError("cards go to more than one seat. Keep only yours and the dealer's.")
        if not self._number(rows[0]) and len(list(groupby(sides[1:]))) > 2:
            raise ReplayError(
                "where does each round end? Give each row its round's number in a column headed"
                f" Round. For a plain list of cards, give {as_option(who='')}."
            )
        # A hand and then its draws, as in the rows "10 2" and "7", are one hand.
        is_one_hand = any(len(part.cards) == 1 for part in mine)
        hands = (joined(mine),) if is_one_hand else joined_into_hands(mine)
        return WrittenRound(rows[0].line, hands, dealer, tuple(self._notes(rows)))

    def _words(self, row: Row, hands: int) -> list[Words]:
        """Read what the other columns say of each of the hands, and then of the whole row."""
        found: list[Words] = [()] * (hands + 1)
        for role, at in self._with_words:
            cell, heading = row.without_remark(at), self._sheet.heading(at)
            pieces = _NEXT_HAND.split(cell) if role == "moves" and hands > 1 else []
            for hand, text in enumerate(pieces) if len(pieces) == hands else [(hands, cell)]:
                found[hand] += read_cell(role, text.strip(), heading, at in self._signed)
        return found

    def _notes(self, rows: list[Row]) -> Iterator[Note]:
        """Collect what was not read: the remarks in cells, and the columns that are passed over."""
        for at, cell in chain(*(row.cells.items() for row in rows)):
            heading = self._sheet.heading(at)
            if at in self._used:
                if " # " in cell and at not in self._roles["ignore"]:
                    yield Note("", cell.partition(" # ")[2])
            elif not heading and at > min(self._used) and cards_in(cell):
                raise ReplayError(
                    f"{quoted(cell)} is in a column with no heading. Keep each hand in one cell,"
                    " with spaces between its cards, and give every column a heading."
                )
            else:
                yield Note(heading, cell)


def _dealers(cells: list[str]) -> Part:
    return _less_hits(joined(read_part(cell, True) for cell in cells))


def _less_hits(dealer: Part) -> Part:
    """Drop the dealer's own hits, which would be taken for the player's."""
    return Part(dealer.cards, tuple(word for word in dealer.words if word.kind != "hit"))


def _bet_alone(row: Row) -> Words:
    return bet_alone(*row.cells.values()) if len(row.cells) == 1 else ()


def _is_totals_or_shuffle(row: Row) -> bool:
    first, *others = row.cells.values()
    if TOTALS.match(first):
        return all(is_amount(cell) or not cards_in(cell)[1:] for cell in others)
    return first.isdigit() and len(others) == 1 and is_shuffle(others[0])


def _is_unplayed(written: WrittenRound) -> bool:
    """Tell whether a row holds no more than is filled in before a round, such as its bet."""
    cards, words = joined([*written.hands, written.dealer])
    is_told = any(w.kind not in ("bet", "staked") and not is_nothing(w.text) for w in words)
    notes = " ".join(note.text.lower() for note in written.notes if not is_amount(note.text))
    is_noted = count_cards(notes) > 2 or any(re.search(p, notes) for p in MENTIONS.values())
    return not (cards or is_told or is_noted)


def _adds_up(written: WrittenRound, above: Sequence[WrittenRound]) -> bool:
    """Tell whether a row without cards holds the sum of the results above, and of any bets."""

    def added(rounds: Sequence[WrittenRound], *kinds: Kind) -> Money:
        return total(word.value for each in rounds for word in each.said(*kinds))

    if written.dealer.cards or not written.said("net", "amount"):
        return False
    if written.said("bet") and (len(above) < 2 or added([written], "bet") != added(above, "bet")):
        return False
    return added([written], "net", "amount") == added(above, "net", "amount")
