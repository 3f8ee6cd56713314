"""A hand-in that fails is told its true cause, in words that a student can act on."""

import platform
import re
import shutil
import subprocess
from pathlib import Path
from typing import get_args

import pytest

from dealer.handin.languages import LANGUAGES
from dealer.process.advice import Failure, Kind, SourceFacts, advise
from dealer.process.interpreters import versions
from tests.dealer.handin.support import SANDBOXES, graded, impatient_dealer, jar
from tests.support import in_process, needs_java, needs_linux, needs_node, program, write

pytestmark = pytest.mark.usefixtures("solution")


def checked(player):
    """The cause that `check` gives for a player that fails, and all that follows it."""
    done = in_process("check", player, "--games", 5)
    assert done.returncode == 1, done.stderr
    cause, _, rest = done.stderr.partition("\n")
    return cause, rest


@pytest.mark.parametrize(
    "prompt, shown",
    [('"> "', '">"'), ("'Enter' + ': '", '"Enter"'), ("str(1)", '"1"'), (r'"Line?\n"', '"Line?"')],
)
def test_a_prompt_is_not_called_a_debug_print(prompt, shown):
    source = f"while True:\n    if input({prompt}).startswith('hit'): print('stand')"
    cause, rest = checked(write("p.py", source))
    assert f"it prints the prompt {shown}" in cause
    assert "with no prompt" in rest
    assert "Only moves belong on stdout" not in rest


@pytest.mark.parametrize(
    "line, said",
    [
        (b"Stay\r", 'Say "stand".'),
        (b"True", 'the word "hit" or "stand"'),
        (b"Listening for transport dt_socket", "debug agent"),
        (b"left 1 2", "ten whole numbers"),
        (b"sum is 12", "Each line of working may come once"),
    ],
)
def test_a_reply_that_is_not_a_move(line, said):
    assert said in advise(Failure("bad_reply", line, asked_for_working=True), "")[1]


def test_a_file_that_hides_a_library():
    write("work/my_player.py", program(before="import random; random.choice"))
    write("work/random.py", "")
    assert "its own random.py hides the library random" in graded("work", code=1)["error"]


@needs_linux
def test_players_that_never_give_a_first_reply():
    """They run side by side, as each must be waited for."""
    answer = "if 'hit or' in line: print('stand')"
    players = {
        "stdin.read() waits for the end of the input": write(
            "all.py", f"import sys\nfor line in sys.stdin.read().splitlines():\n    {answer}"
        ),
        "but waiting in its main part (mute.py": write(
            "mute.py", program("pass  # sys.stdin.read()")
        ),
        "not reading its input": write("deaf.py", "import time; time.sleep(99)"),
        "no reply within 3.1 s": write("blank.py", "while True: print('\\n' * 9999)"),
    }
    if shutil.which("node"):
        source = "require('fs').readFileSync(0, 'utf8'); console.log('stand')"
        players["readFileSync(0, 'utf8') waits for the end"] = write("all.js", source)
    command = *impatient_dealer(), "grade", "--timeout", "0.1"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    runs = {said: subprocess.Popen([*command, path], **pipes) for said, path in players.items()}
    for said, run in runs.items():
        errors = run.communicate(timeout=100)[1]
        assert said in errors
        assert "more moves" not in errors
        assert run.returncode == 1


@pytest.mark.parametrize("kind", ["no_reply", "input_unread"])
@pytest.mark.parametrize("language", ["", *(each.name for each in LANGUAGES)])
@pytest.mark.parametrize("has_replied", [False, True])
def test_advice_on_silence_fits_what_was_seen(kind, language, has_replied):
    def hint(code, is_computing):
        source = SourceFacts(code, language)
        failure = Failure(kind, source=source, has_replied=has_replied, is_computing=is_computing)
        return advise(failure, "late")[1]

    busy = hint("sys.stdin.read()", is_computing=True)
    assert "too slow" in busy
    assert not re.search("flush|[Rr]ead|Reply", busy)
    assert "too slow" not in hint("", is_computing=False)
    assert "flush" not in hint("fflush(stdout);", is_computing=False)
    if has_replied:
        assert "flush" not in hint("", is_computing=False) + hint("", is_computing=None)


