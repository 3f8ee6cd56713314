"""A file's text. A workbook gives that of the one sheet that holds the night."""

from typing import BinaryIO

from protocol.text import decode_file, listed
from replay.errors import ReplayError
from replay.reading import has_headings

_MAX_BYTES = 16 * 2**20
_ZIP = b"PK\3\4"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def read_file(file: BinaryIO, tab: str | None = None, columns: str | None = None) -> str:
    """Read a text file, or the sheet of a workbook that `tab` names or that holds the night."""
    data = file.read(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        raise ReplayError(f"the file is larger than the limit of {_MAX_BYTES >> 20} MB")
    if data.startswith((_ZIP, _OLD_EXCEL)):
        return _night_in_workbook(data, tab, columns)
    if tab is not None:
        raise ReplayError("--sheet is for a workbook, and this file is text")
    return decode_file(data)


def _night_in_workbook(data: bytes, tab: str | None, columns: str | None) -> str:
    from replay.reading.workbook import SAVE_IT, sheets_of

    if data.startswith(_OLD_EXCEL):
        raise ReplayError(f"this workbook is in an old format, or is locked. {SAVE_IT}")
    texts = {name: text for name, text in sheets_of(data, tab).items() if text.strip()}
    nights = list(texts)
    if len(nights) > 1:
        nights = [name for name in nights if has_headings(texts[name], columns)] or nights
    if len(nights) > 1:
        raise ReplayError(f"which sheet holds the night? Name one with --sheet: {listed(nights)}")
    return texts[nights[0]] if nights else ""
