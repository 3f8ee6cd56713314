"""A class's grades for a spreadsheet, and for Canvas's gradebook import."""

import csv
import io
from collections.abc import Iterable, Sequence

from dealer.grading.ranking import ClassResult
from dealer.reports import words
from dealer.reports.class_text import flags, label
from protocol.text import harmless

_COLUMNS = "name id player late status grade bonus rank average skill mistakes suspicious note"


def grades_csv(results: ClassResult) -> bytes:
    rows: list[Sequence[object]] = [_COLUMNS.split()]
    for each in results.standings:
        result, review = each.result, each.result.review if each.rank else None
        name = each.name if each.id else label(each, results)
        note = "; ".join(filter(None, [words.cause(result.error), *flags(each)]))
        rows.append(
            [
                *(_text(name), each.id, _text(result.player), _yes(each.late), result.status),
                *(words.points(result.grade), words.points(each.bonus), each.rank),
                *(_number(result.score("average")), _number(result.score("skill"))),
                *(review and review.mistakes, review and _yes(review.suspicious), _text(note)),
            ]
        )
    return _csv(rows)


def canvas_csv(results: ClassResult, assignment: str) -> bytes:
    rows: list[Sequence[object]] = [
        ["Student", "ID", "Section", _text(assignment), _text(f"{assignment} bonus")]
    ]
    for each in sorted(results.standings, key=lambda each: (each.name, each.key)):
        if each.canvas:
            marks = each.result.grade, each.bonus if each.rank else None
            rows.append([_text(each.name), each.id, "", *map(words.points, marks)])
    return _csv(rows)


def _text(text: str) -> str:
    """A spreadsheet would run text that starts like a formula. An apostrophe stops it."""
    text = harmless(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _number(score: float | None) -> float | None:
    return None if score is None else round(score, 6)


def _yes(flag: bool) -> str:
    return "yes" if flag else "no"


def _csv(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8-sig")  # Without the mark, Excel garbles accents.
