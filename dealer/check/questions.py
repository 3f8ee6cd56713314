"""Check a player's answers to the dealer's questions, and go down to the step that is wrong.

A search and a deck's value are recursive, so one bug spoils every case above it. We look only at
the answers whose next positions were all answered rightly. The bug is then in one step, and that
step is short enough to show in full.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from dealer.answers import Answers
from dealer.check.findings import Branch, Part, WrongNumber
from dealer.check.patterns import Tree, common_feature, mistake_in
from dealer.check.working import TOLERANCE, number_in, report_of
from dealer.lab.questions import after_each_card, few_cards, with_all_that_follow
from dealer.record import Answer, Record
from protocol.cards import sum_of
from protocol.messages import Ask
from protocol.rules import Position, Rules


class _Question:
    """One question, with all that the player said to it."""

    def __init__(self, said: Sequence[Answer], rules: Rules, answers: Answers | None) -> None:
        ask = said[0].question
        self.part, self.position = ask.part, rules.position(ask.hand, ask.left)
        self.said = [report_of(ask.part, self.position, each.working, answers) for each in said]
        self.report = next((each for each in self.said if each.is_wrong), self.said[0])
        self.is_wrong, self.failure = self.report.is_wrong, said[-1].failure
        told = (each.working.left for each in said)
        self.left_after = next((left for left in told if left not in (None, ask.left)), None)
        is_played = ask.part == "deck" and not rules.needs_shuffle(sum_of(ask.left))
        self.is_recursive = is_played or ask.part == "search"

    @property
    def other_answer(self) -> str | None:
        number, texts = number_in(self.report.text), [each.text for each in self.said]
        return next((text for text in texts if abs(number_in(text) - number) > 2 * TOLERANCE), None)

    def next_positions(self) -> list[tuple[object, ...]]:
        """List the questions that this one's answer is made from, as positions less their hands."""
        if not self.is_recursive:
            return []
        if self.part == "search":
            return [each[1:] for each in after_each_card(self.position)]
        hands = with_all_that_follow(self.position)
        return [(0, False, each.left) for held in hands for each in after_each_card(held)]

    def tree(self, answers: Answers) -> Tree:
        at, plans = self.position, self.part == "deck"
        return Tree(self.report, branches_of(at, answers, plans=plans) if self.is_recursive else ())


class QuestionChecker:
    """The verdicts on all the answers in a record."""

    def __init__(self, record: Record, answers: Answers | None) -> None:
        self._answers = answers
        said: defaultdict[Ask, list[Answer]] = defaultdict(list)
        for answer in record.answers:
            said[answer.question].append(answer)
            if answer.failure:  # The questions in order end here, and the rest have gaps.
                break
        questions = [_Question(each, record.rules, answers) for each in said.values()]
        questions = [each for each in questions if each.report.right is not None]
        written = {q.part for q in questions if q.failure or any(each.text for each in q.said)}
        self.unwritten = {each.part for each in questions} - written

        # A player may solve the smallest decks alone, and only estimate the larger ones.
        solved = [q for q in questions if q.part == "deck" and q.report.right and not q.is_wrong]
        sizes = {*range(few_cards(record.rules) + 1), *(sum(q.position.left) for q in solved)}
        self._judged: defaultdict[str, list[_Question]] = defaultdict(list)
        for each in questions:
            if each.part in written and (each.part != "deck" or sum(each.position.left) in sizes):
                self._judged[each.part].append(each)

    def answers_rightly(self, part: Part) -> bool:
        return bool(self._judged[part]) and not any(each.is_wrong for each in self._judged[part])

    def changes_counts(self, part: Part) -> bool:
        return any(each.left_after for each in self._judged[part])

    def is_wrong(self, part: Part) -> bool:
        return any(each.is_wrong or each.left_after for each in self._judged[part])

    def simplest_wrong(self, part: Part) -> WrongNumber:
        """Find the case to show. Changed counts and two answers come first: they can spoil all."""
        questions = self._judged[part]
        times = sum(bool(each.is_wrong or each.left_after) for each in questions)
        if changed := next((each for each in questions if each.left_after), None):
            return changed.report.as_finding(times=times, left_after=changed.left_after)
        if twice := next((each for each in questions if each.other_answer), None):
            return twice.report.as_finding(times=times, other_answer=twice.other_answer)
        wrong = {each.position[1:] for each in questions if each.is_wrong}
        one_step = [each for each in questions if wrong.isdisjoint(each.next_positions())]
        first = next(each for each in one_step if each.is_wrong)
        found = first.report.as_finding(times=times, failure=first.failure)
        if part not in ("search", "deck") or not self._answers:
            return found
        found = replace(found, branches=first.tree(self._answers).branches)
        if not first.report.is_a_number:
            return found
        trees = [each.tree(self._answers) for each in one_step]
        return replace(found, pattern=mistake_in(trees), only_where=common_feature(trees))


def branches_of(position: Position, answers: Answers, *, plans: bool) -> tuple[Branch, ...]:
    """Work out each next card. A plan counts the deck that is left, and charges for the hand."""
    branches, charge = [], answers.average if plans else 0
    for after in after_each_card(position):
        value, reward = after.hand[-1].value, after.rules.reward(after.total)
        deck = answers.deck_value(after.left) if plans else 0
        hit = None
        if after.total <= after.rules.target:
            hit = answers.worths(after)[0].total - charge if plans else answers.search(after)
        branch = Branch(
            value=value,
            count=position.left[value],
            total=after.total,
            reward=reward,
            deck=deck,
            stand=reward - charge + deck,
            hit=hit,
            branches=() if hit is None else branches_of(after, answers, plans=plans),
        )
        branches.append(branch)
    return tuple(branches)
