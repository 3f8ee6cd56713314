import pytest

from protocol.text import decode_file, encoding_of, table

WESTERN = ["", "£5", "bet £5", "½", "…x", "€10 8 vs K Q", "Name,Grade\nJosé Müller,9\n", "x='é'"]
BEYOND = ["A♠", "A♠ K♥ 8♦ 7♦ 4♣ 9♠ 2♥ Q♣ 5♦ 6♠", "张伟,9\n", "Иван,3", "🂡 🂮"]


@pytest.mark.parametrize("text", WESTERN + BEYOND)
def test_unicode_is_read_however_short_it_is(text):
    assert decode_file(text.encode()) == text
    for encoding in "utf-8", "utf-16-le", "utf-16-be":
        assert decode_file(f"\ufeff{text}".encode(encoding)) == text


@pytest.mark.parametrize("text", [*WESTERN, pytest.param("x\n" * 100_000 + "é", id="late")])
def test_windows_1252_is_read(text):
    assert decode_file(text.encode("cp1252")) == text


def test_the_encoding_is_named():
    names = [encoding_of("é".encode(each)) for each in ("utf-8", "utf-8-sig", "cp1252", "utf-16")]
    assert names == ["utf_8", "utf_8", "cp1252", "utf_16"]


def test_bytes_that_are_no_text_are_replaced():
    assert decode_file(b"a\x81b") == "a\ufffdb"


def test_a_table_lines_up():
    rows = [("Name", "Grade", ""), ("{Bo}", 7, "late")]
    assert table(rows, right={1}, indent=" ") == [" Name  Grade", " {Bo}      7  late"]
    assert table([]) == []
