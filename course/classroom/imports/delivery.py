"""Which feedback goes into the upload, and which staff must pass on by hand."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from course.classroom.imports.columns import Line
from course.classroom.imports.ledger import Ledger
from course.classroom.reports.feedback import Letter, shared_letter
from course.classroom.results.students import Student
from course.lms.download import checksum
from course.lms.export import Export, Feedback, Reader


@dataclass(frozen=True)
class Deliveries:
    feedback: list[Feedback]
    by_hand: list[str]
    checksums: dict[Student, str]
    """Of the feedback that each student is to get, in either way."""


def deliveries_of(
    lines: Sequence[Line],
    letters: Mapping[Student, Letter],
    export: Export,
    ledger: Ledger,
    resend: Collection[Student],
    page_of: Callable[[Letter], str],
) -> Deliveries:
    """Gather the feedback that is new or changed. Those who share an address get one copy."""
    readers = {line.standing.student: _reader(line) for line in lines if _has_feedback(line)}
    addresses = export.feedback_addresses(list(readers.values()))
    sharing: dict[str | Student, list[Student]] = defaultdict(list)
    for student, address in zip(readers, addresses, strict=True):
        sharing[address or student].append(student)

    found = Deliveries([], [], {})
    for key, students in sharing.items():
        letter = shared_letter([letters[each] for each in students])
        text = letter.text if letter and isinstance(key, str) else ""
        is_due = False
        for student in students:
            comment = student.adjustment.comment
            is_whole = text and letter and (not comment or letter.comment == comment)
            personal = "" if is_whole else letters[student].text
            digest = checksum(ascii([text, personal]).encode())
            sent = ledger.account(readers[student].row.lasting_key).feedback_sent
            if digest != sent or student in resend:
                is_due = True
                found.checksums[student] = digest
                found.by_hand.extend([student.label] if personal else [])
        if is_due and letter and text:
            reader = readers[students[0]]
            found.feedback.append(Feedback(reader=reader, text=text, page=partial(page_of, letter)))
    return found


def _has_feedback(line: Line) -> bool:
    standing = line.standing
    return not standing.student.left_out and (not standing.absence or standing.grade is not None)


def _reader(line: Line) -> Reader:
    student = line.standing.student
    return Reader(
        row=line.row,
        sender=student.lms_sender,
        attempt=student.lms_attempt,
        is_in_a_group=student.is_in_an_lms_group,
        has_a_grade_from_staff=line.grade.is_overruled,
    )
