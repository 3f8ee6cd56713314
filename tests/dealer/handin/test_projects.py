"""Projects as IDEs and build tools leave them, and files as editors and downloads save them."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dealer.handin.entry import Contents
from dealer.handin.mending import mend
from tests.dealer.handin.support import AS_IN_CLASS, graded, jar, java, tarred
from tests.support import needs_java, needs_node, needs_sandbox, program, write, zipped

needs_c = pytest.mark.skipif(not shutil.which("c++"), reason="no C++ compiler is installed")

JUNIT = "import org.junit.Test; class PlayerTest { public static void main(String[] a) {} }"
WRAPPER = {"gradlew": "#!/bin/sh", "gradle/wrapper/gradle-wrapper.jar": zipped({"x": ""})}
C_PLAYER = r"""#include <stdio.h>
#include <string.h>
#include "mind.h"
int main(void) {
    char line[200];
    while (fgets(line, sizeof line, stdin))
        if (!strncmp(line, "hit or", 6)) { puts(move()); fflush(stdout); }
}"""
# It needs C++20, and the library of C++.
CPP_PLAYER = C_PLAYER.replace("mind.h", "mind.hpp") + "constinit int n; int *p = new int;"


def reads(*names):
    return ";".join(f'Files.readString(Path.of("{name}"))' for name in names)


def plays(files):
    """Whether it finishes its run with no note."""
    return graded(write("work.zip", zipped(files)), *AS_IN_CLASS)["warnings"] == []


RESOURCE = 'Player.class.getResourceAsStream("/table.txt").read()'
JAVA_PROJECTS = {
    "eclipse": {
        "Lab4/.classpath": "",
        "Lab4/src/module-info.java": "module Lab4 {}",
        "Lab4/src/lab/Player.java": java("lab", reads("q.txt", "src/lab/b.txt", "b.txt")),
        "Lab4/src/lab/PlayerTest.java": f"package lab; {JUNIT}",
        "Lab4/src/lab/b.txt": "",
        "Lab4/bin/lab/Player.class": "stale",
        "Lab4/doc/script.js": "input",
        "Lab4/q.txt": "",
    },
    "intellij on Windows": {
        "Lab4.iml": "",
        "src/Bot.java": java(
            setup=reads(r"Data\\Q.txt", r"C:\\Users\\Ann\\Lab 4\\b.txt")
            + '; Bot.class.getResourceAsStream("/Table.txt").read()',
            name="Bot",
        ),
        "data/q.txt": "",
        "b.txt": "",
        "resources/table.txt": "x",
        "test/Trial.java": java(name="Trial"),
        "out/production/Lab4/Bot.class": "stale",
        "out/artifacts/Lab4.jar": zipped({"x": ""}),
    },
    "maven": {
        "pom.xml": "",
        "mvnw": "#!/bin/sh",
        "src/main/java/edu/ai/Player.java": java(
            "edu.ai", f"{RESOURCE}; new edu.ai.mind.Mind(); {reads('src/main/resources/table.txt')}"
        ),
        "src/main/java/edu/ai/mind/Mind.java": "package edu.ai.mind; public class Mind {}",
        "src/main/resources/table.txt": "x",
        "src/test/java/edu/ai/Player.java": f"package edu.ai; {JUNIT}",
        "target/lab-1.0.jar": zipped({"x": ""}),
    },
    "renamed": {
        "Player (1).java": java(setup="new Mind(); new Deck(); new Zoë()").encode("utf-16"),
        "Mind.java.txt": "\ufeffpublic class Mind {}",
        "Deck-2.java": "class Deck {} // é".encode("cp1252"),
        "Zoë.java": "class Zoë {}",
    },
}


@needs_java
@pytest.mark.parametrize("name", JAVA_PROJECTS)
def test_java_projects(name):
    assert plays(JAVA_PROJECTS[name])


@needs_java
def test_a_gradle_project_with_a_library_and_the_default_heap():
    heap = "if (Runtime.getRuntime().maxMemory() >> 20 < 480) return"
    app = java("app", f"{reads('data/q.csv')}; new org.Mind(); {heap}", "App")
    assert plays(
        {
            **WRAPPER,
            "app/build.gradle.kts": "",
            "app/src/main/java/app/App.java": app,
            "app/src/test/java/app/AppTest.java": JUNIT,
            "app/build/reports/tests/test/js/report.js": "input",
            "app/data/q.csv": "",
            "app/lib/org/mind.jar": jar("Mind"),
            "app/lib/damaged.jar": "PK",
        }
    )


PYTHON_PROJECTS = {
    "data in the root and beside it": {
        "lab/src/bot.py": program(before="open('data/q.csv'); assert open('b.txt').read() == '1'"),
        "lab/src/b.txt": "1",
        "lab/b.txt": "2",
        "lab/data/q.csv": "",
        "lab/tests/check.py": "input()",
    },
    "renamed": {
        "my_player (2).py.txt": program(before="import mind; open('q.json')").encode("utf-16"),
        "mind (1).py": "# é".encode("cp1252"),
        "q (1).json": "",
    },
    "nothing added to what it lists": {
        "src/bot.py": program(
            before="import glob; assert len(glob.glob('q*.csv') + glob.glob('*/*')) == 3"
        ),
        "src/q-1.csv": "",
        "src/q-2.csv": "",
        "src/data/a": "",
        "q-3.csv": "",
        "data/b": "",
    },
    "named like a library": {"random-2.py": program(before="from random import choice")},
    "a model": {
        "my_player.py": program(before="import zipfile; zipfile.ZipFile('model.zip').read('w')"),
        "model.zip": zipped({"w": ""}),
    },
    "a tar": {"work.tar.gz": tarred({"lab/bot.py": program().encode()})},
}


@pytest.mark.parametrize("name", PYTHON_PROJECTS)
def test_python_projects(name):
    assert plays(PYTHON_PROJECTS[name])


OPENED_AT_HOME = {
    r'"data\policy.json"': "data/policy.json",
    r'"data\\table.json"': "data/table.json",
    r'r".\data\table.json"': "data/table.json",
    r'"data\\" + "policy" + ".json"': "data/policy.json",
    r'f"data\\q_{1 + 1}.json"': "data/q_2.json",
    r'os.path.dirname(__file__) + "\\Q.JSON"': "q.json",
    r'"..\\Saved\\a.txt"': "../saved/a.txt",
    '"q_table.json"': "Q_table.json",
    'f"hard_{4 * 4}.dat"': "Hard_16.dat",
    '"soft%d.dat" % 17': "Soft17.DAT",
    '"Weights" + ".npy"': "weights.npy",
    'os.path.join("Models", "Best.pkl")': "models/best.PKL",
    '"Tables/hard.csv"': "../tables/Hard (1).csv",
    'glob.glob("*.tsv")[0]': "../soft.tsv",
    r'r"C:\Users\Zoë O\OneDrive - Uni\Lab (4)\values.txt"': "values.txt",
    '"C:/Users/ann/counts.txt"': "data/counts.txt",
    r'"Data" + "\\odds.json"': "Data/odds.json",
    r'os.path.join("deep\\er", "e.txt")': "deep/er/e.txt",
    r'f"{os.getcwd()}\\net.bin"': "net.bin",
    'os.getcwd() + "/home/bets.txt"': "home/bets.txt",
    '"uploaded/flat.json"': "flat.json",
}


def test_a_file_that_opened_on_the_students_computer_opens_here():
    """Each file holds its own path, so that opening another one fails too."""
    lines = [f"assert open({code}).read() == {path!r}" for code, path in OPENED_AT_HOME.items()]
    unchanged = r"assert len('data\n') == 5 and re.match(r'data\.json', 'data.json')"
    files = {os.path.normpath(f"src/{path}"): path for path in OPENED_AT_HOME.values()}
    source = program(before="\n".join(["import glob, re", *lines, unchanged]))
    assert plays({"src/bot.py": source, **files})


@pytest.mark.parametrize("path", ["/Users/ann/lab/q.txt", "/content/drive/MyDrive/q.txt"])
def test_a_path_that_no_link_can_mend_is_named_even_if_the_player_does_without(path):
    files = {"p.py": program(before=f"os.path.exists({path!r})"), "data/q.txt": ""}
    (note,) = graded(write("work.zip", zipped(files)))["warnings"]
    assert note.endswith('only your own computer has: write "data/q.txt"')


PIECES = "\\", "\\\\", "/", "..", "n", "N", "t", "q.json", "%s", "{x}", "C:", "*", "é", "copy"
strings = st.lists(st.sampled_from(PIECES), max_size=7).map("".join)


@settings(max_examples=60)
@given(st.lists(strings, max_size=12), st.sampled_from(["p.py", "n/p.py", "t/n/P.java"]))
def test_mending_changes_no_file_and_stays_in_its_folder(written, entry):
    files = {"n/q.json": "1", "t/q.json": "2", entry: "".join(f'f("{s}");\n' for s in written)}
    with tempfile.TemporaryDirectory() as outer:
        copy = Path(outer, "scratch/copy")
        for name, text in files.items():
            write(copy / name, text)
        mend(Contents(copy), copy / entry)
        assert {name: (copy / name).read_text("utf-8") for name in files} == files
        assert os.listdir(outer) == ["scratch"]
        assert all(name.split("\\")[0] == "copy" for name in os.listdir(copy.parent))


def test_no_string_makes_a_link_outside_the_copy(tmp_path):
    paths = "../../q.json", "a/../../../q.json", f"{tmp_path}/q.json", r"C:\\..\\..\\q.json"
    write("in/copy/q.json", "")
    write("in/copy/p.py", "\n".join(f'open("{path}")' for path in paths))
    mend(Contents(tmp_path / "in/copy"), tmp_path / "in/copy/p.py")
    assert list(Path().rglob("q.json")) == [Path("in/copy/q.json")]


def test_a_declared_encoding_survives_the_mending_of_a_path():
    check = r"open('data\\q.txt'); assert ord('é') == 233"
    source = f"# coding: latin-1\n{program(before=check)}".encode("latin-1")
    assert plays({"p.py": source, "data/q.txt": ""})


@pytest.mark.parametrize("name, encoding", [("p.py.txt", "utf-8-sig"), ("p.py", "utf-16")])
def test_a_lone_file_as_notepad_saves_it(name, encoding):
    assert graded(write(name, program().encode(encoding)))["status"] == "ok"


def test_a_second_download_of_a_tar():
    assert graded(write("work.tar (1).gz", tarred({"p.py": program().encode()})))["status"] == "ok"


@needs_node
def test_a_javascript_module_with_a_package():
    player = """import readline from 'readline'; import move from 'mind';
        for await (const line of readline.createInterface({input: process.stdin}))
            if (line.startsWith('hit or')) console.log(move);"""
    player = f"import './Tools.mjs'; {player}"
    assert plays(
        {
            "bot.mjs": player,
            "tools.mjs": "",
            "node_modules/mind/index.js": "module.exports = 'stand'",
        }
    )


@needs_c
def test_c_and_cpp():
    mind = {"include/Mind.h": "const char *move(void);"}
    mind["src/mind_config.c"] = (
        '#include <math.h>\nchar *move(void) { return sqrt(4) ? "stand" : ""; }'
    )
    assert plays({"src/bot.c": C_PLAYER, **mind, "build/CMakeFiles/id.c": "int main() {}"})
    write("mind.hpp", "const char *move();")
    write("mind.cpp", 'const char *move() { return "stand"; }')
    assert graded(write("bot.cpp", CPP_PLAYER))["status"] == "ok"


@needs_c
@needs_sandbox
def test_the_compiler_runs_in_the_sandbox():
    write("work/bot.c", f'#include "{write("diary", "private").absolute()}"\nint main() {{}}')
    error = graded("work", "--sandbox", "on", code=1)["error"]
    assert "bot.c does not compile (bot.c:1:10: fatal error" in error
    assert "private" not in error
    assert "private" in graded("work/bot.c", code=1)["error"]


@needs_c
@pytest.mark.parametrize("linkage, name", [('extern "C"', "new"), ("", "word")], ids=["C", "C++"])
def test_a_c_helper_beside_cpp(linkage, name):
    mind = f'const char *move(void) {{ const char *{name} = "stand"; return {name}; }}'
    header = f"{linkage} const char *move();"
    assert plays({"bot.cpp": CPP_PLAYER, "mind.hpp": header, "mind.c": mind})


@needs_c
def test_a_broken_draft_neither_fails_a_player_nor_hides_its_error():
    header = 'static char *move(void) { return "stand"; }'
    assert plays({"bot.c": C_PLAYER, "mind.h": header, "a_draft.c": "int unfinished("})
    write("work/bot.c", "int main() { oops; }")
    write("work/a_draft.c", "int unfinished(")
    assert "does not compile (bot.c:1" in graded("work", code=1)["error"]


@needs_c
def test_the_linkers_complaint_is_the_cause():
    write("work/bot.c", C_PLAYER)
    write("work/mind.h", "char *move(void);")
    for name in "mind.c", "mind_old.c":
        write(f"work/{name}", 'char *move(void) { return "stand"; }')
    cause = graded("work", code=1)["error"].splitlines()[0]
    assert "move" in cause
    assert "multiple definition" in cause or "duplicate symbol" in cause
