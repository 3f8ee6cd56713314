"""Play a program, and then ask it for its working.

The run that counts is never asked for anything, so asking cannot cost a player its run or its time.
A player whose steps are checked is started twice more, for short runs on the same cards:

1. It reports its working for the first games. If it offers to take questions, it then gets those
   about searches and decks, from the last to the first.
2. It plays no game, and gets all the questions in order. An answer that differs from the earlier
   one shows that the player remembers something that it should not.
"""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace

from dealer.examiner import Examiner
from dealer.faults import Fault
from dealer.handin.starting import PlayerChoice, Program
from dealer.lab.questions import second_round
from dealer.lab.settings import Lab
from dealer.loop import play
from dealer.process.workspace import Setup
from dealer.record import Record
from dealer.seats.local import EmptySeat
from dealer.seats.program import ProgramSeat
from dealer.seats.transcript import Transcript
from dealer.table import Table
from protocol.messages import INVITATIONS, TELL_ANSWERS, Ask

GAMES_OF_WORKING = 1500
"""Enough for each first card to come up a hundred times, and for a dozen busts."""
_SECONDS_OF_WORKING = 30


def program_of(player: PlayerChoice, setup: Setup, lab: Lab) -> Program:
    """Make a program that is held to the lab's memory cap and packages."""
    # The table of `optimal` is a file that counts as memory, and no student's player has it.
    memory = None if player.built_in else lab.memory
    return Program(player, replace(setup, memory=memory, packages=lab.packages))


def play_and_ask(
    examiner: Examiner,
    table: Table,
    program: Program,
    transcript: Transcript | None = None,
    progress: AbstractContextManager[object] | None = None,
) -> Record:
    """Play the run. If its steps are to be checked, add the player's working and answers.

    `progress` is entered for the run itself.
    """
    lab, transcript = examiner.lab, Transcript() if transcript is None else transcript
    try:
        examiner.prepare(solved=program.player.built_in == "optimal")
    except Fault as fault:
        return play(table, EmptySeat(fault))
    with progress or nullcontext():
        record = play(table, ProgramSeat(program, lab.time_limits, transcript))
    is_ours = program.player.built_in or program.player.is_script
    if is_ours or not examiner.checks or record.ending.status == "not_started":
        return record

    # The game in which a run timed out is left out, as it would take as long again.
    games = min(GAMES_OF_WORKING, table.played + (record.ending.status == "crashed"))
    if not games or _is_cut_short(record):
        return record
    questions = examiner.questions(record.seed)
    limits = replace(lab.time_limits, time_limit=_SECONDS_OF_WORKING)
    seat = ProgramSeat(program, limits, transcript, second_round(questions))
    last = told = play(Table(record.seed, games, lab.rules, INVITATIONS), seat)
    if seat.takes_questions and not _is_cut_short(told):
        last = ask(program, lab, questions, transcript)
    if _is_cut_short(last):  # The answers may decide the grade, so the run gets none without them.
        return replace(record, ending=last.ending)
    shared = record.moves_shared_with(told)
    in_order = () if last is told else last.answers
    return replace(
        record,
        working={made: each for made, each in told.working.items() if made <= shared},
        answers=(*in_order, *(each for each in told.answers if not each.failure)),
    )


def ask(program: Program, lab: Lab, questions: Sequence[Ask], transcript: Transcript) -> Record:
    """Start a program that is known to take questions, and put them to it without any game."""
    seat = ProgramSeat(program, lab.time_limits, transcript, questions)
    seat.takes_questions = True
    return play(Table("", 0, lab.rules, [TELL_ANSWERS]), seat)


def _is_cut_short(record: Record) -> bool:
    """Tell whether the user or the machine ended a run, and not the player."""
    return record.ending.blame in ("user", "machine")
