"""`slackjack learn`, which is what `python learn.py` runs."""

import runpy
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from math import dist, isfinite
from pathlib import Path
from random import Random, random
from textwrap import fill

import click

from dealer import training
from dealer.answers import PRACTICE_SEEDS
from dealer.cli import options, output
from dealer.cli.options import LabChoice
from dealer.examiner import Examiner
from dealer.faults import InputError
from dealer.files import MB, read_at_most, write_atomically
from dealer.reports.as_html import render
from dealer.reports.charts import error_curve
from dealer.reports.words import WIDTH
from dealer.starters import WEIGHTS, with_weights
from dealer.training import Learner, Numbers

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_CURVE = "learning_curve.html"
_BAR = 30  # The length of the bar for the error before any learning.
_DIVERGED = 1000  # An error this many times as large as the first is not coming back.


class _Stop(click.ClickException):
    """The student's functions are at fault, so the exit code is 1."""

    def show(self, file: object = None) -> None:
        output.say(f"\n{fill(self.message, WIDTH)}")


@click.command("learn")
@click.argument("file", type=_FILE)
@click.argument("player", type=_FILE, required=False)
@options.lab()
def learn_command(*, file: Path, player: Path | None, choice: LabChoice) -> None:
    """Learn the value of a deck, for the advanced lab.

    FILE is your learn.py, and running it does the same. The weights are saved in
    PLAYER's source file, in place of its WEIGHTS.
    """
    lab = choice.lab()
    if not lab.is_advanced:
        raise InputError("learning is part of the advanced lab, so name that lab's file with --lab")
    if player:
        _source_of(player)  # To refuse it before the training.
    examiner = Examiner(lab, progress=output.solving)
    with _students_code(file):
        learner = _load(file)
        _test_update(learner)
        if not (answers := examiner.answers(PRACTICE_SEEDS[0])):
            raise InputError("this kit has no answers for that lab, so leave out --lab")
        truth = training.true_values(lab, answers)
        described, values = _features_of(list(truth), learner), list(truth.values())
        curve = {0: (first := training.rms_error([], described, values))}
        output.say(f"\nThe error of the estimates, for {len(truth):,} decks of the practice cards")
        output.say(f"{'Hands':>11}{'Error':>10}\n{_row(0, first, first)}")
        dice = Random(random())  # New shuffles each time, unless the file calls random.seed.
        for hands, weights in training.train(learner, lab.rules, answers.average, dice):
            curve[hands] = error = training.rms_error(weights, described, values)
            output.say(_row(hands, error, first))
            if not error < _DIVERGED * first:
                break

    page = file.with_name(_CURVE)
    write_atomically(page, render("error_curve.html", chart=error_curve(curve), first=first))
    output.say(f"\nWrote {_CURVE}, which draws this as a curve.")
    if not error < 2 * first:
        raise _Stop(
            "The learning diverged, so there are no weights to save. Its steps are too large."
            " Divide STEP_SIZE by 10, or scale your features to lie between -1 and 1."
        )
    if error >= first:
        raise _Stop(
            "The weights are no better than zeros, so they were not saved. Try more HANDS, a"
            " smaller STEP_SIZE or other features."
        )
    output.say(f"The weights are {', '.join(f'{weight:.3g}' for weight in weights)}.")
    if not player:
        output.say("To save them, run this again with my_player.py or Player.java after it.")
        return
    write_atomically(player, with_weights(_source_of(player), weights).encode("latin-1"))
    middle = min(30, len(truth) - 1)
    output.say(
        f"Saved them in {player}. If its features are the same as here, then its learned value\n"
        f"for the counts {list(list(truth)[middle])}"
        f" is {training.estimate(weights, described[middle]):.2f}."
    )


def _source_of(player: Path) -> str:
    """Read a player as Latin-1, which gives every byte back unchanged whatever its encoding."""
    source = read_at_most(player, 50 * MB).decode("latin-1")
    if len(WEIGHTS.findall(source)) != 1:
        raise InputError(
            f"{player} must have exactly one line that sets WEIGHTS, as the starter has:"
            " `WEIGHTS = []` in Python, or `static final double[] WEIGHTS = {};` in Java"
        )
    return source


@contextmanager
def _students_code(file: Path) -> Iterator[None]:
    """Show an error in the student's file with its own lines, and none of ours."""
    try:
        yield
    except Exception as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(file)]
        if not (frames or isinstance(error, SyntaxError)):
            raise
        if isinstance(error, NotImplementedError):
            raise _Stop(f"Write {frames[-1].name} in {file.name}, and run this again.") from None
        lines = traceback.format_list(frames) + traceback.format_exception_only(error)
        click.echo("".join(lines), err=True, nl=False)
        sys.exit(1)


def _load(file: Path) -> Learner:
    names = runpy.run_path(str(file))
    if missing := [name for name in Learner._fields if name not in names]:
        raise _Stop(f"{file.name} must define {' and '.join(missing)}, as it did at first.")
    learner = Learner(*(names[name] for name in Learner._fields))
    if not (_are_numbers(settings := learner[2:]) and learner.HANDS >= 1 and min(settings) > 0):
        raise _Stop("HANDS and STEP_SIZE must be numbers above 0.")
    return learner._replace(HANDS=int(learner.HANDS))


def _test_update(learner: Learner) -> None:
    """Show the student's weights beside the right ones, and explain the first that are wrong."""
    results = [(case, learner.td_update(*deepcopy(case.arguments))) for case in training.CASES]
    output.say(f"{'The test of td_update':<24}{'Yours':<20} Wanted")
    wrong = []
    for case, got in results:
        fits = _are_numbers(got) and len(got) == len(case.right)
        if not (is_right := fits and dist(got, case.right) < 1e-6):
            wrong.append(case)
        yours = f"[{', '.join(f'{each:g}' for each in got)}]" if fits else repr(got)
        verdict = "right" if is_right else "WRONG"
        output.say(f"  {case.about:<22}{yours:<20} {case.right!s:<10}{verdict}")
    for case in wrong[:1]:
        given = "weights={}, before={}, reward={}, after={}, step_size={}".format(*case.arguments)
        output.say(f"\nThe first wrong case is td_update({given})")
        raise _Stop(
            f"Its TD error is {case.td_error}, and it must return the new weights, {case.right}."
        )


def _features_of(decks: list[tuple[int, ...]], learner: Learner) -> list[Numbers]:
    described = [learner.features(list(deck)) for deck in decks]
    for deck, each in zip(decks, described, strict=True):
        if not (_are_numbers(each) and len(each) == len(described[0])):
            raise _Stop(
                "features must return a list of numbers, with the same length for every deck."
                f" For the counts {list(deck)} it returns {each!r}."
            )
    return described


def _are_numbers(given: object) -> bool:
    items = given if isinstance(given, list | tuple) else ()
    return bool(items) and all(isinstance(each, int | float) and isfinite(each) for each in items)


def _row(hands: int, error: float, first: float) -> str:
    bar = "#" * round(_BAR * error / first) if error < 2 * first else "#" * 2 * _BAR + ">"
    return f"{hands:>11,}{error:>10.{'1f' if error < 1e6 else '2g'}}  {bar}"
