"""The check of a run: which steps it holds, and the first thing that is wrong.

A step holds in any of three ways:

1. None of the player's moves is wrong for it. A move is wrong only if the step forbids it, no later
   step makes it, and perfect play does not make it either.
2. The player's skill is at least that of the step's built-in player, on the same shuffles.
3. In a lab with step 5, where a plan may leave any move, the step is 3b or 4 and its function
   answers every question rightly.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from dealer.answers import Answers
from dealer.check.findings import Check, Evidence, Part, Verdict
from dealer.check.questions import QuestionChecker
from dealer.check.working import WorkingChecker, simplicity
from dealer.lab.questions import FEW_CARDS
from dealer.lab.steps import Step, hard_limit, step_broken_by
from dealer.record import Game, Record
from protocol.expectation import gain, mean_after_hit
from protocol.rules import HIT, STAND, Move, Position

_PARTS: tuple[Part, ...] = "sum", "left", "pays", "mean"
_ADVANCED_PARTS: tuple[Part, ...] = *_PARTS, "search", "deck"
_WORTH_NAMING = 0.05  # A smaller cost can come from a player's rounding of the average.


class _WrongMove(NamedTuple):
    game: int
    position: Position
    move: Move
    cost: float


class _WrongMoves:
    """Keeps what is needed to show some wrong moves, in constant memory."""

    def __init__(self) -> None:
        self.times = self.most_left = 0
        self.examples: list[_WrongMove] = []
        """The first of the moves, and each that was then the simplest so far."""

    def add(self, made: _WrongMove) -> None:
        self.times += 1
        self.most_left = max(self.most_left, sum(made.position.left))
        if not self.examples or simplicity(made.position) < simplicity(self.examples[-1].position):
            self.examples.append(made)


class Checker:
    """Takes a run's games in order, with the one that it failed in.

    Without `answers`, as in the kit on cards of its own, no move can be called wrong.
    """

    def __init__(self, record: Record, steps: tuple[Step, ...], answers: Answers | None) -> None:
        self._is_finished = record.ending.status == "ok"
        self._steps = steps
        self._answers = answers
        self._search = answers.search if answers else None
        self._low = hard_limit(record.rules)
        self._is_advanced = "4" in steps
        self._values_decks = self._is_advanced and any(a.working.deck for a in record.answers)
        self._working = WorkingChecker(record, answers)
        self._departures: Counter[Step] = Counter()
        """The moves that each step is the first to forbid, even if perfect play makes them."""
        self._hits_deeper = False
        """Whether it makes a hit that only a search of the whole hand supports."""
        self._wrong: defaultdict[Step, _WrongMoves] = defaultdict(_WrongMoves)
        self._last_cards: list[_WrongMove] = []
        """The costly moves with a few cards left, from a player that values decks."""

    def add(self, game: Game) -> None:
        self._working.add(game)
        for at, move in game.decisions:
            # Most moves are hits on a low sum, which every step makes.
            if move == STAND or (move == HIT and at.total > self._low):
                self._judge(game.number, at, move)
            if self._values_decks and self._answers and sum(at.left) <= FEW_CARDS:
                cost = self._answers.cost(at, move)
                if cost > _WORTH_NAMING:
                    self._last_cards.append(_WrongMove(game.number, at, move, cost))

    def check(self, questions: QuestionChecker, is_beyond: Callable[[Step], bool]) -> Check:
        """Give the verdict. `is_beyond` says whether the run has the skill of a step's player."""

        def holds_by_play(step: Step) -> bool:
            if not self._answers:
                return step != "4" and all(each > step for each in self._departures)
            is_clean = all(each > step for each in self._wrong)
            return is_clean or (self._is_finished and is_beyond(step))

        found = self._check_working(questions)
        by_play = tuple(takewhile(holds_by_play, self._steps))
        if by_play != self._steps and self._answers:
            step = max(self._steps[len(by_play)], self._step_attempted(found))
            found = self._with_evidence(found, step, self._answers)
        if not self._is_finished:
            return found
        held = max(by_play, self._held_by_answers(questions), key=len)
        found = replace(found, held=held, held_by_answers=held != by_play)
        if not self._answers:
            return replace(found, unjudged=self._departures.total())
        return self._with_last_steps(found, by_play == self._steps, self._answers)

    def _judge(self, game: int, position: Position, move: Move) -> None:
        if step := step_broken_by(position, move, self._steps[-1], self._search):
            self._departures[step] += 1
            if self._answers and (cost := self._answers.cost(position, move)):
                self._wrong[step].add(_WrongMove(game, position, move, cost))
        elif move == HIT and gain(position) < 0:
            self._hits_deeper = True

    def _held_by_answers(self, questions: QuestionChecker) -> tuple[Step, ...]:
        if not self._is_advanced or questions.is_wrong("mean"):
            return ()
        if questions.answers_rightly("search"):
            return self._steps
        return self._steps[:-1] if questions.answers_rightly("mean") else ()

    def _with_last_steps(self, found: Check, all_hold: bool, answers: Answers) -> Check:
        """Say how a finished run stands to the handout's last steps."""
        if self._is_advanced and not self._departures:
            found = replace(found, plays_exactly="4")
        elif self._departures.keys() <= {"4"} and not self._hits_deeper:
            found = replace(found, plays_exactly="3b")
        if all_hold and self._departures:
            found = replace(found, beyond="optimal")
        elif all_hold and self._hits_deeper and not self._is_advanced:
            found = replace(found, beyond="search")
        if self._last_cards and found.working["deck"] == "right":
            costliest = max(self._last_cards, key=lambda each: each.cost)
            case = _evidence("4", costliest, answers, len(self._last_cards), FEW_CARDS)
            found = replace(found, last_cards=case)
        return found

    def _step_attempted(self, found: Check) -> Step:
        """Give the latest step whose function is written. A bug there breaks earlier steps too."""
        latest: dict[Part, Step] = {"search": "4", "mean": "3b", "left": "3a"}
        for part, step in latest.items():
            if found.working.get(part, "not_reported") != "not_reported":
                return step
        return "2" if any(each.soft is not None for each in self._working.reports["sum"]) else "1"

    def _with_evidence(self, found: Check, step: Step, answers: Answers) -> Check:
        wrong = [moves for each, moves in self._wrong.items() if each <= step]
        times, most_left = sum(each.times for each in wrong), max(each.most_left for each in wrong)
        examples = [made for each in wrong for made in each.examples]
        first = min(examples, key=lambda made: (made.game, len(made.position.hand)))
        simplest = min(examples, key=lambda made: simplicity(made.position))
        return replace(
            found,
            first_wrong=found.first_wrong or "move",
            evidence=_evidence(step, first, answers, times, most_left),
            simplest=_evidence(step, simplest, answers, times, most_left),
        )

    def _check_working(self, questions: QuestionChecker) -> Check:
        """Judge each part of the working, and find the first wrong number or count."""
        working, counts = self._working, self._working.counts
        parts = _ADVANCED_PARTS if self._is_advanced else _PARTS
        verdicts = {part: self._verdict(part, questions) for part in parts}
        unwritten = tuple(part for part in parts if part in questions.unwritten)
        # Right moves from wrong counts mean that `left` is put to some other use.
        has_other_use = not self._departures and working.cause("left") in (None, "wrong_deck")
        if counts and counts.verdict == "not_tracking":
            unwritten += ("left",)
        elif counts and counts.verdict == "wrong" and has_other_use:
            counts = None
        elif counts:
            verdicts["left"] = "wrong" if counts.verdict == "wrong" else "right"
        found = Check(asked=self._steps, working=verdicts, counts=counts, unwritten=unwritten)

        if not (wrong := [part for part in parts if verdicts[part] == "wrong"]):
            return found
        # A function that changes the counts makes them wrong in the games too, and is the cause.
        changing = [part for part in wrong if questions.changes_counts(part)]
        part = changing[0] if changing and wrong[0] == "left" else wrong[0]
        # A question shows a search best, and many games show the formula behind a mean.
        prefers_questions = questions.is_wrong(part) and (part == "search" or part in changing)
        number = None if prefers_questions else working.simplest_wrong(part)
        if number or part == "left":
            cause = working.cause(part)
            return replace(found, first_wrong=part, wrong_number=number, likely_cause=cause)
        return replace(found, first_wrong=part, wrong_number=questions.simplest_wrong(part))

    def _verdict(self, part: Part, questions: QuestionChecker) -> Verdict:
        reports = self._working.reports[part]
        if questions.is_wrong(part) or any(each.is_wrong for each in reports):
            return "wrong"
        return "right" if reports or questions.answers_rightly(part) else "not_reported"


def _evidence(
    step: Step, made: _WrongMove, answers: Answers, times: int, most_left: int
) -> Evidence:
    game, position, move, _ = made
    return Evidence(
        step=step,
        game=game,
        **position._asdict(),
        move=move,
        expected=STAND if move == HIT else HIT,
        mean_after_hit=mean_after_hit(position),
        reward_for_standing=position.rules.reward(position.total),
        times=times,
        most_left=most_left,
        worths=answers.worths(position),
        hit_worth=answers.search(position) if step == "4" and gain(position) <= 0 else None,
    )
