"""`slackjack learn`, which is what `python learn.py` runs."""

import runpy
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import partial
from math import dist, isfinite
from pathlib import Path
from random import Random
from textwrap import fill
from typing import Any

import click

from dealer import training
from dealer.answers import PRACTICE_SEEDS
from dealer.check.linear import error_of, least_error
from dealer.cli import options, output
from dealer.cli.options import LabChoice
from dealer.cli.seating import examiner_of
from dealer.faults import InputError
from dealer.files import MB, read_at_most, write_atomically
from dealer.reports.as_html import render
from dealer.reports.plots import error_curve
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
    with _students_code(file):
        names = runpy.run_path(str(file))
        learner = _learner_in(names, file)
        _test_update(learner)
        answers = examiner_of(lab).answers(PRACTICE_SEEDS[0])
        if not answers:
            raise InputError("this kit has no answers for that lab, so leave out --lab")
        truth = training.true_values(lab.rules, answers)
        described = _features_of(list(truth), learner)
        values = list(truth.values())
        output.say(f"\nThe error of the estimates, for {len(truth):,} practice decks")
        stages = training.train(learner, lab.rules, answers.average, _dice(names.get("SEED")))
        curve, weights = _follow(stages, partial(error_of, rows=described, targets=values))
        error = curve[max(curve)]
        trained = training.found_by_training(learner, error)

    page = render("error_curve.html", chart=error_curve(curve), first=curve[0])
    write_atomically(file.with_name(_CURVE), page)
    output.say(f"\nWrote {_CURVE}, which draws this as a curve.")
    _refuse_useless_weights(error, curve[0])
    output.say(
        f"Training reached an error of {error:.2f}. The least that any weights reach with these"
        f" features is {least_error(described, values):.2f}.\n"
        "That second figure has no luck in it, so go by it to tell whether a feature helps.\n"
        f"The weights are {', '.join(f'{weight:.3g}' for weight in weights)}."
    )
    if not player:
        output.say("To save them, run this again with my_player.py or Player.java after it.")
        return
    source = with_weights(_source_of(player), weights, trained)
    write_atomically(player, source.encode("latin-1"))
    output.say(f"Saved them in {player}. `check` tests that its features are the same as here.")


def _dice(seed: object) -> Random:
    if not isinstance(seed, int | str | None):
        raise _Stop("SEED must be a whole number, or None for new shuffles each time.")
    return Random(seed)


def _follow(
    stages: Iterator[tuple[int, Numbers]], error_of: Callable[[Numbers], float]
) -> tuple[dict[int, float], Numbers]:
    """Print the error as training goes on. Give it by the number of hands, and the last weights."""
    weights: Numbers = []
    first = error_of(weights)
    curve = {0: first}
    output.say(f"{'Hands':>11}{'Error':>10}\n{_row(0, first, first)}")
    for hands, weights in stages:
        curve[hands] = error_of(weights)
        output.say(_row(hands, curve[hands], first))
        if not curve[hands] < _DIVERGED * first:
            break
    return curve, weights


def _refuse_useless_weights(error: float, error_of_zeros: float) -> None:
    if not error < 2 * error_of_zeros:
        raise _Stop(
            "The learning diverged, so there are no weights to save. Its steps are too large."
            " Divide STEP_SIZE by 10, or scale your features to lie between -1 and 1."
        )
    if error >= error_of_zeros:
        raise _Stop(
            "The weights are no better than zeros, so they were not saved. Try more HANDS,"
            " another STEP_SIZE or other features."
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


def _learner_in(names: dict[str, Any], file: Path) -> Learner:
    if missing := [name for name in Learner._fields if name not in names]:
        raise _Stop(f"{file.name} must define {' and '.join(missing)}, as it did at first.")
    learner = Learner(*(names[name] for name in Learner._fields))
    settings = learner.HANDS, learner.STEP_SIZE
    if not (_are_numbers(settings) and learner.HANDS >= 1 and min(settings) > 0):
        raise _Stop("HANDS and STEP_SIZE must be numbers above 0.")
    return learner._replace(HANDS=int(learner.HANDS))


def _test_update(learner: Learner) -> None:
    """Show the student's weights beside the right ones, and explain the first that are wrong."""
    results = [(case, learner.td_update(*deepcopy(case.arguments))) for case in training.CASES]
    output.say(f"{'The test of td_update':<24}{'Yours':<20} Wanted")
    wrong = []
    for case, got in results:
        fits = _are_numbers(got) and len(got) == len(case.right)
        is_right = fits and dist(got, case.right) < 1e-6
        if not is_right:
            wrong.append(case)
        yours = f"[{', '.join(f'{each:g}' for each in got)}]" if fits else repr(got)
        verdict = "right" if is_right else "WRONG"
        output.say(f"  {case.about:<22}{yours:<20} {case.right!s:<10}{verdict}")
    if wrong:
        case = wrong[0]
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
    return f"{hands:>11,}{error:>10.{'2f' if error < 1e6 else '2g'}}  {bar}"
