"""One student's run, as handed to a worker."""

from dataclasses import dataclass
from pathlib import Path

from dealer.game.ending import Fault
from dealer.game.loop import Seat, play
from dealer.game.record import Record
from dealer.game.table import Table
from dealer.grading.result import Result
from dealer.lab.examiner import Examiner
from dealer.lab.settings import Lab
from dealer.launch.programs import Entrant
from dealer.launch.workspace import Setup
from dealer.seats.local import EmptySeat
from dealer.seats.program import ProgramSeat
from dealer.seats.transcript import Transcript


@dataclass(frozen=True)
class Job:
    name: str
    folder: Path
    lab: Lab
    seed: str
    setup: Setup

    def play(self) -> tuple[Record, Result]:
        entrant = Entrant((str(self.folder),))
        return self._seat(ProgramSeat(entrant, self.setup, self.lab.time_limits, Transcript()))

    def fail(self, fault: Fault) -> tuple[Record, Result]:
        return self._seat(EmptySeat(fault))

    def _seat(self, seat: Seat) -> tuple[Record, Result]:
        record = play(Table(self.seed, self.lab.games, self.lab.rules), seat)
        return record, Examiner(self.lab, review=True).analysed(self.name, record)
