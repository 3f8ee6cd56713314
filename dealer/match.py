"""Seat a program at a table: prepare it, start it, play, and clean up after it."""

import os
from dataclasses import replace

from dealer import system
from dealer.errors import InputError, PlayerFault, explain
from dealer.launch.child import Child
from dealer.launch.programs import HUMAN, Entrant, prepare
from dealer.launch.workspace import Command, Workspace
from dealer.run import INTERRUPTED, Dealing, Ending, run
from dealer.seats.limits import TimeLimits
from dealer.seats.process import ProcessSeat
from dealer.seats.transcript import Transcript
from player.errors import CannotPlay
from protocol.text import harmless


def play_match(
    table: Dealing,
    entrant: Entrant,
    workspace: Workspace,
    limits: TimeLimits,
    transcript: Transcript,
) -> Ending:
    """However it goes, the outcome is an Ending and no process is left."""
    with workspace:
        try:
            command = prepare(entrant, workspace)
            with _start(command, workspace, entrant.built_in == HUMAN) as child:
                ending = run(table, ProcessSeat(child, limits, transcript))
        except (PlayerFault, InputError, CannotPlay, OSError, KeyboardInterrupt) as problem:
            ending = not_started(problem)
    if ending.error and not ending.blameless:
        ending = replace(ending, error=workspace.tidy(ending.error))
    return ending


def not_started(problem: BaseException) -> Ending:
    if isinstance(problem, KeyboardInterrupt):
        return INTERRUPTED
    if isinstance(problem, PlayerFault):
        error = f"{harmless(problem.cause)}\n{problem.detail}".strip()
        return Ending(problem.status, error, limit=problem.limit)
    return Ending("not_started", harmless(explain(problem)), blameless=True)


def _start(command: Command, workspace: Workspace, human: bool) -> Child:
    keyboard = system.lend_stdin() if human else None
    if keyboard is None:
        return workspace.start(command, at_terminal=human)
    try:
        lent = replace(command, env={**command.env, "SLACKJACK_KEYBOARD_FD": str(keyboard)})
        return workspace.start(lent, at_terminal=True, pass_fds=[keyboard])
    finally:
        os.close(keyboard)
