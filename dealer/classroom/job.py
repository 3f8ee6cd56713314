"""One student's run, as handed to a worker: play it unless it is saved, and analyse it."""

from dataclasses import dataclass, replace
from pathlib import Path

from dealer.game.loop import play
from dealer.game.record import Record
from dealer.grading.result import Result
from dealer.lab.examiner import Examiner
from dealer.lab.settings import Lab
from dealer.launch.programs import Entrant
from dealer.launch.workspace import Setup
from dealer.seats.program import ProgramSeat
from dealer.seats.transcript import Transcript

_REMEMBERED = 32
# Much of a class makes the very same moves, and analysing them takes a third as long as playing.
_analysed: dict[object, Result] = {}


@dataclass(frozen=True)
class Job:
    name: str
    folder: Path
    lab: Lab
    seed: str
    setup: Setup
    saved: Record | None = None

    def play(self) -> tuple[Record, Result]:
        examiner, entrant = Examiner(self.lab, review=True), Entrant((str(self.folder),))
        seat = ProgramSeat(entrant, self.setup, self.lab.time_limits, Transcript())
        record = self.saved or play(examiner.table(self.seed), seat)
        moves = self.lab, self.seed, record.moves, record.hits, record.ending
        result = _analysed.pop(moves, None) or examiner.analysed(self.name, record)
        _analysed[moves] = result
        if len(_analysed) > _REMEMBERED:
            del _analysed[next(iter(_analysed))]
        return record, replace(result, player=self.name)
