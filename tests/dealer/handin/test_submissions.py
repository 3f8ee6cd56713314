"""What is refused, and which file is the player."""

import io
import os
import random
import stat
import struct
import sys
import tarfile
import zipfile
import zlib
from pathlib import Path
from uuid import UUID

import pytest

from dealer.faults import PlayerFault
from dealer.handin.code import is_untouched
from dealer.handin.entry import find_entry, passed_over
from dealer.handin.items import list_zip
from dealer.handin.staging import MAX_BYTES, MAX_FILES, stage_path
from dealer.starters import template
from tests.dealer.handin.support import tarred
from tests.support import execute, write, zipped

MAIN = "class %s { public static void main(String[] a) {} }"
READER = "class %s { public static void main(String[] a) { System.in.read(); } }"
STARTER = template("my_player.py")
SIGNED = "# Ann's, CS 3793\r\n" + STARTER.replace('"hit\\n"', "'hit\\n'").replace(" < ", "<")
SIGNED_JAVA = "/* Ann's */" + template("Player.java").replace("java.util.*", "java.util.List")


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
    "larger than 50 MB": lambda: zipped({"a": bytes(MAX_BYTES + 1)}),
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
        ({"my_player (1).py": "input()", "plot.py": "input()"}, [], "my_player (1).py"),
        ({"my_player.py.txt": "", "notes.txt": ""}, [], "my_player.py.txt"),
        ({"bot.py.txt": "", "bot.py": "#"}, [], "bot.py"),
        ({"bot (1).py": "", "x.py": ""}, ["bot.py"], "bot (1).py"),
        ({"bot-1.v2.py": "", "x.py": ""}, ["bot.v2.py"], "bot-1.v2.py"),
        ({f"bot-{UUID(int=1)}.py": "", "x.py": ""}, ["bot.py"], f"bot-{UUID(int=1)}.py"),
        ({"bot.py": "input()", "bot (1).py": "input()"}, [], "bot (1).py"),
        ({"src/Main.java": MAIN % "Main", "src/B.java": READER % "B"}, [], "src/B.java"),
        ({"B.java": READER % "B", "BTest.java": READER % "BTest"}, [], "B.java"),
        ({"test/a.py": "input()", "test/build/lib/a.py": "input()"}, [], "test/a.py"),
        ({"plot.py": "", "test/my_player.py": ""}, [], "test/my_player.py"),
        ({"bot.py": "", "train.py": "import bot"}, [], "bot.py"),
        ({"BotTest.java": MAIN % "BotTest", "Bot.java": ""}, [], "BotTest.java"),
        ({"run": "#!/bin/sh", "make_table.c": "int main() {}"}, [], "run"),
        ({"a.js": "", "eslint.config.mjs": ""}, [], "a.js"),
        ({"a.c": "int main() { getchar(); }", "b.c": "int f() {}", "a.out": "\x7fELF"}, [], "a.c"),
        ({"a.py": "input()", "fast.c": "int main() { getchar(); }"}, [], "a.py"),
        ({"bot": "\x7fELF", "lib.c": "int f() {}", "gradlew": "#!/bin/sh"}, [], "bot"),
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
        (["work.7z"], "work.7z: hand in a .zip instead"),
        (["lab.ipynb", "report.pdf"], "copy its strategy into my_player.py"),
        (["Cargo.toml", "src/main.rs"], "cargo build --release"),
        (["bin/Player.class", "gradle/wrapper/gradle-wrapper.jar"], "hand in the source files"),
    ],
)
def test_an_unclear_entry_point_names_the_candidates(files, said):
    for name in files:
        write(f"s/{name}", "")
    with pytest.raises(PlayerFault, match=said):
        find_entry(Path("s"), [])


