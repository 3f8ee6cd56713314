"""How a run ends, and the three kinds of fault that can end it early.

A fault is the player's, the user's or the machine's. Only the first may cost a student a grade.
"""

from dataclasses import dataclass
from typing import ClassVar, Literal

Status = Literal["ok", "invalid", "timeout", "crashed", "quit", "not_started", "memory"]
Blame = Literal["player", "user", "machine"]


@dataclass(frozen=True)
class Ending:
    """How a run ended. All of it is for the player's author, apart from `staff_advice`."""

    status: Status
    error: str | None = None
    """Its first line is the cause, and stands on its own."""
    warnings: tuple[str, ...] = ()
    staff_advice: str | None = None
    blame: Blame | None = None


INTERRUPTED = Ending("quit", "interrupted", blame="user")


class Fault(Exception):
    """Something stops a run. `cause` is one line, and `detail` any further lines.

    `staff_advice` names the option that would let the run go on. It is kept apart from the rest,
    because a student cannot give that option to whoever grades.
    """

    blame: ClassVar[Blame]

    def __init__(
        self, status: Status, cause: str, detail: str = "", *, staff_advice: str | None = None
    ) -> None:
        super().__init__(cause)
        self.status: Status = status
        self.cause = cause
        self.detail = detail
        self.staff_advice = staff_advice


class PlayerFault(Fault):
    """The player ended its run early. The run has a result, but no grade."""

    blame = "player"


class InputError(Fault):
    """An argument or a file of the user's stops us from doing what was asked."""

    blame = "user"

    def __init__(self, cause: str) -> None:
        super().__init__("not_started", cause)


class MachineFault(Fault):
    """This machine lacks something or got in the way."""

    blame = "machine"

    def __init__(self, cause: str, status: Status = "not_started") -> None:
        super().__init__(status, cause)


def explain(error: BaseException) -> str:
    """Give an error's message, without the errno that Python puts in an OSError's."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
