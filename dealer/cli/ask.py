"""`slackjack ask`."""

import sys
from contextlib import suppress

import click

from dealer.answers import PRACTICE_SEEDS, Answers, NoAnswer
from dealer.cli import options, output
from dealer.cli.options import LabChoice
from dealer.cli.seating import examiner_of
from dealer.faults import InputError
from dealer.handin.starting import PlayerChoice
from dealer.lab.questions import question_about
from dealer.lab.settings import Lab
from dealer.process.workspace import Setup
from dealer.programs import Interview, program_of
from dealer.reports.game import asked
from dealer.score.result import result_from_rewards
from dealer.seats.transcript import Transcript
from protocol.cards import FULL_DECK, RANKS, VALUE_OF_RANK, VALUES, counts_of, sum_of
from protocol.messages import Ask
from protocol.parts import PARTS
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
    with program_of(player, setup, lab) as program:
        interview = Interview(program, lab, Transcript())
        if interview.takes_questions(patience=None):
            interview.put(_questions(position, lab))
    if ending := interview.stop or interview.failure:
        output.print_remarks(result_from_rewards(str(player), None, lab.rules, (), ending))
        sys.exit(output.exit_code(ending))
    if not interview.answers:
        raise InputError(
            f"{player} does not take questions. Move its functions into today's starter, or have"
            " it reply to the line `tell answers`, as the protocol describes."
        )
    output.say(asked(str(player), position, interview.answers, answers))
    sys.exit(int(any(each.failure for each in interview.answers)))


def _questions(position: Position, lab: Lab) -> list[Ask]:
    """Ask for each of the lab's numbers that a position has, and for the move."""
    questions = []
    for name, part in PARTS.items():
        is_in_the_lab = lab.is_advanced or part.step in lab.steps
        if part.form != "number" or (name == "deck" and _is_too_large_to_value(position)):
            continue
        if part.is_of_a_hand and position.hand and is_in_the_lab:
            questions.append(question_about(name, position))
        elif not part.is_of_a_hand and (is_in_the_lab or (name == "deck" and not position.hand)):
            questions.append(Ask(name, (), position.left))
    return [*questions, question_about("move", position)] if position.hand else questions


def _is_too_large_to_value(position: Position) -> bool:
    """A deck that is asked about without a hand is valued, however large it is."""
    return bool(position.hand) and sum(position.left) > _MOST_CARDS_TO_VALUE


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
    examiner = examiner_of(lab)
    for answers in filter(None, map(examiner.answers, PRACTICE_SEEDS)):
        with suppress(NoAnswer):
            answers.deck_value(position.left)
            if position.hand:
                answers.hit(position)
            return answers
    return None
