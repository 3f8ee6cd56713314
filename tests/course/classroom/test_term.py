"""Terms from end to end, with real players, folders and commands, in each LMS's format."""

import json
import os
import re
import shutil
import zipfile
from pathlib import Path

import pytest

from tests.course.classroom.classes import (
    CRASHES,
    SEED,
    STANDS,
    arguments,
    asked,
    column,
    outputs,
    rows,
    run_class,
    stands_at,
    text,
)
from tests.course.lms.simulated import (
    SYSTEMS,
    Blackboard,
    BlackboardColumn,
    Brightspace,
    Canvas,
    Moodle,
    MoodleCourse,
    Student,
)
from tests.support import in_process, write, zipped

pytestmark = pytest.mark.usefixtures("solution")

ANN = Student(11, "Ann", "Lee")
BO = Student(12, "Bo", "Rao")
CY = Student(13, "Cy", "Wu")
DI = Student(14, "Di", "Ng")
CLASS = [ANN, BO, CY, DI]
GOOD = {"p.sh": stands_at(12)}
POOR = {"p.sh": STANDS}
LAB = """title = "Lab 4"\ndue = 2026-09-24 23:59:00
[grading]\nscale = "0:0,20:100"\ngrade_by = "skill"\nrank_by = "skill"\nlate_penalty = 10"""


def with_the_lab():
    return "--lab", write("lab.toml", LAB), "--seed", SEED


def download(lms, name):
    return write(name, zipped(lms.download()))


def export(lms):
    return "--gradebook", write("export.csv", lms.export())


def follow_the_steps(lms, done):
    """Upload what the command says to, and return the names of those files."""
    names = re.findall(r"\d\. Upload ([\w.-]+\w)", done.stdout)
    for name in names:
        lms.upload(name, Path("out", name).read_bytes())
    return names


def feedback_of(lms, student):
    """The text of the last feedback that a student got."""
    files = lms.feedback[student][-1]
    return (files.get("feedback.txt") or files["p.sh"]).decode()


def grades(players):
    return {name.split(",")[-1].split()[0]: each["grade"] for name, each in players.items()}


def graded_canvas_class():
    """Ann and Bo have good players, whose grades are in the LMS."""
    lms = Canvas(CLASS)
    lms.submit(ANN, GOOD)
    lms.submit(BO, GOOD)
    players, done = run_class(*with_the_lab(), *export(lms), path=download(lms, "first.zip"))
    follow_the_steps(lms, done)
    return lms, players


@pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: system.__name__)
def test_a_term(system):
    lms = system(CLASS)
    lms.submit(ANN, GOOD)
    lms.submit(BO, POOR)
    lms.submit(CY, {"p.sh": CRASHES})
    given = [*with_the_lab(), *export(lms)]
    late = []
    if system is MoodleCourse:  # It states no maximum, and its download has no times.
        said = asked(*given, path=download(lms, "all.zip"))
        assert "2 questions" in said and "--out-of POINTS" in said and "--on-time" in said
        given += "--out-of", 50, "--on-time"
        late = ["--adjust", write("late.csv", "Student,Late\nAnn Lee,yes\nDi Ng,yes")]
    players, done = run_class(*given, path=download(lms, "all.zip"))
    earned = grades(players)
    assert len(follow_the_steps(lms, done)) == (2 if issubclass(system, Blackboard) else 3)
    halves = {each: pytest.approx(earned[each.first] / 2, abs=0.005) for each in (ANN, BO)}
    assert (lms.grades, lms.bonuses) == (halves, {ANN: 50})
    assert "Place 1 by skill" in feedback_of(lms, ANN) and "Place" not in feedback_of(lms, BO)
    assert "exited with code 1" in feedback_of(lms, CY)
    assert re.search(r"no grade\. .*\n.*Cy.*exited with code 1.*\n.*Di.*nothing was", done.stdout)

    lms.grades[BO] = 0
    lms.pass_the_deadline()
    lms.submit(ANN, {"p.sh": f"{stands_at(12)}# One more comment."})
    lms.submit(DI, GOOD)
    steeper = "--scale", "0:0,19:100"
    players, done = run_class(*late, *steeper, *export(lms), path=download(lms, "late.zip"))
    follow_the_steps(lms, done)
    top = grades(players)["Ann"] / 2
    assert top > earned["Ann"] / 2
    assert lms.grades == pytest.approx({ANN: top, BO: 0, DI: top - 5}, abs=0.005)
    assert lms.bonuses == {ANN: 50}
    assert ('"Status" to "None": Lee, Ann; Ng, Di.' in done.stdout) == (system is Canvas)
    assert [len(lms.feedback[each]) for each in (CY, DI)] == [1, 1]
    (path,) = [each["feedback"] for name, each in players.items() if "Bo" in name]
    assert "Your grade is in the gradebook" in text(f"out/{path}")
    assert not re.search(r"Grade +\d|earn", text(f"out/{path}"))

    write("mended.sh", STANDS)
    adjust = write("late.csv", "Student,Late,Files\nAnn Lee,yes\nDi Ng,yes\nCy Wu,,mended.sh")
    adjust = adjust if late else write("late.csv", "Student,Files\nCy Wu,mended.sh")
    before = dict(lms.grades)
    players, done = run_class("--adjust", adjust, *export(lms), path=None)
    assert "bonuses.csv" not in follow_the_steps(lms, done)
    assert lms.grades == before | {CY: pytest.approx(grades(players)["Bo"] / 2, abs=0.005)}
    assert Path("out/bonuses.csv").exists() == (system in (Moodle, BlackboardColumn))


