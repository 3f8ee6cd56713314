"""Gradebook exports as people save them."""

import pytest

from dealer.faults import InputError
from tests.course.lms.support import EXPORTS, gradebook, imported


@pytest.mark.parametrize("lms", EXPORTS)
def test_an_export_that_has_been_through_a_spreadsheet(lms):
    header, rest = EXPORTS[lms].split("\n", 1)
    book = gradebook(f"sep=,\nLab 4 grades\n\n{header.upper()}\n{rest}\n,,\nTotal\n")
    assert [row.id for row in book.export.rows] == [
        row.id for row in gradebook(EXPORTS[lms]).export.rows
    ]


@pytest.mark.parametrize("lms", EXPORTS)
@pytest.mark.parametrize(
    "encoding, separator",
    [("utf-8-sig", ","), ("cp1252", ";"), ("utf-16", "\t"), ("utf-16-be", "\t")],
)
def test_the_import_is_the_same_however_the_export_was_saved(lms, encoding, separator):
    text = EXPORTS[lms].replace("§", "").replace(",", separator).replace(f"{separator} ", ", ")
    data = text.encode(encoding)
    assert imported(data, "97") == imported(EXPORTS[lms], "97")


@pytest.mark.parametrize(
    "name, encoding", [("Иван Петров", "cp1251"), ("山田 太郎　丁", "shift_jis")]
)
def test_an_export_that_is_not_unicode_keeps_its_ids(name, encoding):
    export = gradebook(f"Student,ID,Lab 4 (1)\n{name},7,\n".encode(encoding)).export
    assert export.rows[0].id == "7"


def test_cells_that_are_padded_long_or_of_several_lines():
    lines = "Student , ID,Notes,Lab 4 (1)", 'Bo,2,"a\r""b""",', f' "Lee, Ann" , 1 ,{"x" * 200_000},'
    rows = gradebook("\r".join(lines)).export.rows
    assert [(row.name, row.id, row.line.number) for row in rows] == [
        ("Bo", "2", 2),
        ("Lee, Ann", "1", 4),
    ]


@pytest.mark.parametrize("rest", ['"a,1,\n"b",2,', '"a,1,\nb,2,', '"a,1,'])
def test_a_stray_quotation_mark_loses_no_student(rest):
    with pytest.raises(InputError, match="line 3: a quotation mark is not closed"):
        gradebook(f"Student,ID,Lab 4 (1)\nc,3,\n{rest}")
