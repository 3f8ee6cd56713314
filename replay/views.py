"""A replay as text and as JSON."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, fields
from decimal import Decimal

from protocol.cards import VALUE_OF_RANK
from replay.money import Money, difference, plain, pretty
from replay.plan import Plan, Round
from replay.rules import Outcome, score

_ROUNDS_AT_EACH_END = 10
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


@dataclass(frozen=True)
class Replay:
    cards: int
    bet: Money
    money: Money
    best: Plan
    basic: Plan
    ended_with: Money | None


def as_json(replay: Replay) -> str:
    return _json(
        {
            "format": 1,
            "bet": replay.bet,
            "money": replay.money,
            "max_money": replay.best.money,
            "basic_strategy_money": replay.basic.money,
            "ended_with": replay.ended_with,
            "stopped": replay.best.stopped,
            "rounds": list(replay.best.rounds),
        }
    )


def _json(value: object) -> str:
    """The json module can write a Decimal only as a float or a string."""
    if isinstance(value, Round):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, dict):
        return "{" + ", ".join(f'"{key}": {_json(each)}' for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_json, value)) + "]"
    return plain(value) if isinstance(value, Decimal) else json.dumps(value)


def as_text(replay: Replay, *, every_round: bool) -> str:
    best = replay.best
    cards = f"{replay.cards:,} card{'s' * (replay.cards != 1)}"
    lines = [f"{cards}, bet {pretty(replay.bet)}, starting money {pretty(replay.money)}", ""]
    results = [("Best possible", best.money), ("Basic strategy", replay.basic.money)]
    if replay.ended_with is not None:
        results.append(("You", replay.ended_with))
    lines += _table([(name, pretty(end), _change(end, replay.money)) for name, end in results], {1})
    if best.rounds:
        lines += ["", *_rounds(best.rounds, every_round)]
    lines += ["", f"Play stopped because {_STOPS[best.stopped]}."]
    if best.rounds and best.rounds[-1].outcome == "unfinished":
        lines += ["* A round that needs a card when none is left is taken to be a push."]
    if replay.ended_with is not None:
        lines += ["", _comparison(replay, replay.ended_with)]
    lines += [
        "",
        "The best line knows every card in advance; basic strategy is the fair comparison.",
        "One different move shifts all later cards, so one sequence cannot tell luck from skill.",
        "Limits: one seat, a fixed bet, and no splits, insurance or surrender.",
    ]
    return "\n".join(lines)


def _change(end: Money, start: Money) -> str:
    return f"({'+' * (end >= start)}{pretty(difference(end, start))})"


def _comparison(replay: Replay, yours: Money) -> str:
    basic = replay.basic.money
    if yours > replay.best.money:
        return (
            "You ended with more than these rules allow. Check the cards and the amounts;"
            "\na split, a changed bet or leaving early would explain it too."
        )
    if yours == basic:
        verdict = "You ended with the same as basic strategy on these cards."
    else:
        gap = pretty(difference(max(yours, basic), min(yours, basic)))
        side = "more" if yours > basic else "less"
        verdict = f"You ended with {gap} {side} than basic strategy on these cards."
    if replay.best.money < replay.money:
        return f"{verdict}\nEven knowing every card, playing them out had to lose money."
    return verdict


def _rounds(rounds: Sequence[Round], every_round: bool) -> list[str]:
    numbered = list(enumerate(rounds, start=1))
    hidden = len(rounds) - 2 * _ROUNDS_AT_EACH_END
    cut = hidden > _ROUNDS_AT_EACH_END and not every_round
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
        lines.insert(1 + _ROUNDS_AT_EACH_END, f"  ... {hidden:,} more rounds; --all shows them ...")
    return lines


def _hand(ranks: Sequence[str]) -> str:
    total, _ = score([VALUE_OF_RANK[rank] for rank in ranks])
    return f"{' '.join(ranks)} ({total})" if ranks else "-"


def _table(rows: Sequence[Sequence[str]], right_aligned: set[int]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    layout = "  ".join(f"{{:{'<>'[at in right_aligned]}{n}}}" for at, n in enumerate(widths))
    return [layout.format(*row).rstrip() for row in rows]
