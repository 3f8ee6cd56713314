"""Workbooks."""

import datetime
import json
import random
import warnings

import openpyxl
import pytest
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

from tests.replay import nights
from tests.replay.croupier import AMERICAN, deal_rounds
from tests.support import BIN, execute, write, zipped

CALCEXT = "urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0"
NIGHT = [["Me", "Dealer", "Bet"], ["10 8", "K Q", 25]]


def run(file, *options):
    return nights.run(file, "--json", *options)


def review(file, *options):
    done = run(file, *options)
    assert done.returncode == 0
    assert done.stderr == ""
    return json.loads(done.stdout)["review"]


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("night.xlsx")
    return "night.xlsx"


def ods_cell(value):
    if str(value).startswith("="):
        return TableCell(formula=f"of:{value}")
    if value == "#DIV/0!":  # As LibreOffice saves it.
        cell = TableCell(formula="of:=1/0", valuetype="string", stringvalue="")
        cell.setAttrNS(CALCEXT, "value-type", "error")
    elif isinstance(value, str):
        cell = TableCell(valuetype="string")
    else:
        cell = TableCell(valuetype="float", value=value)
    cell.addElement(P(text=str(value)))
    return cell


def ods(rows):
    book = OpenDocumentSpreadsheet()
    table = Table(name="Night")
    for values in rows:
        row = TableRow()
        table.addElement(row)
        for value in values:
            row.addElement(ods_cell(value))
    book.spreadsheet.addElement(table)
    book.save("night.ods")
    return "night.ods"


def test_a_night_with_splits_gives_one_verdict_as_lines_and_as_a_workbook():
    dice = random.Random(7)
    seats = deal_rounds(dice, AMERICAN, rounds=60, sloppiness=0.3)
    night = [(seat, dice.choice([10, 12.5, 50])) for seat in seats]
    assert sum(len(seat.hands) > 1 for seat in seats) >= 4
    lines = "# Friday\n" + "".join(f"{seat} bet {bet}\n" for seat, bet in night)
    rows = [["Hand", "Player", "Dealer", "Bet", "Net"]] + [
        [number, seat.mine, seat.theirs, bet, seat.gain * bet]
        for number, (seat, bet) in enumerate(night, start=1)
    ]
    files = write("night.txt", lines), xlsx(Night=rows), ods(rows)
    typed, *kept = (review(file, "--table", AMERICAN.sign) for file in files)
    assert kept == [typed, typed]
    assert typed["rounds"] == 60
    assert typed["result"] == sum(seat.gain * bet for seat, bet in night)
    assert typed["mistakes"]


def test_cells_as_a_spreadsheet_holds_them():
    rows = [
        [],
        [None, "Friday night"],
        [None, "Date", "First\ncard", "P2", "P3", "Dealer", "Double", "Bet"],
        [None, datetime.date(2024, 3, 15), 6, 5.0, 9, "K 8", True, 0.1 + 0.2],
        [None, datetime.time(21, 30), 10, 2, 0, "9 10", False, 1000],
    ]
    found = review(xlsx(Night=rows), "--columns", "player=First card+P2+P3")
    assert found["result"] == -999.4
    assert [each["line"] for each in found["mistakes"]] == [5]


@pytest.mark.parametrize("save", [lambda rows: xlsx(Night=rows), ods], ids=["xlsx", "ods"])
@pytest.mark.parametrize("broken", ["#DIV/0!", "=Z1"])
def test_an_error_or_a_formula_without_a_value_is_not_an_empty_cell(save, broken):
    rows = [["Dealer", "Balance", "P1", "P2", "P3"], ["K 9", broken, 10, 2, 9]]
    assert review(save(rows), "--bet", 20)["result"] == 20
    done = run(save([*rows, ["K 9", 5, 10, 2, broken], [broken]]), "--bet", 20)
    assert done.returncode == 2
    assert done.stderr.startswith("Error: lines 3, 4: ")


def test_the_sheet_with_the_night_is_found_or_asked_for():
    assert review(xlsx(Empty=[], About=[["Exported on Friday"]], Night=NIGHT))["result"] == -25
    book = xlsx(About=[["Two nights"]], Friday=NIGHT, Saturday=NIGHT + NIGHT[1:])
    assert "Name one with --sheet: Friday; Saturday" in run(book).stderr
    assert review(book, "--sheet", "saturday")["result"] == -50
    assert "no sheet 'Day', only About; Friday; Saturday" in run(book, "--sheet", "Day").stderr


@pytest.mark.parametrize(
    "make, said",
    [
        (lambda: xlsx(Night=[]), "holds no cards"),
        (lambda: xlsx(Night=[*NIGHT, [datetime.date(2024, 10, 8), "K Q", 5]]), "line 3"),
        (lambda: xlsx(Night=[[], *[[]] * 4000, {"AMJ": "x"}]), "limit of 4,000,000 cells"),
        (lambda: write("night.xlsx", zipped({"a.txt": "10 8 vs K Q"})), "cannot open this"),
        (lambda: write("night.xlsx", b"PK\3\4 and no more"), "cannot open this"),
        (lambda: write("night.txt", " " * (2**24 + 1)), "limit of 16 MB"),
    ],
    ids=["empty", "a hand turned into a date", "too wide", "a zip", "cut short", "too large"],
)
def test_a_file_that_cannot_be_used_is_refused(make, said):
    done = run(make())
    assert done.returncode == 2
    assert done.stdout == ""
    assert said in done.stderr


def xlsx_with_a_stray_cell(place):
    book = openpyxl.Workbook()
    for row in NIGHT:
        book.active.append(row)
    book.active[place] = "x"
    book.save("night.xlsx")
    return "night.xlsx"


def ods_with_a_stray_cell():
    book = OpenDocumentSpreadsheet()
    table = Table(name="Night")
    for empty_rows, empty_cells in (1, 1), (1_000_000, 16_000):
        gap = TableRow(numberrowsrepeated=empty_rows)
        gap.addElement(TableCell())
        row = TableRow()
        row.addElement(TableCell(numbercolumnsrepeated=empty_cells))
        row.addElement(ods_cell("x"))
        table.addElement(gap)
        table.addElement(row)
    book.spreadsheet.addElement(table)
    book.save("night.ods")
    return "night.ods"


@pytest.mark.parametrize(
    "make, place",
    [
        (lambda: xlsx_with_a_stray_cell("Z1048576"), "row 1,048,576, column Z"),
        (lambda: xlsx_with_a_stray_cell("XFD1048576"), "row 1,048,576, column XFD"),
        (ods_with_a_stray_cell, "row 1,000,003, column WQK"),
    ],
    ids=["far down", "in the last corner", "ods"],
)
def test_a_stray_cell_is_named_before_the_sheet_is_loaded(make, place):
    """No machine has the memory to load the last two, so a process of its own would abort."""
    done = execute(BIN / "blackjack-replay", make())
    assert done.returncode == 2
    assert place in done.stderr


def test_a_workbook_is_read_without_a_warning():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert review(xlsx(Night=NIGHT))["result"] == -25
