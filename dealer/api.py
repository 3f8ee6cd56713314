"""Play, compare and check strategy functions in this process."""

from numbers import Integral
from typing import NamedTuple

from dealer import built_ins, loop
from dealer.answers.solved import solved_answers
from dealer.deck import secret_seed
from dealer.examiner import Examiner
from dealer.faults import INTERRUPTED
from dealer.lab.settings import Lab
from dealer.record import Record
from dealer.score import result as grading
from dealer.score.comparison import Comparison, comparison_of
from dealer.seats.local import StrategySeat
from dealer.table import LAB_GAMES, Table
from protocol.cards import FULL_DECK
from protocol.rules import LAB_RULES, Position, Rules, Strategy
from protocol.text import count

__all__ = ["Comparison", "Position", "Result", "Rules", "compare", "play", "worth"]


class Result(grading.Result):
    """What `play` returns. In a notebook it shows as the report."""

    _record: Record | None = None

    def __repr__(self) -> str:
        figures = {"average": self.average, "skill": self.score("skill"), "grade": self.grade}
        shown = [f"{name} {value:.5g}" for name, value in figures.items() if value is not None]
        outcome = shown if self.status == "ok" else [self.status]
        return f"<Result of {self.player}: {', '.join([count(self.games, 'game'), *outcome])}>"

    def _repr_html_(self) -> str:
        from dealer.reports.as_html import framed, run_page

        history = grading.history_of(self._record, self.games) if self._record else None
        answers = solved_answers(self.rules) if self.review else None
        return framed(run_page(self, history, answers=answers))


class Worth(NamedTuple):
    hit: float
    stand: float


def play(
    strategy: Strategy,
    *,
    games: int = LAB_GAMES,
    seed: str | int | None = None,
    review: bool = False,
    rules: Rules = LAB_RULES,
) -> Result:
    """Play `games` games and return what `slackjack grade` would report.

    `strategy` is given a Position at every question and returns "hit" or "stand". What is not a
    reply gives a Result with the status "invalid"; an exception that it raises passes through.
    A `seed` deals the same cards as `--seed` does, and the default is a fresh secret one.
    `review` fills in `Result.review`, and solves the game first if that has not been done.
    """
    record = _record(strategy, games, _seed(seed), rules)
    examiner = Examiner(Lab(games=games, rules=rules), review=review)
    result = Result(**vars(examiner.result(_name(strategy), record)))
    object.__setattr__(result, "_record", record)
    return result


def compare(
    a: Strategy,
    b: Strategy,
    *,
    games: int = LAB_GAMES,
    seed: str | int | None = None,
    rules: Rules = LAB_RULES,
) -> Comparison:
    """Play both strategies on the same shuffles, as `slackjack compare` does."""
    seed = _seed(seed)
    records = [_record(strategy, games, seed, rules) for strategy in (a, b)]
    first, second = map(grading.result_of, map(_name, (a, b)), records)
    return comparison_of(first, second, records, solved_answers(rules))


def worth(position: Position, *, rules: Rules | None = None) -> Worth:
    """Give what hitting and standing are worth, in points, with best play afterwards.

    A position that the dealer gave you knows its rules. One that you build has the lab's, unless
    you give `rules`.
    """
    rules = _checked(rules or position.rules)
    _, total, soft, left = position
    if (total, soft) not in rules.live_hands:
        raise ValueError(f"no move is asked for on {'soft' if soft else 'hard'} {total}")
    if len(left) != len(FULL_DECK) or not all(
        held in range(most + 1) for held, most in zip(left, FULL_DECK, strict=True)
    ):
        raise ValueError(f"left must be 11 counts, from all 0 to {FULL_DECK}, not {left!r}")
    if not any(left):
        raise ValueError("left holds no card to draw")
    exact = Position((), int(total), bool(soft), tuple(map(int, left)))
    hit, stand = built_ins.solution(rules).worth(exact)
    return Worth(hit, stand)


def _record(strategy: Strategy, games: int, seed: str, rules: Rules) -> Record:
    if not isinstance(games, int) or games < 1:
        raise ValueError(f"games must be a whole number of at least 1, not {games!r}")
    record = loop.play(Table(seed, games, _checked(rules)), StrategySeat(strategy))
    if record.ending == INTERRUPTED:
        raise KeyboardInterrupt
    return record


def _checked(rules: Rules) -> Rules:
    if not isinstance(rules, Rules):
        raise ValueError(f"rules must be a dealer.Rules, such as Rules(target=19), not {rules!r}")
    return rules


def _seed(seed: object) -> str:
    if seed is None:
        return secret_seed()
    if isinstance(seed, Integral) and not isinstance(seed, bool):
        return str(seed)
    if not isinstance(seed, str) or not seed:
        raise ValueError(f"seed must be some text or a whole number, not {seed!r}")
    return seed


def _name(strategy: Strategy) -> str:
    return getattr(strategy, "__name__", type(strategy).__name__)
