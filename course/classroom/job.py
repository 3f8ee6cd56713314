"""One student's run, as handed to a worker: play it unless it is saved, and analyse it."""

from dataclasses import dataclass, replace
from pathlib import Path

from dealer.grading.examiner import Examiner
from dealer.grading.lab import Lab
from dealer.grading.result import Result
from dealer.loop import play
from dealer.programs.starting import PlayerChoice
from dealer.programs.workspace import Setup
from dealer.record import Record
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
        examiner, player = Examiner(self.lab, review=True), PlayerChoice((str(self.folder),))
        seat = ProgramSeat(player, self.setup, self.lab.time_limits, Transcript())
        record = self.saved or play(examiner.table(self.seed), seat)
        moves = self.lab, self.seed, record.moves, record.hits, record.ending
        result = _analysed.pop(moves, None) or examiner.analysed(self.name, record)
        _analysed[moves] = result
        if len(_analysed) > _REMEMBERED:
            del _analysed[next(iter(_analysed))]
        return record, replace(result, player=self.name)
