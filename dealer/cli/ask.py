"""`slackjack ask`."""

import sys
from contextlib import suppress

import click

from dealer.answers import PRACTICE_SEEDS, Answers, NoAnswer
from dealer.cli import options, output
from dealer.cli.options import LabChoice
from dealer.examiner import Examiner
from dealer.faults import InputError
from dealer.handin.starting import PlayerChoice
from dealer.lab.settings import Lab
from dealer.loop import play
from dealer.process.workspace import Setup
from dealer.programs import ask, program_of
from dealer.reports.game import asked
from dealer.score.result import result_of
from dealer.seats.program import ProgramSeat
from dealer.seats.transcript import Transcript
from dealer.table import Table
from protocol.cards import FULL_DECK, RANKS, VALUE_OF_RANK, VALUES, counts_of, sum_of
from protocol.messages import TELL_ANSWERS, Ask
from protocol.rules import Position, Rules
from protocol.text import quote

_MOST_CARDS_TO_VALUE = 9  # A plain recursion over more cards would pass the time limit.
_VALUES = VALUE_OF_RANK | {"1": 1, "T": 10}


def cards(text: str) -> tuple[int, ...]:
    """Read ranks such as `A 5 10 K` as their values."""
    try:
        return tuple(_VALUES[rank] for rank in text.upper().replace(",", " ").split())
    except KeyError as error:
        rank = quote(error.args[0])
        raise ValueError(
            f'{rank} is not a card. Write ranks with spaces, as in "A 5 10 K"'
        ) from None


@click.command("ask", cls=options.PlayerCommand)
@options.player()
@click.argument("hand", type=options.reading(cards))
@click.option(
    "--left",
    type=options.reading(cards),
    metavar="CARDS",
    help="The cards left in the deck. [default: all the others]",
)
@options.lab(*options.TIMING, "memory")
@options.setup("show_stderr", "python", "entries", "sandbox", "user")
def ask_command(
    *,
    player: PlayerChoice,
    hand: tuple[int, ...],
    left: tuple[int, ...] | None,
    choice: LabChoice,
    setup: Setup,
) -> None:
    """Show PLAYER's move and numbers for any HAND.

    They stand beside the right ones, where this dealer has them. For example:

    \b
      ask my_player.py "10 6" --left "A 5 10 10"
      ask my_player.py "" --left "A A 10 10"     (only the value of the deck)
    """
    lab = choice.lab()
    position = _position(hand, left, lab.rules)
    answers = _answers_for(position, lab)
    parts = ["sum", "pays", "mean", *["search"] * lab.is_advanced] if hand else []
    if not hand or (lab.is_advanced and sum(position.left) <= _MOST_CARDS_TO_VALUE):
        parts.append("deck")
    questions = [Ask(part, () if part == "deck" else hand, position.left) for part in parts]
    questions += [Ask("move", hand, position.left)] if hand else []

    with program_of(player, setup, lab) as program:
        # One game shows whether it takes questions. A player that does not would never reply.
        seat = ProgramSeat(program, lab.time_limits, Transcript())
        record = play(Table(PRACTICE_SEEDS[0], 1, lab.rules, [TELL_ANSWERS]), seat)
        if seat.takes_questions:
            record = ask(program, lab, questions, Transcript())
    if code := output.exit_code(record.ending):
        output.print_remarks(result_of(str(player), record))
        sys.exit(code)
    if not record.answers:
        raise InputError(
            f"{player} does not take questions. Move its functions into today's starter, or have"
            " it reply to the line `tell answers`, as the protocol describes."
        )
    output.say(asked(str(player), position, record.answers, answers))
    sys.exit(int(any(each.failure for each in record.answers)))


def _position(hand: tuple[int, ...], left: tuple[int, ...] | None, rules: Rules) -> Position:
    """Make the position, or refuse one that no game can reach."""
    used = counts_of([*hand, *(left or ())])
    for value in VALUES:
        if used[value] > FULL_DECK[value]:
            raise InputError(
                f"that makes {used[value]} cards of the value {RANKS[value - 1]}, and the deck has"
                f" {FULL_DECK[value]}"
            )
    others = tuple(full - gone for full, gone in zip(FULL_DECK, used, strict=True))
    position = rules.position(hand, others if left is None else counts_of(left))
    if position.total > rules.target:
        raise InputError(f"a hand of {position.total} is bust, so it has no move")
    if hand and sum(hand) + sum_of(position.left) <= rules.target:
        raise InputError(
            f"the hand and the cards left sum to {rules.target} or less, so they would have been"
            " shuffled before this hand. Add cards to --left."
        )
    return position


def _answers_for(position: Position, lab: Lab) -> Answers | None:
    """Find answers that cover the position. The kit has only those of its practice cards."""
    examiner = Examiner(lab, progress=output.solving)
    for answers in filter(None, map(examiner.answers, PRACTICE_SEEDS)):
        with suppress(NoAnswer):
            answers.worths(position) if position.hand else answers.deck_value(position.left)
            return answers
    return None