@pytest.mark.parametrize("language", ["", "Python", "Java", "JavaScript", "C, C++"])
def test_advice_names_nothing_of_another_language(language):
    words = {
        "Python": ["input()", "sys.stderr"],
        "Java": ["Scanner", "System."],
        "JavaScript": ["console."],
        "C, C++": ["fflush", "fprintf"],
    }
    source = SourceFacts(language=language)
    hints = "".join(
        advise(Failure(kind, stdout, source=source), "")[1]
        for kind in get_args(Kind)
        for stdout in (b"", b"> > hit", b"sum is 12")
    )
    named = {name for name, own in words.items() if any(word in hints for word in own)}
    assert named == {language} - {""}


@pytest.mark.parametrize(
    "line",
    [
        "!pip install numpy",
        "%matplotlib inline",
        "get_ipython().system('pip install numpy')",
        "from google.colab import drive",
    ],
)
def test_a_notebook_that_was_exported_as_a_script(line):
    cause, rest = checked(write("p.py", f"# In[1]:\n{line}\n{program()}"))
    assert cause.endswith("it has a line that works only in a notebook")
    assert "Delete the lines" in rest


@pytest.mark.parametrize(
    "line, player",
    [
        ("import gymnasium; gymnasium.make('dealer.learning:Slackjack-v0')", "work"),
        ("from dealer.learning import single", "work/p.py"),
        ("import player", "work/p.py"),
    ],
)
def test_check_finds_an_import_of_our_packages(line, player):
    write("work/p.py", program(before=line))
    cause, rest = checked(player)
    assert "a player cannot use Slackjack's package" in cause
    assert "Train in another script" in rest


@pytest.mark.parametrize("player", ["work", "work/my_player.py"])
def test_check_lets_a_student_use_the_names_of_our_packages(player):
    write("work/my_player.py", program(before="import player, dealer"))
    write("work/player.py", "")
    write("work/dealer/__init__.py", "")
    assert "5 games\n" in in_process("check", player, "--games", 5).stdout


JAVA = "class P { public static void main(String[] a) { %s } }"


@needs_java
@pytest.mark.parametrize(
    "code, encoding", [('String s = "結果を表";', "shift_jis"), ("int 总和 = 0;", "gbk")]
)
def test_java_in_a_code_page(code, encoding):
    cause, rest = checked(write("P.java", (JAVA % code).encode(encoding)))
    assert cause.endswith("P.java is not saved as UTF-8")
    assert "Save P.java with the encoding UTF-8" in rest


def test_the_encoding_is_named_only_if_the_error_shows_misread_letters():
    assert "UTF-8" in checked(write("p.py", "print('表')".encode("shift_jis")))[0]
    assert "UTF-8" not in checked(write("p.py", "# Zoë\ndef (".encode("cp1252")))[0]


@needs_java
def test_java_that_closes_a_scanner_after_each_line():
    result = graded(write("p.jar", jar("Forgetful")), code=1)
    assert result["status"] == "crashed"
    assert "only one Scanner" in result["error"]


@pytest.mark.parametrize("source", ["", "def should_hit(position):\n    return True\n"])
def test_a_file_without_a_loop_is_told_what_it_lacks(source):
    error = graded(write("p.py", source), code=1)["error"]
    assert "no loop that reads the dealer's lines" in error.splitlines()[0]
    assert "slackjack new python" in error
    write("p.py", "import loop\ndef f(): ...")
    write("loop.py", "input()")
    assert "no loop" not in graded("p.py", code=1)["error"]