def staged(files):
    stage_path(write("s.zip", zipped(files)), copy := Path("copy"))
    return sorted(path.relative_to(copy).as_posix() for path in copy.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    "files, entry, notes",
    [
        ({"my_player.py": STARTER}, "my_player.py", []),
        ({"my_player.py": STARTER, "bot.py": "input()"}, "bot.py", ["not my_player.py"]),
        ({"my_player.py": STARTER, "v2/my_player.py": "input()"}, "v2/my_player.py", []),
        ({"my_player.py": STARTER, "my_player (1).py": "input()"}, "my_player (1).py", []),
        ({"my_player.py": STARTER, "Player.java": READER % "Player"}, "Player.java", []),
        (
            {
                "my_player.py": STARTER,
                "Player.java": template("Player.java").replace("< 2;", "< 3;"),
            },
            "Player.java",
            [],
        ),
        ({"my_player.py": STARTER, "lab.ipynb": ""}, "my_player.py", ["unchanged, although lab"]),
        ({"my_player.py": STARTER, "Mind.java": ""}, "my_player.py", ["unchanged, although Mind"]),
        ({"my_player.py": SIGNED, "a.7z": ""}, "my_player.py", ["unchanged, although a.7z"]),
        ({"my_player.py": SIGNED, "a.txt": "def f():", "b.txt": ""}, "my_player.py", ["a.txt was"]),
        ({"my_player.py": SIGNED, "a.zip": "cut short"}, "my_player.py", ["although a.zip"]),
        ({"my_player.py": SIGNED, "lab4.py": "input()"}, "lab4.py", ["not my_player.py"]),
        ({"Player.java": SIGNED_JAVA, "B.java": READER % "B"}, "B.java", ["not Player.java"]),
        ({"Player.java": SIGNED_JAVA, "my_player.py": SIGNED}, "my_player.py", []),
    ],
)
def test_an_untouched_starter_is_never_chosen_silently_over_other_work(files, entry, notes):
    staged(files)
    assert find_entry(Path("copy"), []) == Path(entry)
    given = passed_over(Path("copy"), Path(entry), helpers_too=False)
    assert len(given) == len(notes)
    assert all(words in note for words, note in zip(notes, given, strict=True))


@pytest.mark.parametrize(
    "code, inside, kept",
    [
        ("ZipFile('model.zip')", "weights", True),
        ("PPO.load('model')", "weights", True),
        ("glob('*.zip')", "weights", True),
        ("sys.path.append('model.zip')", "lib.py", True),
        ("model = 1", "bot.py", False),
        ("", "weights", False),
    ],
)
def test_a_zip_that_the_player_opens_is_left_whole(code, inside, kept):
    files = staged({"p.py": code, "model.zip": zipped({inside: ""})})
    assert files == ["model.zip" if kept else f"model-zip/{inside}", "p.py"]


def test_a_model_handed_in_beside_zipped_code():
    files = {"a_model.zip": zipped({"w": ""}), "code.zip": zipped({"p.py": "load('a_model')"})}
    assert staged(files) == ["a_model.zip", "code-zip/p.py"]


def test_a_zip_is_not_counted_beside_what_it_holds():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("table", bytes(30 * 2**20))
    stage_path(write("s.zip", data.getvalue()), Path("copy"))
    assert Path("copy/table").stat().st_size == 30 * 2**20


def test_what_is_not_needed_does_not_count_against_the_limits():
    modules = {f"app/node_modules/big/{n}.js": "" for n in range(MAX_FILES)}
    built = {"app/target/fat.jar": bytes(MAX_BYTES + 1)}
    assert staged({"app/a.js": "require('readline')", **modules, **built}) == ["app/a.js"]
    with pytest.raises(PlayerFault, match="larger than 50 MB"):
        staged({"app/c.js": "", "app/out/table.bin": bytes(MAX_BYTES + 1)})
    with pytest.raises(PlayerFault, match="only the packages that the player needs"):
        staged({"app/b.js": "require('big/1')", **modules})


@pytest.mark.parametrize("form", [tarfile.PAX_FORMAT, tarfile.GNU_FORMAT])
@pytest.mark.parametrize("name, mode", [("s.tar.gz", "w:gz"), ("s.TGZ", "w"), ("s.tar", "w")])
def test_tar_files(form, name, mode):
    long = f"Zoë/{'a' * 120}/p.py"
    files = {long: b"x" * 513, "./b.py": b"", "._b.py": b"", ".git/link": None}
    stage_path(write(name, tarred(files, form, mode)), Path("copy"))
    assert sorted(os.listdir("copy")) == ["Zoë", "b.py"]
    assert Path("copy", long).read_bytes() == b"x" * 513


@pytest.mark.parametrize(
    "said, data",
    [
        ("leaves its folder", lambda: tarred({"../escaped.py": b""})),
        ("is a link", lambda: tarred({"p.py": None})),
        ("not a readable tar", lambda: tarred({"p.py": random.Random(1).randbytes(999)})[:-200]),
        ("not a readable tar", lambda: b"junk"),
        ("larger than 50 MB", lambda: tarred({"a": bytes(MAX_BYTES + 1)})),
    ],
)
def test_refused_tar_files(said, data):
    with pytest.raises(PlayerFault, match=said):
        stage_path(write("s.tar.gz", data()), Path("copy"))


