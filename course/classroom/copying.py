"""Reasons to look at a piece of work for copying. None is proof, and none changes a grade.

A method fixes a player's moves, so students who never met make the same moves when they take the
same hint from the handout. Equal moves count only where no such method explains them.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import PurePosixPath
from typing import TypeVar

from course.classroom.runs import Run, makes_the_starters_moves
from course.classroom.sources import Sources
from dealer.home import ROOT
from dealer.lab.steps import can_bust, step_3b_allows
from dealer.record import Record
from dealer.starters import STARTERS, template
from protocol.cards import DECK, VALUES
from protocol.rules import HIT, Move, Position
from protocol.text import decode_file, listed

T = TypeVar("T", bound=Hashable)

_ANSWERS = "player/strategies.py", "player/solver/*.py", "course/assignment/worked.py"
_IMPORTS_OURS = re.compile(r"^[ \t]*(?:from|import) +(player\.(?:strategies|solver))\b", re.M)
# This many lines, each this long without its spaces, are not the same by chance.
_SAME_LINES, _LONG_LINE = 5, 30
_NAMES_SHOWN = 3


def copying_marks(runs: Sequence[Run], names: Sequence[str]) -> list[list[str]]:
    """The marks for each run. `names` says whose each is."""
    marks = [_likeness_to_ours(run.sources) for run in runs]
    same_code: list[set[int]] = [set() for _ in runs]

    def mark(number: int, what: str, others: set[int]) -> None:
        who = listed([names[other] for other in sorted(others)], _NAMES_SHOWN)
        marks[number].append(f"{what} {who}")

    for digest, group in _shared(run.sources.own_code for run in runs):
        for number in group:
            if others := group - same_code[number] - {number}:
                file = PurePosixPath(runs[number].sources.own_code[digest]).name
                what = f"{file} has the same code, comments and layout aside, as the work of"
                mark(number, what, others)
                same_code[number] |= others

    for _, group in _shared(map(_moves, runs)):
        if not _is_a_known_method(runs[min(group)]):
            for number in group:
                if others := group - same_code[number] - {number}:
                    mark(number, "it makes the same unusual moves as the player of", others)
    return marks


def _shared(holdings: Iterable[Iterable[T]]) -> list[tuple[T, set[int]]]:
    """Each thing that is in several of these collections, with their numbers."""
    holders = defaultdict(set)
    for number, things in enumerate(holdings):
        for thing in things:
            holders[thing].add(number)
    return [(thing, numbers) for thing, numbers in holders.items() if len(numbers) > 1]


def _moves(run: Run) -> list[tuple[int, bytes]]:
    """The moves of a finished run of the student's own player, in a list that is else empty."""
    if run.record and run.result.status == "ok" and not run.sources.unchanged:
        return [(run.record.moves, run.record.hits)]
    return []


def _is_a_known_method(run: Run) -> bool:
    """Whether students could well reach these moves apart."""
    record, check, review = run.record, run.result.check, run.result.review
    assert record
    if (check and check.likely_cause) or (review and not review.mistakes):
        return True
    # The handout suggests solving the last cards exactly, which can be added to any other method.
    early = list(_in_the_first_half_of_the_deck(record))
    return _goes_by_limits(early) or _looks_ahead(early) or makes_the_starters_moves(record)


def _in_the_first_half_of_the_deck(record: Record) -> Iterator[tuple[Position, Move]]:
    halfway = (sum(card.value for card in DECK) + record.rules.shuffle_at) / 2
    for game in record.deal_again():
        for position, move in game.decisions:
            if sum(value * position.left[value] for value in VALUES) > halfway:
                yield position, move


def _goes_by_limits(decisions: Iterable[tuple[Position, Move]]) -> bool:
    """Whether it hits up to one hard sum and one soft sum, and perhaps when no card can bust it."""
    hit_on, stood_on = defaultdict(set), defaultdict(set)
    for position, move in decisions:
        if move != HIT:
            stood_on[position.soft].add(position.total)
        elif position.soft or can_bust(position):
            hit_on[position.soft].add(position.total)
    return all(hit < stood for soft in hit_on for hit in hit_on[soft] for stood in stood_on[soft])


def _looks_ahead(decisions: Iterable[tuple[Position, Move]]) -> bool:
    """Whether each move is that of step 3b, or of a deeper search of the hand."""
    return all(step_3b_allows(at, move) for at, move in decisions)


def _likeness_to_ours(sources: Sources) -> list[str]:
    """The marks for a player that is as it was handed out, or is taken from Slackjack's answers."""
    if sources.unchanged:
        return [f"the player is the {sources.unchanged}, unchanged"]
    texts = list(map(decode_file, sources.files.values()))
    ours, marks = _our_lines(), []
    shared = Counter(sorted(ours[line] for line in _long_lines(*texts) if line in ours))
    for name, lines in shared.most_common(1):
        if lines >= _SAME_LINES:
            marks.append(f"{lines} long lines are the same as in Slackjack's {name}")
    imported = {name for text in texts for name in _IMPORTS_OURS.findall(text)}
    return marks + [f"it imports Slackjack's {name}" for name in sorted(imported)]


@cache
def _our_lines() -> dict[str, str]:
    """The file that each line of our answers is in, less those that a starter has too."""
    given = _long_lines(*map(template, STARTERS.values()))
    return {
        line: path.relative_to(ROOT).as_posix()
        for pattern in _ANSWERS
        for path in sorted(ROOT.glob(pattern))
        for line in _long_lines(decode_file(path.read_bytes())) - given
    }


def _long_lines(*texts: str) -> set[str]:
    lines = ("".join(line.split()) for text in texts for line in text.splitlines())
    return {line for line in lines if len(line) >= _LONG_LINE and "import" not in line}
