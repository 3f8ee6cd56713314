"""Check a player's answers to the dealer's questions, and go down to the step that is wrong.

A search and a deck's value are recursive, so one bug spoils every case above it. We look only at
the wrong answers whose next positions were all answered rightly. The bug is then in one step, and
that step is short enough to show in full.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import nan

from dealer.answers import Answers
from dealer.check.findings import Branch, Part, Verdict, WrongNumber
from dealer.check.working import TOLERANCE, agrees, is_right, number_in, right_number
from dealer.lab.questions import after_each_card, few_cards, with_all_that_follow
from dealer.record import Answer, Record
from protocol.cards import ACE, TEN, sum_of
from protocol.messages import Ask
from protocol.rules import Position


@dataclass
class _Question:
    """One question, with all that the player said to it."""

    part: Part
    position: Position
    right: float
    said: list[Answer]
    answers: Answers | None

    @cached_property
    def wrong(self) -> Answer | None:
        """The first answer that is not right."""
        checked = self.position, self.right
        return next((a for a in self.said if not is_right(self.part, a.working, *checked)), None)

    @property
    def texts(self) -> list[str]:
        return [text for each in self.said if (text := getattr(each.working, self.part))]

    @property
    def has_two_answers(self) -> bool:
        numbers = list(map(number_in, self.texts))
        return any(abs(number - numbers[0]) > 2 * TOLERANCE for number in numbers)

    @property
    def left_after(self) -> tuple[int, ...] | None:
        """The counts after an answer, if it changed them."""
        told = (each.working.left for each in self.said)
        return next((left for left in told if left not in (None, self.position.left)), None)

    @property
    def is_shuffled(self) -> bool:
        return self.part == "deck" and self.position.rules.needs_shuffle(sum_of(self.position.left))

    @cached_property
    def branches(self) -> tuple[Branch, ...]:
        if self.part not in ("search", "deck") or self.is_shuffled or not self.answers:
            return ()
        return branches_of(self.position, self.answers, plans=self.part == "deck")


class QuestionChecker:
    """The verdicts on all the answers in a record."""

    def __init__(self, record: Record, answers: Answers | None) -> None:
        said: defaultdict[Ask, list[Answer]] = defaultdict(list)
        for answer in record.answers:
            said[answer.question].append(answer)
            if answer.failure:  # The questions in order end here, and the rest have gaps.
                break
        self._questions: defaultdict[str, list[_Question]] = defaultdict(list)
        for ask, replies in said.items():
            position = record.rules.position(ask.hand, ask.left)
            if (right := right_number(ask.part, position, answers)) is not None:
                question = _Question(ask.part, position, right, replies, answers)  # type: ignore[arg-type]
                self._questions[ask.part].append(question)
        decks = self._questions["deck"]
        # A player may solve the smallest decks alone, and only estimate the larger ones.
        solved = {sum(each.position.left) for each in decks if each.right and not each.wrong}
        sizes = solved | set(range(few_cards(record.rules) + 1))
        decks[:] = [each for each in decks if sum(each.position.left) in sizes]

    def is_unwritten(self, part: Part) -> bool:
        said = [answer for each in self._questions[part] for answer in each.said]
        return bool(said) and not any(a.failure or getattr(a.working, part) for a in said)

    def answers_rightly(self, part: Part) -> bool:
        questions = self._questions[part]
        return bool(questions) and not any(each.wrong for each in questions)

    def changes_counts(self, part: Part) -> bool:
        return any(each.left_after for each in self._questions[part])

    def verdict(self, part: Part) -> Verdict:
        if not self._questions[part] or self.is_unwritten(part):
            return "not_reported"
        return "right" if self.answers_rightly(part) and not self.changes_counts(part) else "wrong"

    def simplest_wrong(self, part: Part) -> WrongNumber:
        """Changed counts and changing answers come first, as they can spoil any other answer."""
        questions = self._questions[part]
        if changed := next((each for each in questions if each.left_after), None):
            return replace(self._case(changed), left_after=changed.left_after)
        if twice := next((each for each in questions if each.has_two_answers), None):
            case = self._case(twice)
            other = next(text for text in twice.texts if text != case.reported)
            return replace(case, other_answer=other)
        wrong = {each.position[1:] for each in questions if each.wrong}
        one_step = [each for each in questions if wrong.isdisjoint(_next_positions(each))]
        first = next(each for each in one_step if each.wrong)
        case = replace(self._case(first), branches=first.branches)
        if part not in ("search", "deck") or not agrees(case.reported, number_in(case.reported)):
            return case
        return replace(case, pattern=_pattern(one_step), only_where=_common_feature(one_step))

    def _case(self, question: _Question) -> WrongNumber:
        answer, part = question.wrong or question.said[0], question.part
        return WrongNumber(
            part=part,
            game=None,
            **question.position._asdict(),
            reported=getattr(answer.working, part) or "",
            reported_soft=answer.working.soft,
            right=question.right,
            times=sum(bool(each.wrong or each.left_after) for each in self._questions[part]),
            failure=answer.failure,
        )


def _next_positions(question: _Question) -> Iterator[tuple[object, ...]]:
    """Give the questions that this one's answer is made from, each as a key of its position."""
    if question.part == "search":
        yield from (each[1:] for each in after_each_card(question.position))
    elif question.part == "deck" and not question.is_shuffled:
        for held in with_all_that_follow(question.position):
            yield from ((0, False, each.left) for each in after_each_card(held))


