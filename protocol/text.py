"""Other people's text: decoding it as they saved it, and showing it as plain text."""

from collections.abc import Container, Iterable, Sequence

_QUOTE_LENGTH = 60
# Not printable to Python, yet part of ordinary names: no-break and ideographic spaces, joiners.
_IN_NAMES = "\u00a0\u3000\u200c\u200d"


def encoding_of(data: bytes) -> str:
    """Name a file's encoding: `utf_8`, `cp1252`, or `utf_16` if it has a byte order mark."""
    from charset_normalizer import from_bytes

    # With an empty sample, the library goes by what decodes and not by how much the result looks
    # like prose. By its looks, a UTF-8 "£5" would be read as "Â£5".
    match = from_bytes(
        data,
        cp_isolation=["utf_8", "cp1252", "utf_16"],
        steps=1,
        chunk_size=0,
        preemptive_behaviour=False,
    ).best()
    return match.encoding if match else "utf_8"


def decode_file(data: bytes) -> str:
    """Return a file's text, without its byte order mark. Bytes that are no text become U+FFFD."""
    return data.decode(encoding_of(data), errors="replace").removeprefix("\ufeff")


def table(
    rows: Iterable[Sequence[object]], right: Container[int] = (), indent: str = ""
) -> list[str]:
    """Lay out rows of equal length as lines of text, with two spaces between the columns.

    The columns whose numbers are in `right`, counted from 0, are aligned to the right.
    """
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    layout = "  ".join(
        f"{{:{'>' if at in right else '<'}{width}}}" for at, width in enumerate(widths)
    )
    return [(indent + layout.format(*row)).rstrip() for row in cells]


def printable(text: str | bytes, keep: str = "") -> str:
    """Write undecodable bytes and control characters as escapes, except for those in `keep`."""
    if isinstance(text, bytes):
        text = text.decode(errors="backslashreplace")
    if text.isprintable():
        return text
    keep += _IN_NAMES
    return "".join(c if c.isprintable() or c in keep else ascii(c)[1:-1] for c in text)


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 3] + "..."


def quote(text: str | bytes) -> str:
    """Make text printable and short, and put it in quotation marks."""
    return f'"{shorten(printable(text), _QUOTE_LENGTH)}"'


def count(number: int, noun: str) -> str:
    """Write a number with its noun, as in `1 game` and `10,000 games`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def span(least: int, most: int) -> str:
    """Write a range as "4 to 9", or as "4" if that is all of it."""
    return str(least) if least == most else f"{least} to {most}"


def listed(names: Sequence[str], most: int = 10) -> str:
    """Join names as in `a; b and 3 more`, made printable. A name may hold a comma."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return printable("; ".join(names[:most])) + more
