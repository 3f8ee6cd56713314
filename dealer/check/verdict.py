"""The one function that gives a check's verdict, from facts that have all been gathered.

- A step *holds* if the moves obey it, and is *outscored* if they do not but score as well.
- In a lab with step 5, a plan may leave any move. So step 4's mark, or else step 3b's, is *kept* if
  all the working up to that step is right and the run scores at least as well as step 3a.
- The first wrong part of the working is shown. Only if there is none is a wrong move shown.
"""

from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from dealer.answers import Answers
from dealer.check import evidence
from dealer.check.answered import Answered
from dealer.check.decisions import Choice
from dealer.check.estimates import (
    has_a_wrong_error,
    has_other_features,
    has_weak_features,
    is_for_step_5a,
    is_for_the_learned_search,
)
from dealer.check.findings import (
    Band,
    Check,
    Counts,
    Evidence,
    Gap,
    Learning,
    State,
    Verdict,
    WrongNumber,
)
from dealer.check.moves import Moves, Stretch
from dealer.check.reported import Reported
from dealer.lab.steps import PLANNING_STEPS, Step
from dealer.table import LAB_GAMES
from protocol.cards import DECK
from protocol.parts import PARTS

FLOOR: Step = "3a"
"""A run must score as well as this step for a later step's mark to be kept."""

_ENOUGH_WRONG_MOVES = 5
_FAULTS_OF_LEARNING = {
    "features": [has_other_features, has_weak_features],
    "estimate": [has_a_wrong_error],
}

_Working = dict[str, Verdict]


@dataclass(frozen=True, kw_only=True)
class Facts:
    steps: tuple[Step, ...]
    """The lab's, up to the last one that is required."""
    games: int
    """How many were finished."""
    is_finished: bool
    answers: Answers | None
    """For the cards of the run."""
    moves: Moves
    reported: Reported
    answered: Answered
    learning: Learning | None
    learned_choices: list[Choice]
    """Some of its moves, beside its own learned numbers for them."""
    scores_as_well_as: tuple[Step, ...]
    """Among FLOOR and the steps that its moves do not obey."""

    @property
    def is_advanced(self) -> bool:
        return "4" in self.steps

    @property
    def choices_of_step_5a(self) -> list[Choice]:
        return [each for each in self.learned_choices if is_for_step_5a(each.made.position)]

    @property
    def choices_of_step_5c(self) -> list[Choice]:
        choices = self.learned_choices
        return [each for each in choices if is_for_the_learned_search(each.made.position)]


def check_of(facts: Facts) -> Check:
    counts = _counts(facts)
    working = _working(facts, counts)
    wrong_part = _first_wrong_part(facts, working)
    reached = _reached(facts)
    failing = _failing_step(facts, reached, working)
    earliest, simplest = _wrong_moves(facts, failing, working)
    last_cards = _last_cards(facts, working)
    disobeyed = None if wrong_part else evidence.against_its_own_search(facts.choices_of_step_5c)
    shown = _move_to_show(facts, simplest, last_cards, disobeyed)
    states = _states(facts, reached, failing) | _planning_states(facts, working, disobeyed)
    kept = _kept_step(facts, reached, working)
    first_wrong = wrong_part or ("move" if shown else None)
    is_judged_in_games = bool(wrong_part) and not _is_shown_by_a_question(facts, wrong_part)
    return Check(
        states=states if facts.is_finished else dict.fromkeys(states, "open"),
        kept_by_answers=kept,
        passes=facts.is_finished and not first_wrong and _is_complete(facts, reached, working),
        plays_exactly=_plays_exactly(facts),
        beyond=_beyond(facts, reached),
        unjudged=facts.moves.departures.total() if facts.is_finished and not facts.answers else 0,
        more_games=_more_games(facts),
        evidence=earliest,
        simplest=shown,
        last_cards=last_cards,
        likely_cause=facts.reported.cause(wrong_part or "") if is_judged_in_games else None,
        working=working,
        unwritten=_unwritten(facts, working, counts),
        first_wrong=first_wrong,
        wrong_number=_wrong_number(facts, wrong_part),
        counts=counts,
        learning=facts.learning,
        gap=_gap(facts) if "4" in (*reached, kept) else None,
    )


# The working.


def _counts(facts: Facts) -> Counts | None:
    """Give what the games showed of the counts, or else what the questions did."""
    counts = facts.reported.counts or facts.answered.counts
    if not (counts and counts.verdict == "wrong" and facts.games):
        return counts
    # Right moves from wrong counts mean that `left` is put to some other use.
    has_no_slip = facts.reported.cause("left") in (None, "wrong_deck")
    return None if has_no_slip and not facts.moves.departures else counts


