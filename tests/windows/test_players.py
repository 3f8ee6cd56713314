"""Players that go wrong, and a user who presses Ctrl-C: a clear cause, and nothing left running."""

import socket
from pathlib import Path

import pytest

from tests.support import eventually, program, running, write
from tests.windows.wine import BARE, PYTHON, SLACKJACK, Console, background, grade, run, slackjack

STANDS = program()


def at_third_question(action):
    return program(f"if asked == 3: {action}\nprint('stand')")


def start_sleeper(marker):
    return f"subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)', '{marker}'])"


@pytest.fixture
def marker(tmp_path):
    """For the command line of a player's child, none of which may outlive the test."""
    name = f"sleeper-{abs(hash(tmp_path))}"
    yield name
    eventually(lambda: not running(name), 5)


@pytest.fixture(params=["installed", "kit"])
def dealer(request):
    if request.param == "installed":
        return (SLACKJACK,)
    return BARE["3.13"], request.getfixturevalue("kit_file")


@pytest.mark.parametrize(
    "source, status, said",
    [
        ("", "crashed", "exited with code 0"),
        ("def (", "crashed", "(SyntaxError"),
        (at_third_question("raise ValueError('Łoś é')"), "crashed", "(ValueError: Łoś é)"),
        (at_third_question("os._exit(-1073741819)"), "crashed", "0xC0000005"),
        (at_third_question("print('♠ é')"), "invalid", '"♠ é"'),
        # Wine gives its caller's processor time for any process, so it cannot show "computing".
        (at_third_question("time.sleep(99)"), "timeout", "no reply within 1 s"),
        ("while True: print('x' * 999, end='')", "invalid", "over 1,024 bytes"),
        (at_third_question("print('quit')"), "quit", "game 3"),
    ],
    ids=["empty", "syntax", "raises", "segfault", "chats", "sleeps", "floods", "quits"],
)
def test_a_failure_names_its_cause(source, status, said):
    result = grade(write("p.py", source), "--timeout", 1, games=10_000, code=1)
    assert result["status"] == status
    assert result["grade"] is None
    assert said in result["error"]
    assert "\\r" not in result["error"]


def test_a_player_that_exits_at_once_under_a_memory_cap():
    result = grade("--memory", "200M", "--", "cmd", "/c", "exit 3", code=1)
    assert "exited with code 3" in result["error"]


def test_the_memory_cap():
    write("p.py", program(before="hoard = b'x' * 400_000_000"))
    assert grade("p.py", "--memory", "200M", code=1)["status"] == "memory"


def test_a_file_that_is_no_program():
    write("notes.docx", b"PK")
    assert "cannot run notes.docx" in slackjack("grade", "notes.docx", code=2).stderr


@pytest.mark.parametrize(
    "dealer, then, status",
    [("installed", "os._exit(4)", "crashed"), ("kit", "time.sleep(99)", "timeout")],
    indirect=["dealer"],
)
def test_a_players_child_is_ended(dealer, then, status, marker):
    write("p.py", at_third_question(f"{start_sleeper(marker)}; {then}"))
    assert grade("p.py", "--timeout", 2, dealer=dealer, code=1)["status"] == status


def test_a_folder_is_copied_and_the_copy_removed():
    write(
        "ann/p.py", program(before="open('where.txt').close(); print(os.getcwd(), file=sys.stderr)")
    )
    write("ann/where.txt", "")
    copy = slackjack("grade", "ann", "--games", 5, "--show-stderr").stderr.strip()
    assert run(PYTHON, "-c", f"import os; print(os.path.exists({copy!r}))").stdout == "False\n"


def test_no_reply_is_held_back():
    """If each reply waited for a timer, such as the 40 ms of TCP, the run would take 100 s."""
    assert grade(write("p.py", STANDS), "--time-limit", 30, games=2500)["status"] == "ok"


def test_ctrl_c_stops_a_run(dealer, marker):
    write("p.py", at_third_question(f"{start_sleeper(marker)}; open('ready', 'w'); time.sleep(99)"))
    with Console(*dealer, "grade", "p.py", "--timeout", 0) as console:
        eventually(Path("ready").exists)
        console.sendintr()
        code, shown = console.ending()
    assert code == 130
    assert "nterrupted" in shown


@pytest.mark.parametrize(
    "command, prompt",
    [("play", "hit or stand?"), ("grade human", "hit or stand?"), ("serve --port 0", "Listening")],
)
def test_ctrl_c_stops_a_wait(command, prompt):
    with Console(SLACKJACK, *command.split()) as console:
        console.wait_for(prompt)
        console.sendintr()
        console.enter("")  # Wine, unlike Windows, lets a read from the console go on.
        assert console.ending()[0] == 130


def test_connect():
    with background(SLACKJACK, "serve", "--port", 0, "--games", 50) as server:
        address = server.stdout.readline().split()[-1]
        assert "50 games" in slackjack("connect", address, write("p.py", STANDS)).stdout


def test_a_refused_connection():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        assert "connection refused" in slackjack("connect", address, "starter", code=2).stderr
