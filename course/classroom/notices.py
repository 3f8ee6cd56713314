"""The notes, warnings and errors with which `class` tells staff what needs their attention."""

from collections.abc import Iterable
from pathlib import Path

from course.classroom.folder import OutputFolder
from course.classroom.results import ClassResult, Standing
from course.classroom.runs import ClassRuns
from course.lms.students import Student
from dealer.reports.words import points
from protocol.text import count, listed


def without_effect(runner: ClassRuns, students: list[Student]) -> list[str]:
    """Warnings on what staff asked for, but could not have its effect."""
    runs, lab, found = runner.runs, runner.lab, []
    if runner.lacking:
        found.append(
            f"The lab allows {listed(list(runner.lacking))}, which the class's Python lacks."
            " Install that, or give --python."
        )
    started = {Path(run.sources.entry).name.casefold() for run in runs.values()}
    found += [
        f"--entry {name} chose nobody's player."
        for name in runner.setup.entries
        if Path(name).name.casefold() not in started
    ]
    untimed = [
        each
        for each in students
        if each.work and not each.work.timed
        if each.adjustment.penalty is None and each.adjustment.grade is None
    ]
    if lab.late_penalty and untimed:
        no_date = any(each.work and each.work.handed_in for each in untimed)
        remedy = "the lab file a due date" if no_date else "them a Penalty in --adjust, or 0"
        found.append(
            f"No late penalty was applied to {listed([each.person.name for each in untimed])}, as"
            f" it is not known whether they were late. Give {remedy}."
        )
    if old := sorted(work.name for work, run in runs.items() if run.reused and not run.record):
        found.append(
            f"The folder holds no moves for {listed(old)}, so their steps are not checked"
            " and earn nothing. --regrade plays a run again."
        )
    return found


def lowered_with_a_bonus(standings: Iterable[Standing]) -> list[str]:
    lowered = [
        f"{each.label} ({points(earned)} to {points(each.grade)}, bonus {points(each.bonus)})"
        for each in standings
        if each.bonus and (earned := each.result.grade) and (each.grade or 0) < earned
    ]
    if not lowered:
        return []
    return [
        f"These keep a bonus although their grade was lowered: {listed(lowered)}. To take it"
        " away, give them Bonus no in --adjust."
    ]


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


def about_saved_runs(damaged: set[str], others: int, path: Path) -> list[str]:
    """`others` is how many saved runs belong to nobody in the download at `path`."""
    found = []
    if damaged:
        found.append(f"Played again, as their saved runs were damaged: {listed(sorted(damaged))}.")
    if others:
        found.append(f"{count(others, 'saved run')} left out, with no submission in {path} now.")
    return found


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
    if folder.bugs:
        found.append(
            f"a bug in Slackjack kept these from being written: {listed(folder.bugs)}. Please"
            " report it. Nothing else is affected."
        )
    if folder.failures:
        # The files for staff are written first, so these lists begin with them.
        written = (
            f"These were written: {listed(folder.fresh)}."
            if folder.fresh
            else "Nothing was written."
        )
        remedy = (
            "Make room on the disk"
            if folder.disk_is_full
            else "Close any program that has one open"
        )
        found.append(
            f"these could not be written, and are out of date: {listed(folder.failures)}."
            f" {written} {remedy}, and run the same command again."
        )
    return found
