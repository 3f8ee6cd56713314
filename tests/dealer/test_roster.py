"""Whose files are whose in a download."""

from pathlib import Path

import pytest

from dealer.errors import InputError
from dealer.gradebook.roster import open_roster
from dealer.submissions.staging import stage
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
