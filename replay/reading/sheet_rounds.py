"""The rounds in a sheet's rows. A column is read in full as a part of the round, or not at all."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, groupby, takewhile
from typing import cast

from replay.errors import Questions, ReplayError, at_line, quoted
from replay.money import MINUS, Money, checked, is_amount, read_amount, total
from replay.reading import doubts, grammar
from replay.reading.cards import count_cards, is_shuffle, limited, without_comment
from replay.reading.columns import Named, Roles, as_option, names_the_dealer, names_the_player
from replay.reading.grammar import cards_in, joined, joined_into_hands, read_hands, read_part
from replay.reading.sheet import TOTALS, Row, Sheet
from replay.rules import values_of
from replay.written import Kind, Part, Word, WrittenRound

_YES_OR_NO = "double", "split", "surrender", "insurance"
_WITH_WORDS = "bet", "staked", "result", "moves", *_YES_OR_NO, "notes"
_NOTHING = re.compile(r"[-\u2013\u2014.]*|no?|false|none|n/a|declined|\[\]", re.IGNORECASE)
_ZERO = re.compile(r"0(?:[.,]0+)?")
_LETTERS = {"h": " hit", "s": " stand", "d": " double", "p": " split", "r": " surrender"}
_LETTERS |= {"i": "insurance", "n": "no insurance"}
_NEXT_HAND = re.compile(r"\] *, *\[|/|\band\b")
_EXAMPLES = {"result": "win, loss, push or -25", "moves": "H, S, D, P, R, I or N"}

Words = tuple[Word, ...]


class SheetReader:
    """Reads a sheet with a column for each side, or with a row for each card."""

    def __init__(self, sheet: Sheet, named: Named, roles: Roles, questions: Questions) -> None:
        self._sheet, self._named, self._roles, self._questions = sheet, named, roles, questions
        self._rows: list[Row] = []
        self._standing_bets: dict[int, Words] = {}
        """By row, the bet of the last line above it that says only `bet 25` or the like."""
        bet: Words = ()
        for line, title in takewhile(lambda each: each[0] < sheet.heading_line, sheet.lines):
            title = without_comment(title).replace(sheet.delimiter, " ").lower()
            bet = grammar.bet_alone(title) or bet
            if re.search(grammar.MENTIONS_A_BET, title) and not (
                bet or roles["bet"] or roles["staked"]
            ):
                questions.ask(line, "does this set the bet? Write only bet 25, or put # before it.")
        for row in limited(sheet.rows(), per_round=8 if "who" in roles else 2):
            if len(row.cells) == 1 and (new_bet := grammar.bet_alone(*row.cells.values())):
                bet = new_bet
            elif not _is_no_round(row):
                self._rows.append(row)
                self._standing_bets[row.line] = bet
        if "notes" not in named:
            roles["notes"] = [at for at in roles["notes"] if self._holds_only_moves(at)]
        self._used = {*chain(*roles.values())}
        self._with_words = [(role, at) for role in _WITH_WORDS for at in roles[role]]

    def rounds(self) -> list[WrittenRound]:
        rounds: list[WrittenRound] = []
        bet_above: Words = ()
        without_cards: list[int] = []
        for rows in self._by_card() if "who" in self._roles else self._by_hand():
            with self._questions.about(rows[0].line):
                written = self._round(rows)
                if not any(hand.is_a_hand for hand in written.hands):
                    if not (
                        _is_blank(rows[0], written) or self._is_totals(rows[0], written, rounds)
                    ):
                        raise ReplayError("is this a round? Write your cards, or ? ? if unknown.")
                    without_cards += (
                        [written.line]
                        if written.said("bet", "staked") and _is_blank(rows[0], written)
                        else []
                    )
                    continue
                while without_cards:  # Only at the end are they rows that were made in advance.
                    self._questions.ask(without_cards.pop(), "this bet has no cards. Add them.")
                if bets := written.said("bet", "staked"):
                    bet_above = (bets[0]._replace(kind="bet_above"),)
                else:
                    written = written.saying(*(self._standing_bets[written.line] or bet_above))
                rounds.append(written)
                for row in rows:
                    self._check_the_rest(row, written)
        if "bet" not in self._named and not self._roles["staked"]:
            for at in self._roles["bet"]:
                doubts.check_the_bets(self._sheet.heading(at), rounds, self._questions)
            if not self._roles["bet"]:
                doubts.check_for_bets(self._sheet, self._used, self._questions)
        return rounds

    def _is_totals(self, row: Row, written: WrittenRound, above: Sequence[WrittenRound]) -> bool:
        """Tell whether a row without a number or cards adds up the results, and any bets, above."""

        def added(rounds: Sequence[WrittenRound], *kinds: Kind) -> Money:
            return total(word.value for each in rounds for word in each.said(*kinds))

        if self._number(row) or written.dealer.cards or not written.said("net", "amount"):
            return False
        if written.said("bet") and (
            added([written], "bet") != added(above, "bet") or not above[1:]
        ):
            return False
        return added([written], "net", "amount") == added(above, "net", "amount")

    def _holds_only_moves(self, at: int) -> bool:
        """Tell whether a column's notes say no more than `doubled` or the like."""
        notes = {row.cells[at] for row in self._rows if at in row.cells}
        with suppress(ReplayError):
            cards, words = joined(map(read_part, notes))
            kinds = {word.kind for word in words}
            return not cards and set() < kinds <= {*_YES_OR_NO} and min(map(len, notes)) > 1
        return False

    def _cells(self, row: Row, role: str) -> list[str]:
        """List a role's cells, less those that hold only a 0 or a dash."""
        cells = (_less_remark(row.cells.get(at, "")) for at in self._roles.get(role, ()))
        return [cell.removesuffix(".0") for cell in cells if not _is_nothing(cell)]

    def _number(self, row: Row) -> str:
        return row.cells.get(self._roles["round"][0], "") if self._roles["round"] else ""

    def _by_hand(self) -> Iterator[list[Row]]:
        """Group the rows into rounds. A split's rows share a number and the dealer's hand."""
        groups: list[list[Row]] = []
        for row in self._rows:
            is_same = groups and self._number(row) == self._number(groups[-1][0]) != ""
            if is_same and self._cells(row, "dealer") in ([], self._cells(groups[-1][0], "dealer")):
                groups[-1].append(row)
            else:
                groups.append([row])
        return iter(groups)

    def _by_card(self) -> Iterator[list[Row]]:
        """Group the rows into rounds by number. An empty number or side is as the one above."""
        places = self._roles["who"] + self._roles["round"][:1]
        above: dict[int, str] = {}
        rows = []
        for row in self._rows:
            above |= {at: row.cells[at] for at in places if at in row.cells}
            rows.append(Row(row.line, above | row.cells))
        sides = [names_the_dealer(row.cells.get(places[0], "")) for row in rows]
        if not self._roles["round"] and len(list(groupby(sides))) > 2:
            raise at_line(
                self._sheet.heading_line,
                "this sheet does not say where each round ends. Give each row its round's number in"
                f" a column headed Round. For a plain list of cards, give {as_option(who='')}.",
            )
        return (list(group) for _, group in groupby(rows, self._number))

    def _round(self, rows: list[Row]) -> WrittenRound:
        if "who" in self._roles:
            return self._round_by_card(rows)
        hands: list[Part] = []
        dealer = self._dealer(rows[0])
        for row in rows:
            own = self._player(row)
            *of_each, of_the_row = self._words(row, len(own))
            hands += [hand.then(Part((), words)) for hand, words in zip(own, of_each, strict=True)]
            if len(rows) > 1:
                hands[-1] = hands[-1].then(Part((), of_the_row))
            else:
                dealer = dealer.then(Part((), of_the_row))
        return WrittenRound(rows[0].line, tuple(hands), dealer)

    def _player(self, row: Row) -> tuple[Part, ...]:
        cells = self._cells(row, "player")
        first = self._roles["player"][0]
        if cells and _is_nothing(row.cells.get(first, "")):
            raise ReplayError(f"a card is needed under {quoted(self._sheet.heading(first))}.")
        each = [read_hands(cell, True) for cell in cells]
        if len(each) > 1 and any(hands[1:] for hands in each):
            raise ReplayError("keep all the cards of a split in one cell, like 8 3 10 and 8 K.")
        return each[0] if len(each) == 1 else (joined(chain(*each)),)

    def _dealer(self, row: Row) -> Part:
        """Read the dealer's hand, and put the face-up card first."""
        hand = _less_hits(joined(read_part(cell, True) for cell in self._cells(row, "dealer")))
        up = joined(read_part(cell, True) for cell in self._cells(row, "up")).cards
        rest = list(hand.cards)
        if up and rest:
            alike = [card for card in rest[:2] if values_of([card]) == values_of(up)]
            if not alike:
                raise ReplayError(
                    "the dealer's face-up card is not among the first two of the dealer's hand."
                    " Write the whole hand there, with that card first."
                )
            rest.remove(up[0] if up[0] in alike else alike[0])
        return Part((*up, *rest), hand.words)

    def _round_by_card(self, rows: list[Row]) -> WrittenRound:
        mine: list[Part] = []
        dealer, seats = Part(), set()
        for row in rows:
            side = row.cells.get(self._roles["who"][0], "")
            hands = {read_hands(cell, True) for cell in self._cells(row, "card")}
            if not side or len({joined(each).cards for each in hands}) != 1:
                raise ReplayError(f"the row on line {row.line} needs one card, and whose it is.")
            words = Part((), tuple(chain(*self._words(row, 1))))
            if names_the_dealer(side):
                dealer = dealer.then(_less_hits(joined([*hands.pop(), words])))
            else:
                seats.add("me" if names_the_player(side) else side.lower())
                mine += hands.pop()
                dealer = dealer.then(words)
        if len(seats) > 1:
            raise ReplayError("cards go to more than one seat. Keep only yours and the dealer's.")
        # A hand and then its draws, as in the rows "10 2" and "7", are one hand.
        is_one_hand = any(len(part.cards) == 1 for part in mine)
        own = (joined(mine),) if is_one_hand else joined_into_hands(mine)
        return WrittenRound(rows[0].line, own, dealer)

    def _words(self, row: Row, hands: int) -> list[Words]:
        """Read what the other columns say of each of the hands, and then of the whole row."""
        found: list[Words] = [()] * (hands + 1)
        for role, at in self._with_words:
            cell, heading = _less_remark(row.cells.get(at, "")), self._sheet.heading(at)
            pieces = _NEXT_HAND.split(cell) if role == "moves" and hands > 1 else []
            for hand, text in enumerate(pieces) if len(pieces) == hands else [(hands, cell)]:
                try:
                    found[hand] += _read_cell(role, text.strip(), heading)
                except ReplayError as error:
                    raise ReplayError(
                        f"under {quoted(heading)}, {str(error).rstrip('.')}. To pass over the"
                        f" column, give {as_option(ignore=heading)}."
                    ) from None
        return found

    def _check_the_rest(self, row: Row, written: WrittenRound) -> None:
        """Ask about anything that was not read, but would change the round's money."""
        for at, cell in row.cells.items():
            heading = self._sheet.heading(at)
            if at in self._used:
                if "#" in cell and at not in self._roles["ignore"]:
                    grammar.check_remark(written, cell.partition("#")[2])
            elif not heading and at > min(self._used) and cards_in(cell):
                raise ReplayError(
                    f"{quoted(cell)} is in a column with no heading. Keep each hand in one cell,"
                    " with spaces between its cards, and give every column a heading."
                )
            elif not _is_nothing(cell):
                doubts.check_passed_over(heading, cell, written)


