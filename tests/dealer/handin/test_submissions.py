"""What is refused, and which file is the player."""

import io
import os
import random
import stat
import sys
import tarfile
import zipfile
from pathlib import Path
from uuid import UUID

import pytest

from dealer.faults import PlayerFault
from dealer.handin import staging
from dealer.handin.code import is_untouched
from dealer.handin.entry import Contents
from dealer.handin.items import list_zip
from dealer.handin.staging import MAX_BYTES, MAX_FILES, stage_path
from dealer.starters import template
from tests.dealer.handin.support import tarred
from tests.support import OTHER_RULES, execute, write, zipped

MAIN = "class %s { public static void main(String[] a) {} }"
READER = "class %s { public static void main(String[] a) { System.in.read(); } }"
STARTER = template("my_player.py")
SIGNED = "# Ann's, CS 3793\r\n" + STARTER.replace('"__main__"', "'__main__'").replace(" < ", "<")
SIGNED_JAVA = "/* Ann's */" + template("Player.java").replace("java.util.*", "java.util.List")
KIT = {
    "Player.java": template("Player.java"),
    "talk_to_dealer.py": template("talk_to_dealer.py"),
    "learn.py": "import my_player\nif __name__ == '__main__': ...",
    "weights.json": "[]",
    "slackjack.pyz": b"#!/usr/bin/env python3\n" + zipped({"__main__.py": "input()"}),
    "handout.html": "",
}


def find_entry(folder, wanted):
    return Contents(folder).entry(wanted).relative_to(folder)


def passed_over(folder, entry):
    return Contents(folder).passed_over(folder / entry)


def link_in_a_zip():
    data = io.BytesIO()
    link = zipfile.ZipInfo("p.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(link, "../secret")
    return data.getvalue()


def with_a_negative_size():
    """It leads tarfile back to the same header for ever, before Python 3.11.14."""
    info = tarfile.TarInfo("p.py")
    info.size = -512
    return tarfile.TarInfo("a").tobuf() + info.tobuf(tarfile.GNU_FORMAT) + bytes(1024)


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
        ({"B.java": READER % "B", "out/b.jar": "", "gradlew": "#!/bin/sh"}, [], "B.java"),
        ({"bot": "#!/bin/sh", "bot.md": ""}, [], "bot"),
        ({"my_player.py": "", "v2/final.py": ""}, ["nothing.py", "Final.py"], "v2/final.py"),
        ({"p.py": "", "old/p.py": ""}, ["p.py"], "p.py"),
        ({"my_player.py": "def hit(): ...", "main.py": "import my_player; input()"}, [], "main.py"),
        ({"my_player.py": "input()", "try.py": "import my_player"}, [], "my_player.py"),
        ({"bot.py": ""}, ["final.py"], "bot.py"),
        ({"my_player (1).py": "input()", "plot.py": "input()"}, [], "my_player (1).py"),
        ({"my_player.py.txt": "", "notes.txt": ""}, [], "my_player.py.txt"),
        ({"bot.py.txt": "", "bot.py": "#"}, [], "bot.py"),
        ({"bot (1).py": "", "x.py": ""}, ["bot.py"], "bot (1).py"),
        ({"bot-1.v2.py": "", "x.py": ""}, ["bot.v2.py"], "bot-1.v2.py"),
        ({f"bot-{UUID(int=1)}.py": "", "x.py": ""}, ["bot.py"], f"bot-{UUID(int=1)}.py"),
        ({"bot.py": "input()", "bot (1).py": "input()"}, [], "bot.py"),
        ({"bot.py": "input()", "Copy of bot.py": "input()", "bot 2.py": "input()"}, [], "bot.py"),
        ({"lab4.py": "input()", "tempCodeRunnerFile.py": "input()"}, [], "lab4.py"),
        ({"B.java": READER % "B", "tempCodeRunnerFile.java": READER % "B"}, [], "B.java"),
        ({"a.js": "process.stdin", "tempCodeRunnerFile.js": "process.stdin"}, [], "a.js"),
        ({"a.py": "input()", "a.py~": "#!/bin/python", "run.sh": "#!/bin/sh"}, [], "a.py"),
        ({"a.py": "import lib", "lib/__init__.py": "input()", "plot.py": ""}, [], "a.py"),
        ({"a.py": "import talk", "talk.py": "input()", "plot.py": ""}, [], "a.py"),
        ({"src/Main.java": MAIN % "Main", "src/B.java": READER % "B"}, [], "src/B.java"),
        ({"B.java": READER % "B", "BTest.java": READER % "BTest"}, [], "B.java"),
        ({"test/a.py": "input()", "test/build/lib/a.py": "input()"}, [], "test/a.py"),
        ({"plot.py": "", "test/my_player.py": "input()"}, [], "test/my_player.py"),
        ({"bot.py": "", "train.py": "import bot"}, [], "bot.py"),
        ({"BotTest.java": MAIN % "BotTest", "Bot.java": ""}, [], "BotTest.java"),
        ({"run": "#!/bin/sh", "make_table.c": "int main() {}"}, [], "run"),
        ({"a.js": "", "eslint.config.mjs": ""}, [], "a.js"),
        ({"a.c": "int main() { getchar(); }", "b.c": "int f() {}", "a.out": "\x7fELF"}, [], "a.c"),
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


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": "input()", "fast.c": "int main() { getchar(); }"},
        {"a.py": "if __name__ == '__main__': input()", "simulate.py": "import a"},
        {"bot (1).py": "input()", "bot (2).py": "input(); 2"},
    ],
)
def test_two_players_are_a_question(files):
    staged(files)
    with pytest.raises(PlayerFault, match="Hand in only one of them") as refused:
        find_entry(Path("copy"), [])
    assert ", ".join(files) in refused.value.cause


