"""Whose files are whose, what is refused, and which file is the player."""

import io
import os
import stat
import zipfile
from pathlib import Path

import pytest

from dealer.errors import InputError, PlayerFault
from dealer.submissions.entry import find_entry
from dealer.submissions.roster import open_roster
from dealer.submissions.staging import MAX_BYTES, MAX_FILES, stage, stage_path
from tests.support import write, zipped

MAIN = "class %s { public static void main(String[] a) {} }"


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


def link_in_a_zip():
    data, link = io.BytesIO(), zipfile.ZipInfo("p.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(link, "../secret")
    return data.getvalue()


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth > 1 else {"p.py": ""})


REFUSED = {
    "../escaped.py leaves its folder": lambda: zipped({"../escaped.py": ""}),
    "a/../../escaped.py leaves": lambda: zipped({"a\\..\\..\\escaped.py": ""}),
    "escaped.py leaves": lambda: zipped({os.path.abspath("escaped.py"): ""}),
    "p.py is a link": link_in_a_zip,
    "larger than 50 MB": lambda: zipped({"a": bytes(MAX_BYTES)}),
    "more than 2,000 files": lambda: zipped({str(n): "" for n in range(MAX_FILES + 1)}),
    "zips are nested": lambda: nested(4),
    "folders are nested": lambda: zipped({"a/" * 40 + "p.py": ""}),
    "twice": lambda: zipped({"a": "", "a/b": ""}),
    "not a readable zip": lambda: b"PK junk",
    "damaged": lambda: zipped({"p.py": "x" * 99}).replace(b"p.py\xab", b"p.py\x00"),
}


@pytest.mark.parametrize("said", REFUSED)
def test_refused_archives(said):
    with pytest.raises(PlayerFault, match=said):
        stage_path(write("s.zip", REFUSED[said]()), Path("copy"))
    assert not Path("escaped.py").exists()


def test_zips_may_nest_up_to_the_limit():
    stage_path(write("s.zip", nested(3)), Path("copy"))
    assert os.listdir("copy") == ["p.py"]


def test_a_link_in_a_folder_is_refused():
    write("s/p.py", "").with_name("data").symlink_to(write("secret", "x").absolute())
    with pytest.raises(PlayerFault, match="data is a link"):
        stage_path(Path("s"), Path("copy"))


def test_a_lone_file_is_staged_with_only_the_helpers_it_imports():
    for name, text in {
        "p.py": "import a",
        "a.py": "from b import c",
        "b.py": "",
        "x.py": "",
    }.items():
        write(name, text)
    stage_path(Path("p.py"), Path("copy"))
    assert sorted(os.listdir("copy")) == ["a.py", "b.py", "p.py"]


@pytest.mark.parametrize(
    "files, wanted, entry",
    [
        ({"a/b/bot.py": "", "notes.txt": "hit"}, [], "a/b/bot.py"),
        ({"my_player.py": "", "other.py": ""}, [], "my_player.py"),
        ({"src/Player.java": MAIN % "Player", "T.java": MAIN % "T"}, [], "src/Player.java"),
        ({"Player.java": "class Player {} // void main(", "M.java": MAIN % "M"}, [], "M.java"),
        ({"bot.py": "from lib import x, y", "lib/x.py": "", "y.py": ""}, [], "bot.py"),
        ({"bot.py": "", "test_bot.py": "import bot"}, [], "bot.py"),
        ({"a.js": "require('./b')", "b.js": "", "node_modules/c/i.js": ""}, [], "a.js"),
        ({"B.java": MAIN % "B", "out/b.jar": "", "gradlew": "#!/bin/sh"}, [], "B.java"),
        ({"bot": "#!/bin/sh", "bot.md": ""}, [], "bot"),
        ({"my_player.py": "", "v2/final.py": ""}, ["nothing.py", "Final.py"], "v2/final.py"),
        ({"p.py": "", "old/p.py": ""}, ["p.py"], "p.py"),
        ({"my_player.py": "def hit(): ...", "main.py": "import my_player"}, [], "main.py"),
        ({"my_player.py": "input()", "try.py": "import my_player"}, [], "my_player.py"),
        ({"bot.py": ""}, ["final.py"], "bot.py"),
    ],
)
def test_finding_the_entry_point(files, wanted, entry):
    for name, text in files.items():
        write(f"s/{name}", text)
    assert find_entry(Path("s"), wanted) == Path(entry)


@pytest.mark.parametrize(
    "files, said",
    [
        (["a.py", "b.py"], "a.py, b.py"),
        (["v1/my_player.py", "v2/my_player.py"], "v1/my_player.py, v2/my_player.py"),
        (["moves.txt"], "no player found.*moves.txt"),
    ],
)
def test_an_unclear_entry_point_names_the_candidates(files, said):
    for name in files:
        write(f"s/{name}", "")
    with pytest.raises(PlayerFault, match=said):
        find_entry(Path("s"), [])
