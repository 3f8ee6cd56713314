"""Amounts that may mean something else: bets that include the doubles, and columns passed over."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import accumulate, pairwise
from typing import NamedTuple

from replay.errors import Questions, ReplayError, Unclear, columns_option, quoted
from replay.money import Money, difference, in_cents, is_amount, read_amount, signed, total
from replay.reading import Reading
from replay.rounds import MONEY_WON, Part, PlayedRound, Word, WrittenRound

_HALF_A_CENT = 0.005


class _Stake(NamedTuple):
    """A written bet, and how many bets its hands placed in all."""

    written: WrittenRound
    word: Word
    bets_placed: int


def total_stake_doubts(reading: Reading, *, amounts_are_won: bool) -> dict[int, Unclear]:
    """Ask, by line, about the written bets that may be all that their rounds staked."""
    if reading.bets_are_named:
        return {}
    stakes = [stake for written in reading.rounds for stake in _stakes(written)]
    raised = [stake for stake in stakes if stake.bets_placed > 1]
    if amounts_are_won and any(map(_won_more_than_it_names, raised)):
        return {}
    heading = "+".join(reading.columns.used.get("bet", [])) if reading.columns else ""
    if re.search("(?i)initial|base", heading):
        doubtful = []
    elif re.search("(?i)total|staked|wagered|incl", heading):
        doubtful = raised + [stake for stake in stakes if stake.written.says("insurance")]
    elif raised and _look_like_totals(raised, _single_bets(reading, stakes, bool(heading))):
        doubtful = raised
    else:
        doubtful = [stake for stake in raised if _may_be_the_moves_own(stake)]
    question = _question_about_stakes(heading)
    return {stake.written.line: question for stake in doubtful}


def _stakes(written: WrittenRound) -> Iterator[_Stake]:
    """Go through the bets that stand beside each box, and then one that stands for the round."""
    if not written.says("bet", "bet_after_move"):
        return
    whole_round = (*written.hands, written.dealer)
    groups = [whole_round] if len(written.boxes) == 1 else [*written.boxes, (written.dealer,)]
    for parts in groups:
        words = [word for part in parts for word in part.said("bet", "bet_after_move")]
        if words:
            hands = whole_round if parts[-1] is written.dealer else parts
            first = next((word for word in words if word.kind == "bet"), words[0])
            yield _Stake(written, first, _bets_placed(hands, written.dealer))


def _bets_placed(parts: Sequence[Part], dealer: Part) -> int:
    hands = [part for part in parts if part is not dealer]
    doubles = sum(hand.says("double") for hand in hands)
    return len(hands) + (doubles or any(part.says("double") for part in parts))


def _won_more_than_it_names(stake: _Stake) -> bool:
    """Nobody wins or loses so much more than all that was staked."""
    amounts = stake.written.said(*MONEY_WON)
    return any(abs(float(word.value)) > 1.5 * float(stake.word.value) for word in amounts)


def _single_bets(
    reading: Reading, stakes: Sequence[_Stake], has_a_column: bool
) -> dict[int, Money]:
    """Collect the bets about which there can be no doubt, by line."""
    bets = {stake.written.line: stake.word.value for stake in stakes if stake.bets_placed == 1}
    if not has_a_column:
        unnamed = [each for each in reading.rounds if not each.says("bet", "bet_after_move")]
        rounds = unnamed if bets else reading.rounds
        bets |= {written.line: written.usual_bet for written in rounds if written.usual_bet}
    return bets


def _look_like_totals(raised: Sequence[_Stake], single_bets: Mapping[int, Money]) -> bool:
    """Tell whether the rounds with doubles, splits or boxes show multiples of the other bets.

    People keep a bet for a while, so the rounds next to each tell the most. Where they do not tell,
    the word `bet` settles it, and a bare amount is held to all the bets of the night.
    """
    lines = sorted(single_bets)

    def neighbours(stake: _Stake) -> set[Money]:
        after = bisect_left(lines, stake.written.line)
        return {single_bets[line] for line in lines[max(after - 1, 0) : after + 1]}

    as_totals = sum(_is_a_multiple(stake, neighbours(stake)) for stake in raised)
    as_they_are = sum(stake.word.value in neighbours(stake) for stake in raised)
    says_bet = all(stake.word.text.lower().startswith("bet") for stake in raised)
    if as_totals != as_they_are or says_bet:
        return as_totals > as_they_are
    all_bets = set(single_bets.values())
    as_totals = sum(_is_a_multiple(stake, all_bets) for stake in raised)
    as_they_are = sum(stake.word.value in all_bets for stake in raised)
    return as_totals > as_they_are or as_totals == len(raised)


def _is_a_multiple(stake: _Stake, bets: set[Money]) -> bool:
    """Tell whether a stake is one of these bets, placed as often as its round placed one."""
    return in_cents([(stake.word.value, 1 / stake.bets_placed)]) in bets


def _may_be_the_moves_own(stake: _Stake) -> bool:
    """Tell whether an unusual bet stands straight after its move, as in `double $20`."""
    word = stake.word
    is_bare = word.kind == "bet_after_move" and not word.text[0].isalpha()
    return is_bare and word.value != stake.written.usual_bet


def _question_about_stakes(heading: str) -> Unclear:
    if heading:
        first = columns_option(bet=heading)
        total = columns_option(staked=heading)
    else:
        first = "--stakes first"
        total = "--stakes total"
    return Unclear(
        "the bet may be that of one hand before any double, or all that the round staked",
        f"For the first, give {first}. For the second, give {total}.",
    )


def check_totals(reading: Reading, night: Sequence[PlayedRound], questions: Questions) -> None:
    """Hold a line such as `Total: +40` to the rounds above it: all, or those since the last one."""
    if not reading.totals or questions.lines:
        return
    lines = [played.line for played in night]
    so_far = [0, *accumulate((played.won for played in night), lambda a, b: total([a, b]))]
    at_the_last_total: Money = 0
    for line, told in reading.totals:
        won = so_far[bisect_left(lines, line)]
        if told not in (won, difference(won, at_the_last_total), so_far[-1]):
            question = Unclear(
                "the total is not what the rounds come to",
                "Look for a round, a double or a bet that is not written, or put # before it.",
                f"{signed(told)}, where they give {signed(won)}",
            )
            questions.ask(line, question)
        at_the_last_total = won


def check_columns_of_money(night: Sequence[PlayedRound], questions: Questions) -> None:
    """Hold the rounds to any column that agrees with most of them, such as a running balance."""
    columns: dict[str, dict[int, float]] = defaultdict(dict)
    for played in night:
        for heading, text, _ in played.written.notes:
            if heading and (amount := amount_or_none(text)) is not None:
                columns[heading][played.line] = amount
    rounds = {played.line: played for played in night}
    # A round that is in question is not among these, and a balance jumps over it.
    lines = sorted(rounds.keys() | questions.lines)
    for heading, cells in columns.items():
        for gains in _as_gains(cells, rounds, lines):
            wrong = [n for n in gains if abs(gains[n] - float(rounds[n].won)) > _HALF_A_CENT]
            right = [gains[line] for line in gains.keys() - wrong]
            # A column that agrees only with the wins, or only with the losses, may do so by chance.
            if len(right) > len(wrong) and min(right) < 0 < max(right):
                for line in wrong:
                    questions.ask(line, _disagreement(heading, gains[line], rounds[line].won))
                break


def _as_gains(
    cells: Mapping[int, float], rounds: Mapping[int, PlayedRound], lines: Sequence[int]
) -> Iterator[Mapping[int, float]]:
    """Read a column as results, as payouts, as the balance after a round, and as that before it."""
    yield cells
    yield {line: cells[line] - float(rounds[line].staked) for line in cells}
    in_a_row = [(a, b) for a, b in pairwise(lines) if a in cells and b in cells]
    yield {second: cells[second] - cells[first] for first, second in in_a_row}
    yield {first: cells[second] - cells[first] for first, second in in_a_row}


def _disagreement(heading: str, by_the_column: float, won: Money) -> Unclear:
    return Unclear(
        f"{quoted(heading)} agrees with most rounds, but not here",
        f"Correct it or the round, or give {columns_option(ignore=heading)}.",
        f"{by_the_column:+,.2f}, where the round gives {signed(won)}",
    )


def amount_or_none(text: str) -> float | None:
    with suppress(ReplayError):
        return float(read_amount(text, "an amount")) if is_amount(text) else None
    return None
