"""Other people's text: decoding it as they saved it, and showing it without harm."""

import codecs
from collections.abc import Sequence

_QUOTE_LENGTH = 60
# Not printable to Python, yet part of ordinary names: no-break and ideographic spaces, joiners.
_HARMLESS = "\u00a0\u3000\u200c\u200d"


def decode_file(data: bytes) -> str:
    """The text of a file saved as UTF-8, UTF-16 or Windows-1252."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    if b"\0" in data[:2]:
        return data.decode("utf-16-le" if data[0] else "utf-16-be", errors="replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")


def harmless(text: str | bytes, keep: str = "") -> str:
    """`text` with undecodable bytes and control characters, bar those in `keep`, as escapes."""
    if isinstance(text, bytes):
        text = text.decode(errors="backslashreplace")
    if text.isprintable():
        return text
    keep += _HARMLESS
    return "".join(c if c.isprintable() or c in keep else ascii(c)[1:-1] for c in text)


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 3] + "..."


def quote(text: str | bytes) -> str:
    """`text` made harmless and short, in quotation marks."""
    return f'"{shorten(harmless(text), _QUOTE_LENGTH)}"'


def count(number: int, noun: str) -> str:
    """`1 game`, `10,000 games`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str], most: int = 10) -> str:
    """`a; b and 3 more`, made harmless. A name may hold a comma."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return harmless("; ".join(names[:most])) + more
