"""Who shares a place in the contest for the bonuses, and what is said about each lead."""

from dataclasses import replace

import pytest

from course.classroom.reports.as_json import class_to_json
from course.classroom.reports.feedback import letter_of
from course.classroom.reports.staff import About, class_page, paragraphs
from course.classroom.results.places import Contest, Entrant
from course.classroom.results.run import Run
from dealer.check.findings import Check
from dealer.lab.scheme import Scheme
from player.strategies import aces, lookahead, starter
from tests.course.classroom.classes import (
    SEED,
)
from tests.course.classroom.played import (
    hitting_on_ties,
    played,
    ranked,
    shuffles_by,
    with_an_endgame,
)

pytestmark = pytest.mark.usefixtures("solution")
NOISE = Scheme(rank_by="skill", ties="noise")
ABOUT = About(layout="any")


def finished(strategies, games):
    return {name: played(strategy, games) for name, strategy in strategies.items()}


def hitting_below(limit):
    return lambda at: "hit" if at.total - 10 * at.soft < limit else "stand"


def placed(runs, scheme):
    entrants = {name: Entrant(run, ()) for name, run in runs.items()}
    places = Contest(scheme, shuffles_by(scheme.rank_by)).places(list(entrants.values()))
    return {name: places[entrant] for name, entrant in entrants.items()}


def bonuses(runs, scheme):
    return {name: place.bonus for name, place in placed(runs, scheme).items()}


def test_correct_players_share_their_places_and_a_better_endgame_wins():
    correct = {
        ">": lookahead,
        ">=": hitting_on_ties(lambda at: True),
        "soft": hitting_on_ties(lambda at: at.soft),
        "odd": hitting_on_ties(lambda at: at.total % 2),
    }
    runs = finished({**correct, "endgame": with_an_endgame(lookahead, 12), "aces": aces}, 10_000)
    shared = dict.fromkeys(correct, (80 + 60 + 40 + 20) / 4)
    assert bonuses(runs, NOISE) == {"endgame": 100, **shared, "aces": 0}
    exact = bonuses(runs, replace(NOISE, ties="exact"))
    assert sorted(exact.values()) == [0, 20, 40, 60, 80, 100]


@pytest.mark.parametrize(
    "averages, ranks",
    [
        ([1.0, 0.9, 0.8], [1, 1, 1]),
        # Each is close to the next, but that does not tie the first to the last.
        ([2.0, 1.4, 0.5], [1, 1, 3]),
        ([2.0, 1.1, 0.5], [1, 2, 2]),
        ([4.0, 3.2, 2.3, 1.6, 0.9], [1, 1, 3, 3, 5]),
        # Below the last bonus only equal scores share.
        ([20, 18, 16, 14, 12, 1.1, 1.0, 1.0], [1, 2, 3, 4, 5, 6, 7, 7]),
        # Those in brackets follow step 3b, and are never parted.
        ([2.5, [2.0], [0.5], -2], [1, 2, 2, 4]),
        ([[4.0], 2.0, [0.0]], [1, 1, 1]),
    ],
)
def test_a_chain_of_close_players_is_cut_at_its_widest_gap(averages, ranks):
    """Two of these can be told apart if they differ by more than 1."""
    result = played(starter, 1).result
    runs = {}
    for number, average in enumerate(averages):
        check = Check()
        if isinstance(average, list):
            (average,) = average
            check = played(lookahead, 50).result.check
        interval = average - 0.5, average + 0.5
        figures = replace(result, average=average, interval=interval, check=check)
        runs[number] = Run(figures)
    places = placed(runs, Scheme(ties="noise"))
    assert [places[number].rank for number in runs] == ranks


@pytest.mark.parametrize("ties", ["exact", "noise"])
def test_a_run_too_short_for_an_interval_goes_by_the_scores(ties):
    runs = finished({"good": aces, "reckless": lambda at: "hit"}, 100)
    places = placed(runs, Scheme(ties=ties))
    assert (places["good"].bonus, places["reckless"].bonus) == (100, 80)
    assert places["good"].lead.verdict == "too_short"


def test_what_is_said_about_a_lead_within_noise():
    limits = {"a": 12, "b": 11, "c": 14}
    runs = {name: played(hitting_below(limit), 1000, SEED) for name, limit in limits.items()}
    results = ranked(runs, bonuses=(3, 2, 1))
    (call,) = class_to_json(results, ABOUT)["close_calls"]
    assert {*call["ahead"], *call["behind"]} == {"a", "b"}
    assert call["interval"][0] < 0 < call["difference"] < call["interval"][1]
    assert f"About --games {call['games_to_settle']} would settle it" in str(
        paragraphs(results, ABOUT)
    )
    assert "within noise" not in str(paragraphs(ranked(runs, bonuses=(3, 3, 1)), ABOUT))

    results = ranked(runs, bonuses=(3, 2, 1), ties="noise")
    assert {each.label: each.bonus for each in results.standings} == {"a": 2.5, "b": 2.5, "c": 1}
    assert "cut at its widest gap" in class_page(results, ABOUT)
    feedback = letter_of(results.standings[1], results).text
    assert "shared with 1 other, with a bonus of 2.5." in feedback
