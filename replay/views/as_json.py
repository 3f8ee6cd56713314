"""A night, a chart or a hand's odds as JSON."""

import json
from collections.abc import Mapping
from dataclasses import is_dataclass
from decimal import Decimal

from replay.casino import PUZZLE, CasinoTable, Move
from replay.money import plain
from replay.odds import WrittenPosition, insurance_on, round_worth
from replay.sign import full_sign
from replay.strategy import LEGEND, Chart, as_dicts, name_of_value
from replay.views import sentences
from replay.views.findings import Findings

_FORMAT = 1


def replay(findings: Findings, *, with_basic: bool) -> str:
    best = findings.best
    basic = findings.basic
    verdict = findings.verdict
    data = {
        "format": _FORMAT,
        "bet": findings.bet,
        "money": findings.money,
        "max_money": best and best.money,
        "basic_strategy_money": basic and basic.money,
        "ended_with": findings.ended_with,
        "stopped": best and best.stopped,
        "rounds": best.rounds if best else (),
        "no_maximum": findings.no_maximum,
        "review": verdict and verdict.review,
        "table": verdict and _sign(verdict.night.table),
        "assumed": verdict and sentences.assumptions(findings, verdict),
        "columns": findings.columns,
    }
    if with_basic:
        data["basic_strategy_rounds"] = basic.rounds if basic else ()
    return _exact_json(data)


def odds(table: CasinoTable, asked: WrittenPosition, worths: Mapping[Move, float]) -> str:
    hands = [list(map(name_of_value, hand)) for hand in asked.position.hands]
    data = {
        "format": _FORMAT,
        "table": _sign(table),
        "hand": asked.ranks,
        "mean_of": None if asked.ranks else hands,
        "dealer": asked.upcard,
        "moves": worths,
        "insurance": insurance_on(table, asked.position),
    }
    return json.dumps(data)


def chart(strategy: Chart) -> str:
    data = {
        "format": _FORMAT,
        "table": _sign(strategy.table),
        "house_edge": -round_worth(strategy.table),
        "chart": as_dicts(strategy),
        "legend": LEGEND,
    }
    return json.dumps(data)


def _sign(table: CasinoTable) -> str | None:
    return None if table == PUZZLE else full_sign(table)


def _exact_json(value: object) -> str:
    """Write JSON with exact amounts, where the json module would make a float or a string."""
    if is_dataclass(value):
        value = {key: getattr(value, key) for key in value.__dataclass_fields__}
    if isinstance(value, dict):
        return "{" + ", ".join(f'"{key}": {_exact_json(value[key])}' for key in value) + "}"
    if isinstance(value, list | tuple) and value and is_dataclass(value[0]):
        return "[" + ", ".join(map(_exact_json, value)) + "]"
    return plain(value) if isinstance(value, Decimal) else json.dumps(value)
