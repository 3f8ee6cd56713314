"""The lines that may be a sheet's headings."""

import pytest

from protocol.sheets import delimiter_of, lines_of, possible_headings


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t", "|"])
def test_headings_below_titles_have_their_own_line_and_delimiter(delimiter, newline):
    lines = ["\ufeffFriday, at night", "", delimiter * 2, f'Name{delimiter} "Points, in all"', "x"]
    _, headings, _ = possible_headings(lines_of(newline.join(lines)))
    assert headings.line == 4
    assert headings.delimiter == delimiter
    assert headings.cells == ["Name", "Points, in all"]


@pytest.mark.parametrize(
    "headings, delimiter",
    [
        ("Me,Dealer", ","),
        ("Me;Dealer;Bet, in euros", ";"),
        ("Student,ID,Lab 4; part 1", ","),
        ("Last, First\tID", "\t"),
        ('"Last, First, Middle";"ID"', ";"),
        ("Last Name,Username,Lab [Total Pts: 100 Score] |123", ","),
        ("| Me | Dealer |", "|"),
        ("Player's cards;Dealer's cards", ";"),
        ("Cards", ","),
        ("", ","),
    ],
)
def test_the_delimiter_is_found(headings, delimiter):
    assert delimiter_of(headings) == delimiter
