"""What the module of each LMS provides.

A module reads a download and an export. The `Export` that it returns does the rest: it writes the
grades, the bonuses and the feedback as that LMS takes them, and words the steps.
"""

from typing import Protocol

from course.lms import blackboard, brightspace, canvas, gradescope, moodle
from course.lms.download import Attempt, Unsorted
from course.lms.export import Export
from course.lms.spreadsheet import Spreadsheet


class Lms(Protocol):
    NAME: str
    NUMBERS_ITS_USERS: bool
    """Whether the ids in its downloads are its own numbers, which mean nothing elsewhere."""

    def take_attempts(self, unsorted: Unsorted) -> list[Attempt]:
        """Take from a download the entries that this LMS named."""

    def read_export(self, sheet: Spreadsheet) -> Export | None:
        """Read a gradebook's export, unless it is another LMS's."""


SYSTEMS: tuple[Lms, ...] = gradescope, moodle, blackboard, brightspace, canvas
"""In the order in which they read a download. Canvas is last, as many names hold two numbers."""
