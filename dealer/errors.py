"""Whose fault it was: the player's, or that of what the user gave us to work with."""

from typing import Literal

Status = Literal["ok", "invalid", "timeout", "crashed", "quit", "not_started", "memory"]
Limit = Literal["timeout", "time_limit", "memory"]


class PlayerFault(Exception):
    """The player ended its run early. The run has a result, but no grade.

    `cause` is one line, `detail` any further lines, and `limit` the adjustable limit it hit.
    """

    def __init__(
        self, status: Status, cause: str, detail: str = "", limit: Limit | None = None
    ) -> None:
        super().__init__(cause)
        self.status: Status = status
        self.cause = cause
        self.detail = detail
        self.limit: Limit | None = limit


def explain(error: BaseException) -> str:
    """Its message, without the errno that Python puts in an OSError's."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


class InputError(Exception):
    """An argument, a file or this machine stops us from doing what was asked."""
