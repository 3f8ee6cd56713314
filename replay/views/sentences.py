"""What the text and the page both say of a night."""

from typing import Literal

from protocol.text import count, listed, printable
from replay.casino import PUZZLE, CasinoTable
from replay.errors import line_numbers
from replay.money import Money, negative, pretty, total
from replay.odds import round_worth
from replay.reading.found import ColumnsRead
from replay.rounds import BETS, MONEY_WON, PlayedRound
from replay.rules import Ranks, hand_score
from replay.sign import full_sign, words_of
from replay.strategy import Row, Section, name_of_value
from replay.verdict import Review, Verdict
from replay.views.findings import Findings

SECTION_TITLES: dict[Section, str] = {"hard": "Hard", "soft": "Soft", "pairs": "Pairs"}
HOW_TO_USE_THE_CHART = (
    "Find your hand's row and the dealer's face-up card. A hand is soft while an ace in it counts"
    " 11."
)
_ORDINARY = 15  # Luck is ordinary from this percentile to as far from the top.
_EXTREME = 2.5
_MOST_COLUMNS = 30


def headline(verdict: Verdict) -> str:
    """Put the verdict in a sentence. It holds no figure, since the most money is the first."""
    review = verdict.review
    if len(review.unpriced) == review.rounds and not review.mistakes:
        return "No move could be priced, so luck cannot be told from skill."
    luck = _kind_of_luck(review)
    how_it_went = "luck was with you" if luck == "good" else "your luck was ordinary"
    if not verdict.lessons:
        faultless = "you made no mistake"
        if review.unpriced:
            faultless += " in the rounds that were priced"
        if luck == "poor":
            return f"You were unlucky, not bad: {faultless}."
        return f"You were neither unlucky nor bad: {how_it_went}, and {faultless}."
    cost = total(lesson.mistake.cost for lesson in verdict.lessons)
    luck_cost_more = negative(review.luck) > cost
    if luck == "poor" and luck_cost_more:
        return "You were more unlucky than bad: luck cost you more than your mistakes did."
    if luck == "poor":
        return "You were more bad than unlucky: your mistakes cost you more than luck did."
    if luck == "ordinary" and luck_cost_more:
        return "Your luck was ordinary, but it cost you more than your mistakes did."
    return f"You were not unlucky: {how_it_went}, but you made mistakes."


def how_lucky(review: Review) -> str:
    worse = review.percentile
    decimals = 0 if 1 <= worse <= 99 else 1
    share = {0.0: "under 0.1%", 100.0: "over 99.9%"}.get(worse, f"{worse:.{decimals}f}%")
    very = "very " if min(worse, 100 - worse) < _EXTREME else ""
    nights = f"nights of {count(review.rounds, 'round')}"
    return f"{share} of {nights} have worse luck. Yours was {very}{_kind_of_luck(review)}."


def _kind_of_luck(review: Review) -> Literal["poor", "ordinary", "good"]:
    if review.percentile < _ORDINARY:
        return "poor"
    return "good" if review.percentile > 100 - _ORDINARY else "ordinary"


def parts(review: Review) -> list[tuple[str, Money]]:
    """List the three parts of the result, and then the result."""
    return [
        ("Best play expects", review.expected),
        ("Your mistakes", negative(review.mistake_cost)),
        ("Luck", review.luck),
        ("Your result", review.result),
    ]


def table_advice(review: Review) -> list[str]:
    if not review.table_needed:
        return []
    return [f'Give --table "{review.table_needed}" to have more of your moves priced.']


def heading(findings: Findings) -> str:
    """Say whose night it was, how long, and at what stakes."""
    facts = [printable(findings.person)] if findings.person else []
    if findings.verdict:
        rounds = findings.verdict.night.rounds
        boxes = sum(len(played.boxes) for played in rounds)
        facts.append(count(len(rounds), "round"))
        if boxes > len(rounds):
            facts.append(f"{boxes:,} boxes in all")
    if findings.best:
        facts.append(count(len(findings.ranks), "card"))
    bets = findings.bets
    least = pretty(min(bets))
    facts.append(f"bet {least}" if len(bets) == 1 else f"bets {least} to {pretty(max(bets))}")
    if findings.money is not None:
        facts.append(f"starting money {pretty(findings.money)}")
    return ", ".join(facts)


