"""A result as plain text, for a terminal or a feedback file."""

from dealer.grading.result import Result
from dealer.grading.review import Review
from dealer.grading.scheme import Measure
from dealer.reports import words
from protocol.text import count, harmless

_ENDINGS = {"ok": "", "quit": ", then quit", "not_started": ", as it did not start"}


def summary(result: Result, graded_by: Measure = "average") -> str:
    """The figures and the review. The seed is shown if the result has one."""
    stopped = _ENDINGS.get(result.status, f", then failed ({result.status})")
    rows = []
    if result.average is not None:
        rows += [
            ("Average", f"{words.figure(result.average)}  ({words.interval(result.interval)})")
        ]
    if result.grade is None:
        rows += [("Grade", "none, as the run did not finish")]
    else:
        rows += [("Grade", words.points(result.grade) + "  (by skill)" * (graded_by == "skill"))]
    if result.games:
        rows += [("Busts", f"{result.busts / result.games:.1%}")]
        rows += [("21s", f"{result.twenty_ones / result.games:.1%}")]
    if result.seed is not None:
        rows += [("Seed", harmless(result.seed))]
    heading = f"{harmless(result.player)}: {count(result.games, 'game')}{stopped}"
    lines = [heading, *_aligned(rows)]
    if result.review and result.games and result.status in ("ok", "quit"):
        lines += ["", *_review(result.review)]
    return "\n".join(lines)


def remarks(result: Result) -> list[str]:
    """The error and the warnings."""
    suspicious = [words.SUSPICIOUS] if result.review and result.review.suspicious else []
    errors = [f"Error: {result.error}"] if result.error else []
    return errors + [f"Warning: {harmless(warning)}" for warning in (*result.warnings, *suspicious)]


def full(result: Result, graded_by: Measure) -> str:
    return "\n\n".join([*remarks(result), summary(result, graded_by)])


def one_line(result: Result) -> str:
    if result.status == "ok":
        outcome = (
            f"{count(result.games, 'game')}, average {words.figure(result.average)}"
            f" ({words.interval(result.interval)}), grade {words.points(result.grade)}"
        )
    else:
        outcome = f"{result.status}, {words.cause(result.error)}"
    parts = [outcome, *result.warnings, f"seed {harmless(result.seed or '')}"]
    return f"{harmless(result.player)}: {'; '.join(parts)}"


def _review(review: Review) -> list[str]:
    interval = words.interval(review.skill_interval, review.rough)
    rows = [
        ("Skill", f"{words.figure(review.skill)}  ({interval})"),
        ("Optimum", words.figure(review.optimum)),
        ("Luck", f"{review.luck:+.3f}  (average minus skill)"),
        ("Mistakes", f"{review.mistakes:,}"),
    ]
    lines = ["Review", *_aligned(rows)]
    if review.mistakes:
        lines += ["", "Costliest habits", *(f"  {words.habit(habit)}" for habit in review.habits)]
        lines += ["", "Worst moves"]
    for move in review.worst_moves:
        hand = " ".join(card.rank for card in move.hand)
        lines += [
            f"  game {move.game}: {words.deed(move)} ({hand});"
            f" {move.better} was better by {move.cost:.2f}",
            f"    cards left: {words.cards_left(move.left)}",
        ]
    return lines


def _aligned(rows: list[tuple[str, str]]) -> list[str]:
    return [f"  {label:<9} {value}" for label, value in rows]
