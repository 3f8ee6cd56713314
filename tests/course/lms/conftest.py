"""A fixture that reads a download in each way that it may be packed."""

from pathlib import Path

import pytest

from course.lms.roster import open_roster
from dealer.handin.staging import stage
from tests.support import write, zipped


@pytest.fixture(params=["folder", "zip", "zipped folder"])
def read(request):
    """A class, however it is packed, as (name, id, late, files) rows and the ignored names."""

    def read(files):
        if request.param == "folder":
            path = Path("class")
            for name, content in files.items():
                write(path / name, content)
        else:
            prefix = "Lab 4/" if request.param == "zipped folder" else ""
            path = write("class.zip", zipped({prefix + k: v for k, v in files.items()}))
        rows = []
        with open_roster(path, skip=Path("out")) as roster:
            for number, each in enumerate(roster.submissions):
                stage(each.items, copy := Path(f"copy{number}"))
                found = {p.relative_to(copy).as_posix(): p for p in copy.rglob("*") if p.is_file()}
                texts = {name: path.read_text() for name, path in found.items()}
                rows.append((each.name, each.id, each.late, texts))
        return rows, roster.ignored

    return read
