"""Judge each of a player's answers to the dealer's questions. `narrowing.py` picks one to show."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import isfinite

from dealer.answers import Answers
from dealer.check.findings import Counts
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
from dealer.check.searches import Leaves, Style, worth_of_a_hit
from dealer.lab.questions import Deck, few_cards, learned_cases
from dealer.record import Answer, Record
from protocol.cards import sum_of
from protocol.messages import Ask
from protocol.parts import HAND
from protocol.replies import counts_in
from protocol.rules import Position, Rules


@dataclass(frozen=True, kw_only=True)
class Judged:
    """One question, with all that the player said to it."""

    report: Report
    """A wrong answer to it, if there was one."""
    reports: Sequence[Report]
    """All the answers to it, in the order given."""
    other_answer: str | None
    """A different number that it gave when it was asked again."""
    left_after: Deck | None
    """The counts, if working the answer out changed them."""
    hand_after: tuple[int, ...] | None
    """The hand's values, if working the answer out changed them."""
    failure: str | None

    @property
    def changes_its_input(self) -> bool:
        return self.left_after is not None or self.hand_after is not None

    @property
    def is_wrong(self) -> bool:
        return self.report.is_wrong or self.changes_its_input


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
        self.judged: defaultdict[str, list[Judged]] = defaultdict(list)
        """For each part that is written, the questions that this dealer can judge."""
        for part in self.said.keys() - self.unwritten - {"left"}:
            questions = filter(None, map(self._judge, self.said[part].values()))
            self.judged[part] = list(questions)
        self.judged["deck"] = _in_sizes_that_it_solves(self.judged["deck"], record.rules)

    def has_judged(self, part: str) -> bool:
        return bool(self.judged[part])

    def is_wrong(self, part: str) -> bool:
        return any(each.is_wrong for each in self.judged[part])

    def changes_its_input(self, part: str) -> bool:
        return any(each.changes_its_input for each in self.judged[part])

    def leaves(self, part: str) -> Leaves:
        """Say what a hand is worth where it ends, in the right working of a part."""
        average = self._answers.average if self._answers else 0
        if part == "learned":
            return Leaves(self.estimates.__getitem__, average=average)
        if part == "deck" and self._answers:
            return Leaves(self._answers.deck_value, charge=average, average=average)
        return Leaves()

    def _judge(self, said: Sequence[Answer]) -> Judged | None:
        """Judge the answers to one question, or give None if this dealer cannot."""
        asked = said[0].question
        reports = [report for answer in said if (report := self._report(answer))]
        if not reports:
            return None
        shown = next((each for each in reports if each.is_wrong), reports[0])
        number = number_in(shown.text)
        texts = (each.text for each in reports)
        others = (text for text in texts if abs(number_in(text) - number) > 2 * TOLERANCE)
        counts = (counts_in(each.working) for each in said)
        hands = (numbers_in(each.working[HAND]) for each in said if HAND in each.working)
        return Judged(
            report=shown,
            reports=reports,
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
        if at not in learned_cases(self._rules):  # It is a move of the run, whose tree is unasked.
            return None
        leaves = self.leaves("learned")
        with suppress(LookupError):
            standing = worth_of_a_hit(at, leaves, style=Style(hits_at_the_target=False))
            return standing if agrees(said, standing) else worth_of_a_hit(at, leaves)
        return None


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


def _in_sizes_that_it_solves(decks: list[Judged], rules: Rules) -> list[Judged]:
    """Leave out the larger decks of a player that solves only the smallest, as it may."""
    solved = [each.report for each in decks if each.report.right and not each.report.is_wrong]
    sizes = {*range(few_cards(rules) + 1), *(sum(each.position.left) for each in solved)}
    return [each for each in decks if sum(each.report.position.left) in sizes]
