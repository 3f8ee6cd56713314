"""Whose files are whose in a download."""

from datetime import datetime, timezone
from pathlib import Path

import pytest

from course.lms.roster import open_roster
from dealer.faults import InputError
from dealer.programs.staging import stage
from tests.support import write, zipped


@pytest.fixture(params=["folder", "zip", "zipped folder"])
def read(request):
    """A class, however it is packed, as (name, id, late, files) rows and the ignored names."""

    def read(files):
        if request.param == "folder":
            path = Path("class")
            for name, content in files.items():
                write(path / name, content)
        else:
            prefix = "Lab 4/" * (request.param == "zipped folder")
            path = write("class.zip", zipped({prefix + k: v for k, v in files.items()}))
        rows = []
        with open_roster(path, skip=Path("out")) as roster:
            for number, each in enumerate(roster.submissions):
                stage(each.items, copy := Path(f"copy{number}"))
                found = {p.relative_to(copy).as_posix(): p for p in copy.rglob("*") if p.is_file()}
                texts = {name: path.read_text() for name, path in found.items()}
                rows.append((each.name, each.id, each.late, texts))
        return rows, roster.ignored

    return read


def test_one_file_folder_or_zip_each(read):
    files = {
        "ann.py": "1",
        "ann.zip": zipped(
            {"p.py": "2", "__MACOSX/._p.py": "x", "v/pyvenv.cfg": "", "v/lib/x.py": ""}
        ),
        "Zoë/src/p.py": "3",
        "Zoë/.git/HEAD": "x",
        "bo.rar": "4",
        "cy/.DS_Store": "x",
        "._ann.py": "x",
        "__MACOSX/x": "x",
        "notes.txt": "x",
    }
    assert read(files) == (
        [
            ("ann", None, False, {"ann.py": "1"}),
            ("ann", None, False, {"p.py": "2"}),
            ("bo", None, False, {"bo.rar": "4"}),
            ("cy", None, False, {}),
            ("Zoë", None, False, {"src/p.py": "3"}),
        ],
        ["notes.txt"],
    )


def test_canvas(read):
    files = {
        "leeann_11_900_Player-1.java": "new",
        "leeann_11_80_Player.java": "old",
        "leeann_11_901_my_1_2_helper-2.py": "h",
        "leeann_LATE_12_902_lab.zip": zipped({"p.py": "z"}),
        "raobo_13_902_essay.pdf": "e",
        "wucy_14_text.html": "t",
    }
    assert read(files)[0] == [
        ("leeann", "11", False, {"Player.java": "new", "my_1_2_helper.py": "h"}),
        ("leeann", "12", True, {"p.py": "z"}),
        ("raobo", "13", False, {"essay.pdf": "e"}),
        ("wucy", "14", False, {"text.html": "t"}),
    ]


def test_canvas_numbers_that_are_not_resubmissions(read):
    files = {"a_1_10_step-1.py": "1", "a_1_11_step-2.py": "2", "a_1_12_table-1.csv": "t"}
    kept = {"step-1.py": "1", "step-2.py": "2", "table-1.csv": "t", "table.csv": "t"}
    assert read(files)[0] == [("a", "1", False, kept)]


@pytest.mark.parametrize("pattern", ["{}_2026_12_lab.py", "cs_3793_4_{}/p.py"])
def test_names_that_only_look_like_canvass_are_not_merged(read, pattern):
    rows, _ = read({pattern.format(name): name for name in ("ann", "bo")})
    assert [(id, list(files.values())) for _, id, _, files in rows] == [
        (None, ["ann"]),
        (None, ["bo"]),
    ]


def test_a_folder_around_the_class(read):
    rows, ignored = read({"README.txt": "", "Submissions/ann/p.py": "", "Submissions/bo.py": ""})
    assert ([row[0] for row in rows], ignored) == (["ann", "bo"], ["README.txt"])


def test_moodle(read):
    files = {
        "Ann Lee_21_assignsubmission_file_/p.py": "1",
        "Ann Lee_22_assignsubmission_file/sub/p.py": "2",
        "José Ñu_23_assignsubmission_file_my_player.py": "3",
        "José Ñu_23_assignsubmission_file_help.py": "4",
    }
    assert read(files)[0] == [
        ("Ann Lee", "21", False, {"p.py": "1"}),
        ("Ann Lee", "22", False, {"sub/p.py": "2"}),
        ("José Ñu", "23", False, {"my_player.py": "3", "help.py": "4"}),
    ]


def test_a_class_of_one_folder(read):
    assert read({"ann/my_player.py": "1", "ann/b.py": "2"})[0][0][0] == "ann"


@pytest.mark.parametrize(
    "content, said", [(b"junk", "not a readable zip"), (zipped({}), "no subm")]
)
def test_a_download_that_holds_no_class(content, said):
    with pytest.raises(InputError, match=said), open_roster(write("c.zip", content), Path("out")):
        pass


def roster_of(files, known=()):
    with open_roster(write("class.zip", zipped(files)), Path("out"), known) as roster:
        return roster


