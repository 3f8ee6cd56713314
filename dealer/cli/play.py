"""`slackjack play`."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from dealer.answers import Answers
from dealer.built_ins import HUMAN
from dealer.cli import options, output
from dealer.cli.options import LabChoice
from dealer.cli.running import EDITION
from dealer.cli.seating import examiner_of
from dealer.faults import INTERRUPTED
from dealer.loop import Seat, play
from dealer.reports import as_text, words
from dealer.seats.channel import Channel
from dealer.seats.lines import LineSeat
from dealer.seats.local import WatchedSeat
from dealer.seats.timed_lines import TimeLimits
from dealer.seats.transcript import Transcript
from protocol.expectation import mean_after_hit
from protocol.rules import Position


@click.command("play")
@options.lab("games")
@options.seed
@click.option(
    "--hints", is_flag=True, help="Before each move, show the cards left and each move's worth."
)
@options.review
@options.json
@options.log
@click.option("--raw", is_flag=True, help="Speak the bare protocol on stdin and stdout.")
def play_command(
    *,
    choice: LabChoice,
    seed: str | None,
    hints: bool,
    review: bool,
    as_json: bool,
    log: Path | None,
    raw: bool,
) -> None:
    """Play at the keyboard, until you quit."""
    if raw and (hints or as_json):
        raise click.UsageError("--raw keeps stdout for the protocol, so not --hints or --json.")
    output.check_outputs((), log)
    lab = choice.lab()
    # A few hands by a person are not the assignment, so they get no steps, and no grade from them.
    is_graded = raw or not lab.named_marks
    examiner = examiner_of(lab, review=review, check=None if raw else False, grade=is_graded)
    seed = seed or EDITION.default_seed()
    examiner.prepare()
    hint = partial(_hint, examiner.answers(seed)) if hints else None
    with output.transcript(log, stdout_is_taken=raw or as_json) as transcript:
        seat = _raw_seat(transcript) if raw else _human_seat(transcript, hint, as_json)
        record = play(examiner.table(seed), seat)

    result = examiner.result("stdin" if raw else HUMAN, record)
    if raw:
        click.echo("\n".join([*as_text.remarks(result), as_text.summary(result)]), err=True)
    else:
        if result.status == "ok":
            click.echo(err=True)
        output.print_result(result, as_json=as_json)
    left_early = result.status == "quit" and record.ending != INTERRUPTED
    sys.exit(0 if left_early else output.exit_code(record.ending))


def _raw_seat(transcript: Transcript) -> Seat:
    return LineSeat(Channel(), TimeLimits(), transcript)


def _human_seat(
    transcript: Transcript, hint: Callable[[Position], str] | None, as_json: bool
) -> Seat:
    from player.human import Human

    human = Human(sys.stdin, sys.stderr if as_json else sys.stdout, hint)
    return WatchedSeat(human.move, transcript, human.hear)


def _hint(answers: Answers | None, position: Position) -> str:
    stand = position.rules.reward(position.total)
    if answers:
        hint = f"hit is worth {stand + answers.hit(position).lead:.2f}, stand {stand:.2f}"
    else:
        hint = f"one more card pays {mean_after_hit(position):.2f} on average, stand {stand}"
    return f"Cards left: {words.cards_left(position.left)}\nHint: {hint}."
