"""`slackjack class`."""

import json
import os
from math import inf
from pathlib import Path
from typing import Any

import click

from dealer.classroom.ranking import rank_class
from dealer.classroom.runs import ClassRuns
from dealer.classroom.settings import Settings
from dealer.classroom.store import Store
from dealer.cli import options, output, values
from dealer.deck import secret_seed
from dealer.gradebook.roster import open_roster
from dealer.launch.enclosure import DEFAULT_MEMORY
from dealer.launch.interpreters import describe_python
from dealer.launch.workspace import find_python
from dealer.reports import class_text
from dealer.table import LAB_GAMES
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
@options.entry
@options.games
@options.seed
@options.grading
@options.grade_by
@click.option("--rank-by", type=options.MEASURES, default="average", show_default=True)
@click.option(
    "--bonuses", type=values.bonuses, metavar="POINTS", help="By place. [default: 100,80,60,40,20]"
)
@options.timing()
@options.containment(sandbox="auto", memory="1G")
@options.python
@options.json
def class_command(path: Path, out: Path, **chosen: Any) -> None:
    """Grade a whole class on the same cards.

    PATH is a folder or a zip with one file, folder or zip per student, or a bulk download from
    Canvas or Moodle as it comes.
    """
    from dealer.reports.class_folder import class_to_json, write_class_folder

    scheme = options.scheme_from(chosen)
    if path.resolve() == out.resolve():
        raise click.UsageError("--out must not be the folder of submissions itself.")
    with open_roster(path, skip=out) as roster, Store(out).locked() as store:
        settings = _settings(chosen, store.earlier_settings())
        store.adopt(settings)
        output.solution()
        runs = ClassRuns(store, settings, chosen["entry"], secrets=(path, out))
        try:
            with output.progress("Grading", len(roster.submissions), lambda: len(runs.results)):
                runs.play(roster.submissions, chosen["jobs"] or os.cpu_count() or 1)
        except KeyboardInterrupt:
            click.echo("Finished runs are saved: the same command carries on.", err=True)
            raise
        results = rank_class(roster, runs.results, scheme, settings.seed, settings.games)
        write_class_folder(results, out, chosen["assignment"])
        if others := store.count_others(list(runs.results)):
            message = f"{count(others, 'saved run')} left out, with no submission in {path} now"
            click.echo(f"Warning: {harmless(message)}.", err=True)

    started = {Path(result.player).name.casefold() for result in runs.results.values()}
    for name in chosen["entry"]:
        if Path(name).name.casefold() not in started:
            click.echo(f"Warning: --entry {harmless(name)} chose nobody's player.", err=True)
    if chosen["json"]:
        click.echo(json.dumps(class_to_json(results)))
        return
    failed = sum(each.rank is None for each in results.standings)
    tally = (
        f"{count(len(results.standings), 'submission')}: {failed} failed, {len(runs.reused)} taken"
        f" from saved runs. Results are in {harmless(str(out))}."
    )
    click.echo("\n\n".join([class_text.leaderboard(results), *class_text.notes(results), tally]))


def _settings(chosen: options.Options, earlier: Settings | None) -> Settings:
    games = chosen["games"] or LAB_GAMES
    limits = options.limits_from(chosen, games)
    return Settings(
        seed=chosen["seed"] or (earlier.seed if earlier else secret_seed()),
        games=games,
        python=chosen["python"] and describe_python(find_python(chosen["python"])).executable,
        sandbox=options.sandbox_from(chosen),
        timeout=None if limits.timeout == inf else limits.timeout,
        time_limit=None if limits.time_limit == inf else limits.time_limit,
        memory=DEFAULT_MEMORY if chosen["memory"] is None else chosen["memory"] or None,
    )
