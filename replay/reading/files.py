"""A file's text. A workbook becomes tab-separated text, with a line for each row."""

import csv
import io
from typing import BinaryIO

from protocol.text import decode_file, listed, quote
from replay.errors import ReplayError, quoted

_MAX_BYTES = 16 * 2**20
_MAX_UNPACKED = 8 * _MAX_BYTES
_MAX_CELLS = 4_000_000
_ZIP, _OLD_EXCEL = b"PK\3\4", b"\xd0\xcf\x11\xe0"


def read_file(file: BinaryIO, tab: str | None = None) -> tuple[str, list[str]]:
    """The text, and notes on how it was read. `tab` names one sheet of a workbook."""
    data = file.read(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        raise ReplayError(f"the file is larger than the limit of {_MAX_BYTES >> 20} MB")
    if data.startswith((_ZIP, _OLD_EXCEL)):
        return _read_workbook(data, tab)
    if tab is not None:
        raise ReplayError("--sheet is for a workbook, and this file is text")
    return decode_file(data), []


def _read_workbook(data: bytes, tab: str | None) -> tuple[str, list[str]]:
    import zipfile

    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if data.startswith(_ZIP):
            unpacked = sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(data)).infolist())
            if unpacked > _MAX_UNPACKED:
                raise ReplayError(
                    f"the workbook unpacks to over {_MAX_UNPACKED >> 20} MB, the limit"
                )
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if tab is None:
            names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        elif not (names := [name for name in book.sheet_names if name.lower() == tab.lower()]):
            raise ReplayError(f"there is no sheet {quoted(tab)}, only {listed(book.sheet_names)}")
        sheets = [sheet for sheet in map(book.get_sheet_by_name, names) if sheet.end]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ReplayError(
            f"cannot open this as a workbook: {quote(str(error))}. Save it as .xlsx, .ods or CSV,"
            " without a password."
        ) from None
    if not sheets:
        return "", []
    first, *others = sheets
    if (first.total_height + 1) * (first.total_width + 1) > _MAX_CELLS:
        raise ReplayError(f"the sheet spans more than the limit of {_MAX_CELLS:,} cells")
    text = io.StringIO()
    rows = (map(_as_text, row) for row in first.to_python(skip_empty_area=False))
    csv.writer(text, delimiter="\t").writerows(rows)
    if not others:
        return text.getvalue(), []
    note = (
        f"the sheet {quoted(first.name)} was read. To read another, name it with --sheet:"
        f" {listed([sheet.name for sheet in others])}."
    )
    return text.getvalue(), [note]


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # As many digits as a spreadsheet shows.
    # A line break becomes a wide gap, so that each row keeps its number.
    return "  ".join(str(cell).replace("\t", " ").splitlines())
