"""A class's grades for a spreadsheet."""

import re

from course.classroom.reports import staff
from course.classroom.results.standings import Results, Standing
from dealer.reports import explanation, words
from protocol.text import printable

# A spreadsheet may be set to split at any of these. The csv module quotes for only one.
_NEEDS_QUOTES = re.compile(r'[,;\t"]')


def grades_csv(results: Results) -> bytes:
    rows = list(map(_row, results.standings))
    lines = [",".join(rows[0]), *(",".join(map(_cell, row.values())) for row in rows), ""]
    return "\r\n".join(lines).encode("utf-8-sig")  # Without a BOM, Excel garbles accents.


def _row(each: Standing) -> dict[str, object]:
    person = each.student.person
    result = each.result
    finished = result.status == "ok"
    review = result.review if finished else None
    said = staff.remarks(each)
    return {
        "name": _text(person.name if person.id else each.label),
        "id": _text(person.id or ""),
        "player": _text(result.player),
        "late": _yes(each.late),
        "status": each.status,
        "grade": words.points(each.grade),
        "bonus": words.points(each.bonus),
        "rank": each.rank,
        "average": _number(result.score("average")),
        "skill": _number(result.score("skill")),
        "mistakes": review and review.mistakes,
        "suspicious": review and _yes(review.suspicious),
        "note": _text(*staff.failure(each), *said["late"], *said["warning"], *said["step's mark"]),
        "steps": explanation.in_brief(result.check) if finished and result.check else "",
        "earned": words.points(result.grade),
        "team": _text(*each.partners),
        "adjustments": _text(*said["adjusted"]),
        "copying": _text(*each.copying),
        "no_place": _text(*said["no place"]),
    }


def _text(*parts: str) -> str:
    """Join users' text, after an apostrophe if a spreadsheet would run it as a formula."""
    text = printable("; ".join(parts))
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _number(score: float | None) -> float | None:
    return None if score is None else round(score, 6)


def _yes(flag: bool) -> str:
    return "yes" if flag else "no"


def _cell(value: object) -> str:
    text = "" if value is None else str(value)
    return '"{}"'.format(text.replace('"', '""')) if _NEEDS_QUOTES.search(text) else text
