"""Which attempt holds the player, and which files it takes from the student's other attempts."""

import io
import os
from pathlib import Path

import pytest

from course.classroom.playing import assembly
from course.classroom.results.work import candidates_of
from dealer.handin.items import Item
from dealer.handin.staging import stage
from tests.course.classroom.classes import STANDS, run_class
from tests.course.classroom.in_memory import read
from tests.course.lms.simulated import DUE
from tests.course.lms.support import students
from tests.support import program, write, zipped

PLAYER = "import helper, random\ninput()"
OTHER = "input()  # Another player."


def items_of(files):
    return [Item(each.parts, each.size, lambda each=each: io.BytesIO(read(each))) for each in files]


def assembled(*attempts, late=0):
    """The player and the files of the work that is on time. The last `late` attempts are not."""
    first_day = DUE.day - len(attempts) + late + 1
    files = {
        f"Lab_ann_attempt_2026-09-{day}-10-00-00_{name}": content
        for day, attempt in enumerate(attempts, first_day)
        for name, content in attempt.items()
    }
    (ann,) = students(files, due=DUE)
    work = candidates_of(ann, lambda files: assembly.holds_a_player(items_of(files))).on_time.work
    folder = Path("work")
    stage(items_of(work.files), folder)
    found = assembly.complete(work, folder, items_of, (), ())
    return found.entry, {name: path.read_text() for name, path in assembly.files_in(folder).items()}


@pytest.mark.parametrize(
    "attempts, entry, files",
    [
        # A helper comes a minute after the player, or before it.
        ([{"p.py": PLAYER}, {"helper.py": "h"}], "p.py", {"p.py": PLAYER, "helper.py": "h"}),
        ([{"helper.py": "h"}, {"p.py": PLAYER}], "p.py", {"p.py": PLAYER, "helper.py": "h"}),
        # The newest helper counts, and brings what it names.
        (
            [{"p.py": PLAYER, "helper.py": "old"}, {"t.csv": "t"}, {"helper.py": "open('t.csv')"}],
            "p.py",
            {"p.py": PLAYER, "helper.py": "open('t.csv')", "t.csv": "t"},
        ),
        (
            [{"helper.py": "old"}, {"p.py": PLAYER, "helper.py": "new"}],
            "p.py",
            {"p.py": PLAYER, "helper.py": "new"},
        ),
        # It goes beside the player, however each was packed.
        (
            [{"lab.zip": zipped({"lab/p.py": PLAYER})}, {"helper.py": "h"}],
            "lab/p.py",
            {"lab/p.py": PLAYER, "lab/helper.py": "h"},
        ),
        (
            [{"a.zip": zipped({"a/p.py": OTHER, "a/helper/__init__.py": "h"})}, {"p.py": PLAYER}],
            "p.py",
            {"p.py": PLAYER, "helper/__init__.py": "h"},
        ),
        # What the student has left behind stays behind.
        ([{"my_player.py": PLAYER}, {"final.py": OTHER}], "final.py", {"final.py": OTHER}),
        ([{"p.py": OTHER, "random.py": "r"}, {"p.py": PLAYER}], "p.py", {"p.py": PLAYER}),
        # These hold no player.
        *(
            ([{"p.py": OTHER}, later], "p.py", {"p.py": OTHER})
            for later in (
                {"report.pdf": "r"},
                {"more.zip": zipped({"report.pdf": "", "plots.zip": zipped({"a.png": ""})})},
                {"more.zip": b"damaged"},
                {"train.py": OTHER},
                {"p.py": ""},
            )
        ),
    ],
)
def test_the_last_player_with_the_files_that_it_names(attempts, entry, files):
    assert assembled(*attempts) == (entry, files)


def test_work_that_is_on_time_takes_nothing_from_a_late_attempt():
    assert assembled({"p.py": PLAYER}, {"helper.py": "h"}, late=1) == ("p.py", {"p.py": PLAYER})


@pytest.mark.usefixtures("solution")
def test_a_helper_and_an_attempt_that_is_too_large_in_a_real_class():
    name = "in/Lab_{}_attempt_2026-09-24-10-0{}-00_{}".format
    write(name("ann", 1, "p.py"), program("print(helper.MOVE)", before="import helper"))
    write(name("ann", 2, "helper.py"), "MOVE = 'stand'")
    write(name("bo", 1, "p.sh"), STANDS)
    write(name("bo", 2, "p.sh"), STANDS)
    os.truncate(write(name("bo", 2, "video.mp4"), ""), 300 * 2**20)
    players, _ = run_class()
    assert players["ann"]["total"] == players["bo"]["total"] > 0
    assert "helper.py came from another attempt" in players["ann"]["warnings"]
    assert "no player could be found in a later one" in players["bo"]["warnings"][0]
