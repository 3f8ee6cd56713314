"""Results as JSON objects."""

from dataclasses import fields, is_dataclass
from typing import Any

from dealer.reports.words import mark_that_counts
from dealer.score.comparison import Comparison
from dealer.score.result import Result
from protocol.cards import RANKS, VALUES
from protocol.rules import LAB_RULES

FORMAT = 1

_NESTED = "review", "check", "scheme", "sums"
_ONLY_FOR_OUR_VIEWS = (
    "states",
    "passes",
    "plays_exactly",
    "more_games",
    "simplest",
    "worths",
    "cards_left",
    "in_common",
    "own_worths",
)
_LEFT_OUT_IF_NONE = (
    "blame",
    "staff_advice",
    "grade_note",
    "step_mark",
    "printed",
    "hit_worth",
    "handout",
    "handout_times",
    "handout_mistakes",
)


def result_to_json(result: Result) -> dict[str, Any]:
    data = {"format": FORMAT, **_object(result)}
    if mark := mark_that_counts(result):
        data["grade_note"] = f"{result.grade_note or ''} {mark}".lstrip()
    if result.rules == LAB_RULES:
        del data["rules"]
    if result.review:
        data |= _object(result.review)
    if check := result.check:
        data |= {"steps": check.steps, "outscored": list(check.outscored), **_object(check)}
        if check.counts and check.counts.verdict != "wrong":
            data["counts"] = {"verdict": check.counts.verdict}
    return data


def comparison_to_json(comparison: Comparison) -> dict[str, Any]:
    players = {"a": result_to_json(comparison.a), "b": result_to_json(comparison.b)}
    return {"format": FORMAT, **_object(comparison), **players}


def _object(value: Any) -> dict[str, Any]:
    found = {field.name: getattr(value, field.name) for field in fields(value)}
    return {
        key: _value(key, each)
        for key, each in found.items()
        if key not in (*_NESTED, *_ONLY_FOR_OUR_VIEWS)
        and not (key in _LEFT_OUT_IF_NONE and each is None)
    }


def _value(key: str, value: Any) -> Any:
    if key in ("hand", "last_hand"):
        return [f"{card.rank} {card.suit}" for card in value]
    if key in ("left", "told", "left_after") and value:
        return {RANKS[each - 1]: value[each] for each in VALUES}
    if is_dataclass(value):
        return _object(value)
    return [_value("", each) for each in value] if isinstance(value, tuple) else value
