"""A class's grades for a spreadsheet."""

import re
from collections.abc import Iterable, Sequence

from course.classroom.reports import staff
from course.classroom.results import ClassResult
from dealer.reports import steps, words
from protocol.text import printable

_COLUMNS = (
    "name id player late status grade bonus rank average skill mistakes suspicious note"
    " steps earned team adjustments copying no_place"
)
# A spreadsheet may be set to split at any of these. The csv module quotes for only one.
_NEEDS_QUOTES = re.compile(r'[,;\t"]')


def grades_csv(results: ClassResult) -> bytes:
    rows: list[Sequence[object]] = [_COLUMNS.split()]
    for each in results.standings:
        result, finished = each.result, each.result.status == "ok"
        review = result.review if finished else None
        late = ["late"] if each.late else []
        note = "; ".join([*staff.failure(each), *late, *staff.warnings(each)])
        rows.append(
            [
                *map(_text, (each.name if each.id else each.label, each.id or "", result.player)),
                *(_yes(each.late), each.absence or result.status),
                *(words.points(each.grade), words.points(each.bonus), each.rank),
                *(_number(result.score("average")), _number(result.score("skill"))),
                *(review and review.mistakes, review and _yes(review.suspicious), _text(note)),
                steps.in_brief(result.check) if finished and result.check else "",
                words.points(result.grade),
                *(
                    _text("; ".join(parts))
                    for parts in (
                        each.partners,
                        staff.adjustments(each),
                        each.copying,
                        staff.no_place(each),
                    )
                ),
            ]
        )
    return _csv(rows)


def _text(text: str) -> str:
    """A user's text as a cell, with an apostrophe if a spreadsheet would run it as a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _number(score: float | None) -> float | None:
    return None if score is None else round(score, 6)


def _yes(flag: bool) -> str:
    return "yes" if flag else "no"


def _csv(rows: Iterable[Sequence[object]]) -> bytes:
    lines = (",".join(map(_cell, row)) + "\r\n" for row in rows)
    return "".join(lines).encode("utf-8-sig")  # Without a BOM, Excel garbles accents.


def _cell(value: object) -> str:
    text = "" if value is None else str(value)
    return '"{}"'.format(text.replace('"', '""')) if _NEEDS_QUOTES.search(text) else text
