"""Workbooks."""

import datetime
import json
import random
import re

import openpyxl
import pytest
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

from tests.replay import nights
from tests.replay.croupier import FIVE_TABLES, deal_rounds
from tests.support import write, zipped

CALCEXT = "urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0"
NIGHT = [["Me", "Dealer", "Bet"], ["10 8", "K Q", 25]]


def run(file, *options):
    return nights.run(file, "--json", *options)


def review(file, *options):
    done = run(file, *options)
    assert (done.returncode, done.stderr) == (0, "")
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
    book, table = OpenDocumentSpreadsheet(), Table(name="Night")
    for values in rows:
        table.addElement(row := TableRow())
        for value in values:
            row.addElement(ods_cell(value))
    book.spreadsheet.addElement(table)
    book.save("night.ods")
    return "night.ods"


def test_a_night_with_splits_gives_one_verdict_as_lines_and_as_a_workbook():
    dice, rules = random.Random(7), FIVE_TABLES[1]
    seats = list(deal_rounds(dice, rules, rounds=60, sloppiness=0.3))
    night = [(seat, dice.choice([10, 12.5, 50])) for seat in seats]
    assert sum(len(seat.hands) > 1 for seat in seats) >= 4
    lines = "# Friday\n" + "".join(f"{seat} bet {bet}\n" for seat, bet in night)
    rows = [["Hand", "Player", "Dealer", "Bet", "Net"]] + [
        [number, seat.mine, seat.theirs, bet, seat.gain * bet]
        for number, (seat, bet) in enumerate(night, start=1)
    ]
    files = write("night.txt", lines), xlsx(Night=rows), ods(rows)
    typed, *kept = (review(file, "--table", rules.sign) for file in files)
    assert kept == [typed, typed]
    assert (typed["rounds"], typed["result"]) == (60, sum(seat.gain * bet for seat, bet in night))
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
    assert (found["result"], [each["line"] for each in found["mistakes"]]) == (-999.4, [5])


@pytest.mark.parametrize("save", [lambda rows: xlsx(Night=rows), ods], ids=["xlsx", "ods"])
@pytest.mark.parametrize("broken", ["#DIV/0!", "=Z1"])
def test_an_error_or_a_formula_without_a_value_is_not_an_empty_cell(save, broken):
    rows = [["Dealer", "Balance", "P1", "P2", "P3"], ["K 9", broken, 10, 2, 9]]
    assert review(save(rows), "--bet", 20)["result"] == 20
    done = run(save([*rows, ["K 9", 5, 10, 2, broken], [broken]]), "--bet", 20)
    assert done.returncode == 2
    assert re.findall(r"line (\d):", done.stderr) == ["3", "4"]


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
    assert (done.returncode, done.stdout) == (2, "")
    assert said in done.stderr