def test_an_import_stays_until_an_export_shows_it_and_a_used_export_is_asked_about():
    lms, _ = graded_canvas_class()
    before = outputs("out")
    _, done = run_class(path="first.zip")
    assert (outputs("out"), "the same import as last time" in done.stdout) == (before, True)
    assert "export.csv was used before" in asked("--gradebook", "export.csv", path="first.zip")
    assert "export.csv was used before" in asked("--scale", "0:0,19:100", path=None)
    run_class("--forget", "scale", "--export-is-current", path=None)
    assert outputs("out") == before

    _, done = run_class(*export(lms), path=None)
    assert (rows("out/gradebook.csv"), follow_the_steps(lms, done)) == ([], [])
    assert Path("out/previous/1/gradebook.csv").read_bytes() == before[Path("gradebook.csv")]
    _, done = run_class("--resend", "Bo Rao", path=None)
    assert follow_the_steps(lms, done) == ["canvas-feedback.zip"]
    assert [len(lms.feedback[each]) for each in (ANN, BO)] == [1, 2]


def test_the_next_labs_download_is_asked_about_and_taken_back_in_one_step():
    lms, players = graded_canvas_class()
    run_class(*export(lms), path=None)
    before = outputs("out")
    other = Canvas(CLASS, number=88000)
    for student in CLASS:
        other.submit(student, POOR)
    said = asked(*export(lms), path=download(other, "lab5.zip"))
    assert "Is download 2 (lab5.zip) of another lab?" in said
    assert said.count("--take-back 2") == 2
    assert "of another lab?" in asked(path="first.zip")
    assert run_class("--take-back", 2, path=None)[0] == players
    assert outputs("out") == before
    assert "is not one download" in in_process(*arguments("--take-back", 2, path=None)).stderr


@pytest.mark.parametrize("system", [Blackboard, Brightspace], ids=lambda system: system.__name__)
def test_a_download_that_names_another_assignment_is_asked_about_before_it_is_played(system):
    for name, lms in ("4.zip", system(CLASS)), ("5.zip", system(CLASS, "Lab 5", 88000)):
        lms.submit(ANN if name == "4.zip" else BO, POOR)
        download(lms, name)
    run_class(path="4.zip")
    assert re.search(r"Download 2 \(5.zip\) is of .*(Lab 5|88000)", asked(path="5.zip"))
    assert len(run_class("--accept", "5.zip", path=None)[0]) == 2


def test_the_order_of_downloads_makes_no_difference():
    lms = Canvas(CLASS, number=1)
    for number, (files, is_late) in enumerate(
        [(GOOD, False), (POOR, False), (GOOD, False), (POOR, True)]
    ):
        if is_late:
            lms.pass_the_deadline()
        lms.submit(ANN, files)
        download(lms, f"{number}.zip")
    for out, order in ("out", "0123"), ("other", "31203"):
        for number in order:
            players, _ = run_class(*with_the_lab(), path=f"{number}.zip", out=out)
    assert outputs("out") == outputs("other")
    assert (players["leeann"]["late"], players["leeann"]["bonus"]) == (False, 100)