def test_a_zipped_class_with_a_loose_starter_is_still_a_class():
    for others in ["ann.py", "bo.zip"], ["ann/my_player.py"]:
        roster = roster_of({f"Lab 4/{name}": "" for name in ("my_player.py", *others)})
        *students, loose = roster.submissions
        assert (len(students), loose.name) == (len(others), "my_player")
        assert "names no student" in loose.notes[0]
    project = {"ann/my_player.py": "import a, b", "ann/a.py": "", "ann/b.py": ""}
    assert [each.name for each in roster_of(project).submissions] == ["ann"]


@pytest.mark.parametrize(
    "name, known, who, file, doubted",
    [
        ("team_3_4411_7001_my_player.py", (), ("team_3", "4411"), "my_player.py", True),
        ("team_3_4411_7001_my_player.py", {"4411"}, ("team_3", "4411"), "my_player.py", False),
        ("team_3_LATE_4411_7001_p.py", (), ("team_3", "4411"), "p.py", False),
        ("team_3_4411_text.html", (), ("team_3", "4411"), "text.html", True),
        ("class_of_2027_4411_90017_p.py", (), ("class_of_2027", "4411"), "p.py", False),
        ("leeann_11_90017_2027_lab.py", (), ("leeann", "11"), "2027_lab.py", False),
        ("leeann_11_7001_4_lab.py", (), ("leeann", "11"), "4_lab.py", False),
        ("leeann_4411_7001_20231234_p.py", (), ("leeann", "4411"), "20231234_p.py", True),
    ],
)
def test_canvas_names_with_three_numbers(name, known, who, file, doubted):
    found, _ = roster_of({name: "", "zed_5000_90001_p.py": ""}, known).submissions
    assert ((found.name, found.id), found.items[0].parts) == (who, (file,))
    assert any("could be" in note for note in found.notes) == doubted


def test_canvas_with_anonymous_grading():
    files = {"anon_Ab3xZ_71_p.py": "", "anon_Ab3xZ_72_q.py": "", "LATE_anon_12345_73_p.py": ""}
    roster = roster_of(files)
    assert [(s.name, s.id, s.late, len(s.items)) for s in roster.submissions] == [
        ("anon_12345", None, True, 1),
        ("anon_Ab3xZ", None, False, 2),
    ]
    assert "until the grades are posted" in roster.notes[0]


def test_blackboard(read):
    files = {
        "Lab_4_20231234_attempt_2026-09-24-21-26-00.txt": "Name: Zoë Ng (20231234)\r\nAssig",
        "Lab_4_20231234_attempt_2026-09-24-21-26-00_my_player.py": "old",
        "Lab_4_20231234_attempt_2026-09-24-21-26-00_gone.py": "old",
        "Lab_4_20231234_attempt_2026-09-25-08-00-00_my_player.py": "new",
        "Lab_4_20231234_attempt_2026-09-25-08-00-00_notes.txt": "n",
        "Lab_4_ann_lee_attempt_2026-09-24-10-00-00_lab.zip": zipped({"p.py": "a"}),
        "Lab_4_ann_lee_attempt_2026-09-26-10-00-00_report.pdf": "r",
        "Lab_4_bo_lee_attempt_2026-09-24-10-00-00.txt": "Name: Bo Lee (bo_lee)\n",
    }
    assert read(files) == (
        [
            ("ann_lee", "ann_lee", False, {"p.py": "a"}),
            ("Bo Lee", "bo_lee", False, {}),
            ("Zoë Ng", "20231234", False, {"my_player.py": "new", "notes.txt": "n"}),
        ],
        [],
    )


@pytest.mark.parametrize(
    "heads, known, usernames",
    [
        (["Lab 4_a_lee", "Lab 4_b_lee"], (), ["a_lee", "b_lee"]),
        (["Lab_4_s_1", "Lab_4_s_2"], {"s_1", "s_2"}, ["s_1", "s_2"]),
        (["Lab_4_ann"], (), ["ann"]),
        (["Lab_a_lee", "Redo_b_lee"], (), ["Lab_a_lee", "Redo_b_lee"]),
    ],
)
def test_blackboard_usernames_without_receipts(heads, known, usernames):
    roster = roster_of({f"{head}_attempt_2026-09-24-10-00-00_p.py": "" for head in heads}, known)
    assert (roster.layout, [each.id for each in roster.submissions]) == ("Blackboard", usernames)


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


def test_attempts_whose_dates_cannot_be_read_are_not_guessed_at():
    files = {f"1-5 - Ann - {day} syyskuuta 2026 2126/p.py": "" for day in (9, 10)}
    (ann,) = roster_of(files).submissions
    assert (ann.items, "which attempt is the latest" in ann.doubt) == ([], True)


METADATA = """\
submission_7:
  :submitters:
  - :name: "Zo\\xEB Ng"
    :sid: '007'
    :email: zng@example.edu
  - :name: Bo Rao
    :sid:
    :email: brao@example.edu
  :created_at: 2026-09-25 04:00:00.861687000 Z
  :results: !ruby/hash:ActiveSupport::HashWithIndifferentAccess
    output: |-
      :submitters:
submission_8:
  :submitters:
  - :name: Cy Wu
    :sid: 9
"""


