"""The names in a Canvas download: `{name}[_LATE]_{user id}_{attachment id}_{file}`."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePath
from typing import NamedTuple

from dealer.starters import STARTERS
from dealer.submissions import CODE_SUFFIXES
from dealer.submissions.items import Item

_NAME = re.compile(
    r"(?P<name>.+?)(?P<late>_LATE|_late)?_(?P<id>[0-9]+)_"
    r"(?:(?P<attachment>[0-9]{1,18})_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
)
# Canvas adds -1 to a name that it has seen before, and a browser adds (1).
_COPY_NUMBER = re.compile(r"(?:-[0-9]+| ?\([0-9]+\))+(?=\.\w+$)")


class Upload(NamedTuple):
    student: str
    user_id: str
    late: bool
    attachment: int
    file: str


def uploads_among(names: Iterable[str]) -> dict[str, Upload]:
    """By name, leaving out those whose numbers cannot be Canvas's ids."""
    found = {
        name: Upload(
            m["name"], m["id"], bool(m["late"]), int(m["attachment"] or 0), m["file"] or m["typed"]
        )
        for name in names
        if (m := _NAME.fullmatch(name))
    }
    students = defaultdict(set)
    for upload in found.values():
        students[upload.user_id].add(upload.student)
    numbers = {(upload.user_id, upload.attachment) for upload in found.values()}
    if len(numbers) == 1 < len({PurePath(upload.file).stem for upload in found.values()}):
        return {}  # A prefix that all share, as in cs_3793_4_alice.py and cs_3793_4_bob.py.
    # Two students never share an id, as alice_2026_12_lab.py and bob_2026_12_lab.py would.
    return {name: upload for name, upload in found.items() if len(students[upload.user_id]) == 1}


def as_submitted(uploaded: list[tuple[Upload, Item]]) -> tuple[list[Item], list[str]]:
    """One student's items under the names that their code expects, and notes on any left out."""
    versions = defaultdict(list)
    for upload, item in sorted(uploaded, key=lambda pair: pair[0].attachment):
        versions[(_COPY_NUMBER.sub("", upload.file), *item.parts[1:])].append((upload.file, item))
    items, notes = [], []
    for (original, *inside), named in versions.items():
        as_named = dict(named)
        newest, item = named[-1]
        if not original.lower().endswith((*CODE_SUFFIXES, ".zip")):
            kept = as_named | {original: item}  # Data may be opened under either name.
        elif len(as_named) == 1 or original in (*as_named, *STARTERS.values()):
            kept = {original: item}
            if len(named) > 1:
                notes.append(
                    f"{original} was uploaded {len(named)} times; the last, {newest}, was used"
                )
        else:
            kept = as_named  # step-1.py and step-2.py are different files.
        items += [each.at(name, *inside) for name, each in kept.items()]
    return items, notes