def branches_of(position: Position, answers: Answers, *, plans: bool) -> tuple[Branch, ...]:
    """Work out each next card. A plan counts the deck that is left, and charges for the hand."""
    rules, branches = position.rules, []
    charge = answers.average if plans else 0
    for after in after_each_card(position):
        value, reward = after.hand[-1].value, rules.reward(after.total)
        deck = answers.deck_value(after.left) if plans else 0
        branch = Branch(
            value=value,
            count=position.left[value],
            total=after.total,
            reward=reward,
            deck=deck,
            stand=reward - charge + deck,
            hit=None,
        )
        if after.total <= rules.target and plans:
            hit = answers.worths(after)[0].total - charge
            branch = replace(branch, hit=hit, branches=branches_of(after, answers, plans=True))
        elif after.total <= rules.target:
            branch = replace(branch, hit=answers.search(after))
        branches.append(branch)
    return tuple(branches)


# What the wrong answers come to.


def _mean(question: _Question, of: Callable[[Branch], float], over: float | None = None) -> float:
    cards = sum(question.position.left) if over is None else over
    paid = sum(each.count * of(each) for each in question.branches)
    return paid / cards if cards and question.branches else nan


def _best(branch: Branch) -> float:
    return branch.best


def _hit_if_it_can(branch: Branch) -> float:
    return branch.stand if branch.hit is None else branch.hit


def _hit_below_the_target(question: _Question, branch: Branch) -> float:
    is_at_the_target = branch.total == question.position.rules.target
    return branch.stand if is_at_the_target else _hit_if_it_can(branch)


def _standing(question: _Question) -> float:
    return question.position.rules.reward(question.position.total)


def _charge(question: _Question) -> float:
    return question.answers.average if question.answers and question.part == "deck" else nan


def _value_if(question: _Question, deck: Callable[[Branch], float]) -> float:
    """Work a deck's tree out again, with other values for the decks that its hand leaves."""

    def hit(branches: Sequence[Branch]) -> float:
        stands = [(each, each.stand - each.deck + deck(each)) for each in branches]
        best = [(b, max(stand, hit(b.branches)) if b.branches else stand) for b, stand in stands]
        return sum(b.count * worth for b, worth in best) / sum(b.count for b in branches)

    return hit(question.branches) if question.part == "deck" and question.branches else nan


