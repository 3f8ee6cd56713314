"""What came of playing one piece of work."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from course.classroom.results.copying import Sources
from dealer.check.findings import Check
from dealer.faults import Ending
from dealer.record import Record
from dealer.score.result import Result, result_from_rewards
from dealer.score.review import SkillReview
from protocol.rules import Rules


@dataclass(frozen=True, eq=False)
class Run:
    result: Result
    """It has no grade yet, since that depends on the scale."""
    record: Record | None = None
    """None if nothing was played, the fault was ours, or the moves were not kept."""
    fingerprint: str = ""
    """A hash of the files that were played, and of which one was started."""
    sources: Sources = field(default_factory=Sources)

    @property
    def is_ungraded(self) -> bool:
        """Whether it failed, and the fault is not known to be the student's."""
        return self.result.blame in ("machine", "user")


def unplayed(rules: Rules, seed: str, ending: Ending) -> Result:
    """Make the result of a run that ended before its first card."""
    result = result_from_rewards("", seed, rules, (), ending)
    return replace(result, review=SkillReview(), check=Check())


def with_warnings(result: Result, warnings: Sequence[str]) -> Result:
    return replace(result, warnings=(*result.warnings, *warnings)) if warnings else result