def _is_no_round(row: Row) -> bool:
    """Tell whether a row holds totals, or says only `shuffle` after its number."""
    first, *others = row.cells.values()
    if TOTALS.match(first):
        return all(is_amount(cell) or not cards_in(cell)[1:] for cell in others)
    return first.isdigit() and len(others) == 1 and is_shuffle(others[0])


def _is_blank(row: Row, written: WrittenRound) -> bool:
    """Tell whether a row holds no more than is filled in before a round, such as its bet."""
    said = joined([*written.hands, written.dealer])
    if said.cards or any(
        w.kind not in ("bet", "staked") and not _is_nothing(w.text) for w in said.words
    ):
        return False
    return not any(count_cards(c) > 2 or grammar.left_out(written, c) for c in row.cells.values())


@lru_cache(maxsize=2**10)
def _read_cell(role: str, cell: str, heading: str) -> Words:
    """Read a cell that holds no cards: a bet, a result, the moves, or yes or no."""
    text = cell.lower()
    if _NOTHING.fullmatch(text):
        return ()
    if role in ("bet", "staked"):
        return (Word(cast(Kind, role), cell, checked(read_amount(cell, "a bet"), "a bet")),)
    if role in _YES_OR_NO and is_amount(cell):
        value = read_amount(cell, "an amount")
        return (Word(cast(Kind, role), cell, value),) if value else ()
    if role == "result" and is_amount(cell):
        kind: Kind = "net" if re.search(f"[{MINUS}+(]", cell) else "amount"
        return (Word(kind, cell, read_amount(cell, "a result")),)
    if role in _YES_OR_NO:
        text = re.sub("^(?:y|yes|true|x|taken|[✓✔])$", role, text)
    elif role == "moves":
        text = re.sub(r"\b(?:[hsdpr]+|i|n)\b", lambda m: "".join(_LETTERS[c] for c in m[0]), text)
    elif role == "result":
        if len(text) > 1 or "winner" in heading.lower():  # Elsewhere P is a push, and D a draw.
            text = "win" if names_the_player(text) else "loss" if names_the_dealer(text) else text
        text = re.sub(r"\b[ptd]\b|^even$", "push", text)
    with suppress(ReplayError):
        cards, words = read_part(text)
        if not cards and (
            role not in _YES_OR_NO or all(w.kind in (role, "even_money") for w in words)
        ):
            return words
    raise ReplayError(f"{quoted(cell)} is unclear. Write {_EXAMPLES.get(role, 'yes or no')}")


def _is_nothing(cell: str) -> bool:
    return bool(_NOTHING.fullmatch(cell) or _ZERO.fullmatch(cell))


def _less_remark(cell: str) -> str:
    return cell.partition(" # ")[0]


def _less_hits(dealer: Part) -> Part:
    return Part(dealer.cards, tuple(word for word in dealer.words if word.kind != "hit"))