@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_a_lone_file_that_misses_its_data_is_told_to_name_the_folder(sandbox):
    write("work/p.py", program(before="open('my table.csv')"))
    write("work/my table.csv", "")
    error = graded("work/p.py", "--sandbox", sandbox, code=1)["error"]
    assert "need my table.csv, which lies beside it. Name the whole folder" in error
    assert graded("work", "--sandbox", sandbox)["status"] == "ok"
    Path("work/my table.csv").unlink()
    assert "whole folder" not in graded("work/p.py", "--sandbox", sandbox, code=1)["error"]


def test_code_that_needs_a_newer_version_is_told_the_version_here():
    write("work/p.py", program(before="import mind"))
    for code in "from typing import yet_to_come", "import itertools; itertools.yet_to_come":
        write("work/mind.py", code)
        assert f"is Python {platform.python_version()}, so" in graded("work", code=1)["error"]


@pytest.mark.parametrize("code", ["if True\n    pass", "from p import typo", "import forgotten"])
def test_an_ordinary_mistake_is_not_put_down_to_the_version(code):
    write("work/p.py", program(before="import mind"))
    write("work/mind.py", code)
    assert "version here" not in graded("work", code=1)["error"]


@needs_java
def test_java_is_told_the_version_here_only_if_it_may_need_a_newer_one():
    error = graded(write("P.java", JAVA % "new org.Mind();"), code=1)["error"]
    assert "in a folder named lib" in error
    assert "version here" not in error
    error = graded(write("P.java", JAVA % "java.util.List.of(1).yetToCome();"), code=1)["error"]
    assert f"The version here is Java {versions()['Java']}" in error


@needs_java
def test_java_that_a_thread_outlives_has_crashed():
    outliving = "new Thread(() -> { while (true); }).start();"
    source = JAVA % f'System.out.println("stand"); {outliving} int n = 1 / a.length;'
    result = graded(write("P.java", source), "--timeout", 0.5, code=1)
    assert result["status"] == "crashed"
    assert "ArithmeticException" in result["error"].splitlines()[0]


@needs_linux
@pytest.mark.parametrize("calls, is_endless", [(300, False), (3000, True)])
def test_a_search_that_is_only_deep_is_not_called_endless(calls, is_endless):
    search = "sys.setrecursionlimit(9999)\ndef f(n):\n    while not n: pass\n    f(n - 1)"
    write("p.py", program(f"asked > 1 and f({calls}); print('stand')", before=search))
    error = graded("p.py", "--timeout", 0.2, code=1)["error"]
    assert ("endless" in error) == is_endless
    assert "in f (p.py, line" in error


def test_an_exception_that_was_survived_is_not_the_cause_of_a_later_loop():
    survived = "import threading; threading.Thread(target=lambda: 1 / 0).start()"
    write("p.py", program("while asked > 1: pass\nprint('stand')", before=survived))
    result = graded("p.py", "--timeout", 0.5, code=1)
    assert result["status"] == "timeout"
    assert "still computing" in result["error"]


@pytest.mark.parametrize(
    "line, said",
    [
        ("open('q_' + 'table' + '.json')", 'Write "Q_table.json" in the code'),
        ("open('forgotten.json')", "Hand in each file that the player reads"),
        (r"os.chdir('C:\\Users\\ann')", "not by a path on your own computer"),
        ("import forgotten", "If forgotten.py is a file of your own, hand it in too"),
    ],
)
def test_a_file_that_cannot_be_found(line, said):
    write("work/p.py", program(before=line))
    write("work/Q_table.json", "")
    assert said in graded("work", code=1)["error"]


def test_other_things_that_are_not_found_are_not_called_files():
    assert "Hand in" not in graded(write("p.py", "raise KeyError('not found')"), code=1)["error"]


@needs_linux
def test_a_lone_file_that_hides_its_failure_to_open_a_file_is_told_of_it():
    write("p.py", program(before="os.path.exists('data\\\\q.json')"))
    write("data/Q.json", "")
    assert 'write "data/Q.json"' in graded("p.py")["warnings"][0]


@needs_node
def test_a_javascript_package_that_was_left_out():
    assert "in node_modules" in graded(write("p.js", "require('big')"), code=1)["error"]