def _working(facts: Facts, counts: Counts | None) -> _Working:
    last_step = PLANNING_STEPS[-1] if facts.is_advanced else facts.steps[-1]
    parts = [name for name, part in PARTS.items() if part.step <= last_step]
    return {part: _verdict(facts, part, counts) for part in parts}


def _verdict(facts: Facts, part: str, counts: Counts | None) -> Verdict:
    if part == "left":
        return counts.verdict if counts and counts.verdict != "not_tracking" else "not_reported"
    was_asked = facts.answered.has_judged(part)
    # A player that takes no questions about decks may be reporting estimates.
    was_reported = bool(facts.reported.reports[part]) and (was_asked or part != "deck")
    if facts.answered.is_wrong(part) or (was_reported and facts.reported.is_wrong(part)):
        return "wrong"
    if facts.learning and any(test(facts.learning) for test in _FAULTS_OF_LEARNING.get(part, ())):
        return "wrong"
    return "right" if was_asked or was_reported else "not_reported"


def _unwritten(facts: Facts, working: _Working, counts: Counts | None) -> tuple[str, ...]:
    unwritten = facts.answered.unwritten - {"left"}
    if counts and counts.verdict == "not_tracking":
        unwritten |= {"left"}
    return tuple(part for part in working if part in unwritten)


def _first_wrong_part(facts: Facts, working: _Working) -> str | None:
    wrong = [part for part, verdict in working.items() if verdict == "wrong"]
    # A function that changes the counts makes them wrong in the games too, and is the cause.
    if wrong[:1] == ["left"]:
        return next(filter(facts.answered.changes_its_input, wrong), "left")
    return wrong[0] if wrong else None


def _is_shown_by_a_question(facts: Facts, part: str | None) -> bool:
    """Tell whether a wrong part is shown by a question, and not by a game.

    A question has few enough cards to show a whole search. The games show the other parts better,
    as their many reports reveal the formula or the slip behind them.
    """
    if not (part and facts.answered.is_wrong(part)):
        return False
    is_clearer = PARTS[part].is_recursive or facts.answered.changes_its_input(part)
    return is_clearer or not facts.reported.is_wrong(part)


def _wrong_number(facts: Facts, part: str | None) -> WrongNumber | None:
    if part and _is_shown_by_a_question(facts, part):
        from dealer.check.narrowing import simplest_wrong  # A right player need not wait for it.

        return simplest_wrong(facts.answered.judged[part], facts.answered.leaves(part))
    if part and facts.reported.is_wrong(part):
        return facts.reported.simplest_wrong(part)
    return None


def _is_right_up_to(step: Step, facts: Facts, working: _Working) -> bool:
    """Tell whether every part that a step needs is right, and its last was put to the questions."""
    needed = [part for part in working if PARTS[part].step <= step]
    are_right = all(working[part] == "right" for part in needed)
    return are_right and facts.answered.has_judged(needed[-1])


# The steps.


def _reached(facts: Facts) -> tuple[Step, ...]:
    def is_reached(step: Step) -> bool:
        return facts.moves.obeys(step) or step in facts.scores_as_well_as

    return tuple(takewhile(is_reached, facts.steps))


def _failing_step(facts: Facts, reached: tuple[Step, ...], working: _Working) -> Step | None:
    """Name the step that the student is working on, if it is not reached.

    That is the latest step whose function is written, as a bug there breaks earlier steps too.
    """
    if reached == facts.steps or not facts.answers:
        return None
    written = {PARTS[part].step for part, verdict in working.items() if verdict != "not_reported"}
    if any(report.soft is not None for report in facts.reported.reports["sum"]):
        written.add("2")
    unreached = facts.steps[len(reached) :]
    return max((step for step in unreached if step in written), default=unreached[0])


def _states(facts: Facts, reached: tuple[Step, ...], failing: Step | None) -> dict[str, State]:
    states: dict[str, State] = dict.fromkeys(facts.steps, "open" if facts.answers else "unjudged")
    for step in reached:
        states[step] = "holds" if facts.moves.obeys(step) else "outscores"
    if failing:
        states[failing] = "fails"
    return states


