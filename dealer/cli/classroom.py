"""`slackjack class`."""

import os
from dataclasses import replace
from math import inf
from pathlib import Path

import click

from dealer.classroom.runs import ClassRuns
from dealer.classroom.settings import Settings
from dealer.classroom.store import Store
from dealer.cli import options, output
from dealer.cli.options import LabChoice
from dealer.game.deck import secret_seed
from dealer.gradebook.roster import open_roster
from dealer.grading.ranking import rank_class
from dealer.lab.examiner import Examiner
from dealer.lab.settings import Lab
from dealer.launch.interpreters import describe_python
from dealer.launch.sandbox import use_sandbox
from dealer.launch.workspace import DEFAULT_MEMORY, Setup, find_python
from dealer.reports import class_text
from protocol.text import count, harmless


@click.command("class")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    metavar="DIR",
    help="The folder for the results. Use it again to resume, or to add late work.",
)
@click.option("--jobs", type=click.IntRange(1, 256), metavar="N", help="[default: one per core]")
@click.option("--assignment", default="Slackjack", show_default=True, help="Its name in Canvas.")
@options.lab("games", *options.GRADING, "rank_by", "bonuses", *options.TIMING, "memory")
@options.seed
@options.setup("entries", "python", "sandbox", sandbox="auto")
@options.json
def class_command(
    *,
    path: Path,
    out: Path,
    jobs: int | None,
    assignment: str,
    choice: LabChoice,
    seed: str | None,
    setup: Setup,
    as_json: bool,
) -> None:
    """Grade a whole class on the same cards.

    PATH is a folder or a zip with one file, folder or zip per student, or a bulk download from
    Canvas or Moodle as it comes.
    """
    from dealer.classroom.folder import class_to_json, write_class_folder

    lab = choice.lab()
    if path.resolve() == out.resolve():
        raise click.UsageError("--out must not be the folder of submissions itself.")
    with open_roster(path, skip=out) as roster, Store(out).locked() as store:
        settings = _settings(lab, setup, seed, store.earlier_settings())
        store.adopt(settings)
        examiner = Examiner(lab, review=True, progress=output.solving)
        examiner.prepare()
        setup = replace(
            setup,
            python=settings.python,
            memory=settings.limit("memory"),
            sandbox="on" if settings.sandbox else "off",
            trusted=False,
            secrets=(path.resolve(), out.resolve()),
        )
        runs = ClassRuns(store, settings, lab, setup)
        try:
            with output.progress("Grading", len(roster.submissions), lambda: len(runs.results)):
                runs.play(roster.submissions, jobs or os.cpu_count() or 1)
        except KeyboardInterrupt:
            click.echo("Finished runs are saved: the same command carries on.", err=True)
            raise
        scheme = examiner.scheme(settings.seed)
        results = rank_class(
            roster.submissions, roster.ignored, runs.results, scheme, settings.seed, settings.games
        )
        write_class_folder(results, out, assignment)
        if others := store.count_others(list(runs.results)):
            message = f"{count(others, 'saved run')} left out, with no submission in {path} now"
            click.echo(f"Warning: {harmless(message)}.", err=True)

    started = {Path(result.player).name.casefold() for result in runs.results.values()}
    for name in setup.entries:
        if Path(name).name.casefold() not in started:
            click.echo(f"Warning: --entry {harmless(name)} chose nobody's player.", err=True)
    if as_json:
        output.say_json(class_to_json(results))
        return
    failed = sum(each.rank is None for each in results.standings)
    tally = (
        f"{count(len(results.standings), 'submission')}: {failed} failed, {len(runs.reused)} taken"
        f" from saved runs. Results are in {harmless(str(out))}."
    )
    click.echo("\n\n".join([class_text.leaderboard(results), *class_text.notes(results), tally]))


def _settings(lab: Lab, setup: Setup, seed: str | None, earlier: Settings | None) -> Settings:
    limits, memory = lab.time_limits, lab.memory or DEFAULT_MEMORY
    return Settings(
        seed=seed or (earlier.seed if earlier else secret_seed()),
        games=lab.games,
        python=setup.python and describe_python(find_python(setup.python)).executable,
        sandbox=use_sandbox(setup.sandbox, output.warn),
        timeout=None if limits.timeout == inf else limits.timeout,
        time_limit=None if limits.time_limit == inf else limits.time_limit,
        memory=None if memory == inf else int(memory),
        rules=lab.rules,
    )
