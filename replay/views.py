"""A replay as text and as JSON."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, is_dataclass
from decimal import Decimal

from protocol.text import count
from replay.money import Money, difference, plain, pretty, total
from replay.percentile import SHORT_NIGHT
from replay.plan import Plan, Round
from replay.reading import Reading
from replay.rules import Outcome, hand_score
from replay.verdict import Review

_ROUNDS_AT_EACH_END = 10
_MISTAKES_SHOWN = 5
_SET_ASIDE_SHOWN = 20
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
_ASSUMPTIONS = [
    "Moves are priced with an endless shoe (no card counting), against the dealer's first card.",
    "Limits: one seat, and no splits, insurance or surrender.",
]


@dataclass(frozen=True)
class Replay:
    reading: Reading
    bet: Money
    money: Money
    best: Plan | None
    """None, like `basic`, if a card is unseen."""
    basic: Plan | None
    ended_with: Money | None
    review: Review | None
    """None for a plain list of cards."""


def as_json(replay: Replay, *, with_basic: bool) -> str:
    best, basic = replay.best, replay.basic
    data = {
        "format": 1,
        "bet": replay.bet,
        "money": replay.money,
        "max_money": best and best.money,
        "basic_strategy_money": basic and basic.money,
        "ended_with": replay.ended_with,
        "stopped": best and best.stopped,
        "rounds": list(best.rounds if best else ()),
        "no_maximum": replay.reading.no_maximum,
        "review": replay.review,
    }
    if with_basic:
        data["basic_strategy_rounds"] = list(basic.rounds if basic else ())
    return _json(data)


def _json(value: object) -> str:
    """The json module can write a Decimal only as a float or a string."""
    if is_dataclass(value):
        value = {key: getattr(value, key) for key in value.__dataclass_fields__}
    if isinstance(value, dict):
        return "{" + ", ".join([f'"{key}": {_json(each)}' for key, each in value.items()]) + "}"
    if isinstance(value, list | tuple) and value and is_dataclass(value[0]):
        return "[" + ", ".join(map(_json, value)) + "]"
    return plain(value) if isinstance(value, Decimal) else json.dumps(value)


def as_text(replay: Replay, *, with_basic: bool, in_full: bool) -> str:
    review = replay.review
    sections = [[_verdict(review)] if review else [], [_heading(replay)], _results(replay)]
    if review:
        sections += [_set_aside(review, in_full), _parts(review), _mistakes(review, in_full)]
    if replay.best and replay.basic:
        titled = with_basic or review is not None
        sections += _plan("The best line, knowing every card:" * titled, replay.best, in_full)
        if with_basic:
            sections += _plan("Basic strategy on the same cards:", replay.basic, in_full)
    sections += [_remarks(replay), _ASSUMPTIONS if review else _NO_VERDICT]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _verdict(review: Review) -> str:
    """It holds no figure, since the most money is the first."""
    if not review.rounds:
        return "There is no round to judge."
    if not review.mistakes:
        if review.luck < 0:
            return "You were unlucky, not bad: you made no mistake."
        return "You were neither unlucky nor bad: luck was with you, and you made no mistake."
    if review.luck >= 0:
        return "You were not unlucky: luck was with you, but you made mistakes."
    if total([review.luck, review.mistake_cost]) < 0:
        return "You were more unlucky than bad: luck cost you more than your mistakes did."
    return "You were more bad than unlucky: your mistakes cost you more than luck did."


def _heading(replay: Replay) -> str:
    size = count(len(replay.reading.ranks), "card")
    if replay.review:
        size = f"{count(replay.review.rounds, 'round')}, {size}"
    lowest, highest = _bets(replay)
    bet = f"bet {pretty(lowest)}"
    if lowest != highest:
        bet = f"bets {pretty(lowest)} to {pretty(highest)}"
    return f"{size}, {bet}, starting money {pretty(replay.money)}"


def _bets(replay: Replay) -> tuple[Money, Money]:
    """The lowest and the highest."""
    night = replay.reading.night
    bets = {played.bet for played in night.rounds} if night else ()
    return min(bets, default=replay.bet), max(bets, default=replay.bet)


def _yours(replay: Replay) -> Money | None:
    """What the rounds come to, or else what the user says."""
    return total([replay.money, replay.review.result]) if replay.review else replay.ended_with


def _results(replay: Replay) -> list[str]:
    results = []
    if replay.best and replay.basic:
        results += [("Best possible", replay.best.money), ("Basic strategy", replay.basic.money)]
    if (yours := _yours(replay)) is not None:
        results.append(("You", yours))
    rows = [(who, pretty(end), _change(end, replay.money)) for who, end in results]
    lines = _table(rows, {1})
    if why := replay.reading.no_maximum:
        lines.insert(0, f"There is no best possible amount: {why}.")
    elif _bets(replay) != (replay.bet, replay.bet):
        lines.append(f"The first two bet {pretty(replay.bet)} on every round, and you did not.")
    return lines


def _change(end: Money, start: Money) -> str:
    return f"({'+' * (end >= start)}{pretty(difference(end, start))})"


def _cents(amount: Money) -> str:
    return pretty(amount) + ".00" * isinstance(amount, int)


def _set_aside(review: Review, in_full: bool) -> list[str]:
    if not review.set_aside:
        return []
    shown = review.set_aside if in_full else review.set_aside[:_SET_ASIDE_SHOWN]
    return [
        f"Set aside, and left out of every figure: {count(len(review.set_aside), 'round')}.",
        *(f"  line {each.line}: {each.reason}" for each in shown),
        *_more(len(review.set_aside) - len(shown), "round"),
    ]


def _parts(review: Review) -> list[str]:
    if not review.rounds:
        return []
    parts = [
        ("Best play expects", review.expected),
        ("Your mistakes", difference(0, review.mistake_cost)),
        ("Luck", review.luck),
        ("Your result", review.result),
    ]
    lines = _table([(name, "+" * (amount > 0) + _cents(amount)) for name, amount in parts], {1})
    worse = review.percentile
    share = f"{worse:.{0 if 1 <= worse <= 99 else 1}f}%"
    share = {0.0: "under 0.1%", 100.0: "over 99.9%"}.get(worse, share)
    nights = f"nights of {count(review.rounds, 'round')}"
    lines += ["", f"Luck percentile: {share} of {nights} have worse luck. {_how_unusual(worse)}"]
    if review.rounds < SHORT_NIGHT:
        lines.append("So short a night ties with many others. Its place among them is by lot.")
    return lines


def _how_unusual(percentile: float) -> str:
    tail = min(percentile, 100 - percentile)
    if tail >= 15:
        return "Yours was ordinary."
    return f"Yours was {'very ' * (tail < 2.5)}{'poor' if percentile < 50 else 'good'}."


def _mistakes(review: Review, in_full: bool) -> list[str]:
    shown = review.mistakes if in_full else review.mistakes[:_MISTAKES_SHOWN]
    if not shown:
        return []
    rows = [("Line", "Your hand", "Dealer", "You chose", "Better", "Cost")] + [
        (str(m.line), _hand(m.hand, "soft "), m.dealer, m.move, m.better, _cents(m.cost))
        for m in shown
    ]
    more = _more(len(review.mistakes) - len(shown), "mistake")
    return ["Your costliest moves:", *_table(rows, {0, 5}), *more]


def _plan(title: str, plan: Plan, in_full: bool) -> list[list[str]]:
    ending = [f"Play stopped because {_STOPS[plan.stopped]}."]
    if not plan.rounds:
        return [ending]
    if plan.rounds[-1].outcome == "unfinished":
        ending += ["* A round that needs a card when none is left is taken to be a push."]
    return [[title] * bool(title) + _rounds(plan.rounds, in_full), ending]


def _remarks(replay: Replay) -> list[str]:
    told, yours, best = replay.ended_with, _yours(replay), replay.best
    if told is not None and yours is not None and told != yours:
        return [
            f"You say you ended with {pretty(told)}, but these rounds come to {pretty(yours)}.",
            "Look for a round that is missing or set aside, or an unmarked double or bet.",
        ]
    if told is None or not best or _bets(replay) != (replay.bet, replay.bet):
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
    lines = _table(rows, {0, 5})
    if cut:
        lines.insert(1 + _ROUNDS_AT_EACH_END, *_more(hidden, "round"))
    return lines


def _hand(ranks: tuple[str, ...], if_soft: str = "") -> str:
    points, soft = hand_score(ranks)
    return f"{' '.join(ranks)} ({if_soft * soft}{points})" if ranks else "-"


def _table(rows: Sequence[Sequence[str]], right_aligned: set[int]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    layout = "  ".join(f"{{:{'<>'[at in right_aligned]}{n}}}" for at, n in enumerate(widths))
    return [layout.format(*row).rstrip() for row in rows]
