"""What grading a class comes to, as data for the reports: a row for each student."""

from dataclasses import dataclass
from typing import Literal

from course.classroom.places import Place
from dealer.answers import Answers
from dealer.lab.scheme import Scheme
from dealer.score.result import Result

Absence = Literal["missing", "unmatched", "ungraded"]
"""Nothing was handed in; it is not known which work is theirs; or the failure may be our fault."""


@dataclass(frozen=True, kw_only=True)
class Standing:
    """One student's row."""

    name: str
    label: str
    """The name, with an id if a namesake needs telling apart."""
    id: str | None
    stem: str
    """The name of their files without a suffix, which is safe and distinct on any file system."""
    late: bool
    result: Result
    """The run, with the grade that it earned."""
    absence: Absence | None
    grade: float | None
    """The grade that counts, after penalties and adjustments."""
    place: Place | None
    """None if the run failed, or the student is out of the contest."""
    no_place: str | None
    """Why a finished run is out of the contest, if it is."""
    would_earn: float | None
    """For a run that failed midway, the grade that its finished games are worth."""
    partners: tuple[str, ...]
    adjustments: tuple[str, ...]
    comment: str
    notes: tuple[str, ...]
    """Remarks that only staff see."""
    copying: tuple[str, ...]
    """Reasons to look for copying, which only staff see."""

    @property
    def rank(self) -> int | None:
        return self.place.rank if self.place else None

    @property
    def bonus(self) -> float:
        return self.place.bonus if self.place else 0.0


@dataclass(frozen=True, kw_only=True)
class ClassResult:
    """All that the reports of one class say."""

    title: str
    layout: str
    seed: str
    games: int
    scheme: Scheme
    late_penalty: float
    standings: tuple[Standing, ...]
    """Best first, then those without a score."""
    places: tuple[Place, ...]
    """Best first."""
    provisional: bool
    """Whether work that we failed to run could still take a bonus."""
    ignored: tuple[str, ...]
    """The loose files of the download that are not code."""
    warnings: tuple[str, ...] = ()
    answers: Answers | None = None
    """What moves are worth, for the feedback pages."""

    @property
    def bonus_places(self) -> list[Place]:
        return [place for place in self.places if place.bonus]
