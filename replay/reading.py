"""From a file's bytes to its ranks."""

import codecs
import re
from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO

from replay.errors import ReplayError
from replay.notation import ranks_in, without_comment
from replay.spreadsheet import find_sheet

MAX_CARDS = 100_000
MAX_BYTES = 16 * 2**20


def read_file(file: BinaryIO) -> str:
    """The text of a file saved as UTF-8, UTF-16 or Windows-1252."""
    data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise ReplayError(f"the file is larger than the limit of {MAX_BYTES >> 20} MB")
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise ReplayError("this is a workbook or an archive; save the cards as CSV or plain text")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    if data.count(0) > len(data) / 8:  # UTF-16 without its mark.
        return data.decode("utf-16-le" if data.find(0) % 2 else "utf-16-be", "replace")
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")


def read_cards(text: str) -> list[str]:
    """The ranks in a list of cards, or in the card column of a spreadsheet."""
    if not isinstance(text, str):
        raise ReplayError(f"the cards must be one string, not a {type(text).__name__}")
    lines = re.split(r"\r\n?|\n", text.removeprefix("\ufeff").replace("\0", " "))
    sheet = find_sheet(lines)
    if sheet and not sheet.is_a_list:
        found = sheet.ranks()
    else:
        found = _listed(lines, sheet.heading_line if sheet else 0)
    ranks = list(islice(found, MAX_CARDS + 1))
    if len(ranks) > MAX_CARDS:
        raise ReplayError(f"there are more than {MAX_CARDS:,} cards, which is the limit")
    return ranks


def _listed(lines: list[str], skip: int) -> Iterator[str]:
    for number, line in enumerate(islice(lines, skip, None), start=skip + 1):
        if line:
            yield from ranks_in(without_comment(line), number)
