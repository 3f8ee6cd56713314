"""The questions about a sheet's bets, for when `--columns` does not say where they are."""

import re
from collections.abc import Sequence
from itertools import chain

from replay.errors import Questions, as_option, quoted
from replay.money import MINUS, Money, is_amount, share
from replay.reading.columns import Roles
from replay.reading.sheet import Sheet
from replay.rounds import WrittenRound

_NOT_BETS = re.compile(
    "total|sum|score|value|point|card|hole|balance|bankroll|count|date|time|shoe|deck|table|seat"
)


def check_the_bets(
    sheet: Sheet, roles: Roles, rounds: Sequence[WrittenRound], questions: Questions
) -> None:
    if "bet" in sheet.named or roles["staked"]:
        return
    for heading in map(sheet.heading, roles["bet"]):
        for line in _may_be_all_staked(heading, rounds):
            questions.ask(
                line,
                f"is {quoted(heading)} the bet before any double, split or insurance? If so, give"
                f" {as_option(bet=heading)}. If it includes doubles and splits, give"
                f" {as_option(staked=heading)}.",
            )
    used = {*chain(*roles.values())}
    for at, heading in enumerate(() if roles["bet"] else sheet.headings):
        if at not in used and _may_be_bets(heading, sheet.sample(at)):
            questions.ask(
                sheet.heading_line,
                f"does {quoted(heading)} hold the bets? Give {as_option(bet=heading)}, or"
                f" {as_option(bet='')} if no column does.",
            )


def _may_be_bets(heading: str, cells: list[str]) -> bool:
    counts_rows = cells[:3] == ["1", "2", "3"][: len(cells)]
    if not heading or counts_rows or _NOT_BETS.search(heading.lower()):
        return False
    return all(is_amount(cell) and cell[0] not in f"{MINUS}+0" for cell in cells)


def _may_be_all_staked(heading: str, rounds: Sequence[WrittenRound]) -> list[int]:
    """List the lines whose bet may include a double or a split.

    It may if the heading says so, or if such rounds show multiples of the other rounds' bets.
    """
    bets: set[Money] = set()
    raised: dict[int, tuple[Money, int]] = {}
    for written in (each for each in rounds if "bet" in each.kinds):
        bet, stakes = written.said("bet")[0].value, len(written.hands)
        if "double" in written.kinds:
            stakes += sum(hand.says("double") for hand in written.hands) or 1
        if stakes == 1:
            bets.add(bet)
        elif any(
            abs(float(word.value)) > 1.5 * float(bet) for word in written.said("net", "amount")
        ):
            return []  # Nobody wins or loses so much more than all that was staked.
        else:
            raised[written.line] = bet, stakes
    if re.search("(?i)total|staked|wagered|incl", heading):
        return [*raised, *(each.line for each in rounds if each.said("insurance"))]
    multiplied = {n: {share(bet, n, 1) for bet in bets} for n in {n for _, n in raised.values()}}
    as_multiples = sum(bet in multiplied[stakes] for bet, stakes in raised.values())
    as_they_are = sum(bet in bets for bet, _ in raised.values())
    is_likely = as_multiples > as_they_are or as_multiples == len(raised)
    return list(raised) if is_likely and not re.search("(?i)initial|base", heading) else []
