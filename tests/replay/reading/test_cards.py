import pytest
from hypothesis import given
from hypothesis import strategies as st

from replay import ReplayError
from replay.reading import read

SHEET = 'Friday night,,\n\nRound,Card,Note\n1,A,\n1,10,"so, close"\n,,\n1,K,"two\nlines"\n2,J,7\n'


def read_cards(text):
    return read(text).ranks


@pytest.mark.parametrize(
    "text",
    [
        "ATKJ",
        "a t k j",
        "A,10,K,J",
        "A10KJ",
        "A;10\tK\r\nJ\r",
        "AS 10h K♦ Jc",
        "AsThK♦\ufe0fJc",
        "♠A ♥10 K ♦ J♣",
        "ace, ten, King of Hearts, Jack",
        "ACE OF SPADES 10 of clubs king♥ jack",
        '["A", "10", \'K\', “J”]',
        "# 2 decks, cards\nA 10 # then 5\n\nK\u00a0J",
        "card\nA\n10\nK\nJ",
        "Cards,,\nA,10,K\nJ,,",
        ",Card #,card\n2,2,A\n3,3,10\n4,4,K\n5,5,J",
        "Cards:\nA, 10\nK, J",
        SHEET,
        SHEET.replace(",", ";"),
        SHEET.replace(",", "\t"),
        "Cards\n#,Rank,Suit\n1,A,spades\n# a pause\n2,10,hearts\n3,K,clubs\n4,J,clubs",
        "n,card,note\n1,A,\0\n#N/A,10\n#REF!,K\n#skip this\n4,J",
        "card,suit\nAS,s\n10H,h\ncard,suit\nking,d\nJC,c",
        "sep=;\nround;cards\n1;A 10 K\n2;J",
    ],
)
def test_these_are_the_same_cards(text):
    assert read_cards(text) == ["A", "10", "K", "J"]


@pytest.mark.parametrize(
    "text, place",
    [
        ("A 1 K", "line 1, column 3"),
        ("A\nK 11", "line 2, column 3"),
        ("A\n#N/A\nK", "line 2, column 1"),
        ("Round,Cards,,\n1,A,10,K", "line 2"),
        ("Card,Dealer card\nA,10", "line 2"),
        ("Cards,A\n10,K", "line 1"),
        ("Card #,Value\n2,A", "line 1"),
        ("card\nA\n25", "line 3"),
        ("n,card\n1,A\n\nCount,4", "line 4"),
        ("ten, a king", "line 1, column 6"),
        ("Kat\nA", "line 1, column 1"),
        ("A X", "line 1, column 3"),
        ("ATKJ2345X678", "line 1, column 9"),
        ("A 100", "line 1, column 3"),
        ("A, ♠", "line 1, column 4"),
        ("A of", "line 1, column 3"),
        ("Task\nA K", "line 1, column 1"),
        ("Jacks\nA K", "line 1, column 1"),
        ("Friday night\nA K", "line 1, column 1"),
        ("cards,A,K\n2,3", "line 1, column 1"),
        ("Q4\ncard\nA", "line 2, column 1"),
        ("n,card\n1,A\n22,11", "line 3"),
        ("n,card\n1,25", "line 2"),
        ("n,card\n1,A\n2,", "line 3"),
        ("n,card\n1,A,K", "line 2"),
        ("n,card\n1,A\n#2,K", "line 3"),
        ('card,note\nA,"oops\nK,fine\n', "line 2"),
        ('card,note\nA,"oops\nK,\n', "line 2"),
    ],
)
def test_what_is_not_clearly_cards_is_refused_with_its_place(text, place):
    with pytest.raises(ReplayError, match=f"^{place}[:,]"):
        read_cards(text)


@pytest.mark.parametrize("text", ["card,rank\n1,A\n2,10", "card,rank\nAS,A\n10H,10"])
def test_of_two_columns_of_cards_one_must_be_named(text):
    with pytest.raises(ReplayError, match=r'^line 1: .*--columns "card=rank"'):
        read(text)
    assert read(text, columns="card=rank").ranks == ["A", "10"]


def test_the_limit():
    assert len(read_cards("A" * 100_000)) == 100_000
    with pytest.raises(ReplayError, match="100,000"):
        read_cards("A" * 100_001)
    with pytest.raises(ReplayError, match="500,000 lines"):
        read_cards("#\n" * 500_001)


@pytest.mark.parametrize("filler", [",", ",\n", "," * 999 + "\n"], ids=["row", "rows", "both"])
def test_empty_cells_change_neither_the_cards_nor_the_line_numbers(filler):
    sheet = "card,note\nA," + filler * (100_000 // len(filler)) + "\n"
    assert read_cards(sheet + "K") == ["A", "K"]
    with pytest.raises(ReplayError, match=f"^line {sheet.count(chr(10)) + 1}: .*outside"):
        read_cards(sheet + "K" + "," * 5000 + "Q")


@given(st.lists(st.sampled_from(["card", "10", *'A1K♠,;"#\n\r\0\x1b\u212a\u017f ']) | st.text()))
def test_any_text_gives_cards_or_printable_lines(pieces):
    try:
        ranks = read_cards("".join(pieces))
    except ReplayError as error:
        assert str(error).replace("\n", "").isprintable()
    else:
        assert set(ranks) <= {*"A23456789JQK", "10"}
