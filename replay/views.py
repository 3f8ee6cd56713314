"""A replay, and a hand's odds, as text and as JSON. The report shares their sentences."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, is_dataclass
from decimal import Decimal

from protocol.text import count, listed
from protocol.text import table as text_table
from replay.casino import PUZZLE, CasinoTable
from replay.money import Money, difference, plain, pretty, signed, total, with_cents
from replay.odds import insurance_worth, round_worth, split_once_worth
from replay.plan import Plan, Round
from replay.reading.columns import ColumnsRead
from replay.rules import Outcome, Ranks, hand_score, values_of
from replay.verdict import Review, Verdict

AT_A_NAMED_TABLE = "the most money is not worked out at a casino's table"
_ROUNDS_AT_EACH_END = 10
_MISTAKES_SHOWN = 5
_UNPRICED_SHOWN = 20
_OUTCOMES: dict[Outcome, str] = {
    "blackjack": "Blackjack",
    "win": "win",
    "dealer_bust": "win, dealer busts",
    "push": "push",
    "loss": "loss",
    "bust": "loss, bust",
    "dealer_blackjack": "loss, dealer's Blackjack",
    "unfinished": "push, cards ran out*",
}
_STOPS = {"out_of_cards": "no cards are left", "out_of_money": "the money no longer covers the bet"}
_NO_VERDICT = [
    "One different move shifts all later cards, so these amounts cannot tell luck from skill.",
    "To learn if you were unlucky or bad, write your rounds, one on each line: 10 8 vs K Q",
    "Limits: one seat, a fixed bet, and no splits, insurance or surrender.",
]


@dataclass
class Findings:
    """All that the command found. What it was not given, or could not work out, is None."""

    bet: Money | None
    money: Money | None
    ended_with: Money | None
    columns: ColumnsRead | None
    verdict: Verdict | None = None
    ranks: Sequence[str] = ()
    """The cards in the order dealt, from which the two plans were made."""
    best: Plan | None = None
    basic: Plan | None = None
    no_maximum: str | None = None
    """Why there are no plans."""


def as_json(replay: Findings, *, with_basic: bool) -> str:
    best, basic, verdict = replay.best, replay.basic, replay.verdict
    data = {
        "format": 1,
        "bet": replay.bet,
        "money": replay.money,
        "max_money": best and best.money,
        "basic_strategy_money": basic and basic.money,
        "ended_with": replay.ended_with,
        "stopped": best and best.stopped,
        "rounds": list(best.rounds if best else ()),
        "no_maximum": replay.no_maximum,
        "review": verdict and verdict.review,
        "table": verdict and _sign(verdict.table),
        "columns": replay.columns,
    }
    if with_basic:
        data["basic_strategy_rounds"] = list(basic.rounds if basic else ())
    return _json(data)


def _json(value: object) -> str:
    """Write JSON with exact amounts, where the json module would make a float or a string."""
    if is_dataclass(value):
        value = {key: getattr(value, key) for key in value.__dataclass_fields__}
    if isinstance(value, dict):
        return "{" + ", ".join([f'"{key}": {_json(each)}' for key, each in value.items()]) + "}"
    if isinstance(value, list | tuple) and value and is_dataclass(value[0]):
        return "[" + ", ".join(map(_json, value)) + "]"
    return plain(value) if isinstance(value, Decimal) else json.dumps(value)


def _sign(table: CasinoTable) -> str | None:
    return None if table == PUZZLE else table.sign()


def odds_as_json(table: CasinoTable, hand: Ranks, upcard: str, worths: Mapping[str, float]) -> str:
    data = {"format": 1, "table": _sign(table), "hand": hand, "dealer": upcard, "moves": worths}
    return json.dumps({**data, "insurance": _insurance(table, hand, upcard)})


def odds_as_text(table: CasinoTable, hand: Ranks, upcard: str, worths: Mapping[str, float]) -> str:
    lines = text_table([(move, f"{worth:+.6f}") for move, worth in worths.items()], {1})
    lines += ["", f"Each is the mean gain in bets for {hand_and_sum(hand)} against {upcard}."]
    if "split" in worths:
        once = split_once_worth(table, values_of(hand), values_of([upcard])[0])
        if once > worths["split"] + 1e-6:
            lines.append(
                f"The pair is split again whenever it may be. One split is worth {once:+.6f}."
            )
    if (insurance := _insurance(table, hand, upcard)) is not None:
        lines.append(f"Insurance, taken before the dealer looks, would add {insurance:+.6f}.")
    if table == PUZZLE:
        lines.append("These are the puzzle's rules, with an endless shoe.")
    else:
        lines.append(f"Table: {table.sign()}.")
    return "\n".join(lines)


def _insurance(table: CasinoTable, hand: Ranks, upcard: str) -> float | None:
    is_offered = table != PUZZLE and upcard == "A" and len(hand) == 2
    return insurance_worth(table, values_of(hand)) if is_offered else None


def as_text(replay: Findings, *, with_basic: bool, in_full: bool) -> str:
    verdict = replay.verdict
    sections = [[heading(replay), *columns_read(replay.columns)], _results(replay)]
    if verdict:
        review = verdict.review
        sections[:0] = [table_advice(review), [headline(verdict)]]
        sections += [_unpriced(review, in_full), _parts(review), _mistakes(verdict, in_full)]
    if replay.best and replay.basic:
        title = ["The best line, knowing every card:"] if with_basic or verdict else []
        sections += _plan(title, replay.best, in_full)
        if with_basic:
            sections += _plan(["Basic strategy on the same cards:"], replay.basic, in_full)
    sections += [remarks(replay), assumptions(verdict.table) if verdict else _NO_VERDICT]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def table_advice(review: Review) -> list[str]:
    if not review.table_needed:
        return []
    return [f'Give --table "{review.table_needed}" to have more of your moves priced.']


def headline(verdict: Verdict) -> str:
    """Put the verdict in a sentence. It holds no figure, since the most money is the first."""
    review = verdict.review
    if len(review.unpriced) == review.rounds and not review.mistakes:
        return "No move could be priced, so luck cannot be told from skill."
    if not verdict.lessons:
        faultless = "you made no mistake"
        if review.unpriced:
            faultless += " in the rounds that were priced"
        if review.luck < 0:
            return f"You were unlucky, not bad: {faultless}."
        return f"You were neither unlucky nor bad: luck was with you, and {faultless}."
    if review.luck >= 0:
        return "You were not unlucky: luck was with you, but you made mistakes."
    if total([review.luck, *(mistake.cost for mistake in verdict.lessons)]) < 0:
        return "You were more unlucky than bad: luck cost you more than your mistakes did."
    return "You were more bad than unlucky: your mistakes cost you more than luck did."


def heading(replay: Findings) -> str:
    """Say how long the night was, and at what stakes."""
    facts = [count(replay.verdict.review.rounds, "round")] if replay.verdict else []
    if replay.best:
        facts.append(count(len(replay.ranks), "card"))
    least, most = pretty(min(bets := _bets(replay))), pretty(max(bets))
    facts.append(f"bet {least}" if least == most else f"bets {least} to {most}")
    if replay.money is not None:
        facts.append(f"starting money {pretty(replay.money)}")
    return ", ".join(facts)


def columns_read(columns: ColumnsRead | None) -> list[str]:
    if not columns:
        return []
    used = [f"{role}={'+'.join(names)}" for role, names in columns.used.items()]
    lines = [f"Columns used: {listed(used, most=30)}"]
    if columns.passed_over:
        lines.append(f"Columns passed over: {listed(columns.passed_over, most=30)}")
    return lines


def assumptions(table: CasinoTable) -> list[str]:
    if table == PUZZLE:
        return [
            "Moves are priced with an endless shoe (no card counting), against the dealer's first"
            " card.",
            "These are the puzzle's rules, which have no splits, insurance or surrender.",
        ]
    return [
        f"Table: {table.sign()}.",
        f"Its house edge is {-round_worth(table):.2%}."
        " Moves are priced from a full shoe (no card counting).",
    ]


def _bets(replay: Findings) -> set[Money]:
    if replay.verdict:
        return {played.bet for played in replay.verdict.night}
    return set() if replay.bet is None else {replay.bet}


def _yours(replay: Findings) -> Money | None:
    """Find the money at the end: what the rounds come to, or else what the user says."""
    if replay.verdict and replay.money is not None:
        return total([replay.money, replay.verdict.review.result])
    return replay.ended_with


def _results(replay: Findings) -> list[str]:
    if replay.money is None:
        return []
    results = []
    if replay.best and replay.basic:
        results += [("Best possible", replay.best.money), ("Basic strategy", replay.basic.money)]
    if (yours := _yours(replay)) is not None:
        results.append(("You", yours))
    lines = text_table(
        [(who, pretty(end), _change(end, replay.money)) for who, end in results], {1}
    )
    if replay.no_maximum == AT_A_NAMED_TABLE:
        return lines
    if replay.no_maximum:
        return [f"There is no best possible amount: {replay.no_maximum}.", *lines]
    if replay.bet is not None and _bets(replay) != {replay.bet}:
        lines.append(f"The first two bet {pretty(replay.bet)} on every round, and you did not.")
    if replay.verdict and replay.verdict.table != PUZZLE:
        lines.append("The first two play by the puzzle's rules: no splits, and few doubles.")
    return lines


def _change(end: Money, start: Money) -> str:
    change = pretty(difference(end, start))
    return f"(+{change})" if end >= start else f"({change})"


def _unpriced(review: Review, in_full: bool) -> list[str]:
    if not (rounds := review.unpriced):
        return []
    shown = rounds if in_full else rounds[:_UNPRICED_SHOWN]
    return [
        f"Counted in the result, but not priced in full: {count(len(rounds), 'round')}.",
        *(f"  line {each.line}: {each.reason}" for each in shown),
        *_more(len(rounds) - len(shown), "round"),
    ]


def parts(review: Review) -> list[tuple[str, Money]]:
    """List the three parts of the result, and then the result."""
    return [
        ("Best play expects", review.expected),
        ("Your mistakes", difference(0, review.mistake_cost)),
        ("Luck", review.luck),
        ("Your result", review.result),
    ]


def _parts(review: Review) -> list[str]:
    rows = [(name, signed(amount)) for name, amount in parts(review)]
    return [*text_table(rows, {1}), "", f"Luck percentile: {how_lucky(review)}"]


def how_lucky(review: Review) -> str:
    worse = review.percentile
    share = f"{worse:.{0 if 1 <= worse <= 99 else 1}f}%"
    share = {0.0: "under 0.1%", 100.0: "over 99.9%"}.get(worse, share)
    tail, luck = min(worse, 100 - worse), "poor" if worse < 50 else "good"
    if tail >= 15:
        luck = "ordinary"
    elif tail < 2.5:
        luck = f"very {luck}"
    return (
        f"{share} of nights of {count(review.rounds, 'round')} have worse luck. Yours was {luck}."
    )


def close_calls(verdict: Verdict) -> list[str]:
    if not (calls := len(verdict.review.mistakes) - len(verdict.lessons)):
        return []
    return [f"The figures include {count(calls, 'close call')} of under a hundredth of a bet."]


def _mistakes(verdict: Verdict, in_full: bool) -> list[str]:
    shown = verdict.lessons if in_full else verdict.lessons[:_MISTAKES_SHOWN]
    if not shown:
        return close_calls(verdict)
    rows = [("Line", "Your hand", "Dealer", "You chose", "Better", "Cost")] + [
        (str(m.line), hand_and_sum(m.hand), m.dealer, m.move, m.better, with_cents(m.cost))
        for m in shown
    ]
    more = _more(len(verdict.lessons) - len(shown), "mistake")
    return ["Your costliest moves:", *text_table(rows, {0, 5}), *more, *close_calls(verdict)]


def hand_and_sum(ranks: Ranks) -> str:
    """Write a hand that is still in play: `10 6 (16)`, `A 7 (soft 18)`."""
    points, soft = hand_score(ranks)
    return f"{' '.join(ranks)} ({'soft ' if soft else ''}{points})"


def _plan(title: list[str], plan: Plan, in_full: bool) -> list[list[str]]:
    ending = [f"Play stopped because {_STOPS[plan.stopped]}."]
    if not plan.rounds:
        return [ending]
    if plan.rounds[-1].outcome == "unfinished":
        ending += ["* A round that needs a card when none is left is taken to be a push."]
    return [title + _rounds(plan.rounds, in_full), ending]


def remarks(replay: Findings) -> list[str]:
    told, yours, best = replay.ended_with, _yours(replay), replay.best
    if told is not None and yours is not None and told != yours:
        return [
            f"You say you ended with {pretty(told)}, but these rounds come to {pretty(yours)}.",
            "Look for a round, a double or a change of bet that is not written down.",
        ]
    is_casino = replay.verdict and replay.verdict.table != PUZZLE
    if (
        told is None
        or not best
        or replay.money is None
        or is_casino
        or _bets(replay) != {replay.bet}
    ):
        return []
    if told > best.money:
        return [
            "You ended with more than these rules allow. Check the cards and the amounts;",
            "a split, a changed bet or leaving early would explain it too.",
        ]
    if best.money < replay.money:
        return ["Even knowing every card, playing them out had to lose money."]
    return []


def _more(hidden: int, noun: str) -> list[str]:
    return [f"  ... {count(hidden, f'more {noun}')}; --all shows them ..."] if hidden else []


def _rounds(rounds: Sequence[Round], in_full: bool) -> list[str]:
    numbered = list(enumerate(rounds, start=1))
    hidden = len(rounds) - 2 * _ROUNDS_AT_EACH_END
    cut = hidden > _ROUNDS_AT_EACH_END and not in_full
    if cut:
        del numbered[_ROUNDS_AT_EACH_END:-_ROUNDS_AT_EACH_END]
    rows = [("Round", "You", "Dealer", "Moves", "Outcome", "Money")] + [
        (
            str(number),
            _hand(each.player),
            _hand(each.dealer),
            ", ".join(each.moves) or "-",
            _OUTCOMES[each.outcome],
            pretty(each.money),
        )
        for number, each in numbered
    ]
    lines = text_table(rows, {0, 5})
    if cut:
        lines.insert(1 + _ROUNDS_AT_EACH_END, *_more(hidden, "round"))
    return lines


def _hand(ranks: Ranks) -> str:
    return f"{' '.join(ranks)} ({hand_score(ranks)[0]})" if ranks else "-"
