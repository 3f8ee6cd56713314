"""What a student is told before and while a run is played, and what the other starts may cost."""

import json
import re
import signal
from pathlib import Path

import pytest

from dealer.starters import lab_file
from tests.dealer.planners import searcher
from tests.dealer.students import student
from tests.support import background, in_process, program, write, zipped

pytestmark = pytest.mark.usefixtures("solution")
NEVER_MOVES = "\ndef should_hit():\n    import time\n    time.sleep(999)\n"


@pytest.fixture
def lab():
    return "--lab", write("lab.toml", lab_file(advanced=True))


def lines_until(stream, words):
    said = ""
    while words not in said:
        line = stream.readline()
        assert line, said
        said += line
    return said


def test_a_wrong_part_is_explained_before_the_first_move(lab):
    write("p.py", searcher("count * best", "best", NEVER_MOVES))
    with background("check", "p.py", *lab, "--timeout", 0) as process:
        try:
            said = lines_until(process.stdout, "The games are being played")
        finally:
            process.send_signal(signal.SIGINT)
    assert "each value counts once" in " ".join(said.split())


def test_it_is_explained_only_once(lab):
    done = in_process("check", write("p.py", searcher("count * best", "best")), *lab, "--games", 9)
    assert done.stdout.count("The search is wrong") == 1
    assert done.stdout.index("The search is wrong") < done.stdout.index("Steps")


def test_a_run_that_is_on_course_to_break_the_limit_is_told_so_in_a_pipe():
    write("p.py", program("time.sleep(0.2); print('stand', flush=True)"))
    with background("grade", "p.py") as process:
        try:
            said = lines_until(process.stderr, "Warning")
        finally:
            process.send_signal(signal.SIGINT)
    assert "it will be stopped at 300 s" in said
    assert "What usually helps" in said


def test_grade_sets_the_time_and_the_memory_beside_the_limits(lab):
    write("p.py", program(before="kept = b'x' * 90 * 2**20"))
    said = in_process("grade", "p.py", *lab, "--games", 20).stdout
    assert re.search(r"Time +[0-9.]+ s of the 60 s allowed", said)
    assert 90 < int(re.search(r"Memory +([0-9]+) MB of the 400 MB allowed", said)[1]) < 150


@pytest.mark.parametrize("command", ["grade", "check"])
@pytest.mark.parametrize("name", ["p.py", "p.zip"])
def test_every_start_gets_fresh_files(command, name, lab):
    source = "import os; os.mkdir('cache')\n" + searcher()
    write(name, source if name == "p.py" else zipped({"my_player.py": source}))
    result = json.loads(in_process(command, name, *lab, "--json", "--games", 30).stdout)
    assert (result["status"], result["warnings"]) == ("ok", [])
    assert result["working"]["search"] == "right"


def test_a_failure_of_a_later_start_is_shown():
    once = f"import os; os.mkdir({str(Path('once').absolute())!r})\n"
    done = in_process("grade", write("p.py", once + student()), "--review", "--games", 9)
    assert done.returncode == 0
    assert "failed when it was started again" in done.stderr
    assert "FileExistsError" in done.stderr


def test_a_print_in_a_function_that_is_only_asked_is_no_wrong_number():
    change = "def is_soft(cards):\n    print('soft?')\n    return hand_sum(cards) != sum(cards)\n"
    done = in_process("check", write("p.py", student(change)), "--games", 30)
    assert done.returncode == 0
    assert "hand_sum." not in done.stdout
