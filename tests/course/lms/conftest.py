"""A fixture that reads a download in each way that it may be packed."""

from pathlib import Path

import pytest

from course.classroom.folder.store import Store
from course.lms.listing import open_download
from course.lms.reading import read_download
from dealer.handin.staging import stage
from tests.course.lms.support import in_order
from tests.support import write, zipped


@pytest.fixture(params=["folder", "zip", "zipped folder"])
def read(request):
    """Each attempt's (name, id, late, files), and the ignored names."""

    def read(files):
        if request.param == "folder":
            path = Path("class")
            for name, content in files.items():
                write(path / name, content)
        else:
            prefix = "Lab 4/" if request.param == "zipped folder" else ""
            path = write("class.zip", zipped({prefix + k: v for k, v in files.items()}))
        with Store(Path("out")).locked() as store, open_download(path, store.out) as listing:
            reading = read_download(listing.files, listing.read, None, is_zip=path.is_file())
            store.keep(listing)
        rows = []
        for number, each in enumerate(in_order(reading.attempts)):
            copy = Path(f"copy{number}")
            stage(store.items_of(each.files), copy)
            found = {p.relative_to(copy).as_posix(): p for p in copy.rglob("*") if p.is_file()}
            texts = {name: path.read_text() for name, path in found.items()}
            rows.append((each.senders[0].name, each.senders[0].id, bool(each.late), texts))
        return rows, list(reading.ignored)

    return read