def names_in_a_zip(raw_names, extra=b""):
    data = io.BytesIO()
    stand_ins = {(str(n) * len(raw)).encode(): raw for n, raw in enumerate(raw_names)}
    with zipfile.ZipFile(data, "w") as archive:
        for stand_in in stand_ins:
            info = zipfile.ZipInfo(stand_in.decode())
            info.extra = extra
            archive.writestr(info, "")
    data = data.getvalue()
    for stand_in, raw in stand_ins.items():
        data = data.replace(stand_in, raw)
    items = list_zip(zipfile.ZipFile(io.BytesIO(data)), 99)
    return {"/".join(item.parts): item.guessed_name for item in items}


@pytest.mark.parametrize(
    "page, people",
    [
        ("cp437", "José Müller"),
        ("cp437", "François,Muñoz"),
        ("cp850", "Søren Ødegård,João"),
        ("cp852", "Paweł Dąbrowski,Małgorzata Wójcik,Michał Zieliński,Łukasz Wałęsa,Józef Woźniak"),
        ("cp866", "Иванов Пётр"),
        ("cp932", "山田太郎,さくら"),
        ("gbk", "王小明,张伟"),
        ("cp949", "김민준,이서연"),
        ("utf-8", "Zoë,王小明"),
        ("utf-8", "£5"),
    ],
)
def test_names_in_a_legacy_code_page(page, people):
    names = [f"{person}/my_player.py" for person in people.split(",")]
    found = names_in_a_zip([b"plain/my_player.py", *(name.encode(page) for name in names)])
    assert found == {"plain/my_player.py": False, **dict.fromkeys(names, page != "utf-8")}


def test_a_zip_that_also_gives_the_name_in_unicode():
    raw, name = b"\x9d\x9d/my_player.py", "ŁŁ/my_player.py"
    field = struct.pack("<BI", 1, zlib.crc32(raw)) + name.encode()
    assert names_in_a_zip([raw], struct.pack("<HH", 0x7075, len(field)) + field) == {name: False}


def test_no_text_stalls_the_reading_of_a_submission():
    """At this length, time in the square of it would be hours."""
    starts = {
        ".js": ['// from ".', "from "],
        ".py": ["from ", "import "],
        ".java": ["package ", '"', "/*"],
        ".c": ['#include "', "int ", "main"],
    }
    for number, filler in enumerate(["a", " ", "\n", "a.", "\\"]):
        for suffix, lines in starts.items():
            write(f"s/f{number}{suffix}", "\n".join(line + filler * 200_000 for line in lines))
    write("s/my_player.py", "input()"), write("s/deep.zip", zipped({".a/" + "a/" * 30_000: ""}))
    reading = (
        "from pathlib import Path; from dealer.handin import entry, mending, staging\n"
        "staging.stage_path(Path('s'), Path('copy')); found = entry.Contents(Path('copy'))\n"
        "player = found.entry([]); found.passed_over(player, helpers_too=True)\n"
        "print(mending.mend(found, player).name)"
    )
    assert execute(sys.executable, "-c", reading).stdout == "my_player.py\n"


@pytest.mark.parametrize("name", ["my_player.py", "Player.java"])
def test_only_a_change_to_its_code_touches_a_starter(name):
    for text in template(name), template(name, for_kit=True):
        assert is_untouched(text.replace("do better", "to do").replace("    ", "\t"))
        assert not is_untouched(text.replace(") < 2", ") < 3"))
    assert not is_untouched(STARTER.replace(") < 2", ") < 2 // 1"))


@pytest.mark.parametrize(
    "other, content, said",
    [
        ("final.tar.gz", tarred({"my_player.py": b"input()"}), "did not look in final.tar.gz"),
        ("final.7z", "", "did not look in final.7z"),
        ("weights.tar.gz", tarred({"w": b""}), None),
        ("out/my_player.py", "input(); better()", "not out/my_player.py"),
        ("bin/final.py", "input()", "not bin/final.py"),
        ("build/lib/my_player.py", "input(); open('weights.tar.gz')", None),
        ("tests/drive.py", "input()", None),
    ],
)
def test_work_that_was_passed_over_is_named(other, content, said):
    staged({"my_player.py": "input(); open('weights.tar.gz')", other: content})
    notes = passed_over(Path("copy"), find_entry(Path("copy"), []), helpers_too=False)
    assert [said in note for note in notes] == ([True] if said else [])
