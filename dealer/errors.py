"""The faults that are not a player's. Either one makes a command exit with code 2."""

from dealer.game.ending import Fault, Status


class InputError(Fault):
    """An argument or a file of the user's stops us from doing what was asked."""

    blame = "user"

    def __init__(self, cause: str) -> None:
        super().__init__("not_started", cause)


class MachineFault(Fault):
    """This machine lacks something or got in the way. It must never cost a student a grade."""

    blame = "machine"

    def __init__(self, cause: str, status: Status = "not_started") -> None:
        super().__init__(status, cause)


def explain(error: BaseException) -> str:
    """Its message, without the errno that Python puts in an OSError's."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