def test_where_only_the_order_of_downloads_tells_one_that_looks_older_is_asked_about():
    write("in/ann.sh", stands_at(12))
    first, _ = run_class("--seed", SEED)
    write("in/ann.sh", STANDS)
    second, _ = run_class()
    write("in/ann.sh", stands_at(12))
    assert "Download 3 (in) looks older" in asked()
    assert run_class("--accept", 3)[0] == first
    assert run_class("--take-back", 3, path=None)[0] == second
    os.utime(write("old/ann.sh", stands_at(11)), (0, 10**9))
    assert "would bring back earlier work of ann" in asked(path="old")


def test_late_work_is_kept_through_a_question_that_the_next_download_answers():
    lms, _ = graded_canvas_class()
    lms.pass_the_deadline()
    lms.submit(CY, GOOD)
    assert "was used before" in asked(path=download(lms, "late.zip"))
    write("later/ngdi_LATE_14_99999999_p.sh", STANDS)
    players, _ = run_class(*export(lms), path="later")
    assert set(column(players, "status").values()) == {"ok"}


def test_every_question_comes_at_once_and_says_what_to_type():
    lms = Canvas(CLASS)
    lms.submit(ANN, POOR)
    lms.submit(CY, {"p.sh": CRASHES})
    adjust = write("adjust.csv", "Student,Grade\nCy Wu,25")
    _, done = run_class(
        *with_the_lab(), "--adjust", adjust, *export(lms), path=download(lms, "a.zip")
    )
    follow_the_steps(lms, done)
    lms.grades[ANN] = 30

    lms.submit(ANN, GOOD)
    lms.submit(CY, POOR)
    write("late.zip", zipped(lms.download() | {"raobo_14_952_p.sh": STANDS}))
    said = asked(*export(lms), path="late.zip")
    assert "3 questions" in said
    assert "fits Ng, Di (14); Rao, Bo (12)" in said and '"canvas/14" under Same as' in said
    assert "Wu, Cy (Grade 25; that work earns" in said
    assert "did not write: Lee, Ann (30 -> " in said

    write(adjust, "Student,Grade,Same as\nCy Wu,25\n12,,canvas/14")
    _, done = run_class("--keep", "Cy Wu", "--replace", 11, path=None)
    assert [row["ID"] for row in rows("out/gradebook.csv")] == ["11", "12"]


def test_a_bonus_is_not_imported_unasked_for_a_student_whom_staff_gave_0():
    lms = Canvas(CLASS)
    lms.submit(ANN, GOOD)
    lms.grades[ANN] = 0
    given = *with_the_lab(), *export(lms)
    assert "did not write: Lee, Ann (0 -> " in asked(*given, path=download(lms, "a.zip"))
    _, done = run_class("--keep", "all", path=None)
    assert follow_the_steps(lms, done) == ["canvas-feedback.zip"]
    assert "It leaves what Canvas holds for these: Lee, Ann (0 -> " in done.stdout


def test_a_canvas_team():
    write("in/aces_11_901_p.sh", stands_at(12))
    write("in/kings_13_902_p.sh", STANDS)
    given = *export(Canvas(CLASS)), "--rank-by", "skill", "--seed", SEED
    assert "team's name: Lee, Ann (as aces); Wu, Cy (as kings)." in asked(*given)
    adjust = write("a.csv", "Student,Same as,Penalty,Comment\n12,11,3,Rude\n13")
    players, done = run_class("--adjust", adjust)
    assert players["Rao, Bo"]["bonus"] == players["Lee, Ann"]["bonus"] == 100
    assert [row["ID"] for row in rows("out/gradebook.csv")] == ["11", "12", "13"]
    said = zipfile.ZipFile("out/canvas-feedback.zip").read("feedback_11_901_file.sh").decode()
    assert "for Lee, Ann; Rao, Bo" in said and "Place 1" in said
    assert not re.search(r"Rude|penalty|Grade +\d", said)
    assert "to them alone: Rao, Bo." in done.stdout

    write("late/raobo_12_903_p.sh", STANDS)
    assert "Rao, Bo (Same as 11; that work earns" in asked("--export-is-current", path="late")
    players, _ = run_class("--keep", 12, "--drop", 11, "--export-is-current", path=None)
    assert (players["Lee, Ann"]["absence"], players["Rao, Bo"]["bonus"]) == ("missing", 100)


