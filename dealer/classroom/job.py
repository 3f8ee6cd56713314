"""One student's run, as handed to a worker."""

from dataclasses import dataclass
from pathlib import Path

from dealer.classroom.settings import Settings
from dealer.grading.result import Result, conclude
from dealer.grading.review import Review, Reviewer
from dealer.grading.tally import Tally
from dealer.launch.enclosure import Enclosure, Walls
from dealer.launch.programs import Entrant
from dealer.launch.workspace import Setup
from dealer.match import play_match
from dealer.run import Ending
from dealer.seats.limits import TimeLimits
from dealer.seats.transcript import Transcript
from dealer.table import Table
from player.solver.solution import Solution


@dataclass(frozen=True)
class Job:
    folder: Path
    entry: Path
    """Within `folder`."""
    settings: Settings
    secrets: tuple[Path, ...]

    def play(self, solution: Solution) -> tuple[Result, Ending]:
        settings = self.settings
        table, reviewer = Table(settings.seed, settings.games), Reviewer(solution)
        table.watchers.append(reviewer)
        setup = Setup(settings.python, entries=[str(self.entry)], memory=settings.memory)
        enclosure = Enclosure(setup, Walls(settings.sandbox, secrets=self.secrets))
        limits = TimeLimits(settings.limit("timeout"), settings.limit("time_limit"))
        ending = play_match(table, Entrant((str(self.folder),)), enclosure, limits, Transcript())
        name = self.entry.as_posix()
        return conclude(name, settings.seed, table.tally, ending, reviewer.review()), ending


def unplayed(name: str, settings: Settings, ending: Ending) -> Result:
    return conclude(name, settings.seed, Tally(), ending, Review())
