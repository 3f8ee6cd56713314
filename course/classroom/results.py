"""What grading a class comes to, as data for the reports: a row for each student."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from course.classroom.places import Place
from dealer.lab.scheme import Scheme
from dealer.score.result import Result

T = TypeVar("T")

Absence = Literal["missing", "unmatched", "ungraded"]
"""Nothing was handed in; it is not known which work is theirs; or the failure may be our fault."""


@dataclass(frozen=True, kw_only=True)
class Standing:
    """One student's row."""

    name: str
    label: str
    """The name, with an id if a namesake needs telling apart."""
    id: str | None
    canvas_id: str | None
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

    @property
    def bonus_places(self) -> list[Place]:
        return [place for place in self.places if place.bonus]

    def view_sound_rows(
        self, view: Callable[["ClassResult"], T], left_out: Callable[[str], None]
    ) -> T:
        """A view of the class, less any row that brings out a bug in it. `left_out` is told."""
        try:
            return view(self)
        except Exception:
            view(replace(self, standings=()))  # If this fails too, no row is the cause.
        sound = []
        for each in self.standings:
            try:
                view(replace(self, standings=(each,)))
                sound.append(each)
            except Exception as error:
                left_out(f"the row of {each.label} ({error!r})")
        return view(replace(self, standings=tuple(sound)))