def test_a_moodle_groups_feedback_holds_nothing_personal():
    for folder in "Aces_3", "Kings_1", "Default group":
        write(f"in/{folder}_assignsubmission_file/p.sh", STANDS)
    members = "1,Ann,Aces", "2,Bo,Aces", "3,Cy,Kings", "4,Di,Kings", "5,Ed,Default group"
    sheet = ["Identifier,Full name,Group,Grade", *(f"Participant {each}," for each in members)]
    _, done = run_class(
        *("--gradebook", write("sheet.csv", "\n".join(sheet)), "--out-of", 100),
        *("--adjust", write("adjust.csv", "Student,Comment\nDi,Get well soon")),
    )
    archive = zipfile.ZipFile("out/moodle-feedback.zip")
    folders = {name.partition("_assign")[0] for name in archive.namelist()}
    assert folders == {"Aces_3", "Kings_1"}
    assert not any(b"Get well" in archive.read(name) for name in archive.namelist())
    assert "to them alone: Di; Ed." in done.stdout
    assert len(rows("out/gradebook.csv")) == len(members)


def test_names_that_can_be_read_in_two_ways_wait_for_the_gradebook():
    write("in/leeann_11_901_p.sh", stands_at(12))
    write("in/leeann_11_902_helper.py", "")
    assert "can be read in two ways" in asked()
    players, _ = run_class(*export(Canvas([ANN])), path=None)
    assert column(players, "status") == {"Lee, Ann": "ok"}


def test_an_export_of_another_course_is_refused_and_nothing_is_added():
    lms, _ = graded_canvas_class()
    before = text("out/saved/facts.json")
    write("other.zip", zipped({"x_1_5_p.sh": STANDS, "y_2_6_p.sh": STANDS}))
    said = in_process(*arguments(*export(lms), path="other.zip")).stderr
    assert "nobody in the download" in said and "other.zip was not added" in said
    assert text("out/saved/facts.json") == before


@pytest.mark.parametrize(
    "content, said", [(b"junk", "not a readable zip"), (zipped({}), "no subm")]
)
def test_a_download_that_holds_no_class(content, said):
    assert said in in_process(*arguments(path=write("c.zip", content))).stderr


def test_work_of_unknown_lateness_does_not_take_a_bonus_away_unasked():
    write("in/ann.sh", stands_at(12))
    write("late/bo.sh", stands_at(11))
    run_class("--seed", SEED, "--rank-by", "skill")
    assert "whether these were late: bo." in asked(path="late")
    assert column(run_class("--on-time", path="late")[0], "bonus") == {"bo": 100, "ann": 80}


def test_a_canvas_attempt_that_stops_being_late_is_asked_about():
    write("in/leeann_LATE_11_901_p.sh", STANDS)
    write("again/leeann_11_901_p.sh", STANDS)
    run_class(*with_the_lab())
    assert "whether these were late: leeann." in asked(path="again")


def test_a_copied_course_reads_its_own_files(monkeypatch):
    write("fall/in/ann.sh", STANDS)
    monkeypatch.chdir("fall")
    run_class("--adjust", write("adjust.csv", "Student,Grade\nann,10"))
    shutil.copytree(".", "../copy")
    monkeypatch.chdir("..")
    write("copy/adjust.csv", "Student,Grade\nann,20")
    for course, grade in ("copy", 20), ("fall", 10):
        assert run_class(path=None, out=f"{course}/out")[0]["ann"]["grade"] == grade


def test_a_top_mark_that_falls_away_does_not_stretch_the_import():
    lms = Canvas([ANN])
    lms.submit(ANN, GOOD)
    # On so few games, lookahead scores no more than safe.
    scale = "--scale", "starter:60,safe:80,lookahead:100", "--grade-by", "average", "--seed", SEED
    players, _ = run_class(*scale, *export(lms), path=download(lms, "a.zip"), games=5)
    assert json.loads(text("out/results.json"))["scheme"]["scale"][-1][1] < 100
    (row,) = rows("out/gradebook.csv")
    assert float(row["Lab 4 (70)"]) == pytest.approx(players["Lee, Ann"]["grade"] / 2, abs=0.005)


def test_kept_work_is_played_again_like_any_other_until_it_is_dropped():
    write("in/ann/a.sh", STANDS)
    write("in/ann/b.sh", CRASHES)
    write("in/stray.sh", STANDS)
    write("late/bo.sh", stands_at(5))
    run_class("--entry", "b.sh")
    players, _ = run_class("--entry", "a.sh", "--drop", "stray", path="late")
    assert column(players, "status") == {"ann": "ok", "bo": "ok"}
    for copy in Path("out/saved/files").iterdir():
        write(copy, copy.read_bytes()[:-1])
    ann = run_class("--regrade", "ann", path="late", code=2)[0]["ann"]
    assert (ann["absence"], "Give its download again" in ann["error"]) == ("ungraded", True)
    assert run_class()[0] == players


