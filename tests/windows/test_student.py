"""A student's week, with the kit that Linux built and a Windows Python that has no packages."""

import re

import pytest

from tests import support
from tests.dealer.students import student
from tests.support import write
from tests.windows.wine import BARE, NAME, Console, background, grade, run

# Each start of the kit compiles it, so only `grade` and `check` run on both Pythons.
OLDEST, NEWEST = BARE
on_each_python = pytest.mark.parametrize("kit", BARE, indirect=True)
on_the_oldest = pytest.mark.parametrize("kit", [OLDEST], indirect=True)


@pytest.fixture
def kit(request, kit_file):
    return BARE[getattr(request, "param", NEWEST)], kit_file


@on_each_python
def test_the_starter_gets_the_same_cards_and_grade_as_on_linux(kit):
    expected = support.grade("my_player.py", "--seed", NAME)
    result = grade("my_player.py", seed=NAME, dealer=kit)
    for key in "status", "seed", "games", "average":
        assert result[key] == expected[key]


@on_the_oldest
def test_check_finds_the_bug_and_its_command_shows_it(kit):
    write("mój gracz.py", student("def should_hit(): print('Łoś', file=sys.stderr)"))
    checked = run(*kit, "check", "mój gracz.py", "--games", 100, code=1).stdout
    assert re.search(r"3b +FAILS", checked)
    options = re.search('python slackjack.pyz show "mój gracz.py" (.*)', checked)[1].split()
    with Console(*kit, "show", "mój gracz.py", *options) as console:
        code, shown = console.ending()
    assert code == 0
    assert "Łoś" in shown


def test_a_solution_saved_by_notepad_passes(kit):
    write("my_player.py", f"\ufeff# {NAME}\n{student()}".replace("\n", "\r\n"))
    assert "FAILS" not in run(*kit, "check", "my_player.py").stdout


def test_play_in_a_console(kit):
    with Console(*kit, "play", "--seed", "a", "--hints") as console:
        console.expect("[♠♥♦♣]")
        console.wait_for("hit or stand?")
        console.enter("s")
        console.wait_for("after 1 game")
        console.wait_for("hit or stand?")
        console.enter("quit")
        code, shown = console.ending()
    assert code == 0
    assert "1 game" in shown


@on_the_oldest
def test_play_with_its_output_in_a_code_page(kit):
    arguments = ("play", "--seed", "é", "--games", 2)
    typed = "h\nwhat?\ns\ns\n"
    shown = run(*kit, *arguments, stdin=typed).stdout
    assert shown == support.slackjack(*arguments, stdin=typed).stdout
    assert "  Seed      é\n" in shown


def test_the_starter_connects_to_serve_by_itself(kit):
    with background(*kit, "serve", "--port", 0, "--check", "--games", 100) as server:
        address = server.stdout.readline().split()[-1]
        told = run(kit[0], "my_player.py", address).stdout
        assert "100 games" in server.stdout.readline()
        assert "in use" in run(*kit, "serve", "--port", address.split(":")[1], code=2).stderr
    assert re.search(r"1 +FAILS", told)
    assert told.splitlines()[-1].startswith("end 100 ")


def test_a_script_of_moves_from_powershell(kit):
    write("moves.txt", "hit\r\nstand\r\nstand\r\nstand\r\n".encode("utf-16"))
    assert (
        grade("moves.txt", games=2, dealer=kit)["average"]
        == (support.grade("moves.txt", games=2)["average"])
    )
