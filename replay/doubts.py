"""What a sheet's reader must ask about, though each cell that it used was clear."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from replay.errors import Questions, ReplayError, quoted
from replay.money import MINUS, Money, is_amount, read_amount, share
from replay.reading.columns import as_option
from replay.reading.grammar import cards_in, joined, left_out
from replay.reading.sheet import Sheet
from replay.written import WrittenRound

_NOT_BETS = re.compile(
    "total|sum|score|value|point|card|hole|balance|bankroll|count|date|time|shoe|deck|table|seat"
)


def check_passed_over(heading: str, cell: str, written: WrittenRound) -> None:
    """Ask about a cell that was not read, if it may hold a move or cards that the round lacks."""
    if written.said("net", "amount"):
        return  # The money is known anyway.
    is_a_double = re.fullmatch("[HP ,/]*D[HSD ,/]*", cell) and "suit" not in heading.lower()
    lacking = left_out(written, f"{heading}: {'double' if is_a_double else cell}")
    cards, mine, theirs = cards_in(cell), joined(written.hands).cards, written.dealer.cards
    are_cards = re.search("(?i)hit|dr[ae]w", heading) or (cards[1:] and " " in cell)
    is_a_copy = any(Counter(cards) <= Counter(side) for side in (mine, theirs))
    if are_cards and not is_a_copy and sorted(cards) != sorted(mine + theirs):
        lacking = lacking or "cards"
    if re.search("(?i)^(?!side).*(?:bet|stake|wager)", heading) and is_amount(cell):
        is_raised = written.hands[1:] or written.said("double", "insurance", "even_money")
        is_more = any(read_amount(cell, "a bet") > bet.value for bet in written.said("bet"))
        lacking = lacking or ("a double or a split" if is_more and not is_raised else "")
    if lacking:
        to_ignore = f"give {as_option(ignore=heading)}" if heading else "delete the cell"
        raise ReplayError(
            f"{quoted(cell)} under {quoted(heading)} may mean {lacking} that the round lacks. Write"
            f" that in the hand, or if it is no part of the round, {to_ignore}."
        )


def check_for_bets(sheet: Sheet, used: Collection[int], questions: Questions) -> None:
    """Ask about each column of a sheet without bets that was not read, yet holds only amounts."""
    for at, heading in enumerate(sheet.headings):
        cells = sheet.sample(at)
        counts_rows = cells[:3] == ["1", "2", "3"][: len(cells)]
        if at in used or not heading or counts_rows or _NOT_BETS.search(heading.lower()):
            continue
        if all(is_amount(cell) and cell[0] not in f"{MINUS}+0" for cell in cells):
            questions.ask(
                sheet.heading_line,
                f"does {quoted(heading)} hold the bets? Give {as_option(bet=heading)}, or"
                f" {as_option(bet='')} if no column does.",
            )


def check_the_bets(heading: str, rounds: Sequence[WrittenRound], questions: Questions) -> None:
    """Ask if a column of bets may hold all that was staked on each doubled or split round.

    It may if its heading says so, or if those rounds show multiples of the other rounds' bets.
    """
    plain: list[Money] = []
    raised: dict[int, tuple[Money, int]] = {}
    ever_changes = False
    for written in (each for each in rounds if each.said("bet")):
        bet, doubles = written.said("bet")[0].value, sum(h.says("double") for h in written.hands)
        stakes = len(written.hands) + (doubles or written.dealer.says("double"))
        won = max((max(w.value, -w.value) for w in written.said("net", "amount")), default=0)
        if stakes == 1:
            plain.append(bet)
        elif won > share(bet, 3, 2):
            return  # Nobody wins or loses so much more than all that was staked.
        else:
            raised[written.line] = bet, stakes
            ever_changes |= plain[-1:] != [bet]
    bets = set(plain)
    multiplied = {n: {share(bet, n, 1) for bet in bets} for n in {n for _, n in raised.values()}}
    as_multiples = sum(bet in multiplied[stakes] for bet, stakes in raised.values())
    as_they_are = sum(bet in bets for bet, _ in raised.values())
    is_likely = as_multiples > as_they_are or (as_multiples == len(raised) and ever_changes)
    lines = list(raised) if is_likely and not re.search("(?i)initial|base", heading) else []
    if re.search("(?i)total|staked|wagered", heading):
        lines = [*raised, *(each.line for each in rounds if each.said("insurance"))]
    for line in lines:
        questions.ask(
            line,
            f"is {quoted(heading)} the bet before any double, split or insurance? If so, give"
            f" {as_option(bet=heading)}. If it includes doubles and splits, give"
            f" {as_option(staked=heading)}.",
        )