def test_a_late_penalty_with_a_worksheet_in_german():
    write("in/Ann Lee_1_assignsubmission_file/p.sh", STANDS)
    sheet = "ID,Name,Status,Note,Max,Offen,Zeit (Note)\nTeilnehmer/in1,Ann Lee,zu spät,,100,Ja,-"
    given = "--gradebook", write("sheet.csv", sheet), "--late-penalty", 1, "--min-grade", 50
    assert "under Late" in asked(*given)
    run_class("--on-time")
    assert [row["Note"] for row in rows("out/gradebook.csv")] == ["50"]


def test_an_old_export_is_known_by_its_points_and_by_its_date():
    lms, _ = graded_canvas_class()
    saved_again = "\ufeff" + text("export.csv").replace("50.00", "50")
    assert "was used before" in asked("--gradebook", write("again.csv", saved_again), path=None)
    lms.grades[CY] = 1
    os.utime(write("unused.csv", lms.export()), (0, 10**9))
    del lms.grades[CY]
    given = "--gradebook", "unused.csv", "--scale", "0:0,19:100"
    assert "is older than one that was" in asked(*given, path=None)


def test_a_bonus_does_not_pass_on_because_an_export_holds_one_section():
    lms, _ = graded_canvas_class()
    lms.students = [BO, CY]
    assert "have a bonus, and are not in export.csv: Lee, Ann." in asked(*export(lms), path=None)


def test_a_bonus_column_that_was_renamed_is_not_paid_again_and_a_0_is_pointed_out():
    lms, _ = graded_canvas_class()
    run_class(*export(lms), path=None)
    lms.grades[ANN] = 0
    lms.columns["Extra credit"] = lms.columns.pop("Lab 4 bonus")
    _, done = run_class(*export(lms), path=None)
    assert follow_the_steps(lms, done) == ["canvas-feedback.zip"]
    assert "your 0 and still win a bonus: Lee, Ann." in done.stdout
    assert "bonus" not in feedback_of(lms, ANN)
    adjust = write("a.csv", "Student,Bonus\n11,no")
    assert "the export lacks their column" in asked("--adjust", adjust, *export(lms), path=None)


def test_a_worksheet_from_just_before_late_work_does_not_put_it_on_time():
    lms = Moodle(CLASS)
    lms.submit(ANN, POOR)
    given = *with_the_lab(), *export(lms)
    lms.pass_the_deadline()
    lms.submit(ANN, GOOD)
    run_class(*given, path=download(lms, "a.zip"))
    assert "whether these were late: Ann Lee." in asked(*export(lms), path=None)


def test_any_member_of_a_canvas_group_may_hand_in_again():
    write("in/aces_11_901_p.sh", stands_at(12))
    write("late/aces_LATE_12_950_p-1.sh", STANDS)
    write("again/aces_12_920_p-1.sh", stands_at(11))
    adjust = write("a.csv", "Student,Same as\n12,11")
    first, _ = run_class(*with_the_lab(), *export(Canvas(CLASS)), "--adjust", adjust)
    for path, is_as_at_first in ("late", True), ("again", False):
        players, _ = run_class("--export-is-current", "--replace", "all", path=path)
        totals = {players[name]["total"] for name in ("Lee, Ann", "Rao, Bo")}
        assert (len(totals), totals == {first["Lee, Ann"]["total"]}) == (1, is_as_at_first)


def test_a_bonus_that_no_export_shows_is_taken_away_after_an_import_that_was_not_uploaded():
    lms = Moodle(CLASS)
    lms.submit(ANN, GOOD)
    follow_the_steps(lms, run_class(*with_the_lab(), *export(lms), path=download(lms, "a.zip"))[1])
    lms.submit(BO, GOOD)
    run_class("--bonuses", "100,100", "--replace", "all", *export(lms), path=download(lms, "b.zip"))
    adjust = write("a.csv", "Student,Bonus\nAnn Lee,no")
    _, done = run_class("--adjust", adjust, "--export-is-current", "--replace", "all", path=None)
    follow_the_steps(lms, done)
    assert lms.bonuses == {ANN: 0, BO: 50}
