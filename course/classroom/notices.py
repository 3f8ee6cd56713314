"""The warnings and errors with which `class` tells staff what needs their attention."""

from pathlib import Path

from course.classroom.folder import OutputFolder
from course.classroom.results import ClassResult
from course.classroom.runs import ClassRuns
from course.lms.students import Student
from protocol.text import count, listed


def warnings(runner: ClassRuns, students: list[Student]) -> list[str]:
    started = {Path(run.sources.entry).name.casefold() for run in runner.runs.values()}
    about = {
        "--entry {} chose nobody's player.": [
            name for name in runner.setup.entries if Path(name).name.casefold() not in started
        ],
        "Graded, but left out of the import: {}.": [
            f"{each.label} ({each.left_out})" for each in students if each.work and each.left_out
        ],
    }
    return [text.format(listed(names, 50)) for text, names in about.items() if names]


def kept_files(folder: OutputFolder) -> list[str]:
    """Notes on the files that were moved to `previous/`."""
    kinds = {
        "they may have been edited by hand": folder.edited,
        "they are no longer written": folder.retired,
    }
    return [
        f"Kept in {folder.previous}, as {why}: {listed(names)}."
        for why, names in kinds.items()
        if names
    ]


def errors(results: ClassResult, folder: OutputFolder) -> list[str]:
    """What was left undone, and so makes the command exit with 2."""
    found = []
    ungraded = [
        each.label
        for each in results.standings
        if each.absence == "ungraded" and each.grade is None
    ]
    if ungraded:
        found.append(
            f"{count(len(ungraded), 'student')} could not be graded, and the fault is not known to"
            f" be theirs: {listed(ungraded)}. Mend the cause that each row gives and run the same"
            " command again, or give them a Grade in --adjust."
        )
    if folder.failures:
        remedy = (
            "Make room on the disk"
            if folder.disk_is_full
            else "Close any program that has one open"
        )
        found.append(
            f"these could not be written, and are out of date: {listed(folder.failures)}."
            f" The other files were written. {remedy}, and run the same command again."
        )
    return found
