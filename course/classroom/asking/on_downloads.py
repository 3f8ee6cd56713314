"""Questions about a download that may not be what staff meant to give."""

from collections.abc import Iterator, Mapping, Sequence

from course.classroom.results.facts import Download, Facts
from course.classroom.results.history import histories_of
from course.classroom.results.roll import RollEntry, has_new_work
from course.classroom.results.standings import Standing
from course.lms.download import version_of
from course.lms.gradebook import titles_agree
from course.lms.people import Person
from dealer.reports import words
from protocol.text import listed, quote


def about_downloads(facts: Facts) -> Iterator[str]:
    """Ask about a download that is of another assignment, out of order, or unclear in its names."""
    trusted = [each for each in facts.downloads if each.is_accepted or each is facts.downloads[0]]
    for each in facts.downloads:
        if each.is_accepted:
            continue
        either = f"Give --take-back {each.number} if it came by mistake, or --accept {each.number}"
        if other := _with_another_assignment(each, trusted):
            yield (
                f"{_capital(each)} is of {_assignment_of(each)}, but {other} is of"
                f" {_assignment_of(other)}. {either} if both are this lab's."
            )
        elif other := _with_other_ids(each, trusted):
            yield (
                f"{_capital(each)} has the students of {other} under other ids, as another"
                f" assignment would. {either} if both are this lab's."
            )
        elif replaced := _replaced_by_older_work(each, facts):
            yield (
                f"{_capital(each)} looks older than one that was given before it, and would bring"
                f" back earlier work of {listed(replaced)}. {either} if its work is the newer."
                " If it is an earlier download of this lab, take the later ones back and give them"
                " again."
            )
        for doubt in each.reading.doubts:
            yield f"{doubt} Otherwise give --accept {each.number}."


def about_lowered_grades(
    entries: Mapping[Standing, RollEntry], new: Sequence[Download]
) -> Iterator[str]:
    """Ask if new downloads replace most students' work, and lower most of those grades."""
    replaced = {
        each: entry.grade
        for each, entry in entries.items()
        if entry.grade is not None and has_new_work(each, entry)
    }
    lowered = [
        f"{each.label} ({words.points(grade)} -> {words.points(each.grade) or 'none'})"
        for each, grade in replaced.items()
        if each.grade is None or each.grade < grade
    ]
    unsure = [each for each in new if not each.is_accepted]
    graded_before = sum(entry.grade is not None for entry in entries.values())
    is_most_of_the_class = len(replaced) > graded_before / 2
    if unsure and is_most_of_the_class and len(lowered) > max(1, len(replaced) / 2):
        numbers = " or ".join(str(each.number) for each in unsure)
        yield (
            f"Is {' or '.join(map(str, unsure))} of another lab? It lowers {listed(lowered)}. Give"
            f" --take-back {numbers} if it came by mistake, or else --accept {numbers}."
        )


def how_to_take_back(download: Download) -> str:
    return f"If {download} came by mistake, give --take-back {download.number}."


def _with_another_assignment(download: Download, trusted: Sequence[Download]) -> Download | None:
    """Find a trusted download that names the assignment, if none of those agrees with this one."""
    titles = [title for each in trusted for title in each.reading.titles]
    numbers = {number for each in trusted for number in each.reading.numbers}
    own = download.reading
    if titles and not all(any(titles_agree(a, b) for b in titles) for a in own.titles):
        return next(each for each in trusted if each.reading.titles)
    if numbers and not numbers.issuperset(own.numbers):
        return next(each for each in trusted if each.reading.numbers)
    return None


def _with_other_ids(download: Download, trusted: Sequence[Download]) -> Download | None:
    """Find a trusted download with several of the same names, and none of the same ids.

    Moodle's files do not name the assignment, but it numbers the students anew for each.
    """
    own = _senders_from_an_lms(download)
    for other in trusted:
        theirs = _senders_from_an_lms(other)
        names = {(each.lms, each.name) for each in own} & {(each.lms, each.name) for each in theirs}
        if len(names) > 1 and {each.key for each in own}.isdisjoint(each.key for each in theirs):
            return other
    return None


def _senders_from_an_lms(download: Download) -> list[Person]:
    return [each for attempt in download.reading.attempts for each in attempt.senders if each.lms]


def _assignment_of(download: Download) -> str:
    reading = download.reading
    return listed([*map(quote, reading.titles), *(f"assignment {n}" for n in reading.numbers)])


def _replaced_by_older_work(download: Download, facts: Facts) -> list[str]:
    """Name those whose work a download replaces only by coming later, if it looks older.

    A copied folder gets new times, so a folder also looks older if it repeats an earlier download.
    """
    earlier = [each for each in facts.downloads if each.number < download.number]
    version = version_of(download.files)
    is_a_copy = not download.is_zip and any(version_of(each.files) == version for each in earlier)
    newer = {each.number for each in earlier if is_a_copy or each.saved_at > download.saved_at}
    if not newer:
        return []
    return [
        sender.name
        for sender, (*before, last) in histories_of([*earlier, download]).items()
        if last.first == download.number and last.attempt.order is None
        if before and before[-1].first in newer
    ]


def _capital(download: Download) -> str:
    return f"D{str(download)[1:]}"
