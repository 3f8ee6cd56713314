"""Questions that must be settled before an import can be written."""

from collections.abc import Iterator, Sequence

from course.classroom.asking.on_downloads import how_to_take_back
from course.classroom.imports.cells import Doubt
from course.classroom.imports.columns import Change
from course.classroom.imports.uploads import Plan
from course.classroom.results.facts import Download
from course.lms.gradebook import Gradebook
from protocol.text import quote

_ABOUT_CELLS: dict[Doubt, str] = {
    "lower": "The import would lower these: {}. Give --replace STUDENT to import ours, or --keep"
    " STUDENT to leave what the LMS has.",
    "theirs": "These have new work or a new adjustment, but the LMS holds what Slackjack did not"
    " write: {}. Give --replace STUDENT to import ours, or --keep STUDENT to leave what it has.",
    "undone": "The last import was uploaded, but the LMS does not show it for these: {}. Give"
    " --replace STUDENT to import it again, or --keep STUDENT to leave what the LMS has.",
    "lost": "These were given a grade before, and now have none: {}. Give them a Grade or Files in"
    " --adjust, or erase it in the LMS and export again, or give --keep STUDENT to leave it there.",
    "unseen": "Some bonuses have changed, and the export lacks their column, so it cannot show"
    " whether anybody has edited these: {}. Export that column too, if it can be. Otherwise give"
    " --replace STUDENT to import ours, or --keep STUDENT to leave what the LMS has.",
    "zero": "These have won a bonus, but staff have given them 0 in the LMS: {}. Put no under Bonus"
    " in --adjust, and those behind move up. Or give --replace STUDENT to import both of ours.",
    "locked": "The LMS would skip these, whose grades are locked or overridden: {}. Unlock them and"
    " export again, or give --keep STUDENT to leave what it has.",
    "above": "These are above their column's maximum: {}. Lower them in --adjust, or raise the"
    " maximum and export again. If the LMS is set to take more, give --replace STUDENT.",
}


def about_the_maximum(book: Gradebook) -> str:
    return (
        f"How many points is {quote(book.column.title)} worth? {book.export.sheet.name} does not"
        " say. See that the column shows points, and give --out-of POINTS."
    )


def about_the_import(plan: Plan, book: Gradebook, new: Sequence[Download]) -> Iterator[str]:
    name = book.export.sheet.name
    if plan.needs_a_current_export:
        yield (
            f"{name} was used before or is older than one that was, so it cannot show what has"
            f" been uploaded or edited in {book.export.lms} since. Export the gradebook again, and"
            " give that as --gradebook. If nothing has been uploaded or edited, give"
            " --export-is-current."
        )
    for doubt, changes in plan.doubts.items():
        question = _ABOUT_CELLS[doubt].format("; ".join(map(as_text, changes)))
        if doubt in ("lower", "lost"):
            question += "".join(f" {how_to_take_back(each)}" for each in new)
        yield question
    if plan.upload.bonuses and book.bonus_column.unfit:
        title = quote(book.bonus_column.title)
        yield f"{title} in {name} cannot take the bonuses as it is. {book.bonus_column.unfit}"


def as_text(change: Change) -> str:
    which = "bonus " if change.is_bonus else ""
    before = change.cell.shown or (change.cell.pending if change.doubt == "unseen" else "")
    return f"{change.label} ({which}{before or 'none'} -> {change.ours or 'none'})"