_PATTERNS: dict[str, Callable[[_Question], float]] = {
    "zero": lambda q: 0 if q.part == "deck" else nan,
    "uncharged": lambda q: q.right + _charge(q),
    "charged_twice": lambda q: q.right - _charge(q),
    "average_added": lambda q: q.right + 2 * _charge(q),
    "no_later_hands": lambda q: _value_if(q, lambda _: 0),
    "no_poor_decks": lambda q: _value_if(q, lambda each: max(each.deck, 0)),
    "bust_ends_the_deck": lambda q: _value_if(q, lambda b: 0 if b.hit is None else b.deck),
    "standing": lambda q: max(q.right, _standing(q)),
    "one_card": lambda q: _mean(q, lambda each: each.stand),
    "always_hits": lambda q: _mean(q, _hit_if_it_can),
    "hits_below_target": lambda q: _mean(q, lambda each: _hit_below_the_target(q, each)),
    "worse_move": lambda q: _mean(q, lambda b: min(b.stand, _hit_below_the_target(q, b))),
    "best_card": lambda q: max(map(_best, q.branches), default=nan),
    "undivided": lambda q: _mean(q, _best, 1),
    "over_52": lambda q: _mean(q, _best, 52),
    "one_fewer": lambda q: _mean(q, _best, sum(q.position.left) - 1),
    "each_value_once": lambda q: _mean(q, lambda each: each.best / each.count),
    "values_alike": lambda q: _mean(q, lambda each: each.best / each.count, len(q.branches)),
    "without_tens": lambda q: _mean(q, lambda each: each.best * (each.value != TEN)),
    "without_aces": lambda q: _mean(q, lambda each: each.best * (each.value != ACE)),
    "over_safe_cards": lambda q: _mean(
        q, _best, sum(each.count for each in q.branches if each.hit is not None)
    ),
    "whole": lambda q: int(q.right),
}


def _pattern(questions: Sequence[_Question]) -> str | None:
    """Name the arithmetic that gives every one of the wrong numbers, if some does."""
    wrong = [(each, each.texts[0]) for each in questions if each.wrong and each.texts]
    numbers = [(each, text) for each, text in wrong if agrees(text, number_in(text))]
    fitting = (
        name
        for name, gives in _PATTERNS.items()
        if all(agrees(text, gives(question)) for question, text in numbers)
    )
    offsets = [number_in(text) - question.right for question, text in numbers]
    is_offset = len(offsets) > 2 and max(offsets) - min(offsets) <= TOLERANCE
    return next(fitting, "other_average" if is_offset and questions[0].part == "deck" else None)


# What the questions with wrong answers have in common.


def _reached(branches: Sequence[Branch]) -> Iterator[Branch]:
    for each in branches:
        yield each
        yield from _reached(each.branches)


def _hits_in_a_row(question: _Question) -> int:
    """Count the most cards that the best play for this hand can take after the first."""

    def after(position: Position) -> int:
        assert question.answers
        branches = branches_of(position, question.answers, plans=False)
        pairs = zip(branches, after_each_card(position), strict=True)
        return max((1 + after(at) for each, at in pairs if each.best > each.stand), default=0)

    return after(question.position) if question.part == "search" else 0


_FEATURES: dict[str, Callable[[_Question], bool]] = {
    "at_the_shuffle": lambda q: (
        q.is_shuffled and sum_of(q.position.left) == q.position.rules.shuffle_at
    ),
    "shuffled": lambda q: q.is_shuffled,
    "bust_leaves_a_deck": lambda q: any(b.hit is None and b.deck for b in _reached(q.branches)),
    "leaves_a_deck": lambda q: any(b.deck for b in _reached(q.branches)),
    "hits_thrice_more": lambda q: _hits_in_a_row(q) >= 3,
    "hits_twice_more": lambda q: _hits_in_a_row(q) >= 2,
    "hits_again": lambda q: _hits_in_a_row(q) >= 1,
    "soft": lambda q: q.position.soft,
    "ace_left": lambda q: bool(q.position.left[ACE]),
    "ten_left": lambda q: bool(q.position.left[TEN]),
    "equal_cards": lambda q: max(q.position.left) > 1,
    "reaches_target": lambda q: any(
        b.total == q.position.rules.target for b in _reached(q.branches)
    ),
    "can_bust": lambda q: any(b.hit is None for b in q.branches),
}


def _common_feature(questions: Sequence[_Question]) -> str | None:
    """Name what all the wrong cases have, if having it makes a wrong answer likelier than not."""
    wrong = [each for each in questions if each.wrong]
    right = [each for each in questions if not each.wrong]
    also_right = {
        name: sum(map(has, right)) for name, has in _FEATURES.items() if all(map(has, wrong))
    }
    name = min(also_right, key=also_right.__getitem__, default=None)
    return name if name and also_right[name] <= len(wrong) else None
