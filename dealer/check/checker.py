"""The check of a run: which steps it holds, and the first thing that is wrong.

A step holds in any of three ways:

1. None of the player's moves is wrong for it. A move is wrong only if the step forbids it, no later
   step makes it, and perfect play does not make it either.
2. The player's skill is at least that of the step's built-in player, on the same shuffles.
3. In a lab with step 5, where a plan may leave any move, the step is 3b or 4 and its function
   answers every question rightly.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from dealer.answers import Answers
from dealer.check.findings import Check, Evidence, Part, Verdict
from dealer.check.questions import QuestionChecker
from dealer.check.working import WorkingChecker, simplicity
from dealer.lab.questions import FEW_CARDS
from dealer.lab.steps import Step, first_step_against, hard_limit, step_3b_allows, step_broken_by
from dealer.record import Game, Record
from protocol.expectation import gain, mean_after_hit
from protocol.rules import HIT, QUIT, STAND, Move, Position

_PARTS: tuple[Part, ...] = "sum", "left", "pays", "mean"
_ADVANCED_PARTS: tuple[Part, ...] = *_PARTS, "search", "deck"
_WORTH_NAMING = 0.05  # A smaller cost can come from a player's rounding of the average.


class _Move(NamedTuple):
    game: int
    position: Position
    move: Move


class _WrongMoves:
    """Keeps what is needed to show some wrong moves, in constant memory."""

    def __init__(self, first: _Move) -> None:
        self.first = self.simplest = first
        self.times = self.most_left = 0

    def add(self, made: _Move) -> None:
        self.times += 1
        self.most_left = max(self.most_left, sum(made.position.left))
        if simplicity(made.position) < simplicity(self.simplest.position):
            self.simplest = made


class Checker:
    """Takes a run's games in order, with the one that it failed in.

    Without `answers`, as in the kit on cards of its own, no move can be called wrong.
    """

    def __init__(self, record: Record, steps: tuple[Step, ...], answers: Answers | None) -> None:
        self._record = record
        self._steps = steps
        self._answers = answers
        self._low = hard_limit(record.rules)
        self._is_advanced = "4" in steps
        self._working = WorkingChecker(record, answers)
        self._departures: Counter[Step] = Counter()
        """How many moves each step forbids, whether or not perfect play makes them."""
        self._deeper_hits = 0
        """How many hits only a search of the whole hand supports."""
        self._wrong: dict[Step, _WrongMoves] = {}
        self._last_cards: list[tuple[float, _Move]] = []

    def add(self, game: Game) -> None:
        self._working.add(game)
        for position, move in game.decisions:
            if move == QUIT:
                continue
            # Most moves are hits on a low sum, which every step makes.
            if move == STAND or position.total > self._low:
                self._judge(game.number, position, move)
            if self._is_advanced and self._answers and sum(position.left) <= FEW_CARDS:
                self._note_last_cards(self._answers, _Move(game.number, position, move))

    def check(self, questions: QuestionChecker, is_beyond: Callable[[Step], bool]) -> Check:
        """`is_beyond` says whether the run's skill is at least that of a step's own player."""
        found = self._with_working(Check(asked=self._steps), questions)
        finished = self._record.ending.status == "ok"

        def holds_by_play(step: Step) -> bool:
            if not self._answers:
                return step != "4" and not any(each <= step for each in self._departures)
            return not any(each <= step for each in self._wrong) or (finished and is_beyond(step))

        by_play = tuple(takewhile(holds_by_play, self._steps))
        if by_play != self._steps and self._answers:
            step = max(self._steps[len(by_play)], self._step_attempted(found))
            found = self._with_evidence(found, step, self._answers)
        if not finished:
            return found
        held = max(by_play, self._held_by_answers(questions), key=len)
        return self._with_steps(replace(found, held=held, held_by_answers=held != by_play), by_play)

    def _judge(self, game: int, position: Position, move: Move) -> None:
        answers, step = self._answers, None
        if answers:
            step = step_broken_by(position, move, self._steps[-1], answers.search)
            self._deeper_hits += move == HIT and not step and not step_3b_allows(position, move)
        elif not step_3b_allows(position, move):
            step = first_step_against(position, move)
        if not step:
            return
        self._departures[step] += 1
        if answers and answers.cost(position, move):
            made = _Move(game, position, move)
            self._wrong.setdefault(step, _WrongMoves(made)).add(made)

    def _note_last_cards(self, answers: Answers, made: _Move) -> None:
        if (cost := answers.cost(made.position, made.move)) > _WORTH_NAMING:
            self._last_cards.append((cost, made))

    def _held_by_answers(self, questions: QuestionChecker) -> tuple[Step, ...]:
        if not self._is_advanced or questions.verdict("mean") == "wrong":
            return ()
        if questions.answers_rightly("search"):
            return self._steps
        return self._steps[:-1] if questions.answers_rightly("mean") else ()

    def _with_steps(self, found: Check, by_play: tuple[Step, ...]) -> Check:
        """Say how a finished run stands to the handout's last steps."""
        if not self._answers:
            return replace(found, unjudged=self._departures.total())
        if self._departures.keys() <= {"4"} and not self._deeper_hits:
            found = replace(found, plays_exactly="3b")
        if self._is_advanced and not self._departures:
            found = replace(found, plays_exactly="4")
        if by_play == self._steps and self._departures:
            found = replace(found, beyond="optimal")
        elif by_play == self._steps and self._deeper_hits and not self._is_advanced:
            found = replace(found, beyond="search")
        if self._last_cards and found.working["deck"] == "right":
            _, costliest = max(self._last_cards, key=lambda each: each[0])
            case = _evidence("4", costliest, self._answers, len(self._last_cards), FEW_CARDS)
            found = replace(found, last_cards=case)
        return found

    def _step_attempted(self, found: Check) -> Step:
        """Give the latest step whose function is written. A bug there breaks earlier steps too."""
        latest: dict[Part, Step] = {"search": "4", "mean": "3b", "left": "3a"}
        for part, step in latest.items():
            if found.working.get(part, "not_reported") != "not_reported":
                return step
        return "2" if self._working.tells_soft else "1"

    def _with_evidence(self, found: Check, step: Step, answers: Answers) -> Check:
        wrong = [moves for each, moves in self._wrong.items() if each <= step]
        times, most_left = sum(each.times for each in wrong), max(each.most_left for each in wrong)
        first = min((each.first for each in wrong), key=lambda m: (m.game, len(m.position.hand)))
        simplest = min((each.simplest for each in wrong), key=lambda m: simplicity(m.position))
        return replace(
            found,
            first_wrong=found.first_wrong or "move",
            evidence=_evidence(step, first, answers, times, most_left),
            simplest=_evidence(step, simplest, answers, times, most_left),
        )

    def _with_working(self, found: Check, questions: QuestionChecker) -> Check:
        working, counts = self._working, self._working.counts()
        parts = _ADVANCED_PARTS if self._is_advanced else _PARTS
        verdicts = {
            part: _worst([working.verdict(part), questions.verdict(part)]) for part in parts
        }
        # Right moves from wrong counts mean that `left` is put to some other use.
        is_for_other_use = not self._departures and working.cause("left") in (None, "wrong_deck")
        if verdicts["left"] == "wrong" and is_for_other_use:
            verdicts["left"], counts = "not_reported", None
        unwritten = [part for part in parts if questions.is_unwritten(part)]
        if counts and counts.verdict == "not_tracking":
            unwritten.append("left")
        found = replace(found, working=verdicts, counts=counts, unwritten=tuple(unwritten))

        # A function that changes the counts makes them wrong in the games too, and is the cause.
        wrong = [part for part in parts if verdicts[part] == "wrong"]
        if changing := [part for part in wrong if questions.changes_counts(part)]:
            wrong = [changing[0] if part == "left" else part for part in wrong]
        if not wrong:
            return found
        part = wrong[0]
        if part == "left":
            return replace(found, first_wrong=part, likely_cause=working.cause(part))
        # A question shows a search best, and many games show the formula behind a mean.
        prefers_games = part != "search" and part not in changing
        if working.verdict(part) == "wrong" and (
            prefers_games or questions.verdict(part) != "wrong"
        ):
            number, cause = working.simplest_wrong(part), working.cause(part)
            return replace(found, first_wrong=part, wrong_number=number, likely_cause=cause)
        return replace(found, first_wrong=part, wrong_number=questions.simplest_wrong(part))


def _worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=("wrong", "right", "not_reported").index)


def _evidence(step: Step, made: _Move, answers: Answers, times: int, most_left: int) -> Evidence:
    game, position, move = made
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
