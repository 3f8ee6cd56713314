"""Who shares a place in the contest for the bonuses, and what is said about each lead."""

import json

import pytest

from tests.course.classroom.classes import (
    SEED,
    run_class,
    signing_in,
    text,
)
from tests.support import (
    hits_below,
    write,
)

pytestmark = pytest.mark.usefixtures("solution")


def test_clearly_different_players_get_no_note_about_noise():
    signing_in("a", limit=12), signing_in("b", limit=5)
    assert "within noise" not in run_class("--seed", SEED, games=2000)[1].stdout


def test_the_pairs_whose_bonus_is_in_doubt():
    for name, limit in {"a": 12, "b": 11, "c": 4}.items():
        write(f"in/{name}.py", hits_below(limit))
    _, done = run_class("--seed", SEED, "--bonuses", "3,2,1", games=1000)
    (call,) = json.loads(text("out/results.json"))["close_calls"]
    assert {*call["ahead"], *call["behind"]} == {"a", "b"}
    assert call["interval"][0] < 0 < call["difference"] < call["interval"][1]
    assert f"About --games {call['games_to_settle']} would settle it" in done.stdout
    assert "within noise" not in run_class("--bonuses", "3,3,1", games=1000)[1].stdout
