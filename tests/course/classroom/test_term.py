"""A term in each LMS: grade, import, edit a grade there, take late work, and regrade."""

import csv
import io
import os
from pathlib import Path

import pytest

from tests.course.classroom.classes import (
    CRASHES,
    SEED,
    STANDS,
    asked,
    column,
    rows,
    run_class,
    stands_at,
    text,
)
from tests.support import write, zipped

pytestmark = pytest.mark.usefixtures("solution")

NAMES = "Ann Lee", "Bo Rao", "Cy Wu", "Di Ng"
LAB = """title = "Lab 4"\ndue = 2026-09-24 23:59:00
[grading]\nscale = "0:0,20:100"\ngrade_by = "skill"\nrank_by = "skill"\nlate_penalty = 10"""
# The name of a student's file, the export's headings, a row of it, and a column's heading.
FORMATS = {
    "Canvas": (
        "{last}{first}{LATE}_{id}_90{day}_p.sh",
        "Student,ID,Section",
        '"{last}, {first}",{id},A',
        "{} (7)",
    ),
    "Blackboard": (
        "Lab 4_{first}_attempt_2026-09-{day}-10-00-00_p.sh",
        "Last Name,First Name,Username",
        "{last},{first},{first}",
        "{} [Total Pts: 50 Score] |7",
    ),
    "Brightspace": (
        "{id}-5 - {first} {last} - Sep {day}, 2026 926 PM/p.sh",
        "Username,Last Name,First Name",
        "#{first},{last},{first}",
        "{} Points Grade <Numeric MaxPoints:50>",
    ),
    "Moodle": (
        "{first} {last}_{id}_assignsubmission_file/p.sh",
        "Identifier,Full name,Email address,Status,Maximum grade",
        "Participant {id},{first} {last},{first}@example.edu,{status},50.00",
        "Grade",
    ),
    "Moodle's gradebook": (
        "{first} {last}_{id}_assignsubmission_file/p.sh",
        "First name,Last name,Email address",
        "{first},{last},{first}@example.edu",
        "{} (Real)",
    ),
}


class Course:
    """An assignment of 50 points in an LMS, which exports and imports as that LMS does."""

    def __init__(self, lms):
        self.lms, self.grades, self.bonuses, self.days = lms, {}, {}, {}
        self.file, self.headings, self.row, self.heading = FORMATS[lms]

    def filled(self, pattern, name):
        (first, last), day = name.lower().split(), self.days.get(name, 0)
        status = "Submitted - 1 day late" if day > 24 else "Submitted" if day else "No submission"
        id, late = 11 + NAMES.index(name), "_LATE" * (day > 24)
        return pattern.format(first=first, last=last, id=id, day=day, LATE=late, status=status)

    def download(self, path, day, **work):
        files = {}
        for name in NAMES:
            if code := work.get(name.split()[0]):
                self.days[name] = day
                files[self.filled(self.file, name)] = code
        return write(path, zipped(files))

    def export(self):
        columns = {"Lab 4": self.grades}
        if self.bonuses and self.lms != "Moodle":
            columns["Lab 4 bonus"] = self.bonuses
        lines = [",".join([self.headings, *map(self.heading.format, columns)])]
        lines += ["Points Possible,,,50.00"] * (self.lms == "Canvas")
        for name in NAMES:
            cells = [f"{each[name]:.2f}" if name in each else "" for each in columns.values()]
            lines.append(",".join([self.filled(self.row, name), *cells]))
        return "--gradebook", write("export.csv", "\n".join(lines))

    def upload(self):
        """Take every import in the folder, and return the first names in the one of the grades."""
        for path in filter(Path.exists, [Path("out/bonuses.csv"), Path("out/gradebook.csv")]):
            header, *lines = csv.reader(io.StringIO(path.read_text("utf-8-sig")))
            names = [n for line in lines for n in NAMES if n.split()[0].lower() in "".join(line)]
            for name, line in zip(names, lines, strict=True):
                for heading, cell in zip(header, line, strict=True):
                    if "bonus" in heading:
                        self.bonuses[name] = float(cell)
                    elif heading == self.heading.format("Lab 4"):
                        self.grades[name] = float(cell)
        return [name.split()[0] for name in names]


def graded(*options, path):
    players, done = run_class(*options, path=path)
    assert done.stderr == ""
    return players.values(), done


@pytest.mark.parametrize("lms", FORMATS)
def test_a_term(lms):
    course = Course(lms)
    download = course.download("all.zip", 24, Ann=stands_at(12), Bo=STANDS, Cy=CRASHES)
    first = ["--lab", write("lab.toml", LAB), "--seed", SEED]
    late = []
    if lms == "Moodle's gradebook":  # It states no maximum, and its download has no times.
        said = asked(*first, *course.export(), path=download)
        assert "2 questions" in said and "--out-of POINTS" in said and "--on-time" in said
        first += "--out-of", 50, "--on-time"
        late = ["--adjust", write("late.csv", "Student,Late\nDi Ng,yes")]
    (ann, bo, *_), done = graded(*first, *course.export(), path=download)
    assert "gradebook.csv has 2 rows" in done.stdout
    assert course.upload() == ["Ann", "Bo"]
    assert course.grades == {
        "Ann Lee": pytest.approx(ann["grade"] / 2, abs=0.005),
        "Bo Rao": pytest.approx(bo["grade"] / 2, abs=0.005),
    }
    assert course.bonuses["Ann Lee"] == 50

    course.grades["Bo Rao"] = 45
    before, bonuses = dict(course.grades), dict(course.bonuses)
    later = course.download("late.zip", 25, Di=stands_at(12))
    graded(*late, *course.export(), path=later)
    assert course.upload() == ["Di"]
    before["Di Ng"] = pytest.approx(before["Ann Lee"] - 5)
    assert (course.grades, course.bonuses) == (before, bonuses)

    write("mended.sh", STANDS)
    adjust = write("adjust.csv", "Student,Files,Late\nCy Wu,mended.sh,no\nDi Ng,,yes")
    graded("--adjust", adjust, "--regrade", "Di Ng", *course.export(), path=download)
    assert course.upload() == ["Cy"]
    before["Cy Wu"] = pytest.approx(bo["grade"] / 2, abs=0.005)
    assert (course.grades, course.bonuses) == (before, bonuses)


