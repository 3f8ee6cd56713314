"""Judge a player's answers to the dealer's questions, and go down to the step that is wrong.

A search and a deck's value are recursive, so one bug spoils every case above it. We look only at
the answers whose next positions were all answered rightly. The bug is then in one step, and that
step is short enough to show in full.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import isfinite

from dealer.answers import Answers
from dealer.check.findings import Branch, Counts, WrongNumber
from dealer.check.numbers import (
    TOLERANCE,
    Report,
    agrees,
    number_in,
    numbers_in,
    report_of,
    right_number,
)
from dealer.check.reported import is_tracking
from dealer.check.searches import Leaves, Style, branches_of, worth_of_a_hit
from dealer.lab.questions import Deck, after_each_card, few_cards, with_all_that_follow
from dealer.record import Answer, Record
from protocol.cards import sum_of
from protocol.messages import Ask
from protocol.parts import HAND, PARTS
from protocol.replies import counts_in
from protocol.rules import Position, Rules


@dataclass(frozen=True, kw_only=True)
class _Question:
    """One question, with all that the player said to it."""

    report: Report
    """A wrong answer to it, if there was one."""
    other_answer: str | None
    left_after: Deck | None
    hand_after: tuple[int, ...] | None
    failure: str | None

    @property
    def changes_its_input(self) -> bool:
        return self.left_after is not None or self.hand_after is not None

    @property
    def is_wrong(self) -> bool:
        return self.report.is_wrong or self.changes_its_input

    @property
    def is_played(self) -> bool:
        """Whether its answer is the working of a hand, which a shuffled deck's is not."""
        at = self.report.position
        is_shuffled = not at.hand and at.rules.needs_shuffle(sum_of(at.left))
        return PARTS[self.report.part].is_recursive and not is_shuffled

    def next_positions(self) -> list[tuple[object, ...]]:
        """List the questions that this one's answer is made from, as positions less their hands."""
        at = self.report.position
        if not self.is_played:
            return []
        if at.hand:
            return [each[1:] for each in after_each_card(at)]
        hands = with_all_that_follow(at)
        return [(0, False, each.left) for held in hands for each in after_each_card(held)]


