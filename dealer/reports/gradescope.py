"""Gradescope's results.json, all of which the student sees."""

import json
from dataclasses import replace
from typing import get_args

from dealer.lab.scheme import Measure
from dealer.reports import as_text
from dealer.score.result import Result


def results_json(result: Result) -> str:
    scores = {measure: result.score(measure) for measure in get_args(Measure)}
    data = {
        "score": round(result.grade or 0, 2),
        "output": as_text.full(replace(result, seed=None)),
        "output_format": "text",
        "leaderboard": [
            {"name": name, "value": round(score, 6)}
            for name, score in scores.items()
            if score is not None
        ],
    }
    return json.dumps(data, indent=1) + "\n"
