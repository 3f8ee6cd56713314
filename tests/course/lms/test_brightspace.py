"""Brightspace's downloads, exports and imports."""

from datetime import datetime

import pytest

from tests.course.lms.support import imported, roster_of


def test_brightspace(read):
    files = {
        "index.html": "",
        "11-500 - Ann Lee - Sep 24, 2026 926 PM/p.py": "old",
        "11-500 - Ann Lee - Sep 24, 2026 1002 PM/p.py": "new",
        "11-500 - Ann Lee - Sep 24, 2026 1215 AM/p.py": "oldest",
        "12-500 - Ann Lee - Oct 1, 2026 1200 PM - lab 2026 - final.py": "1",
        "12-500 - Ann Lee - Oct 1, 2026 1200 PM - help.py": "2",
        "13-500 - Team 2026 - Bo Rao - 30 September, 2026 2359/p.py": "old",
        "13-500 - Team 2026 - Cy Wu - 1 okt. 2026 0001/p.py": "new",
    }
    assert read(files) == (
        [
            ("Ann Lee", "11", False, {"p.py": "new"}),
            ("Ann Lee", "12", False, {"lab 2026 - final.py": "1", "help.py": "2"}),
            ("Team 2026", "13", False, {"p.py": "new"}),
        ],
        [],
    )


def test_the_attempt_that_was_used_is_named_and_decides_lateness():
    days = {"Sep 24, 2026 926 PM/p.py": "", "Sep 25, 2026 926 PM/p.py": ""}
    files = days | {"Sep 26, 2026 926 PM/report.pdf": ""}
    (ann,) = roster_of({f"1-5 - Ann - {name}": "" for name in files}).submissions
    assert ann.notes == [
        "there were 3 attempts; the latest that holds code, of 2026-09-25 21:26, was used"
    ]
    for minute, late in (25, True), (26, False):
        ann.hold_to(datetime(2026, 9, 25, 21, minute))
        assert ann.late == late


@pytest.mark.parametrize(
    "date", ["3 de mayo de 2026 926 p. m.", "3 mei 2026 2126", "3 toukokuuta 2026 2126"]
)
def test_a_date_in_another_language(date):
    (ann,) = roster_of({f"1-5 - Ann - {date}/p.py": ""}).submissions
    assert ann.handed_in == datetime(2026, 5, 3, 21, 26)


def test_attempts_whose_dates_could_mean_two_things_are_not_guessed_at():
    files = {f"1-5 - Ann - {day} 2026 2126/p.py": "" for day in ("03.04", "04.03")}
    (ann,) = roster_of(files).submissions
    assert (ann.items, "which attempt is the latest" in ann.doubt) == ([], True)


@pytest.mark.parametrize("who", ["Ann Lee", "Mary-Ann Lee-Wu", "Team 2026 - Bo Rao"])
@pytest.mark.parametrize("dash", ["- ", " - "])
@pytest.mark.parametrize("before_file", ["/", " - "])
def test_the_dash_before_the_date_may_lack_its_space(who, dash, before_file):
    name = f"11-500 - {who}{dash}Oct 2, 2026 1129 PM{before_file}p.py"
    (work,) = roster_of({name: "", "index.html": ""}).submissions
    assert (work.name, work.id) == (who.partition(" - ")[0], "11")
    assert (work.handed_in, work.items[0].parts) == (datetime(2026, 10, 2, 23, 29), ("p.py",))


@pytest.mark.parametrize(
    "ending", [",End-of-Line Indicator\n#0042,#alee,Lee,Ann,9,,#", "\n#0042,#alee,Lee,Ann,9,"]
)
def test_the_import_holds_the_ids_the_grade_and_the_end_of_line(ending):
    lab = "Lab 4 Points Grade <Numeric MaxPoints:100>"
    export = f"OrgDefinedId,Username,Last Name,First Name,Quiz Points Grade,{lab}{ending}"
    assert imported(export)[0] == [
        f"OrgDefinedId,Username,{lab},End-of-Line Indicator",
        "#0042,#alee,97.25,#",
    ]
