import sys

import pytest

import dealer
import player
from tests.support import EXACT, execute, grade, write


@pytest.mark.parametrize("name", EXACT)
def test_a_seed_gives_the_same_result_in_process_and_through_a_pipe(name):
    result = dealer.play(getattr(player, name), games=1000, seed="test")
    piped = grade(name, games=1000)
    for key in "player", "status", "games", "total", "average", "grade", "busts", "shuffles":
        assert getattr(result, key) == piped[key]
    assert list(result.interval) == piped["interval"]


def test_a_reply_that_is_no_move_fails_the_run():
    result = dealer.play(lambda position: True)
    assert (result.status, result.grade) == ("invalid", None)
    assert "returned True" in result.error


@pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt])
def test_exceptions_pass_through(error):
    def strategy(position):
        raise error

    with pytest.raises(error):
        dealer.play(strategy)


@pytest.mark.parametrize(
    "arguments", [{"games": 0}, {"games": 1.5}, {"seed": 0.5}, {"rules": 19}, {"seed": ""}]
)
def test_bad_arguments(arguments):
    with pytest.raises(ValueError, match=next(iter(arguments))):
        dealer.play(player.eleven, **arguments)


def test_it_works_from_a_script_named_player():
    script = "import dealer\nprint(dealer.play(lambda p: 'hit', games=5).average)"
    assert execute(sys.executable, write("player.py", script)).stdout == "-10.0\n"


def test_even_a_reviewed_run_imports_nothing_heavy(solution):
    done = execute(
        sys.executable, "-X", "importtime", "-m", "dealer", "grade", "eleven", "--review"
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"rich", "numpy", "numba", "matplotlib", "jinja2"}
