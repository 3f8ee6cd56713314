"""The work that an output folder keeps, so that a later download need only hold what is new."""

import io
import json
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial

from course.classroom.formats import DAMAGED, KeptWork, checksum
from course.classroom.request import Request
from course.classroom.store import Store
from course.lms.people import Person, PersonIndex
from course.lms.submission import Submission, only_documents, peek
from dealer.handin.items import UNREADABLE, Item, Refusal, list_folder
from dealer.handin.staging import MAX_BYTES, MAX_FILES

_LIST = "files.json"


def latest_work(
    download: Sequence[Submission], kept: Sequence[KeptWork], request: Request, store: Store
) -> dict[Submission, KeptWork]:
    """Return everybody's latest work, from the download or else from the folder."""
    index = PersonIndex((person, each) for each in kept for person in each.people)
    dropped = {index.one(name, "--drop") for name in request.drop}
    kept = [each for each in kept if each not in dropped]
    place, latest = str(request.path.resolve()), {}
    earlier = {_who(person): each for each in kept for person in each.people}
    for work in download:
        work.version = _save_files(work.items, store)
        was = earlier.get(_who(work))
        if was and was.version != work.version and _is_outdated(work, was, place):
            continue
        people = tuple(map(plain_person, (work, *work.partners)))
        latest[work] = KeptWork(
            people=people,
            version=work.version,
            replaced=tuple(sorted({*was.replaced, was.version} - {work.version})) if was else (),
            download=was.download if was and was.version == work.version else place,
            late=work.late,
            timed=work.timed,
            handed_in=work.handed_in.isoformat() if work.handed_in else None,
            notes=tuple(work.notes),
            doubt=work.doubt,
        )
    taken = {_who(person) for each in latest.values() for person in each.people}
    for each in kept:
        if people := tuple(person for person in each.people if _who(person) not in taken):
            theirs = replace(each, people=people)
            latest[_restored(theirs, store)] = theirs
    return latest


def plain_person(person: Person) -> Person:
    return Person(person.key, person.name, person.id, person.lms, person.aliases)


def _who(person: Person) -> str:
    """Identify a student across downloads. Without an LMS, ann.zip takes the place of ann.py."""
    return person.key if person.lms else person.name.casefold()


def _is_outdated(work: Submission, was: KeptWork, download: str) -> bool:
    """Tell whether work is from a download that has been overtaken, or only adds a report."""
    if work.handed_in and was.handed_in and work.handed_in < datetime.fromisoformat(was.handed_in):
        return True
    return (work.version in was.replaced and download != was.download) or only_documents(work.items)


def _save_files(items: Sequence[Item], store: Store) -> str:
    """Keep a copy of the files unless they are too large, and return their version."""
    fits = sum(item.size for item in items) <= MAX_BYTES
    contents = [peek(item, item.size) if fits else b"" for item in items]
    files = list(zip(items, contents, strict=True))
    listing = json.dumps([(i.parts, i.size, i.refusal, checksum(data)) for i, data in files])
    version = checksum(listing.encode())
    if all(len(data) == i.size for i, data in files if i.open) and not _files(version, store):
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(_LIST, listing)
            for number, data in enumerate(contents):  # A student's own names may be unsafe.
                archive.writestr(str(number), data)
        store.write(f"work/{version}.zip", packed.getvalue())
    return version


def _files(version: str, store: Store) -> list[Item] | None:
    """Read the kept copy of some files, unless it is missing or damaged."""
    with suppress(*UNREADABLE, *DAMAGED):
        archive = zipfile.ZipFile(io.BytesIO(store.read(f"work/{version}.zip") or b""))
        if not archive.testzip():
            return [
                Item(
                    tuple(parts), size, None if refusal else partial(archive.open, str(n)), refusal
                )
                for n, (parts, size, refusal, _) in enumerate(json.loads(archive.read(_LIST)))
            ]
    return None


def _restored(kept: KeptWork, store: Store) -> Submission:
    first, *partners = kept.people
    work = Submission(**vars(first), partners=partners, version=kept.version, is_kept=True)
    work.late, work.timed, work.notes, work.doubt = kept.late, kept.timed, [*kept.notes], kept.doubt
    work.handed_in = datetime.fromisoformat(kept.handed_in) if kept.handed_in else None
    files = _files(kept.version, store)
    work.items, work.run_only = files or [], files is None
    if files is None and kept.sources:
        with suppress(Refusal, OSError):
            work.items = list_folder(store.out / "sources" / kept.sources, MAX_FILES)
    return work
