"""A file's text. Each sheet of a workbook becomes tab-separated text, with a line for each row."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from decimal import Decimal
from typing import BinaryIO
from xml.etree.ElementTree import Element, ParseError, fromstring

from protocol.text import decode_file, listed, quote
from replay.errors import ReplayError, quoted
from replay.reading import has_headings

_MAX_BYTES = 16 * 2**20
_MAX_UNPACKED = 8 * _MAX_BYTES
_MAX_CELLS = 4_000_000
_ZIP, _OLD_EXCEL = b"PK\3\4", b"\xd0\xcf\x11\xe0"
_SAVE_IT = "Save it as .xlsx, .ods or CSV, without a password."
_NO_VALUE = "#ERROR!"


def read_file(file: BinaryIO, tab: str | None = None, columns: str | None = None) -> str:
    """Read a text file, or the sheet of a workbook that `tab` names or that holds the night."""
    data = file.read(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        raise ReplayError(f"the file is larger than the limit of {_MAX_BYTES >> 20} MB")
    if data.startswith(_OLD_EXCEL):
        raise ReplayError(f"this workbook is in an old format, or is locked. {_SAVE_IT}")
    if not data.startswith(_ZIP):
        if tab is not None:
            raise ReplayError("--sheet is for a workbook, and this file is text")
        return decode_file(data)
    from python_calamine import CalamineError

    try:
        texts = {name: text for name, text in _sheets(data, tab) if text.strip()}
    except (CalamineError, zipfile.BadZipFile, KeyError, ParseError) as error:
        raise ReplayError(f"cannot open this workbook: {quote(str(error))}. {_SAVE_IT}") from None
    nights = [name for name in texts if len(texts) > 1 and has_headings(texts[name], columns)]
    if len(nights := nights or list(texts)) > 1:
        raise ReplayError(f"which sheet holds the night? Name one with --sheet: {listed(nights)}")
    return texts[nights[0]] if nights else ""


def _sheets(data: bytes, tab: str | None) -> Iterator[tuple[str, str]]:
    """Give the name and the text of the sheet `tab`, or else of each visible sheet."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(each.file_size for each in archive.infolist()) > _MAX_UNPACKED:
        raise ReplayError(f"the workbook unpacks to over {_MAX_UNPACKED >> 20} MB, the limit")
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    if tab is None:
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    elif not (names := [name for name in book.sheet_names if name.lower() == tab.lower()]):
        raise ReplayError(f"there is no sheet {quoted(tab)}, only {listed(book.sheet_names)}")
    find_errors = _errors_in_ods if "content.xml" in archive.namelist() else _errors_in_xlsx
    for name in names:
        # The library gives an error, and a formula with no stored value, as an empty cell.
        sheet, errors = book.get_sheet_by_name(name), list(find_errors(archive, name))
        height, width = (1 + max(each) for each in zip(sheet.end or (0, 0), *errors, strict=True))
        if height * width > _MAX_CELLS:
            raise ReplayError(f"the sheet spans more than the limit of {_MAX_CELLS:,} cells")
        rows = [list(map(_as_text, row)) for row in sheet.to_python(skip_empty_area=False)]
        rows += [[] for _ in range(height - len(rows))]
        for row, column in errors:
            rows[row] += [""] * (width - len(rows[row]))
            rows[row][column] = _NO_VALUE
        text = io.StringIO()
        csv.writer(text, delimiter="\t").writerows(rows)
        yield name, text.getvalue()


def _errors_in_xlsx(archive: zipfile.ZipFile, name: str) -> Iterator[tuple[int, int]]:
    """Find the row and column of each cell that holds an error, or a formula with no value."""
    sheets = fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    ids = {sheet.get("name"): _attributes(sheet)["id"] for sheet in sheets}
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = {link.get("Id"): link.attrib["Target"] for link in links}[ids[name]]
    path = target[1:] if target.startswith("/") else f"xl/{target}"
    number = 0
    for row in fromstring(archive.read(path)).iterfind(".//{*}row"):
        number, column = int(row.get("r", number + 1)), 0
        for cell in row:
            letters = re.sub("[^A-Z]", "", cell.get("r", ""))[::-1]
            column = sum((ord(c) - 64) * 26**at for at, c in enumerate(letters)) or column + 1
            has_value = cell.findtext("{*}v") or cell.get("t") in ("str", "inlineStr")
            if cell.get("t") == "e" or (cell.find("{*}f") is not None and not has_value):
                yield number - 1, column - 1


def _errors_in_ods(archive: zipfile.ZipFile, name: str) -> Iterator[tuple[int, int]]:
    """Find the row and column of each cell that holds an error, or a formula with no value."""
    tables = fromstring(archive.read("content.xml")).iterfind(".//{*}spreadsheet/{*}table")
    number = 0
    for row in {_attributes(each)["name"]: each for each in tables}[name].iterfind(
        ".//{*}table-row"
    ):
        column = 0
        for cell in row:
            said = _attributes(cell)
            has_value = "value-type" in said or cell.find("{*}p") is not None
            if "error" in cell.attrib.values() or ("formula" in said and not has_value):
                yield number, column
            column += int(said.get("number-columns-repeated", 1))
        number += int(_attributes(row).get("number-rows-repeated", 1))


def _attributes(element: Element) -> dict[str, str]:
    return {key.rpartition("}")[2]: value for key, value in element.attrib.items()}


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{Decimal(f'{cell:.15g}'):f}"  # As many digits as a spreadsheet shows.
    # A line break becomes a wide gap, so that each row keeps its number.
    return "  ".join(str(cell).replace("\t", " ").splitlines())
