"""Brightspace's downloads, exports and imports."""

from datetime import datetime

import pytest

from tests.course.lms.support import EXPORTS, imported, matches, reading_of, students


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
            *(("Ann Lee", "11", False, {"p.py": each}) for each in ("oldest", "old", "new")),
            ("Ann Lee", "12", False, {"lab 2026 - final.py": "1", "help.py": "2"}),
            *(("Team 2026", "13", False, {"p.py": each}) for each in ("old", "new")),
        ],
        [],
    )


def test_each_attempt_is_held_to_the_due_date():
    names = [f"1-5 - Ann - Sep {day}, 2026 926 PM/p.py" for day in (26, 24, 25)]
    for minute, late in (25, [False, True, True]), (26, [False, False, True]):
        (ann,) = students(names, due=datetime(2026, 9, 25, 21, minute))
        assert [each.late for each in ann.attempts] == late


@pytest.mark.parametrize(
    "date", ["3 de mayo de 2026 926 p. m.", "3 mei 2026 2126", "3 toukokuuta 2026 2126"]
)
def test_a_date_in_another_language(date):
    (ann,) = reading_of({f"1-5 - Ann - {date}/p.py": ""}).attempts
    assert ann.handed_in == datetime(2026, 5, 3, 21, 26)


def test_attempts_whose_dates_could_mean_two_things_are_not_guessed_at():
    files = {f"1-5 - Ann - {day} 2026 2126/p.py": "" for day in ("03.04", "04.03")}
    doubts = [each.doubt for each in reading_of(files).attempts]
    assert ["which attempt is the latest" in each for each in doubts] == [True, True]


@pytest.mark.parametrize("who", ["Ann Lee", "Mary-Ann Lee-Wu", "Team 2026 - Bo Rao"])
@pytest.mark.parametrize("dash", ["- ", " - "])
@pytest.mark.parametrize("before_file", ["/", " - "])
def test_the_dash_before_the_date_may_lack_its_space(who, dash, before_file):
    name = f"11-500 - {who}{dash}Oct 2, 2026 1129 PM{before_file}p.py"
    (work,) = reading_of({name: "", "index.html": ""}).attempts
    assert (work.senders[0].name, work.senders[0].id) == (who.partition(" - ")[0], "11")
    assert (work.handed_in, work.files[0].parts) == (datetime(2026, 10, 2, 23, 29), ("p.py",))


@pytest.mark.parametrize(
    "ending", [",End-of-Line Indicator\n#0042,#alee,Lee,Ann,9,,#", "\n#0042,#alee,Lee,Ann,9,"]
)
def test_the_import_holds_the_ids_the_grade_and_the_end_of_line(ending):
    lab = "Lab 4 Points Grade <Numeric MaxPoints:100>"
    export = f"OrgDefinedId,Username,Last Name,First Name,Quiz Points Grade,{lab}{ending}"
    assert imported(export) == [
        f"OrgDefinedId,Username,{lab},End-of-Line Indicator",
        "#0042,#alee,97.25,#",
    ]


@pytest.mark.parametrize("name", ["Ann Lee", "Annie Wu-Lee"])
@pytest.mark.parametrize("number, export", [("N0700101", "#N0700101"), ("0042", "#0042")])
def test_a_students_number_in_the_name_finds_their_row(name, number, export):
    export = EXPORTS["Brightspace"].replace("#0042", export).replace("Rao,Bo", "Lee,Ann")
    files = [f"410021-77310 - {number} - {name} - Sep 23, 2026 1105 AM - my_player.py"]
    assert matches(students(files, export)) == {("alee", name), ("brao", None)}
    assert reading_of({files[0]: ""}).attempts[0].feedback_name == files[0].rpartition(" - ")[0]
