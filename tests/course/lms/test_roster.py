"""Whose files are whose in a folder or zip that no LMS named."""

from pathlib import Path

import pytest

from course.lms.roster import open_roster
from dealer.faults import InputError
from tests.course.lms.support import roster_of
from tests.support import write, zipped


def test_one_file_folder_or_zip_each(read):
    files = {
        "ann.py": "1",
        "ann.zip": zipped(
            {"p.py": "2", "__MACOSX/._p.py": "x", "v/pyvenv.cfg": "", "v/lib/x.py": ""}
        ),
        "Zoë/src/p.py": "3",
        "Zoë/.git/HEAD": "x",
        "bo.rar": "4",
        "cy/.DS_Store": "x",
        "._ann.py": "x",
        "__MACOSX/x": "x",
        "notes.txt": "x",
    }
    assert read(files) == (
        [
            ("ann", None, False, {"ann.py": "1"}),
            ("ann", None, False, {"p.py": "2"}),
            ("bo", None, False, {"bo.rar": "4"}),
            ("cy", None, False, {}),
            ("Zoë", None, False, {"src/p.py": "3"}),
        ],
        ["notes.txt"],
    )


def test_a_folder_around_the_class(read):
    rows, ignored = read({"README.txt": "", "Submissions/ann/p.py": "", "Submissions/bo.py": ""})
    assert ([row[0] for row in rows], ignored) == (["ann", "bo"], ["README.txt"])


def test_a_class_of_one_folder(read):
    assert read({"ann/my_player.py": "1", "ann/b.py": "2"})[0][0][0] == "ann"


@pytest.mark.parametrize(
    "content, said", [(b"junk", "not a readable zip"), (zipped({}), "no subm")]
)
def test_a_download_that_holds_no_class(content, said):
    with pytest.raises(InputError, match=said), open_roster(write("c.zip", content), Path("out")):
        pass


def test_a_zipped_class_with_a_loose_starter_is_still_a_class():
    for others in ["ann.py", "bo.zip"], ["ann/my_player.py"]:
        roster = roster_of({f"Lab 4/{name}": "" for name in ("my_player.py", *others)})
        *students, loose = roster.submissions
        assert (len(students), loose.name) == (len(others), "my_player")
        assert "names no student" in loose.notes[0]
    project = {"ann/my_player.py": "import a, b", "ann/a.py": "", "ann/b.py": ""}
    assert [each.name for each in roster_of(project).submissions] == ["ann"]
