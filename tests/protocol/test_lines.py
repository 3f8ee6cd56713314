import pytest
from hypothesis import given
from hypothesis import strategies as st

from protocol import messages as m
from protocol.cards import Card
from protocol.replies import Lines, counts_in, lines_of, parse_reply, parse_working
from protocol.rules import Rules
from protocol.text import decode_file, printable


@pytest.mark.parametrize(
    "message, line",
    [
        (m.GREETING, b"slackjack 1"),
        (m.SHUFFLE, b"shuffle"),
        (m.Deal(Card("10", "diamonds", 10)), b"card 10 diamonds"),
        (m.QUESTION, b"hit or stand?"),
        (m.Reward(-10), b"reward -10"),
        (m.Reward(0), b"reward 0"),
        (m.Reward(50), b"reward 50"),
        (
            m.Announcement(Rules(19, 50, -5, 30)),
            b"rules target 19 bust -5 exactly 50 shuffle_at 30",
        ),
        (m.TELL_LEFT, b"tell left"),
        (
            m.Ask("search", (10, 1), (0, *[0] * 9, 2)),
            b"ask search left 0 0 0 0 0 0 0 0 0 2 hand 10 1",
        ),
        (m.Note("all  steps hold"), b"note all  steps hold"),
        (m.Error("no reply"), b"error no reply"),
        (m.End(2, -20), b"end 2 -20"),
        (m.Message("endless news"), b"endless news"),
    ],
)
def test_messages_and_their_lines(message, line):
    assert message.line == line + b"\n"
    for ending in b"\n", b"\r\n", b"":
        parsed = m.parse_message(line + ending)
        assert (type(parsed), vars(parsed)) == (type(message), vars(message))


def replies(chunks):
    lines = Lines()
    found = []
    for chunk in [*chunks, b""]:
        lines.feed(chunk)
    for line in lines:
        if len(line) > 1024:
            return [*found, "too long"]
        found.append(parse_reply(line))
    return found


def test_case_spaces_crlf_a_bom_and_blank_lines_make_no_difference():
    data = b"\xef\xbb\xbfHIT\r\n\r\n  \n\t Stand \nh\nS\nquit\nstay\nhit me\n\xb7\nhit"
    assert replies([data]) == ["hit", "stand", "hit", "stand", "quit", None, None, None, "hit"]


def test_a_line_may_have_1024_bytes():
    assert replies([b"hit".ljust(1024) + b"\r\n"]) == ["hit"]
    assert replies([b"hit\n" + b"hit".ljust(1025)]) == ["hit", "too long"]


@given(st.lists(st.sampled_from([b"hit", b"s", b"\n", b"\r\n", b"\xef\xbb\xbf", b" " * 512])))
def test_replies_read_the_same_whole_and_byte_by_byte(pieces):
    data = b"".join(pieces)
    assert replies([data]) == replies([bytes([byte]) for byte in data])


def test_control_characters_are_made_printable():
    assert printable(b"\x1b[2J\xb7\x07") == r"\x1b[2J\xb7\x07"
    assert printable("Zoë\u202e\n") == r"Zoë\u202e\n"


def test_a_report_of_the_counts_is_ten_whole_numbers():
    counts = counts_in(dict([parse_working(b" Left 4 4 4 4 4 4 4 4 -2  16 ")]))
    assert counts == (0, 4, 4, 4, 4, 4, 4, 4, 4, -2, 16)
    for line in b"left", b"left" + b" 4" * 9, b"left" + b" 4" * 11, b"left" + b" 4.0" * 10:
        assert parse_working(line) is None


def test_working_is_kept_by_name_and_can_be_relayed():
    working = dict(map(parse_working, [b"mean 1.5E1", b"SUM 17  Soft", b"pays None", b"search"]))
    assert working == {"sum": "17 Soft", "pays": "None", "mean": "1.5E1", "search": ""}
    assert dict(map(parse_working, lines_of(working).splitlines())) == working


@pytest.mark.parametrize("text", ["bet £5", "€10 8 vs K Q", "Name,Grade\nJosé Müller,9\n", "x='é'"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_short_file_is_not_taken_for_another_encoding(text, encoding):
    assert decode_file(text.encode(encoding)) == text
