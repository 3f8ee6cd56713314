"""What a sheet's rows hold. A column is read in full as a part of the round, or not at all."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, takewhile
from typing import cast

from replay.errors import Questions, ReplayError, as_option, at_line, quoted
from replay.money import MINUS, Money, checked, is_amount, read_amount, total
from replay.reading.cards import (
    NotACard,
    count_cards,
    is_cards,
    is_shuffle,
    ranks_in,
    without_comment,
)
from replay.reading.columns import Roles
from replay.reading.grammar import (
    MENTIONS,
    bet_alone,
    cards_in,
    is_nothing,
    joined,
    joined_into_hands,
    names_the_dealer,
    names_the_player,
    read_hands,
    read_part,
)
from replay.reading.sheet import Row, Sheet
from replay.rounds import Kind, Note, Part, Word, Words, WrittenRound
from replay.rules import values_of

_YES_OR_NO = "double", "split", "surrender", "insurance"
_WITH_WORDS = "bet", "staked", "result", "moves", *_YES_OR_NO, "notes"
_LETTERS = {"h": " hit", "s": " stand", "d": " double", "p": " split", "r": " surrender"}
_LETTERS |= {"i": "insurance", "n": "no insurance"}
_EXAMPLES = {"result": "win, loss, push or -25", "moves": "H, S, D, P, R, I or N"}
_NEXT_HAND = re.compile(r"\] *, *\[|/|\band\b")
_TOTALS = re.compile(r"(?:(?:grand |sub)?totals?|count|sum|average|net)\b", re.IGNORECASE)
_MORE_CARDS = re.compile(r".*(player|dealer).*cards?|cards? ?[0-9]", re.IGNORECASE)


def ranks_in_column(sheet: Sheet, column: int) -> Iterator[str]:
    """Read a plain list of cards from the one column that holds them."""
    for line, cells in sheet.rows:
        if _TOTALS.fullmatch(first := cells.get(0, "").rstrip(":")):
            raise at_line(line, f"{quoted(first)} looks like a footer. Put # before it.")
        for at, cell in cells.items():
            heading = sheet.heading(at)
            if (_MORE_CARDS.fullmatch(heading) if heading else at > column) and is_cards(cell):
                raise at_line(
                    line,
                    f"{quoted(cell)} is outside the card column. Put all the cards in that one"
                    " column, in the order dealt.",
                )
        cell, ranks = cells.get(column, ""), []
        with suppress(NotACard):
            ranks = list(ranks_in(without_comment(cell)))
        if not ranks or (ranks[1:] and cell.isdigit()):  # 25 is a slip, and not a 2 and a 5.
            problem = f"{quoted(cell)} is not clearly a card" if cell else "this row has no card"
            raise at_line(line, f"{problem}. Write A, 2 to 10, J, Q or K.")
        yield from ranks


class SheetReader:
    """Reads the rounds of a sheet with a column for each side, or with a row for each card."""

    def __init__(self, sheet: Sheet, roles: Roles) -> None:
        self._sheet, self._roles, self._used = sheet, roles, {*chain(*roles.values())}
        self._with_words = [(role, at) for role in _WITH_WORDS for at in roles[role]]
        self._signed = {at for at in roles["result"] if any(map(_is_negative, sheet.sample(at)))}

    def rounds(self, usual_bet: Money | None, questions: Questions) -> Iterator[WrittenRound]:
        standing_bet, bet_above = self._bet_in_the_titles(questions), usual_bet
        above: list[WrittenRound] = []
        read = self._by_card if "who" in self._roles else self._by_hand
        for rows in self._groups():
            if (new_bet := _bet_alone(rows[0])) is not None:
                standing_bet = new_bet
                continue
            line, bet = rows[0].line, usual_bet if standing_bet is None else standing_bet
            try:
                written = WrittenRound(line, *read(rows), self._notes(rows), bet)
            except ReplayError as error:
                questions.ask(line, str(error))
                continue
            bets = written.said("bet", "staked")
            if written.hands[0].is_a_hand or written.hands[-1].is_a_hand:
                above.append(written)
                bet_above = bets[0].value if bets else bet_above
                if bets or standing_bet is not None or bet_above == usual_bet:
                    yield written
                else:
                    questions.ask(
                        line, "this row has no bet, and the one above is not --bet. Fill it in."
                    )
            elif not _is_empty(written) and (self._number(rows[0]) or not _adds_up(written, above)):
                questions.ask(line, "is this a round? Write your cards, or ? ? if unknown.")

    def _bet_in_the_titles(self, questions: Questions) -> Money | None:
        sheet, bet = self._sheet, None
        for line, text in takewhile(lambda each: each[0] < sheet.heading_line, sheet.lines):
            title = without_comment(text).replace(sheet.delimiter, " ")
            bet = bet_alone(title) or bet
            has_bets = bet or self._roles["bet"] or self._roles["staked"]
            if re.search(MENTIONS["a bet"], title.lower()) and not has_bets:
                questions.ask(line, "does this set the bet? Write only bet 25, or put # before it.")
        return bet

    def _groups(self) -> list[list[Row]]:
        """Gather the rows of each round, and leave out totals and shuffles."""
        groups: list[list[Row]] = []
        for row in filter(_may_be_a_round, self._sheet.rows):
            if not (groups and self._is_same_round(groups[-1][0], row)):
                groups.append([])
            groups[-1].append(row)
        return groups

    def _is_same_round(self, first: Row, row: Row) -> bool:
        number = self._number(row)
        if "who" in self._roles:
            sets_a_bet = _bet_alone(first) is not None or _bet_alone(row) is not None
            return number in ("", self._number(first)) and not sets_a_bet
        if not number or number != self._number(first):
            return False
        return self._cells(row, "dealer") in ([], self._cells(first, "dealer"))

    def _number(self, row: Row) -> str:
        return row.cells.get(self._roles["round"][0], "") if self._roles["round"] else ""

    def _cells(self, row: Row, role: str) -> list[str]:
        """List a role's cells, less those that hold only a 0 or a dash."""
        cells = (_text(row, at) for at in self._roles[role])
        return [cell.removesuffix(".0") for cell in cells if not is_nothing(cell)]

    def _by_hand(self, rows: list[Row]) -> tuple[tuple[Part, ...], Part]:
        """Read both sides from one row, or from a row for each hand of a split."""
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
        return tuple(hands), dealer

    def _player(self, row: Row) -> tuple[Part, ...]:
        each = [read_hands(cell, True) for cell in self._cells(row, "player")]
        if each and is_nothing(_text(row, first := self._roles["player"][0])):
            raise ReplayError(f"a card is needed under {quoted(self._sheet.heading(first))}.")
        if len(each) > 1 and any(hands[1:] for hands in each):
            raise ReplayError("keep all the cards of a split in one cell, like 8 3 10 and 8 K.")
        return each[0] if len(each) == 1 else (joined(chain(*each)),)

    def _dealer(self, row: Row) -> Part:
        """Read the dealer's hand, and put the face-up card first."""
        hand = _dealers(self._cells(row, "dealer"))
        if not self._roles["up"]:
            return hand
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

    def _by_card(self, rows: list[Row]) -> tuple[tuple[Part, ...], Part]:
        """Read both sides from a row for each card. An empty side is the same as the one above."""
        mine: list[Part] = []
        dealer, side, seats, says_and = Part(), "", set(), False
        for row in rows:
            side = "".join(self._cells(row, "who")).lower() or side
            if not side or not (cells := self._cells(row, "card")):
                raise ReplayError(f"the row on line {row.line} needs one card, and whose it is.")
            words = tuple(chain(*self._words(row, 1)))
            if names_the_dealer(side):
                dealer = _less_hits(dealer.then(read_part(cells[0], True)).saying(words))
            else:
                seats.add("me" if names_the_player(side) else side)
                mine += (own := read_hands(cells[0], True))
                says_and |= len(own) > 1
                mine[-1] = mine[-1].saying(words)
        if len(seats) > 1:
            raise ReplayError("cards go to more than one seat. Keep only yours and the dealer's.")
        if not self._number(rows[0]):
            raise ReplayError(
                "where does each round end? Give each row its round's number in a column headed"
                f" Round. For a plain list of cards, give {as_option(who='')}."
            )
        # A hand and then its draws, as in the rows "10 2" and "7", are one hand.
        is_one_hand = not says_and and any(len(part.cards) == 1 for part in mine)
        return (joined(mine),) if is_one_hand else joined_into_hands(mine), dealer

    def _words(self, row: Row, hands: int) -> list[Words]:
        """Read what the other columns say of each of the hands, and then of the whole row."""
        found: list[Words] = [()] * (hands + 1)
        for role, at in self._with_words:
            cell, heading = _text(row, at), self._sheet.heading(at)
            pieces = _NEXT_HAND.split(cell) if role == "moves" and hands > 1 else []
            try:
                for hand, text in enumerate(pieces) if len(pieces) == hands else [(hands, cell)]:
                    found[hand] += _read_cell(role, text.strip(), heading, at in self._signed)
            except ReplayError as error:
                raise ReplayError(
                    f"under {quoted(heading)}, {error}. To pass over the column, give"
                    f" {as_option(ignore=heading)}."
                ) from None
        return found

    def _notes(self, rows: list[Row]) -> list[Note]:
        """Collect what was not read: the remarks in cells, and the columns that are passed over."""
        notes = []
        for at, cell in chain(*(row.cells.items() for row in rows)):
            if at not in self._used:
                notes.append(Note(self._sheet.heading(at), cell))
                if not notes[-1].heading and at > min(self._used) and cards_in(cell):
                    raise ReplayError(
                        f"{quoted(cell)} is in a column with no heading. Keep each hand in one"
                        " cell, with spaces between its cards, and give every column a heading."
                    )
            elif " # " in cell and at not in self._roles["ignore"]:
                notes.append(Note("", cell.partition(" # ")[2]))
        return notes


