"""Whose files are whose in a folder or zip that no LMS named."""

from tests.course.lms.support import reading_of, senders_of
from tests.support import zipped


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


def test_a_zipped_class_with_a_loose_starter_is_still_a_class():
    for others in ["ann.py", "bo.zip"], ["ann/my_player.py"]:
        reading = reading_of({f"Lab 4/{name}": "" for name in ("my_player.py", *others)})
        *students, loose = reading.attempts
        assert (len(students), loose.senders[0].name) == (len(others), "my_player")
        assert "names no student" in loose.notes[0]
    project = {"ann/my_player.py": "import a, b", "ann/a.py": "", "ann/b.py": ""}
    assert [each.name for each in senders_of(project)] == ["ann"]
