"""Gradescope. An export has a folder `submission_{id}` for each piece of work.

Beside them, `submission_metadata.yml` says who handed in each, and when.
"""

import re
from contextlib import suppress
from datetime import datetime
from typing import Any

from course.lms.download import Attempt, Unsorted
from course.lms.export import Export
from course.lms.people import Person
from course.lms.spreadsheet import Spreadsheet
from dealer.faults import InputError
from protocol.text import decode_file

NAME = "Gradescope"
NUMBERS_ITS_USERS = False
METADATA = "submission_metadata.yml"

_FOLDER = re.compile(r"submission_[0-9]{1,18}")


def take_attempts(unsorted: Unsorted) -> list[Attempt]:
    if not (files := unsorted.take(METADATA)):
        return []
    metadata = _load(decode_file(unsorted.read(files[0])))
    folders = {name for name in (*unsorted.entries, *metadata) if _FOLDER.fullmatch(name)}
    return [_take_attempt(folder, metadata, unsorted) for folder in sorted(folders)]


def read_export(sheet: Spreadsheet) -> Export | None:
    return None  # Grades go back into the course's own LMS.


def _take_attempt(folder: str, metadata: dict[str, Any], unsorted: Unsorted) -> Attempt:
    try:
        entry = metadata.get(folder) or {}
        senders = tuple(_person(each) for each in entry.get(":submitters") or ())
        handed_in = _time(entry.get(":created_at", ""))
    except (AttributeError, TypeError):
        raise InputError(f"{METADATA} is damaged at {folder}. Export it again.") from None
    missing = f"{folder} is listed in {METADATA}, but is not in the export"
    doubt = None if folder in unsorted.entries else missing
    return Attempt(
        senders=senders or (Person(folder, folder),),
        files=tuple(unsorted.take(folder)),
        order=int(folder.removeprefix("submission_")),
        handed_in=handed_in,
        notes=() if senders else (f"{METADATA} does not say whose this is",),
        doubt=doubt,
    )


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