def test_gradescope():
    files = {"submission_metadata.yml": METADATA, "submission_7/p.py": "", "submission_9/p.py": ""}
    roster = roster_of({f"assignment_5_export/{name}": text for name, text in files.items()})
    absent, unlisted, team = roster.submissions
    assert roster.layout == "Gradescope"
    assert [(each.name, each.id) for each in (team, *team.partners)] == [
        ("Zoë Ng", "007"),
        ("Bo Rao", "brao@example.edu"),
    ]
    assert team.items[0].parts == ("p.py",)
    assert team.handed_in == datetime(2026, 9, 25, 4, tzinfo=timezone.utc)
    assert "not in the export" in absent.doubt
    assert "does not say whose" in unlisted.notes[0]


@pytest.mark.parametrize(
    "text", ["a: [", "", "submission_1: 3", "submission_1: {':submitters': x}"]
)
def test_damaged_gradescope_metadata(text):
    with pytest.raises(InputError, match=r"submission_metadata\.yml is damaged"):
        roster_of({"submission_metadata.yml": text, "submission_1/p.py": ""})


def test_moodle_groups_whose_work_is_repeated_for_each_member():
    work = {"Lab-1-Ann Lee": "a", "Lab-1-Bo Rao-Ng": "a", "Lab-2-Cy": "a", "Lab-3-Di": "d"}
    files = {
        f"{name}_{id}_assignsubmission_file_/p.py": text
        for id, (name, text) in enumerate(work.items())
    }
    teams = [[p.name for p in (each, *each.partners)] for each in roster_of(files).submissions]
    assert teams == [["Ann Lee", "Bo Rao-Ng"], ["Lab-2-Cy"], ["Lab-3-Di"]]


def test_moodle_students_with_hyphens_and_the_same_files_are_no_group():
    names = "Anne-Marie Lee_1", "Anne-Sophie Wu_2", "Default group"
    roster = roster_of({f"{name}_assignsubmission_file/p.py": "" for name in names})
    assert [each.id for each in roster.submissions] == ["1", "2", None]


def test_one_moodle_student_without_a_group_dissolves_no_team():
    def sorted_out(*names):
        entries = [f"{name}_{id}_assignsubmission_file_/p.py" for id, name in enumerate(names)]
        roster = roster_of(dict.fromkeys(entries, ""))
        return [len(each.partners) for each in roster.submissions], roster.notes

    assert sorted_out("Team A-Ann Lee", "Team A-Bo Rao", "Ed Fo") == ([1, 0], [])
    partners, (note,) = sorted_out("Aces-Ann Lee", "Aces-Bo Rao", "Ed Fo")
    assert (partners, "If they are a team" in note) == ([0, 0, 0], True)


CANVAS = ["leeann_4408_7001_p.py", "raobo_LATE_4419_7002_p.py"]


@pytest.mark.parametrize(
    "names, known, ids, doubted",
    [
        ([*CANVAS, "Lab_4_20231234_Su.py", "cs_3793_001_tom.py"], (), {"4408", "4419"}, False),
        ([*CANVAS, "cs_3793_1_tom.py"], (), {"4408", "4419"}, False),
        ([*CANVAS, "Lab_4_2026_tom.py"], (), {"4408", "4419", "4"}, True),
        ([*CANVAS, "Lab_4_2026_tom.py"], {"4408"}, {"4408", "4419"}, False),
        ([*CANVAS, "Aces_4_7003_p.py"], {"4"}, {"4408", "4419", "4"}, False),
        (["lab_4_20231234_ann.py", "lab_4_20231235_bo.py"], (), set(), False),
        (["cs_3793_1_ann.py", "cs_3793_1_bo.py", "cs_3793_2_cy.py"], (), set(), False),
        (["cs_3793_1_ann.py", "cs_3793_2_bo.py"], (), {"3793"}, True),
        (["zoë_1_11_my_player.py"], (), {"1"}, False),
    ],
)
def test_two_numbers_in_a_name_do_not_make_it_canvass(names, known, ids, doubted):
    roster = roster_of(dict.fromkeys(names, ""), known)
    assert {each.id for each in roster.submissions} - {None} == ids
    assert len(roster.submissions) == len(names) or doubted
    assert ["rename each file" in note for note in roster.notes] == [True] * doubted


@pytest.mark.parametrize(
    "later, used",
    [
        (zipped({"report/report.pdf": "", "more.zip": zipped({"plot.png": ""})}), "p.py"),
        (zipped({"report.pdf": "", "p.py": ""}), "more.zip"),
        (b"damaged", "more.zip"),
    ],
)
def test_a_later_archive_counts_as_what_it_holds(later, used):
    name = "Lab_cy_attempt_2026-09-{}-10-00-00_{}".format
    (cy,) = roster_of({name(24, "p.py"): "", name(25, "more.zip"): later}).submissions
    assert [item.parts for item in cy.items] == [(used,)]
