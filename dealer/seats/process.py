"""A seat for a child process, which can also say how it died and what it wrote to stderr."""

from collections.abc import Sequence
from textwrap import indent

from dealer import system
from dealer.errors import PlayerFault
from dealer.launch.child import Child
from dealer.launch.stderr import headline
from dealer.seats.channel import PipeChannel, bridged
from dealer.seats.limits import TimeLimits
from dealer.seats.lines import LineSeat
from dealer.seats.transcript import Transcript
from protocol.messages import Message

_EXIT_SECONDS = 1


class ProcessSeat(LineSeat):
    def __init__(self, child: Child, limits: TimeLimits, transcript: Transcript) -> None:
        connect = PipeChannel if system.POSIX else bridged
        super().__init__(connect(child.stdout, child.stdin, child.has_exited), limits, transcript)
        self._child = child

    def dismiss(self, messages: Sequence[Message]) -> None:
        super().dismiss(messages)
        self._child.stop()

    def evidence(self) -> str:
        stderr = indent(self._child.last_errors(), "  ")
        return super().evidence() + (stderr and f"\nEnd of the player's stderr:\n{stderr}")

    def _start_clock(self) -> None:
        self._child.check_caps()  # A short run can be over before the guard first looks.
        super()._start_clock()

    def _left_early(self) -> PlayerFault:
        exited = self._child.wait(_EXIT_SECONDS)
        self._child.check_caps()
        how = self._child.describe_exit() if exited else "closed its output"
        why = headline(self._child.last_errors()) if exited else ""
        return PlayerFault("crashed", f"the player {how} while a reply was needed{why}")
