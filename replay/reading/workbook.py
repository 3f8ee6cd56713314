"""The sheets of an .xlsx or .ods workbook as tab-separated text, with a line for each row.

python-calamine reads the values. We survey the XML first, for two things that it does not tell.
It sets aside memory for a sheet's whole rectangle, so the size must be known before it starts. And
it gives a formula with no stored value as an empty cell, as it does an error.
"""

import csv
import io
import string
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache
from typing import Any
from xml.etree.ElementTree import Element, ParseError, fromstring

import python_calamine
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from protocol.text import listed, quote
from replay.errors import ReplayError, quoted

SAVE_IT = "Save it as .xlsx, .ods or CSV, without a password."
_MAX_UNPACKED = 128 * 2**20
_MAX_CELLS = 4_000_000
_NO_VALUE = "#ERROR!"
_LETTERS = 26
# We use no merged ranges. From 0.12, which needs Python 3.11, the library wants to be told so.
_ONLY_VALUES: dict[str, Any] = (
    {"load_merged_cells": False} if hasattr(python_calamine, "MergedCellsNotLoaded") else {}
)


@dataclass
class _Survey:
    """How far a sheet's filled cells reach, and which have no value. Places count from 0."""

    name: str
    height: int = 0
    width: int = 0
    errors: list[tuple[int, int]] = field(default_factory=list)

    def add(self, row: int, column: int) -> None:
        """Note a filled cell, and refuse the sheet as soon as it is too large."""
        self.height = max(self.height, row + 1)
        self.width = max(self.width, column + 1)
        if self.height * self.width > _MAX_CELLS:
            raise ReplayError(
                f"the sheet {quoted(self.name)} spans more than the limit of {_MAX_CELLS:,} cells."
                f" Look for a stray cell in row {row + 1:,}, column {_column_name(column)}."
            )


def sheets_of(data: bytes, tab: str | None) -> dict[str, str]:
    """Give the text of the sheet `tab`, or else of each visible sheet, by name."""
    try:
        return dict(_sheets(data, tab))
    except ReplayError:
        raise
    except (CalamineError, zipfile.BadZipFile, KeyError, ParseError, ValueError) as error:
        raise ReplayError(f"cannot open this workbook: {quote(str(error))}. {SAVE_IT}") from None


def _sheets(data: bytes, tab: str | None) -> Iterator[tuple[str, str]]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(each.file_size for each in archive.infolist()) > _MAX_UNPACKED:
        raise ReplayError(f"the workbook unpacks to over {_MAX_UNPACKED >> 20} MB, the limit")
    # The library loads every sheet of an .ods as it opens it, and those of an .xlsx one by one.
    surveys = _survey_ods(archive) if "content.xml" in archive.namelist() else {}
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for name in _names(book, tab):
        survey = surveys.get(name) or _survey_xlsx(archive, name)
        values = book.get_sheet_by_name(name, **_ONLY_VALUES).to_python(skip_empty_area=False)
        yield name, _as_text([list(map(_cell_as_text, row)) for row in values], survey)


def _names(book: CalamineWorkbook, tab: str | None) -> list[str]:
    if tab is None:
        return [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    names = [name for name in book.sheet_names if name.lower() == tab.lower()]
    if not names:
        raise ReplayError(f"there is no sheet {quoted(tab)}, only {listed(book.sheet_names)}")
    return names


def _as_text(rows: list[list[str]], survey: _Survey) -> str:
    if survey.errors:  # They may lie beyond the values.
        rows += [[] for _ in range(survey.height - len(rows))]
        rows = [row + [""] * (survey.width - len(row)) for row in rows]
    for row, column in survey.errors:
        rows[row][column] = _NO_VALUE
    text = io.StringIO()
    csv.writer(text, delimiter="\t").writerows(rows)
    return text.getvalue()


def _cell_as_text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{Decimal(f'{cell:.15g}'):f}"  # As many digits as a spreadsheet shows.
    # A line break becomes a wide gap, so that each row keeps its number.
    return "  ".join(str(cell).replace("\t", " ").splitlines())


def _survey_xlsx(archive: zipfile.ZipFile, name: str) -> _Survey:
    survey = _Survey(name)
    sheet = fromstring(archive.read(_path_in_xlsx(archive, name)))
    namespace = sheet.tag.removesuffix("worksheet")  # Searching for any, as {*}, is slow.
    number = 0
    for row in sheet.iter(f"{namespace}row"):
        number = int(row.get("r", number + 1))
        column = -1
        for cell in row:
            reference = cell.get("r", "")
            letters = reference.rstrip(string.digits)
            column = _column_number(letters) if letters else column + 1
            if len(cell) == 0:  # It has only a style.
                continue
            at = int(reference[len(letters) :] or number) - 1
            survey.add(at, column)
            kind = cell.get("t")
            has_value = cell.findtext(f"{namespace}v") or kind in ("str", "inlineStr")
            if kind == "e" or (not has_value and cell.find(f"{namespace}f") is not None):
                survey.errors.append((at, column))
    return survey


def _path_in_xlsx(archive: zipfile.ZipFile, name: str) -> str:
    sheets = fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    ids = {sheet.get("name"): _attributes(sheet)["id"] for sheet in sheets}
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.attrib["Target"] for link in links}
    target = targets[ids[name]]
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _survey_ods(archive: zipfile.ZipFile) -> dict[str, _Survey]:
    tables = fromstring(archive.read("content.xml")).iterfind(".//{*}spreadsheet/{*}table")
    return {survey.name: survey for survey in map(_survey_ods_table, tables)}


def _survey_ods_table(table: Element) -> _Survey:
    """Rows and cells that are alike are stored once, with how often they repeat."""
    survey = _Survey(_attributes(table)["name"])
    number = 0
    for row in table.iterfind(".//{*}table-row"):
        rows = int(_attributes(row).get("number-rows-repeated", 1))
        column = 0
        for cell in row:
            said = _attributes(cell)
            columns = int(said.get("number-columns-repeated", 1))
            has_value = "value-type" in said or cell.find("{*}p") is not None
            if has_value or "formula" in said:
                survey.add(number + rows - 1, column + columns - 1)
            if "error" in cell.attrib.values() or ("formula" in said and not has_value):
                survey.errors.append((number, column))
            column += columns
        number += rows
    return survey


def _attributes(element: Element) -> dict[str, str]:
    """Give an element's attributes by their names without the namespace."""
    return {key.rpartition("}")[2]: value for key, value in element.attrib.items()}


@cache
def _column_number(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = number * _LETTERS + ord(letter) - ord("A") + 1
    return number - 1


def _column_name(number: int) -> str:
    before, last = divmod(number, _LETTERS)
    return (_column_name(before - 1) if before else "") + chr(ord("A") + last)