def test_every_question_comes_at_once_and_says_what_to_type():
    course = Course("Canvas")
    download = course.download("all.zip", 24, Ann=STANDS, Cy=CRASHES)
    adjust = write("adjust.csv", "Student,Grade\nCy Wu,25")
    run_class("--lab", write("lab.toml", LAB), "--adjust", adjust, *course.export(), path=download)
    course.upload()
    course.grades["Ann Lee"] = 45
    results = text("out/results.json")

    write("late/leeann_11_950_p.sh", stands_at(12)), write("late/wucy_13_951_p.sh", STANDS)
    write("late/raobo_14_952_p.sh", STANDS)
    said = asked(*course.export(), path="late")
    assert "3 questions" in said and text("out/results.json") == results
    assert "fits ng, di (14); rao, bo (12)" in said and '"canvas/14" under Same as' in said
    assert "wu, cy (Grade 25; the run now earns" in said
    assert "did not write: lee, ann (45 -> " in said

    write(adjust, "Student,Grade,Same as\nCy Wu,25\n12,,canvas/14")
    players, done = run_class("--keep", "Cy Wu", "--replace", 11, path="late")
    assert "3 taken from saved runs" in done.stdout
    assert (course.upload(), course.grades["Cy Wu"]) == (["Ann", "Bo"], 12.5)

    # The first download does not bring back the work that was replaced, nor the questions.
    again, _ = run_class(*course.export(), path=download)
    assert (column(again, "grade"), course.upload()) == (column(players, "grade"), [])


def test_the_members_of_a_canvas_team_are_asked_for():
    write("in/aces_11_901_p.sh", stands_at(12)), write("in/kings_13_902_p.sh", STANDS)
    given = *Course("Canvas").export(), "--rank-by", "skill", "--seed", SEED
    assert "team's name: lee, ann (as aces); wu, cy (as kings)." in asked(*given)
    players, _ = run_class("--adjust", write("a.csv", "Student,Same as\n12,11\n13"))
    assert players["rao, bo"]["bonus"] == players["lee, ann"]["bonus"] == 100
    assert [row["ID"] for row in rows("out/gradebook.csv")] == ["11", "12", "13"]


def test_work_of_unknown_lateness_does_not_take_a_bonus_away_unasked():
    write("in/ann.sh", stands_at(12)), write("late/bo.sh", stands_at(11))
    run_class("--seed", SEED, "--rank-by", "skill")
    assert "whether these were late: bo." in asked(path="late")
    assert column(run_class("--on-time", path="late")[0], "bonus") == {"bo": 100, "ann": 80}


def test_kept_work_is_played_again_like_any_other_until_it_is_dropped():
    write("in/ann/a.sh", STANDS), write("in/ann/b.sh", CRASHES), write("in/stray.sh", STANDS)
    write("late/bo.sh", STANDS)
    run_class("--entry", "b.sh")
    players, _ = run_class("--entry", "a.sh", "--drop", "stray", path="late")
    assert column(players, "status") == {"ann": "ok", "bo": "ok"}
    for copy in Path("out/saved/work").iterdir():  # Their saved runs still stand for them.
        write(copy, copy.read_bytes()[:-30])
    assert column(run_class(path="late")[0], "total") == column(players, "total")


def test_a_late_penalty_with_a_worksheet_in_german():
    write("in/Ann Lee_1_assignsubmission_file/p.sh", STANDS)
    sheet = "ID,Name,Status,Note,Max,Offen,Zeit (Note)\nTeilnehmer/in1,Ann Lee,zu spät,,100,Ja,-"
    given = "--gradebook", write("sheet.csv", sheet), "--late-penalty", 1, "--min-grade", 50
    assert "under Late" in asked(*given)
    run_class("--on-time"), run_class("--gradebook", "sheet.csv")
    assert [row["Note"] for row in rows("out/gradebook.csv")] == ["50"]


def test_work_that_was_too_large_to_keep_is_still_refused_after_a_later_download():
    write("in/ann/p.sh", STANDS), write("late/bo/notes.txt", "")
    run_class()
    os.truncate(write("in/ann/video.mp4", ""), 60 * 2**20)
    refused = run_class()[0]["ann"]
    assert (refused["grade"], "was refused" in refused["error"]) == (None, True)
    assert run_class(path="late")[0]["ann"] == refused

    # Nor does the run of a copy from staff stand for it, once that adjustment is taken back.
    adjust = write("adjust.csv", f"Student,Files\nann,{write('mended.sh', STANDS)}")
    assert run_class("--adjust", adjust)[0]["ann"]["status"] == "ok"
    ann = run_class("--forget", "adjust", path="late", code=2)[0]["ann"]
    assert (ann["grade"], "Give the download that holds it" in ann["error"]) == (None, True)
