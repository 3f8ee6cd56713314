"""What a student is called in the results, and what their files there are called."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence

from course.classroom.results.register import Listed
from course.lms.people import describe
from dealer.system import WINDOWS_DEVICES


def labels_of(everybody: Sequence[Listed]) -> dict[Listed, str]:
    people = {each: each.people[0] for each in everybody}
    uses = Counter(person.name.casefold() for person in people.values())
    return {
        each: describe(person) if uses[person.name.casefold()] > 1 else person.name
        for each, person in people.items()
    }


def stems_of(everybody: Sequence[Listed]) -> dict[Listed, str]:
    """Name each student's files, safely and distinctly on any file system.

    A name comes from the download where it can, so that adding a gradebook does not change it.
    """
    stems = {}
    for each in everybody:
        person = each.people[-1]
        name = _as_file_name(person.name)
        id = _as_file_name(person.id or "")
        stem = name[:45] or "student"
        stems[each] = f"{stem}_{id[:20]}" if id and id != name else stem
    uses = Counter(stem.casefold() for stem in stems.values())
    for each, stem in stems.items():
        if uses[stem.casefold()] > 1 or WINDOWS_DEVICES.fullmatch(stem):
            digest = hashlib.sha256(ascii(each.people[-1].key).encode()).hexdigest()
            stems[each] += f"-{digest[:8]}"
    return stems


def _as_file_name(text: str) -> str:
    return re.sub(r"[^\w-]+", "_", text).strip("_-")
