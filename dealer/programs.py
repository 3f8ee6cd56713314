"""Play a program, and gather its working and its answers into the record of that run.

The run that counts is never asked for anything, so asking cannot cost a player its run or its time.
A player whose steps are checked is started again for each thing that is wanted of it, from fresh
files. `Interview` makes those starts: for its working in the first games, for the questions in
order and backwards, and in step 5c for its numbers at some of its own moves.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace

from dealer.answers import PRACTICE_SEEDS
from dealer.examiner import Examiner
from dealer.faults import Ending, Fault
from dealer.handin.starting import PlayerChoice, Program
from dealer.lab.questions import asked_twice
from dealer.lab.settings import Lab
from dealer.loop import play
from dealer.process.workspace import Setup
from dealer.record import Answer, Record
from dealer.reports import words
from dealer.seats.local import EmptySeat
from dealer.seats.program import ProgramSeat
from dealer.seats.timed_lines import TimeLimits
from dealer.seats.transcript import Transcript
from dealer.table import Table
from protocol.messages import INVITATIONS, TELL_ANSWERS, Ask
from protocol.replies import Working

GAMES_OF_WORKING = 1500
"""Enough for each first card to come up a hundred times, and for a dozen busts."""
_SECONDS_OF_WORKING = 30
_SECONDS_FOR_AN_OFFER = 5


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
    following: Callable[[ProgramSeat], AbstractContextManager[object]] = nullcontext,
    on_answers: Callable[[Record], None] | None = None,
) -> Record:
    """Play the run. If its steps are to be checked, add the player's working and answers.

    `following` is entered for the run that counts. With `on_answers` the questions come before
    that run, and it is given their answers as a record of no games.
    """
    transcript = Transcript() if transcript is None else transcript
    try:
        if program.player.built_in == "optimal":
            examiner.solve()
        examiner.prepare(table.seed)
    except Fault as fault:
        return play(table, EmptySeat(fault))
    is_asked = examiner.checks and not (program.player.built_in or program.player.is_script)
    interview = Interview(program, examiner.lab, transcript)

    if is_asked and on_answers:
        interview.put_in_both_orders(examiner.questions(table.seed))
        if interview.stop:
            return _without_games(table, interview.stop)
        if interview.answers:
            on_answers(_without_games(table, Ending("ok"), interview.answers))

    seat = ProgramSeat(program, examiner.lab.time_limits, transcript)
    with following(seat):
        record = play(table, seat)
    if not is_asked or _stops_everything(record.ending):
        return record

    # The game in which a run timed out is left out, as it would take as long again.
    games = table.played + (record.ending.status == "crashed")
    working = interview.working_behind(record, min(games, GAMES_OF_WORKING))
    if not interview.answers:
        interview.put_in_both_orders(examiner.questions(record.seed))
    if interview.has_answered("learned") and (answers := examiner.answers(record.seed)):
        from dealer.check.estimates import questions_about_moves

        interview.put(questions_about_moves(record, answers))
    ending = interview.ending_after(record.ending)
    return replace(record, working=working, answers=interview.answers, ending=ending)


class Interview:
    """The starts of a program that only ask it something, and all that they have brought."""

    def __init__(self, program: Program, lab: Lab, transcript: Transcript) -> None:
        self._program = program
        self._lab = lab
        self._transcript = transcript
        self._takes_questions: bool | None = None
        self.answers: tuple[Answer, ...] = ()
        self.stop: Ending | None = None
        """How a start ended, if no other can follow it."""
        self.failure: Ending | None = None
        """How the player failed when it was last started for a game, if it did."""

    def takes_questions(self, patience: float | None = _SECONDS_FOR_AN_OFFER) -> bool:
        """Deal one game, which ends at the player's offer, so that a slow move is not waited for.

        `patience` is the seconds allowed for its first line, or None for the lab's limit. A player
        that is slower to start can still make its offer when it is asked for its working.
        """
        if self._takes_questions is None:
            limits = replace(self._lab.time_limits, first_reply=patience)
            seat = self._seat(limits)
            seat.only_waits_for_the_offer = True
            table = Table(PRACTICE_SEEDS[0], 1, self._lab.rules, [TELL_ANSWERS])
            ending = self._start(table, seat).ending
            self._takes_questions = seat.takes_questions
            if not seat.takes_questions and ending.status != "ok":
                self.failure = ending
        return self._takes_questions

    def put(self, questions: Sequence[Ask]) -> None:
        """Start the player, if it takes questions, and put these to it without any game."""
        self.answers += self._answers_to(questions)

    def put_in_both_orders(self, questions: Sequence[Ask]) -> None:
        """Put the questions, and then the recursive ones backwards to a new start.

        An answer that differs shows that the player remembers something that it should not.
        """
        self.put(questions)
        answered = [each.question for each in self.answers if each.working.get(each.question.part)]
        again = self._answers_to(asked_twice(answered))
        self.answers += tuple(each for each in again if not each.failure)

    def has_answered(self, part: str) -> bool:
        return any(each.working.get(part) for each in self.answers)

    def working_behind(self, record: Record, games: int) -> Mapping[int, Working]:
        """Play a run's first games again for their working, as far as the moves are the same."""
        if not games:
            return {}
        seat = self._seat(replace(self._lab.time_limits, time_limit=_SECONDS_OF_WORKING))
        again = self._start(Table(record.seed, games, record.rules, INVITATIONS), seat)
        self._takes_questions = self._takes_questions or seat.takes_questions
        has_failed = again.ending.status != "ok" and seat.seconds < _SECONDS_OF_WORKING
        self.failure = again.ending if has_failed else None
        shared = record.moves_shared_with(again)
        return {made: each for made, each in again.working.items() if made <= shared}

    def ending_after(self, played: Ending) -> Ending:
        """Give the ending of the whole record, from that of the run that counts."""
        # The answers may decide the grade, so a run gets none if we kept them from coming.
        if self.stop and self.stop.blame != "player":
            return self.stop
        if not (self.failure and played.status == "ok"):
            return played
        cause = words.cause(self.failure.error)
        warning = f"the player failed when it was started again for its working: {cause}"
        return replace(played, warnings=(*played.warnings, warning))

    def _answers_to(self, questions: Sequence[Ask]) -> tuple[Answer, ...]:
        if self.stop or not (questions and self.takes_questions()):
            return ()
        seat = self._seat(self._lab.time_limits, questions)
        seat.takes_questions = True
        return self._start(Table("", 0, self._lab.rules, [TELL_ANSWERS]), seat).answers

    def _seat(self, limits: TimeLimits, questions: Sequence[Ask] = ()) -> ProgramSeat:
        return ProgramSeat(self._program, limits, self._transcript, questions, in_copy=True)

    def _start(self, table: Table, seat: ProgramSeat) -> Record:
        record = play(table, seat)
        if _stops_everything(record.ending):
            self.stop = self.stop or record.ending
        return record


def _stops_everything(ending: Ending) -> bool:
    """Tell whether the player could not be started, or the user or the machine ended its run."""
    return ending.status == "not_started" or ending.blame in ("user", "machine")


def _without_games(table: Table, ending: Ending, answers: tuple[Answer, ...] = ()) -> Record:
    return Record(rules=table.rules, seed=table.seed, games=0, ending=ending, answers=answers)
