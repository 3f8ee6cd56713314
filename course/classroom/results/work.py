"""Which of a student's attempts are played.

Two pieces of work may count: the last attempt on time that holds a player, and the last of all if
some were late. Each takes the files that it lacks from the other attempts. Work that is on time
takes none from a late one, or a late helper would escape the penalty.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from course.classroom.results.students import Student
from course.lms.download import Attempt, Files

HoldsAPlayer = Callable[[Files], bool]


@dataclass(frozen=True, kw_only=True)
class Work:
    """Files to play. Equal work is played once, whoever handed it in."""

    files: Files
    """Those of the attempt that holds the player."""
    earlier: tuple[Files, ...] = ()
    """The attempts before it, from which it takes a file that it names and lacks."""
    later: tuple[Files, ...] = ()
    """The attempts after it, which hold no player. Their files also replace its own."""
    entry: str = ""
    """The file that staff have said to start."""
    needs_the_entry: bool = False
    """Whether it is a mistake of the staff's if there is no such file."""
    doubt: str | None = None
    saved_run: str = ""


@dataclass(frozen=True, kw_only=True)
class Candidate:
    work: Work
    attempt: Attempt
    is_late: bool


@dataclass(frozen=True, kw_only=True)
class Candidates:
    """The work that may count for one student."""

    on_time: Candidate | None = None
    late: Candidate | None = None
    newest: Work | None = None
    """The newest that the student handed in themselves, or else that their team did."""

    @property
    def works(self) -> list[Work]:
        counting = [each.work for each in (self.on_time, self.late) if each]
        return [*counting, self.newest] if self.newest else counting


def candidates_of(student: Student, holds_a_player: HoldsAPlayer) -> Candidates:
    if not student.attempts:
        return Candidates()
    decided = student.team_adjustment
    on_time = [each for each in student.attempts if not each.late]
    late = [each for each in student.attempts if each.late]
    newest = _candidate([*on_time, *late], holds_a_player, is_late=bool(late))
    own = newest
    if student.unused_attempts:
        own = _candidate(student.unused_attempts, holds_a_player, is_late=False)
    if decided.files:
        copy = replace(newest, work=Work(files=decided.files.files), is_late=not on_time)
        found = [_starting(decided.entry, copy, insist=True)]
    else:
        found = [_starting(decided.entry, newest, insist=True)]
        own = found[0] if own is newest else own
        if on_time and late:
            earlier = _candidate(on_time, holds_a_player, is_late=False)
            found.append(_starting(decided.entry, earlier, insist=False))
    by_lateness = {each.is_late: each for each in found}
    return Candidates(on_time=by_lateness.get(False), late=by_lateness.get(True), newest=own.work)


def _candidate(
    attempts: Sequence[Attempt], holds_a_player: HoldsAPlayer, is_late: bool
) -> Candidate:
    place = _last_with_a_player(attempts, holds_a_player)
    attempt = attempts[place]
    work = Work(
        files=attempt.files,
        earlier=tuple(each.files for each in attempts[:place]),
        later=tuple(each.files for each in attempts[place + 1 :]),
        doubt=attempt.doubt,
        saved_run=attempt.saved_run,
    )
    return Candidate(work=work, attempt=attempt, is_late=is_late)


def _last_with_a_player(attempts: Sequence[Attempt], holds_a_player: HoldsAPlayer) -> int:
    """Find its place. If none has a player, the last with more than documents shows best why."""
    if len(attempts) == 1:
        return 0
    places = range(len(attempts) - 1, -1, -1)
    for place in places:
        attempt = attempts[place]
        if attempt.doubt or attempt.saved_run or holds_a_player(attempt.files):
            return place
    return next((place for place in places if not attempts[place].has_only_documents), places[0])


def _starting(entry: str, candidate: Candidate, *, insist: bool) -> Candidate:
    work = replace(candidate.work, entry=entry, needs_the_entry=insist and bool(entry))
    return replace(candidate, work=work)