def columns_read(columns: ColumnsRead | None) -> list[str]:
    if not columns:
        return []
    used = [f"{role}={'+'.join(names)}" for role, names in columns.used.items()]
    lines = [f"Columns used: {listed(used, _MOST_COLUMNS)}"]
    if columns.passed_over:
        lines.append(f"Columns passed over: {listed(columns.passed_over, _MOST_COLUMNS)}")
    return lines


def close_calls(verdict: Verdict) -> list[str]:
    calls = len(verdict.review.mistakes) - len(verdict.lessons)
    if not calls:
        return []
    return [f"The figures include {count(calls, 'close call')} of under a hundredth of a bet."]


def the_table(table: CasinoTable) -> str:
    if table == PUZZLE:
        return "These are the puzzle's rules, with an endless shoe."
    return f"Table: {full_sign(table)}."


def house_edge(table: CasinoTable) -> str:
    return f"Its house edge is {-round_worth(table):.2%}."


def how_it_was_priced(table: CasinoTable) -> list[str]:
    if table == PUZZLE:
        return [
            "Moves are priced with an endless shoe (no card counting).",
            "These are the puzzle's rules, which have no splits, insurance or surrender.",
        ]
    return [
        the_table(table),
        f"{house_edge(table)} Moves are priced from a full shoe (no card counting).",
    ]


def assumptions(findings: Findings, verdict: Verdict) -> list[str]:
    """List what the verdict takes to be so, where nothing that the user wrote says it."""
    night = verdict.night
    assumed = []
    rules = [] if night.table == PUZZLE else words_of(night.table)
    if unsaid := [word for word in rules if word not in night.sign]:
        assumed.append(f"Where you named no rule, the table has: {', '.join(unsaid)}.")
    if not (findings.columns and _names_the_upcard(findings.columns)):
        first = night.rounds[0]
        assumed.append(
            f"The dealer's first card was the face-up one, such as the {first.dealer[0]} on line"
            f" {first.line}."
        )
    raised = [played.line for played in night.rounds if _has_an_unchecked_raised_bet(played)]
    if raised and not night.stakes_are_named:
        assumed.append(f"The bet on {line_numbers(raised)} is one hand's, before any double.")
    return assumed


def _has_an_unchecked_raised_bet(played: PlayedRound) -> bool:
    is_raised = any(len(box.hands) > 1 or box.hands[0].doubled for box in played.boxes)
    return is_raised and played.written.says(*BETS) and not played.written.says(*MONEY_WON)


def _names_the_upcard(columns: ColumnsRead) -> bool:
    return "up" in columns.used or "up" in columns.used.get("dealer", [""])[0].lower()


def remarks_on_the_end(findings: Findings) -> list[str]:
    """Say what is odd about the money that the user says the night ended with."""
    told = findings.ended_with
    final = findings.final_money
    if told is None or final is None or findings.money is None:
        return []
    if told != final:
        return [
            f"You say you ended with {pretty(told)}, but these rounds come to {pretty(final)}.",
            "Look for a round, a double or a change of bet that is not written down.",
        ]
    is_at_a_casino = findings.verdict and findings.verdict.night.table != PUZZLE
    if not findings.best or is_at_a_casino or findings.bets != {findings.bet}:
        return []
    if told > findings.best.money:
        return [
            "You ended with more than these rules allow. Check the cards and the amounts;",
            "a split, a changed bet or leaving early would explain it too.",
        ]
    if findings.best.money < findings.money:
        return ["Even knowing every card, playing them out had to lose money."]
    return []


def hand_and_sum(ranks: Ranks) -> str:
    """Write a hand that is still in play: `10 6 (16)`, `A 7 (soft 18)`."""
    points, soft = hand_score(ranks)
    return f"{' '.join(ranks)} ({'soft ' if soft else ''}{points})"


def name_of_row(section: Section, row: Row) -> str:
    """Write a row of the chart: `16`, `5-8`, `17+`, `A 7`, `8 8`."""
    if section == "pairs":
        return f"{name_of_value(row.lowest)} {name_of_value(row.lowest)}"
    if section == "soft":
        return f"A {row.lowest - 11}"
    if row.lowest == row.highest:
        return str(row.lowest)
    return f"{row.lowest}+" if row.lowest > 11 else f"{row.lowest}-{row.highest}"


def insurance_advice(table: CasinoTable) -> list[str]:
    return [] if table == PUZZLE else ["Never take insurance or even money."]
