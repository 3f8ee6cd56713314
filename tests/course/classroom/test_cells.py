"""The table of what an import does with one cell."""

import pytest

from course.classroom.imports.cells import Basis, Cell, decide, observed

SAME = Basis(work="w", scheme="s")
NEW_WORK = Basis(work="new", scheme="s")
NEW_SCALE = Basis(work="w", scheme="new")
PENALTY = Basis(work="w", scheme="s", adjustment="Penalty 3")
PENALTY_AND_SCALE = Basis(work="w", scheme="new", adjustment="Penalty 3")
GRADE = Basis(work="w", scheme="s", set_grade="40")


def ours(points):
    return Cell(shown=points, written=(points,), basis=SAME)


def theirs(points):
    return Cell(shown=points, basis=SAME)


@pytest.mark.parametrize(
    "cell, basis, outcome",
    [
        (Cell(), SAME, "write"),
        (ours("40"), NEW_WORK, "leave"),
        (ours("25"), NEW_SCALE, "write"),
        *((ours("45"), basis, "write") for basis in (PENALTY, GRADE)),
        *((ours("45"), basis, "lower") for basis in (NEW_WORK, NEW_SCALE, PENALTY_AND_SCALE)),
        *(
            (theirs(points), basis, "leave")
            for points in ("0", "45")
            for basis in (SAME, NEW_SCALE)
        ),
        (theirs("45"), NEW_WORK, "leave"),
        *((theirs(points), NEW_WORK, "theirs") for points in ("0", "B+")),
        (theirs("45"), PENALTY, "theirs"),
        (theirs("45"), GRADE, "write"),
    ],
)
def test_our_40(cell, basis, outcome):
    decision = decide(cell, "40", basis)
    assert (decision.doubt or ("write" if decision.cell.pending else "leave")) == outcome
    for answer, pending in ("keep", ""), ("replace", "40"):
        answered = decide(cell, "40", basis, answer=answer).cell
        assert answered.pending == (pending if decision.doubt else decision.cell.pending)
        again = decide(observed(answered, cell.shown, is_uploaded=False), "40", basis)
        assert (again.doubt, again.cell.pending) == (None, answered.pending)


def test_only_a_students_own_name_forces_our_points_over_an_edit():
    assert decide(theirs("0"), "40", SAME, answer="replace").cell.pending == ""
    assert decide(theirs("0"), "40", SAME, answer="replace", is_forced=True).cell.pending == "40"


def test_a_grade_is_not_lost_without_a_word():
    assert decide(ours("40"), "", SAME, answer="replace").doubt == "lost"
    assert decide(ours("40"), "", SAME, answer="keep").doubt is None


def test_points_that_staff_kept_do_not_fall_with_a_later_adjustment():
    kept = decide(ours("45"), "20", NEW_SCALE, answer="keep").cell
    assert decide(kept, "17", PENALTY_AND_SCALE).doubt == "lower"


def test_a_raise_that_a_person_took_back_is_asked_about_and_then_final():
    raised = decide(ours("25"), "40", NEW_SCALE).cell
    undone = observed(raised, "25", is_uploaded=True)
    assert decide(undone, "40", NEW_SCALE).doubt == "undone"
    kept = decide(undone, "40", NEW_SCALE, answer="keep").cell
    assert decide(kept, "50", SAME).cell.pending == ""


def test_an_obstacle_is_asked_about_only_while_it_is_there():
    assert decide(Cell(), "40", SAME, obstacle="locked").doubt == "locked"
    kept = decide(Cell(), "40", SAME, obstacle="locked", answer="keep").cell
    assert decide(kept, "40", SAME, obstacle="locked").doubt is None
    assert decide(kept, "40", SAME).cell.pending == "40"