@pytest.mark.parametrize(
    "files, has_player",
    [
        ({"my_player.py": STARTER}, True),
        ({"main.py": "import talk", "talk.py": "input()"}, True),
        ({"bot.jar": ""}, True),
        ({"helper.py": "def f(): ...", "train.py": "input()", "report.pdf": ""}, False),
        ({"Mind.java": "class Mind { Object in = System.in; }"}, False),
        ({"talk_to_dealer.py": KIT["talk_to_dealer.py"]}, False),
    ],
)
def test_whether_a_hand_in_holds_a_player(files, has_player):
    staged(files)
    assert Contents(Path("copy")).has_player == has_player


def staged(files):
    stage_path(write("s.zip", zipped(files)), copy := Path("copy"))
    return sorted(path.relative_to(copy).as_posix() for path in copy.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    "files, entry, notes",
    [
        ({"my_player.py": STARTER}, "my_player.py", []),
        ({**KIT, "my_player.py": STARTER}, "my_player.py", []),
        ({**KIT, "my_player.py": STARTER.replace("< 2", "< 3")}, "my_player.py", []),
        ({**KIT, "my_player.py": STARTER, "lab4.py": STARTER + "x = 1"}, "lab4.py", []),
        ({**KIT, "my_player.py": STARTER, "bot.jar": ""}, "bot.jar", []),
        ({"my_player.py": STARTER, "plot.py": ""}, "my_player.py", ["although plot.py"]),
        ({"my_player.py": STARTER, "bot.py": "input()"}, "bot.py", []),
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
        ({"my_player.py": SIGNED, "lab4.py": "input()"}, "lab4.py", []),
        ({"Player.java": SIGNED_JAVA, "B.java": READER % "B"}, "B.java", []),
        ({"Player.java": SIGNED_JAVA, "my_player.py": SIGNED}, "my_player.py", []),
    ],
)
def test_an_untouched_starter_is_never_chosen_silently_over_other_work(files, entry, notes):
    staged(files)
    assert find_entry(Path("copy"), []) == Path(entry)
    given = passed_over(Path("copy"), Path(entry))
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
        ("", "weights", True),
    ],
)
def test_a_zip_of_data_or_one_that_the_code_names_is_left_whole(code, inside, kept):
    files = staged({"p.py": code, "model.zip": zipped({inside: ""})})
    assert files == ["model.zip" if kept else f"model-zip/{inside}", "p.py"]


