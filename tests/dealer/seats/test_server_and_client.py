import json
import socket
import sys
import threading
from contextlib import contextmanager, suppress

import pytest

from course.assignment.solutions import solution
from protocol.rules import LAB_RULES
from tests.dealer.students import GUARDED, TWICE, student
from tests.support import (
    OTHER_LAB,
    OTHER_RULES,
    QUICK_JAVA,
    background,
    execute,
    grade,
    in_process,
    needs_java,
    program,
    write,
)


@contextmanager
def server(*arguments):
    with background("serve", "--port", 0, "--json", *arguments) as process:
        try:
            process.said = ""
            while "Listening on" not in process.said:
                line = process.stderr.readline()
                assert line
                process.said += line
            process.address = process.said.split()[-1]
            yield process
        finally:
            process.terminate()
        assert "Traceback" not in process.communicate(timeout=60)[1]


def client(served):
    host, port = served.address.split(":")
    return socket.create_connection((host, int(port)), timeout=60)


def connect(served, *arguments, code=0):
    done = in_process("connect", served.address, "--json", *arguments)
    assert done.returncode == code, done.stderr
    return json.loads(done.stdout)


def test_a_socket_run_equals_a_pipe_run():
    with server("--seed", "test", "--games", 1000) as served:
        assert served.address.startswith("127.0.0.1:")
        assert "same cards" in served.said
        piped = grade("lookahead", games=1000)
        assert connect(served, "lookahead") == piped | {"seed": None}
        relayed = connect(served, "--", sys.executable, "-m", "player", "lookahead")
        assert relayed | {"player": "lookahead"} == piped | {"seed": None}
        assert json.loads(served.stdout.readline()) | {"player": "lookahead"} == piped


def test_each_connection_gets_its_own_seed():
    with server("--games", 3) as served:
        connect(served, "eleven")
        connect(served, "eleven")
        assert len({json.loads(served.stdout.readline())["seed"] for _ in range(2)}) == 2


def test_clients_that_drop_stall_or_flood_harm_no_other():
    def flood(connection, data):
        with suppress(OSError):
            for _ in range(2000):
                connection.sendall(data * 8192)

    with server("--games", 2000) as served, client(served) as stalled:
        client(served).close()
        floods = [(client(served), data) for data in (b"\n", b"x", b"stand\n")]
        for each in floods:
            threading.Thread(target=flood, args=each, daemon=True).start()
        assert connect(served, "eleven")["games"] == 2000
        stalled.sendall(b"quit\r\n")
        assert stalled.makefile().read().endswith("hit or stand?\nerror quit\n")
        for connection, _ in floods:
            connection.close()


def test_the_last_line_survives_unread_input():
    with server("--games", 2) as served, client(served) as connection:
        connection.sendall(b"stand\n" * 30_000)
        assert connection.makefile().readlines()[-1].startswith("end 2 ")


def test_connections_are_capped():
    with server("--max-connections", 1) as served, client(served) as first:
        first.recv(1)
        result = connect(served, "eleven", code=1)
        assert result["status"] == "not_started"
        assert "server is full" in result["error"]


def test_an_idle_client_is_dropped_and_told_why():
    with server("--timeout", 0.3) as served:
        write("p.py", program("time.sleep(asked > 1); print('stand')"))
        result = connect(served, "p.py", code=1)
        assert (result["status"], result["games"]) == ("timeout", 1)
        assert "no reply within 0.3 s" in result["error"]


def test_a_failing_player_is_reported_at_its_own_end():
    with server() as served:
        result = connect(served, write("p.py", program("print('banana')")), code=1)
        assert result["status"] == "invalid"
        assert json.loads(served.stdout.readline())["status"] == "crashed"
        connect(served, write("moves.txt", "quit"), code=1)
        assert json.loads(served.stdout.readline())["status"] == "quit"


def test_shutting_down_tells_the_clients():
    with server() as served, client(served) as connection:
        connection.recv(1)
        served.terminate()
        assert "server was shut down" in connection.makefile().readlines()[-1]
        assert served.wait(60) == 130


def test_a_busy_port_and_a_refused_connection():
    with socket.create_server(("127.0.0.1", 0)) as listening, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        busy = in_process("serve", "--port", listening.getsockname()[1])
        refused = in_process("connect", f"127.0.0.1:{deaf.getsockname()[1]}", "eleven")
    assert (busy.returncode, refused.returncode) == (2, 2)
    assert "address already in use" in busy.stderr
    assert "connection refused" in refused.stderr


@pytest.mark.parametrize(
    "lines, code, said",
    [
        (b"SSH-2.0\r\n", 2, "does not speak"),
        (b"slackjack 1\nshuffle\n", 1, "closed the connection"),
        (b"slackjack 1\nshuffle\nreward 5\nend 1 99\n", 1, "does not add up"),
        (b"slackjack 1\nreward 5\n", 1, "before it shuffled"),
        (b"slackjack 1\nerror \x1b[2Jbye\n", 1, r"\x1b[2Jbye"),
    ],
)
def test_a_dealer_that_misbehaves(lines, code, said):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        connecting = background("connect", f"127.0.0.1:{listener.getsockname()[1]}", "eleven")
        with listener.accept()[0] as connection:
            connection.sendall(lines)
    assert said in connecting.communicate(timeout=60)[1]
    assert connecting.returncode == code


@pytest.mark.parametrize(
    "source, command",
    [
        (student(TWICE + GUARDED), [sys.executable, "my_player.py"]),
        pytest.param(
            solution("java", "3b", LAB_RULES).replace("left[value]--", "left[value] -= 2"),
            [*QUICK_JAVA, "Player.java"],
            marks=needs_java,
        ),
    ],
    ids=["python", "java"],
)
def test_a_starter_opens_the_socket_itself_and_prints_the_check(source, command):
    in_process("new", "python")
    write(command[-1], source)
    with server("--check", "--games", 300, "--seed", "hush") as served:
        done = execute(*command, served.address)
        assert json.loads(served.stdout.readline())["likely_cause"] == "counted_twice"
    assert done.returncode == 0
    assert "taken off the counts more than once" in done.stdout
    assert "\n    Its counts " in done.stdout
    assert done.stdout.splitlines()[-1].startswith("end 300 ")
    assert "hush" not in done.stdout


def test_connect_relays_the_counts_and_shows_the_notes():
    write("p.py", student(TWICE + GUARDED, OTHER_RULES))
    with server(
        "--check", "--review", "--games", 300, "--lab", write("l.toml", OTHER_LAB)
    ) as served:
        done = in_process("connect", served.address, "p.py")
        assert "The counts first go wrong in game 1." in done.stdout
        assert "Costliest habits" in done.stdout
        assert "--lab l.toml --game 1\n" in done.stdout
        served.stdout.readline()
        ours = connect(served, "lookahead")
        theirs = json.loads(served.stdout.readline())
    assert theirs["steps"]["3b"]
    for key in "total", "busts", "twenty_ones", "rules", "grade":
        assert ours[key] == theirs[key]


def test_it_serves_on_when_nobody_reads_its_output():
    with server("--games", 3) as served:
        served.stdout.close()
        served.stdout = None
        assert [connect(served, "eleven")["status"] for _ in range(2)] == ["ok", "ok"]