@lru_cache(maxsize=2**10)  # A column holds the same few cells many times over.
def _read_cell(role: str, cell: str, heading: str, is_signed: bool) -> Words:
    """Read a bet, a result, the moves, or yes or no. In a signed column, 25 means +25."""
    text, kind = cell.lower(), cast(Kind, role)
    if role == "result" and is_amount(cell):
        kind = "net" if is_signed or re.match(rf"\D*[{MINUS}+(]", cell) else "amount"
        return (Word(kind, cell, read_amount(cell, "a result")),)
    if is_nothing(cell) and not (role in ("bet", "staked") and is_amount(cell)):
        return ()
    if role in ("bet", "staked"):
        return (Word(kind, cell, checked(read_amount(cell, "a bet"), "a bet")),)
    if role in _YES_OR_NO:
        if is_amount(cell):
            return (Word(kind, cell, value),) if (value := read_amount(cell, "an amount")) else ()
        text = re.sub("^(?:y|yes|true|x|taken|[✓✔])$", role, text)
    elif role == "moves":
        text = re.sub(r"\b(?:[hsdpr]+|i|n)\b", lambda m: "".join(_LETTERS[c] for c in m[0]), text)
    elif role == "result":
        if len(text) > 1 or "winner" in heading.lower():  # Elsewhere P is a push, and D a draw.
            text = "win" if names_the_player(text) else "loss" if names_the_dealer(text) else text
        text = re.sub(r"\b[ptd]\b|^even$", "push", text)
    with suppress(ReplayError):
        cards, words = read_part(text)
        fits = role not in _YES_OR_NO or all(word.kind in (role, "even_money") for word in words)
        if fits and not cards:
            return words
    raise ReplayError(f"{quoted(cell)} is unclear. Write {_EXAMPLES.get(role, 'yes or no')}")


