"""What an import does with one cell of the LMS. What a person put there is final.

    The LMS holds         We have             The import
    anything              the same            leaves it
    nothing               points              writes them
    anything              a new `Grade`       writes it
    our earlier points    more                writes them
    our earlier points    fewer               writes them if only an adjustment changed, or asks
    our earlier points    none                asks
    a person's grade      something else      leaves it, but asks about an adjustment that is new
                                              or about new work that earns more

What was to be written stays to be written until an export shows it.
"""

from dataclasses import dataclass, replace
from typing import Literal

from course.lms.spreadsheet import number

Answer = Literal["keep", "replace"]
Doubt = Literal["lower", "lost", "theirs", "undone", "unseen", "locked", "above", "zero"]
"""Why staff are asked. `asking` has the wording of each."""


@dataclass(frozen=True, kw_only=True)
class Basis:
    """What our points for a cell rest on. Each part is only ever compared with an earlier one."""

    work: str = ""
    scheme: str = ""
    set_grade: str = ""
    """The student's `Grade` in the adjustments."""
    adjustment: str = ""
    """Their other adjustments that bear on these points."""


@dataclass(frozen=True, kw_only=True)
class Cell:
    """What we know of one cell. Points are text, as an import writes them, and "" is none."""

    shown: str = ""
    """What it held in the last export that was current."""
    written: tuple[str, ...] = ()
    """What it may hold because of our imports."""
    pending: str = ""
    """What the present import puts there."""
    basis: Basis = Basis()
    answer: tuple[str, Answer] | None = None
    """The points that staff were last asked about, and what they answered."""
    is_undone: bool = False
    """Whether an export shows the import that held `pending`, but not in this cell."""
    may_be_uploaded: bool = False
    """Whether points were pending that the exports since, which lack the column, cannot show."""

    @property
    def is_ours(self) -> bool:
        return self.shown in self.written

    @property
    def is_a_persons(self) -> bool:
        return bool(self.shown) and not self.is_ours


@dataclass(frozen=True)
class Decision:
    cell: Cell
    doubt: Doubt | None = None
    """What staff must settle before there can be an import."""


def observed(cell: Cell, shown: str, *, is_uploaded: bool) -> Cell:
    """Take in what a current export shows. `is_uploaded` is what it shows of the last import."""
    if shown != cell.shown:
        return Cell(
            shown=shown, written=(shown,) if shown in cell.written else (), basis=cell.basis
        )
    written = tuple(each for each in cell.written if each in (shown, cell.pending))
    cell = replace(cell, written=written, may_be_uploaded=False)
    return replace(cell, is_undone=True, answer=None) if cell.pending and is_uploaded else cell


def unobserved(cell: Cell, *, may_be_uploaded: bool) -> Cell:
    """Take in a current export that lacks the cell's column."""
    if cell.pending and may_be_uploaded:
        return replace(cell, may_be_uploaded=True, answer=None)
    return cell


def decide(
    cell: Cell,
    ours: str,
    basis: Basis,
    *,
    obstacle: Doubt | None = None,
    answer: Answer | None = None,
    is_forced: bool = False,
) -> Decision:
    """Decide a cell for which we have the points `ours`.

    `obstacle` is a reason to ask before any write. `answer` settles a doubt if there is one, and
    `is_forced` writes our points even where nothing would be asked.
    """
    verdict = _verdict(cell, ours, basis)
    if verdict == "leave" and is_forced and ours not in ("", cell.shown):
        verdict = "write"
    if verdict == "write":
        verdict = obstacle or verdict
    if verdict == "leave":
        return Decision(replace(cell, pending="", basis=basis))
    if verdict == "write":
        return Decision(_writing(cell, ours, basis))

    if not answer and cell.answer and cell.answer[0] == ours:
        answer = cell.answer[1]
    if answer == "replace" and ours:
        written = _writing(cell, ours, basis)
        return Decision(replace(written, answer=(ours, answer), may_be_uploaded=False))
    if answer == "keep":
        kept = replace(cell, pending="", basis=basis, answer=(ours, answer))
        # Staff went back to our earlier points, which from now on are their own.
        return Decision(replace(kept, written=()) if verdict == "undone" else kept)
    return Decision(cell, verdict)


def _verdict(cell: Cell, ours: str, basis: Basis) -> Literal["leave", "write"] | Doubt:
    before = cell.basis
    if ours == cell.shown:
        return "leave"
    if not ours:
        return "lost" if cell.is_ours else "leave"
    if not cell.shown or (basis.set_grade and basis.set_grade != before.set_grade):
        return "write"
    if cell.is_undone and cell.pending:
        return "undone"
    if ours == cell.pending:
        return "write"

    theirs = number(cell.shown)
    is_more = theirs is None or float(ours) > theirs
    is_adjusted = (basis.set_grade, basis.adjustment) != (before.set_grade, before.adjustment)
    if cell.is_ours:
        is_otherwise_the_same = (basis.work, basis.scheme) == (before.work, before.scheme)
        # Where staff kept higher points, those do not fall because of this adjustment alone.
        may_fall = is_adjusted and is_otherwise_the_same and not cell.answer
        return "write" if is_more or may_fall else "lower"
    if is_adjusted or cell.pending or (is_more and basis.work != before.work):
        return "theirs"
    return "leave"


def _writing(cell: Cell, ours: str, basis: Basis) -> Cell:
    return replace(
        cell,
        pending=ours,
        written=tuple(dict.fromkeys([*cell.written, ours])),
        basis=basis,
        is_undone=False,
        may_be_uploaded=cell.may_be_uploaded and ours == cell.pending,
    )