def test_each_archive_among_other_files_gets_a_folder():
    tar = tarred({"p.py": b""})
    in_zip = zipped({"p.py": ""})
    files = {"a.tar-1.gz": tar, "a.tar-2.gz": tar, "b.v2.ZIP": in_zip, "c.tgz": in_zip}
    folders = "a-tar-1-gz", "a-tar-2-gz", "b.v2-zip", "c-tgz"
    assert staged(files) == [f"{folder}/p.py" for folder in folders]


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


@pytest.mark.parametrize("name", ["s.zip", "s.tar"])
@pytest.mark.parametrize("folder", [".git", "__pycache__", "node_modules"])
def test_what_is_left_out_of_an_archive_has_a_limit_too(name, folder, monkeypatch):
    monkeypatch.setattr(staging, "MAX_LISTED", 50)
    files = {"p.py": b"", **{f"{folder}/{number}": b"" for number in range(50)}}
    with pytest.raises(PlayerFault, match="more than 50 files, hidden ones included"):
        stage_path(write(name, (zipped if name == "s.zip" else tarred)(files)), Path("copy"))


@pytest.mark.parametrize("form", [tarfile.PAX_FORMAT, tarfile.GNU_FORMAT])
@pytest.mark.parametrize(
    "name, mode", [("s.tar.gz", "w:gz"), ("s.TGZ", "w"), ("s.tar", "w"), ("s.zip", "w:gz")]
)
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
        ("not a readable tar", lambda: tarred({"1" * 200_000: b""})),
        ("not a readable tar", with_a_negative_size),
        ("larger than 50 MB", lambda: tarred({"a": bytes(MAX_BYTES + 1)}, mode="w")),
    ],
)
def test_refused_tar_files(said, data):
    with pytest.raises(PlayerFault, match=said):
        stage_path(write("s.tar.gz", data()), Path("copy"))


@pytest.mark.parametrize(
    "page, person, read",
    [
        ("utf-8", "Zoë 王小明", "Zoë 王小明"),
        ("utf-8", "£5", "£5"),
        ("cp437", "José Müller", "José Müller"),
        ("cp850", "Søren", "S¢ren"),
    ],
)
def test_a_name_in_a_zip_that_does_not_state_its_encoding(page, person, read):
    raw = person.encode(page)
    data = zipped({f"{'x' * len(raw)}/p.py": ""}).replace(b"x" * len(raw) + b"/", raw + b"/")
    [item] = list_zip(zipfile.ZipFile(io.BytesIO(data)), 99)
    assert item.parts == (read, "p.py")
    assert item.guessed_name == (page != "utf-8")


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
    write("s/my_player.py", "input()")
    write("s/deep.zip", zipped({".a/" + "a/" * 30_000: ""}))
    reading = (
        "from pathlib import Path; from dealer.handin import entry, mending, staging\n"
        "staging.stage_path(Path('s'), Path('copy')); found = entry.Contents(Path('copy'))\n"
        "player = found.entry([]); found.passed_over(player)\n"
        "print(mending.mend(found, player).name)"
    )
    assert execute(sys.executable, "-c", reading).stdout == "my_player.py\n"


@pytest.mark.parametrize("name", ["my_player.py", "Player.java"])
def test_only_a_change_to_its_code_touches_a_starter(name):
    for text in template(name), template(name, for_kit=True):
        assert is_untouched(text.replace("do better", "to do").replace("    ", "\t"))
        assert not is_untouched(text.replace(") < 2", ") < 3"))
    assert not is_untouched(STARTER.replace(") < 2", ") < 2 // 1"))
    assert is_untouched(template(name, OTHER_RULES, average=15.4632))


@pytest.mark.parametrize(
    "other, content, said",
    [
        ("final.tar.gz", tarred({"bot.py": b"input()"}), "not final-tar-gz/bot.py"),
        ("my_player (1).py", "input(); better()", "not my_player (1).py"),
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
    notes = passed_over(Path("copy"), find_entry(Path("copy"), []))
    assert [said in note for note in notes] == ([True] if said else [])