def _planning_states(
    facts: Facts, working: _Working, disobeyed: Evidence | None
) -> dict[str, State]:
    """Give the rows of step 5. One that has not been started is open, and 5b never fails."""
    if not facts.is_advanced:
        return {}
    if not facts.answers:
        return dict.fromkeys(PLANNING_STEPS, "unjudged")
    states: dict[str, State] = dict.fromkeys(PLANNING_STEPS, "open")
    few = facts.moves.stretches[0].most
    perfect_up_to = _perfect_up_to(facts) if facts.moves.with_few_cards else None
    if perfect_up_to is not None and perfect_up_to >= few:
        states["5a"] = "holds"
        states["5b"] = "holds" if perfect_up_to > few else "open"
    elif working["deck"] != "not_reported":
        states["5a"] = "unjudged" if perfect_up_to is None else "fails"
    learning = [verdict for part, verdict in working.items() if PARTS[part].step == "5c"]
    if disobeyed or "wrong" in learning:
        states["5c"] = "fails"
    elif set(learning) == {"right"}:
        is_judged = facts.choices_of_step_5c and "wrong" not in working.values()
        states["5c"] = "holds" if is_judged else "unjudged"
    return states


def _kept_step(facts: Facts, reached: tuple[Step, ...], working: _Working) -> Step | None:
    if not (facts.is_advanced and FLOOR in facts.scores_as_well_as):
        return None
    later = [step for step in facts.steps if step > FLOOR and step not in reached]
    return max((step for step in later if _is_right_up_to(step, facts, working)), default=None)


def _is_complete(facts: Facts, reached: tuple[Step, ...], working: _Working) -> bool:
    """Tell whether the last required step is done. Without answers, step 4 goes by its working."""
    if facts.is_advanced and not facts.answers:
        return _is_right_up_to("4", facts, working)
    return reached == facts.steps


def _plays_exactly(facts: Facts) -> Step | None:
    moves = facts.moves
    if not (facts.is_finished and facts.answers):
        return None
    if facts.is_advanced and not moves.departures:
        return "4"
    return "3b" if moves.departures.keys() <= {"4"} and not moves.hits_deeper else None


def _beyond(facts: Facts, reached: tuple[Step, ...]) -> Literal["search", "optimal"] | None:
    if facts.is_advanced or not (facts.is_finished and facts.answers and reached == facts.steps):
        return None
    if facts.moves.departures:
        return "optimal"
    return "search" if facts.moves.hits_deeper else None


def _more_games(facts: Facts) -> int | None:
    enough = int(min(LAB_GAMES, facts.answers.most_games if facts.answers else LAB_GAMES))
    return enough if facts.is_finished and facts.games < enough else None


# The moves.


def _wrong_moves(
    facts: Facts, failing: Step | None, working: _Working
) -> tuple[Evidence | None, Evidence | None]:
    """Give the earliest and the simplest wrong move, if a step fails or a good plan hides that."""
    stretches = facts.moves.stretches
    if facts.answers and failing:
        return evidence.against_a_step(failing, stretches, facts.answers)
    # A learned value can lose to step 4 by its errors, with no bug.
    if not (facts.answers and facts.is_advanced) or working["learned"] != "not_reported":
        return None, None
    if worse := list(filter(_is_worse_than_step_4, stretches)):
        return evidence.against_a_step("4", worse, facts.answers)
    return None, None


def _is_worse_than_step_4(stretch: Stretch) -> bool:
    times = sum(each.times for each in stretch.wrong.values())
    loses_far_more = stretch.cost_of_departures > 2 * stretch.saved_by_departures
    return times >= _ENOUGH_WRONG_MOVES and loses_far_more


def _last_cards(facts: Facts, working: _Working) -> Evidence | None:
    if not (facts.answers and working.get("deck") == "right"):
        return None
    return evidence.against_step_5a(
        facts.moves.with_few_cards, facts.choices_of_step_5a, facts.answers
    )


def _move_to_show(
    facts: Facts, simplest: Evidence | None, last_cards: Evidence | None, disobeyed: Evidence | None
) -> Evidence | None:
    """Choose the wrong move to show. A faulty plan breaks step 4 too, and is then the cause."""
    planned = last_cards or disobeyed
    if not (simplest and planned):
        return simplest or planned
    _, most_left = simplest.cards_left
    is_too_early_for_a_plan = most_left >= facts.moves.stretches[-1].fewest
    return simplest if is_too_early_for_a_plan and not facts.choices_of_step_5c else planned


def _perfect_up_to(facts: Facts) -> int:
    return min(facts.moves.first_costly, default=len(DECK)) - 1


def _gap(facts: Facts) -> Gap | None:
    if not (facts.answers and facts.is_finished and facts.games):
        return None
    bands = [
        Band(
            fewest=each.fewest,
            most=each.most,
            cost=each.cost / facts.games,
            cost_of_step_4=each.cost_of_the_last_step / facts.games,
        )
        for each in facts.moves.stretches
    ]
    perfect_up_to = _perfect_up_to(facts)
    return Gap(
        optimum=facts.answers.average,
        bands=tuple(bands),
        perfect_up_to=perfect_up_to,
        next_game=facts.moves.first_costly.get(perfect_up_to + 1),
    )
