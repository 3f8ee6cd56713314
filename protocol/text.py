"""Other people's text: decoding it as they saved it, and showing it as plain text."""

from collections.abc import Sequence

_ENCODINGS = ["utf_8", "cp1252", "utf_16", "utf_16_le", "utf_16_be"]
_QUOTE_LENGTH = 60
# Not printable to Python, yet part of ordinary names: no-break and ideographic spaces, joiners.
_IN_NAMES = "\u00a0\u3000\u200c\u200d"


def encoding_of(data: bytes) -> str:
    """The first of UTF-8, Windows-1252 and UTF-16 in which a file's bytes read as text."""
    from charset_normalizer import from_bytes

    # Almost any bytes read as UTF-16, but a real file in it has a zero byte in each line end.
    allowed = _ENCODINGS if b"\0" in data else _ENCODINGS[:2]
    matches = from_bytes(data, cp_isolation=allowed, threshold=1, preemptive_behaviour=False)
    # The library's own favourite can read a UTF-8 "£5" as "Â£5", so our order comes first.
    names = (match.encoding for match in matches)
    return min(names, key=lambda name: (name != "utf_8", name != "cp1252"), default="utf_8")


def decode_file(data: bytes) -> str:
    """The text of a file, without its byte order mark. Bytes that are no text become U+FFFD."""
    return data.decode(encoding_of(data), errors="replace").removeprefix("\ufeff")


def printable(text: str | bytes, keep: str = "") -> str:
    """`text` with undecodable bytes and control characters, bar those in `keep`, as escapes."""
    if isinstance(text, bytes):
        text = text.decode(errors="backslashreplace")
    if text.isprintable():
        return text
    keep += _IN_NAMES
    return "".join(c if c.isprintable() or c in keep else ascii(c)[1:-1] for c in text)


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 3] + "..."


def quote(text: str | bytes) -> str:
    """`text` made printable and short, in quotation marks."""
    return f'"{shorten(printable(text), _QUOTE_LENGTH)}"'


def count(number: int, noun: str) -> str:
    """`1 game`, `10,000 games`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str], most: int = 10) -> str:
    """`a; b and 3 more`, made printable. A name may hold a comma."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return printable("; ".join(names[:most])) + more
