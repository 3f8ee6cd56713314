"""Write a class's files for the LMS, for staff and for each student, without losing anything."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import copy
from itertools import count
from pathlib import Path, PurePosixPath

from course.classroom import formats, old_formats
from course.classroom.reports import as_csv, as_json, feedback, staff
from course.classroom.standings import ClassResult, Standing
from course.classroom.store import Store
from course.lms import moodle
from course.lms.imports import BONUSES, GRADEBOOK, Import
from course.lms.people import Person
from course.lms.spreadsheet import Export
from course.lms.students import moodle_recipients
from dealer.faults import Fault, explain
from dealer.files import write_atomically
from protocol.text import listed

_LIST = "last/outputs.json"
_FEEDBACK_VIEWS = {"txt": feedback.as_plain_text, "html": feedback.as_page}


class OutputFolder:
    """Writes one command's outputs. What was edited, or is no longer written, goes to `previous`.

    A file that cannot be written, as when Excel has it open, does not stop the others.
    """

    def __init__(self, store: Store) -> None:
        self._store, self.out = store, store.out
        folders = (store.out / "previous" / str(number) for number in count(1))
        self.previous = next(folder for folder in folders if not folder.exists())
        self.kept: dict[str, list[str]] = defaultdict(list)
        """The files that were moved to `previous`, by the reason."""
        self.failures: dict[str, str] = {}
        """The cause for each file that could not be written."""
        self._checksums = _last_written(store)
        self._outdated = set(self._checksums)

    @contextmanager
    def attempt(self, name: str) -> Iterator[None]:
        """List a failure to write that file, and do not raise it."""
        try:
            yield
            self.failures.pop(name, None)
        except (OSError, Fault) as error:
            self.failures[name] = explain(error).rpartition(": ")[2]

    def withdraw_imports(self) -> None:
        """Move the last imports away, so that nobody uploads one if this command stops."""
        for name in GRADEBOOK, BONUSES, "canvas.csv":  # Formats 1 and 2 had the last.
            with self.attempt(name):
                if (self.out / name).is_file():
                    self._move_away(name)

    def write(self, name: str, content: str | bytes) -> None:
        data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
        path = self.out / name
        self._outdated.discard(name)
        with self.attempt(name):
            found = path.read_bytes() if path.exists() else None
            if found != data:
                if found is not None and formats.checksum(found) != self._checksums.get(name):
                    self._move_away(name)
                    self.kept["they may have been edited by hand"].append(name)
                path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(path, data)
            self._checksums[name] = formats.checksum(data)

    def close(self, changes: list[str]) -> None:
        """Move away what the last command wrote and this one did not, and save what changed."""
        # Where case makes no difference to a name, a file may just have been written under another.
        written = self._checksums.keys() - self._outdated
        current = {name.casefold(): self.out / name for name in written}
        for name in sorted(self._outdated):
            path, twin = self.out / name, current.get(name.casefold())
            with self.attempt(name):
                if path.is_file() and not (twin and twin.samefile(path)):
                    self._move_away(name)
                    self.kept["they are no longer written"].append(name)
                    with suppress(OSError):
                        path.parent.rmdir()
                del self._checksums[name]
        if changes:
            with self.attempt(f"previous/{self.previous.name}/changes.txt"):
                self.previous.mkdir(parents=True, exist_ok=True)
                write_atomically(self.previous / "changes.txt", "\n".join(changes) + "\n")
        with self.attempt(f"saved/{_LIST}"):
            self._store.write(_LIST, json.dumps(self._checksums))

    def _move_away(self, name: str) -> None:
        (self.previous / name).parent.mkdir(parents=True, exist_ok=True)
        (self.out / name).rename(self.previous / name)


def _last_written(store: Store) -> dict[str, str]:
    """Read each output's checksum. Format 1 kept none, so any of its files may have been edited."""
    written: dict[str, str] = {}
    with suppress(OSError, *formats.DAMAGED):
        if stored := store.read(_LIST):
            written = formats.read(dict[str, str], json.loads(stored))
        else:
            written = dict.fromkeys(old_formats.feedback_files(store.out), "")
    return {name: checksum for name, checksum in written.items() if _is_inside(name)}


def _is_inside(name: str) -> bool:
    return not Path(name).anchor and ".." not in PurePosixPath(name.replace("\\", "/")).parts


def write_reports(folder: OutputFolder, results: ClassResult) -> None:
    folder.write("results.json", json.dumps(as_json.class_to_json(results), indent=1) + "\n")
    folder.write("grades.csv", as_csv.grades_csv(results))
    folder.write("report.html", staff.class_page(results))
    written = set()
    for each in results.standings:
        for kind, view in _FEEDBACK_VIEWS.items():
            folder.write(feedback.path_of(each, kind), view(each, results))
        if each.run not in written:  # A team's work would be found to be a copy of itself.
            written.add(each.run)
            for name, content in each.run.sources.flattened().items():
                folder.write(f"sources/{each.stem}/{name}", content)


def write_import(folder: OutputFolder, results: ClassResult, upload: Import) -> list[str]:
    """Write the files for the LMS, and say what to do with them."""
    export, steps, said = upload.book.export, upload.steps(), [upload.summary()]
    for name, content in upload.files().items():
        folder.write(name, content)
    if export.is_worksheet:  # After the grades, as Moodle counts feedback as a change to them.
        steps += _write_moodle_feedback(folder, results, export)
    again = f"give a fresh export as --gradebook if you have changed a grade in {export.lms}"
    if upload.age == "remembered":
        said.append(
            f"It holds only what has changed since the last run. Run this again and {again}, or"
            " have not uploaded that run's import."
        )
    elif upload.age == "same":
        said.append(f"{export.sheet.name} is as it was last time. Run this again and {again}.")
    return [*said, *(f"  {number}. {step}" for number, step in enumerate(steps, 1))]


def _write_moodle_feedback(folder: OutputFolder, results: ClassResult, sheet: Export) -> list[str]:
    """Write the zip of feedback, and return the steps that take it to the students."""
    standings = {each.student: each for each in results.standings}
    readers: dict[Person | None, list[Standing]] = defaultdict(list)
    for student, recipient in moodle_recipients(standings, sheet).items():
        readers[recipient].append(standings[student])
    files, by_hand = {}, []
    for recipient, team in readers.items():
        waiting = [each.label for each in team if not each.absence or each.grade is not None]
        personal = {
            (row.student.work, row.grade, row.bonus, row.no_place, row.comment, *row.adjustments)
            for row in team
        }
        if not recipient or len(personal) > 1:
            by_hand += waiting
        elif waiting:
            shown = copy(team[0])
            if shown.student.group:
                shown.name, shown.partners = recipient.name, []
            files[recipient] = {
                f"feedback.{kind}": view(shown, results) for kind, view in _FEEDBACK_VIEWS.items()
            }
    folder.write(moodle.FEEDBACK_ZIP, moodle.feedback_zip(files))
    steps = [f'Upload {moodle.FEEDBACK_ZIP}: choose "Upload multiple feedback files in a zip".']
    if by_hand:
        steps.append(
            "Send these their own files from feedback/, as Moodle has no id for their group, or"
            f" would show it what is personal: {listed(by_hand, len(by_hand))}."
        )
    return steps
