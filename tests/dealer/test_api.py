import html
import pickle
import sys

import pytest

import dealer
import player
from tests.support import EXACT, OTHER_RULES, execute, grade, position, write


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
    assert not imported & {"rich", "numpy", "numba", "jinja2"}


def test_a_whole_number_is_a_seed():
    assert dealer.play(player.eleven, games=50, seed=7) == dealer.play(
        player.eleven, games=50, seed="7"
    )


def test_the_worth_of_a_position(solution):
    worth = dealer.worth(position("23", "AATT"))
    assert (worth.stand, worth.stand - worth.hit) == (5, pytest.approx(8.22324, abs=1e-4))
    assert dealer.worth(position("T9", "AATT", OTHER_RULES)).stand == 50
    assert dealer.worth(position("T9", "AATT"), rules=OTHER_RULES).stand == 50
    for impossible in position("TT5", "A"), position("2", "AAAAA"), position("2", ""):
        with pytest.raises(ValueError):
            dealer.worth(impossible)


@pytest.mark.parametrize("review", [False, True])
def test_a_result_has_a_short_repr_and_shows_as_the_report(review, solution):
    result = dealer.play(player.eleven, games=500, seed="<b>", review=review)
    assert isinstance(result, dealer.Result)
    assert repr(result).startswith("<Result of eleven: 500 games, average 1")
    assert len(repr(result)) < 90
    page = html.unescape(result._repr_html_())
    assert f"{result.average:.3f}" in page
    assert ("Worst moves" in page, page.count("<figure"), "<b>" in page.split("Seed")[-1]) == (
        review,
        2,
        False,
    )
    assert pickle.loads(pickle.dumps(result)) == result


def test_a_check_has_the_keys_of_its_json_as_attributes(solution):
    check = dealer.play(player.safe, games=500, seed=1, review=True).check
    assert check.steps == {"1": True, "2": True, "3a": True, "3b": False}
    assert (check.outscored, check.kept_by_answers, check.first_wrong) == ((), None, "move")
