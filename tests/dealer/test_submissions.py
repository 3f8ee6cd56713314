"""What is refused, and which file is the player."""

import io
import os
import stat
import zipfile
from pathlib import Path

import pytest

from dealer.game.ending import PlayerFault
from dealer.submissions.entry import find_entry
from dealer.submissions.staging import MAX_BYTES, MAX_FILES, stage_path
from tests.support import write, zipped

MAIN = "class %s { public static void main(String[] a) {} }"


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
