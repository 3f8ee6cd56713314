"""Find a student's graded run in a class's folder, for `show --class`."""

from pathlib import Path

from course.classroom.folder.store import Store, file_of_run
from course.classroom.folder.upgrade.whole_folder import is_outdated, upgrade
from course.lms.people import PersonIndex
from dealer.faults import InputError
from dealer.lab.steps import Step
from dealer.record import Record


def stored_run(out: Path, student: str) -> tuple[str, Record, Step]:
    """Return a student's name, the record of their graded run, and the lab's last step."""
    store = Store(out)
    if is_outdated(store):
        with store.locked():
            upgrade(store)
    roll = store.roll()
    if not roll.entries:
        raise InputError(f"{out} holds no graded class. Give the --out of a `class` that finished.")
    index = PersonIndex((person, each) for each in roll.entries for person in each.people)
    entry = index.one(student, "--student")
    if not (entry.run and entry.run.isalnum() and store.read(file_of_run(entry.run))):
        raise InputError(f"no run was played for {entry.label}; grades.csv says why")
    if not (saved := store.run(entry.run)):
        raise InputError(f"the saved run of {entry.label} is damaged. Run `class` again.")
    if not isinstance(saved.played, Record):
        raise InputError(
            f"the moves of {entry.label} were not kept. `class` with --regrade plays the run again."
        )
    return entry.label, saved.played, roll.last_step
