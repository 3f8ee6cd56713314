"""Gradescope. An export has a folder `submission_{id}` for each piece of work.

Beside them, `submission_metadata.yml` says who handed in each, and when.
"""

import re
from contextlib import suppress
from datetime import datetime
from typing import Any

from course.lms.people import Person
from course.lms.submission import Download, Submission, peek
from dealer.faults import InputError
from protocol.text import decode_file

NAME = "Gradescope"
METADATA = "submission_metadata.yml"

_MAX_BYTES = 200 * 2**20
_FOLDER = re.compile(r"submission_[0-9]+")


def take_work(download: Download) -> list[Submission]:
    if not (files := download.take(METADATA)):
        return []
    metadata = _load(decode_file(peek(files[0], _MAX_BYTES)))
    folders = {name for name in (*download.entries, *metadata) if _FOLDER.fullmatch(name)}
    works = []
    seen: set[str] = set()
    # Later work has a higher number, and replaces its owners' earlier work.
    for folder in sorted(folders, key=lambda name: (len(name), name), reverse=True):
        try:
            entry = metadata.get(folder) or {}
            listed = [_person(each) for each in entry.get(":submitters") or ()]
            handed_in = _time(entry.get(":created_at", ""))
        except (AttributeError, TypeError):
            raise InputError(f"{METADATA} is damaged at {folder}. Export it again.") from None
        is_exported, items = folder in download.entries, download.take(folder)
        owners = [each for each in listed if each.key not in seen]
        seen.update(each.key for each in listed)
        if listed and not owners:
            continue
        first, *partners = owners or [Person(folder, folder)]
        work = Submission(**vars(first), partners=partners, handed_in=handed_in, items=items)
        if not listed:
            work.notes.append(f"{METADATA} does not say whose this is")
        if not is_exported:
            work.doubt = f"{folder} is listed in {METADATA}, but is not in the export"
        works.append(work)
    return works


def _load(text: str) -> dict[str, Any]:
    import yaml

    # This loader builds nothing but text, lists and mappings, so an id keeps its leading zeros.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    # The submissions are one mapping, but the lines that end and begin a document can part them.
    text = re.sub(r"(?m)^(?:\.\.\.|---) *\r?$", "", text)
    with suppress(yaml.YAMLError, RecursionError):
        if isinstance(metadata := yaml.load(text, loader), dict):
            return metadata
    raise InputError(f"{METADATA} is damaged. Export the submissions from Gradescope again.")


def _person(submitter: dict[str, str]) -> Person:
    name, sid, email = (submitter.get(key, "").strip() for key in (":name", ":sid", ":email"))
    key = f"gradescope/{email or sid or name}"
    return Person(key, name or email or sid, sid or email or None, NAME, (email,) if email else ())


def _time(text: str) -> datetime | None:
    """Read a time as Ruby writes it: 2026-04-26 17:34:00.861687000 Z."""
    with suppress(ValueError):
        return datetime.strptime(re.sub(r"\.[0-9]+", "", text), "%Y-%m-%d %H:%M:%S %z")
    return None
