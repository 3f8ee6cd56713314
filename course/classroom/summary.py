"""What there is to say about one command, besides the results and the steps."""

from collections.abc import Iterator
from pathlib import Path

from course.classroom.folder.outputs import OutputFolder
from course.classroom.folder.request import Inputs
from course.classroom.playing.runner import Runner
from course.classroom.reports import staff
from course.classroom.results.facts import Facts
from course.classroom.results.standings import Results
from course.lms.reading import PLAIN
from protocol.text import count, listed


def layout_of(facts: Facts) -> str:
    layouts = {name for each in facts.downloads for name in each.reading.layouts}
    return " and ".join(sorted(layouts)) or PLAIN


def about_of(inputs: Inputs, facts: Facts, results: Results, warnings: list[str]) -> staff.About:
    readings = [each.reading for each in facts.downloads]
    given = {file.path.name for file in inputs.files.values()}
    ignored = {name for each in readings for name in each.ignored} - given
    warnings = [*sorted({note for each in readings for note in each.notes}), *warnings]
    started = {Path(each.run.sources.entry).name.casefold() for each in results.standings}
    if unused := [name for name in inputs.entries if Path(name).name.casefold() not in started]:
        warnings.append(f"--entry {listed(unused, 50)} chose nobody's player.")
    students = [each.student for each in results.standings if each.student.attempts]
    if left_out := [f"{each.label} ({each.left_out})" for each in students if each.left_out]:
        warnings.append(f"Graded, but left out of the import: {listed(left_out, 50)}.")
    return staff.About(layout=layout_of(facts), ignored=sorted(ignored), warnings=warnings)


def notes_on(facts: Facts, results: Results, runner: Runner, folder: OutputFolder) -> Iterator[str]:
    """Say what the folder holds, what was played again, and how the class did."""
    for why, names in folder.kept.items():
        yield f"Kept in {folder.previous}, as {why}: {listed(names)}."
    if len(facts.downloads) > 1:
        yield f"The folder holds {listed(list(map(str, facts.downloads)), 50)}."
    damaged = [each.label for each in results.standings if each.run.fingerprint in runner.damaged]
    if damaged:
        yield f"Played again, as their saved runs were damaged: {listed(damaged)}."
    was_played = (run for run in runner.runs.values() if run.result.status != "not_started")
    reused = {run.fingerprint for run in was_played if not run.is_ungraded} - runner.played
    saved = f"{len(reused):,} taken from saved runs"
    yield f"{staff.tally(results)}. {saved}. Results are in {folder.out}."


def errors_of(results: Results, folder: OutputFolder) -> Iterator[str]:
    """Say what was left undone, and so makes the command exit with 2."""
    ungraded = [each for each in results.standings if each.absence == "ungraded"]
    if names := [each.label for each in ungraded if each.grade is None]:
        yield (
            f"{count(len(names), 'student')} could not be graded, and the fault is not known to"
            f" be theirs: {listed(names)}. Mend the cause that each row gives and run the"
            " command again, or give them a Grade in --adjust."
        )
    if files := [f"{folder.out / name} ({why})" for name, why in folder.failures.items()]:
        yield (
            f"these could not be written, and are out of date: {listed(files)}. The other files"
            " were written. Close any program that has one open, or make room on the disk, and run"
            " the command again."
        )
