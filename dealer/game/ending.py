"""How a run ends, and whose fault it is when it ends early."""

from dataclasses import dataclass
from typing import ClassVar, Literal

Status = Literal["ok", "invalid", "timeout", "crashed", "quit", "not_started", "memory"]
Limit = Literal["timeout", "time_limit", "memory"]
Blame = Literal["player", "user", "machine"]


@dataclass(frozen=True)
class Ending:
    """The first line of `error` stands on its own. `limit` is the adjustable one that was hit."""

    status: Status
    error: str | None = None
    warnings: tuple[str, ...] = ()
    limit: Limit | None = None
    blame: Blame | None = None


INTERRUPTED = Ending("quit", "interrupted", blame="user")


class Fault(Exception):
    """Something stops a run. `cause` is one line, and `detail` any further lines."""

    blame: ClassVar[Blame]

    def __init__(
        self, status: Status, cause: str, detail: str = "", limit: Limit | None = None
    ) -> None:
        super().__init__(cause)
        self.status: Status = status
        self.cause = cause
        self.detail = detail
        self.limit: Limit | None = limit


class PlayerFault(Fault):
    """The player ended its run early. The run has a result, but no grade."""

    blame = "player"