def _text(row: Row, at: int) -> str:
    """Give a cell's text, less any remark."""
    return row.cells.get(at, "").partition(" # ")[0]


def _is_negative(cell: str) -> bool:
    return is_amount(cell) and bool(re.match(rf"\D*[{MINUS}(]", cell))


def _dealers(cells: list[str]) -> Part:
    return _less_hits(joined([read_part(cell, True) for cell in cells]))


def _less_hits(dealer: Part) -> Part:
    """Drop the dealer's own hits, which would be taken for the player's."""
    return Part(dealer.cards, tuple(word for word in dealer.words if word.kind != "hit"))


def _bet_alone(row: Row) -> Money | None:
    return bet_alone(*row.cells.values()) if len(row.cells) == 1 else None


def _may_be_a_round(row: Row) -> bool:
    """Tell whether a row is neither one of totals nor a numbered shuffle."""
    first, *others = row.cells.values()
    if _TOTALS.match(first):
        return any(cards_in(cell)[1:] and not is_amount(cell) for cell in others)
    return not (first.isdigit() and len(others) == 1 and is_shuffle(others[0]))


def _is_empty(written: WrittenRound) -> bool:
    """Tell whether a row without your cards says nothing of a round, as when made in advance."""
    is_told = any(word.value or not is_amount(word.text) for word in written.words)
    notes = " ".join(note.text.lower() for note in written.notes if not is_amount(note.text))
    is_noted = count_cards(notes) > 2 or any(re.search(p, notes) for p in MENTIONS.values())
    return not (written.dealer.cards or is_told or is_noted)


def _adds_up(written: WrittenRound, above: Sequence[WrittenRound]) -> bool:
    """Tell whether a row without cards holds the sum of the results above, and of any bets."""

    def added(rounds: Sequence[WrittenRound], *kinds: Kind) -> Money:
        return total(word.value for each in rounds for word in each.said(*kinds))

    if written.dealer.cards or not written.said("net", "amount"):
        return False
    if written.said("bet") and (len(above) < 2 or added([written], "bet") != added(above, "bet")):
        return False
    return added([written], "net", "amount") == added(above, "net", "amount")
