import pytest

from player.errors import CannotPlay
from player.script import MAX_BYTES, read_moves, scripted
from tests.support import write


@pytest.mark.parametrize(
    "content",
    [
        "hit stand hit",
        "HIT,Stay, h\n",
        "\r\nhit\r\n\r\ns\r\nH\r\n",
        "hit\rstand\rhit",
        '"hit";"stand";"hit"',
        "# my plan\nhit\tstand # then\nhit",
        "hit\nstand\nhit".encode("utf-16"),
        "hit\nstand\nhit".encode("utf-8-sig"),
    ],
)
def test_moves_as_people_save_them(content):
    assert read_moves(write("moves.txt", content)) == ["hit", "stand", "hit"]


def test_a_script_repeats_from_the_top():
    strategy = scripted(write("moves.txt", "hit stand"))
    assert [strategy(None) for _ in range(3)] == ["hit", "stand", "hit"]


@pytest.mark.parametrize(
    "content, message",
    [
        ("hit\r\n\r\nstnad", 'line 3: "stnad"'),
        (" \n", "no moves"),
        ("h" * (MAX_BYTES + 1), "limit"),
    ],
    ids=["typo", "empty", "huge"],
)
def test_bad_scripts(content, message):
    with pytest.raises(CannotPlay, match=message):
        read_moves(write("moves.txt", content))