class Answered:
    """The answers in a record. A learned search is judged by the player's own estimates."""

    def __init__(self, record: Record, answers: Answers | None) -> None:
        self._rules = record.rules
        self._answers = answers
        self.said = _by_part(record.answers)
        """For each part, each question with the answers that it got."""
        self.unwritten = {part for part, said in self.said.items() if not _is_written(part, said)}
        self.estimates = {
            question.left: estimate
            for question, said in self.said["estimate"].items()
            if isfinite(estimate := number_in(said[0].working.get("estimate", "")))
        }
        self.counts = _counts(self.said["left"], record.rules)
        """How its counts compare with the deck, if they show that they are wrong or unused."""
        self._judged: defaultdict[str, list[_Question]] = defaultdict(list)
        for part in self.said.keys() - self.unwritten - {"left"}:
            questions = filter(None, map(self._question, self.said[part].values()))
            self._judged[part] = list(questions)
        self._judged["deck"] = _in_sizes_that_it_solves(self._judged["deck"], record.rules)

    def has_judged(self, part: str) -> bool:
        return bool(self._judged[part])

    def is_wrong(self, part: str) -> bool:
        return any(each.is_wrong for each in self._judged[part])

    def changes_its_input(self, part: str) -> bool:
        return any(each.changes_its_input for each in self._judged[part])

    def simplest_wrong(self, part: str) -> WrongNumber:
        """Find the case to show. A changed input and two answers come first: they can spoil all."""
        questions = self._judged[part]
        times = sum(each.is_wrong for each in questions)
        for each in questions:
            if each.changes_its_input:
                return each.report.as_finding(
                    times=times, left_after=each.left_after, hand_after=each.hand_after
                )
        for each in questions:
            if each.other_answer:
                return each.report.as_finding(times=times, other_answer=each.other_answer)
        wrong = {each.report.position[1:] for each in questions if each.is_wrong}
        one_step = [each for each in questions if wrong.isdisjoint(each.next_positions())]
        wrong_steps = [each for each in one_step if each.is_wrong]
        first = wrong_steps[0]
        is_explained = PARTS[part].is_recursive and first.report.is_a_number
        return first.report.as_finding(
            times=times,
            failure=first.failure,
            branches=self._branches(first),
            pattern=self._mistake(part, wrong_steps) if is_explained else None,
            only_where=self._common_trait(one_step) if is_explained else None,
        )

    def _question(self, said: Sequence[Answer]) -> _Question | None:
        """Judge the answers to one question, or give None if this dealer cannot."""
        asked = said[0].question
        reports = [report for answer in said if (report := self._report(answer))]
        if not reports:
            return None
        shown = next((each for each in reports if each.is_wrong), reports[0])
        number = number_in(shown.text)
        others = (e.text for e in reports if abs(number_in(e.text) - number) > 2 * TOLERANCE)
        counts = (counts_in(each.working) for each in said)
        hands = (numbers_in(each.working[HAND]) for each in said if HAND in each.working)
        return _Question(
            report=shown,
            other_answer=next(others, None),
            left_after=next((each for each in counts if each not in (None, asked.left)), None),
            hand_after=next((tuple(map(int, each)) for each in hands), None),
            failure=said[-1].failure,
        )

    def _report(self, answer: Answer) -> Report | None:
        part = answer.question.part
        at = self._rules.position(answer.question.hand, answer.question.left)
        text = answer.working.get(part, "")
        if part == "estimate" and self._rules.needs_shuffle(sum_of(at.left)):
            return report_of(part, at, answer.working, 0)
        if part in ("features", "estimate"):  # Any numbers will do here. `estimates.py` tests them.
            return Report(part, at, text, None, None, not numbers_in(text), None)
        if part == "learned":
            right = self._learned_search(at, text)
        else:
            right = right_number(part, at, self._answers)
        return None if right is None else report_of(part, at, answer.working, right)

    def _learned_search(self, at: Position, said: str) -> float | None:
        """Work a learned search out. The handout leaves open whether it may hit at the target."""
        leaves = self._leaves("learned")
        with suppress(LookupError):
            standing = worth_of_a_hit(at, leaves, style=Style(hits_at_the_target=False))
            return standing if agrees(said, standing) else worth_of_a_hit(at, leaves)
        return None

    def _leaves(self, part: str) -> Leaves:
        average = self._answers.average if self._answers else 0
        if part == "learned":
            return Leaves(self.estimates.__getitem__, average=average)
        if part == "deck" and self._answers:
            return Leaves(self._answers.deck_value, charge=average, average=average)
        return Leaves()

    def _branches(self, question: _Question) -> tuple[Branch, ...]:
        if not question.is_played:
            return ()
        return branches_of(question.report.position, self._leaves(question.report.part))

    def _mistake(self, part: str, wrong_steps: list[_Question]) -> str | None:
        from dealer.check import mistakes  # Only a wrong search needs this long table.

        if not all(each.is_played for each in wrong_steps):
            return None
        numbered = [each for each in self._judged[part] if each.report.is_a_number]
        played = [each.report for each in numbered if each.is_played]
        if part != "deck":
            return mistakes.mistakes_behind(played, self._leaves(part))
        # A deck's value is made from the player's own values for the decks that follow it.
        own = {each.report.position.left: number_in(each.report.text) for each in numbered}
        leaves = self._leaves(part)._replace(deck_value=lambda deck: own.get(deck, 0))
        slip = mistakes.slip_in_a_deck([each.report for each in wrong_steps])
        return mistakes.mistakes_behind(played, leaves) or slip

    def _common_trait(self, one_step: list[_Question]) -> str | None:
        from dealer.check.patterns import Tree, common_trait

        return common_trait([Tree(each.report, self._branches(each)) for each in one_step])


def _by_part(answers: Iterable[Answer]) -> defaultdict[str, dict[Ask, list[Answer]]]:
    """Group the answers. After a failure a part's questions have gaps, so the rest are left out."""
    said: defaultdict[str, dict[Ask, list[Answer]]] = defaultdict(dict)
    failed = set()
    for answer in answers:
        part = answer.question.part
        if part not in failed:
            said[part].setdefault(answer.question, []).append(answer)
        if answer.failure:
            failed.add(part)
    return said


def _is_written(part: str, said: dict[Ask, list[Answer]]) -> bool:
    return any(each.failure or each.working.get(part) for some in said.values() for each in some)


def _counts(said: dict[Ask, list[Answer]], rules: Rules) -> Counts | None:
    """Find the first wrong counts. Right ones prove nothing, as a player may echo them."""
    answers = [some[0] for some in said.values()]
    for answer in answers:
        told = counts_in(answer.working)
        at = rules.position(answer.question.hand, answer.question.left)
        if told and told != at.left:
            if not is_tracking(each.working for each in answers):
                return Counts(verdict="not_tracking")
            return Counts(verdict="wrong", after="shuffle", hand=at.hand, told=told, left=at.left)
    return None


def _in_sizes_that_it_solves(decks: list[_Question], rules: Rules) -> list[_Question]:
    """Leave out the larger decks of a player that solves only the smallest, as it may."""
    solved = [each.report for each in decks if each.report.right and not each.report.is_wrong]
    sizes = {*range(few_cards(rules) + 1), *(sum(each.position.left) for each in solved)}
    return [each for each in decks if sum(each.report.position.left) in sizes]
