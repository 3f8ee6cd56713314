"""The names in a zip. An old tool writes them in its country's code page, without saying so."""

import re
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from math import inf

_UTF8_FLAG = 0x800
_UNICODE_PATH_FIELD = 0x7075
_SAMPLE_BYTES = 20_000
# A tie goes to the earlier one. Korean comes before Chinese, since it also reads well as Chinese.
_CODE_PAGES = {
    **dict.fromkeys(("cp437", "cp850", "cp1252", "cp852"), ("LATIN",)),
    "cp866": ("CYRILLIC",),
    "euc_kr": ("HANGUL",),
    "gb2312": ("CJK",),
    "cp932": ("CJK", "HIRAGANA", "KATAKANA"),
    "cp950": ("CJK",),
    "gbk": ("CJK",),
}


def zip_names(entries: Sequence[zipfile.ZipInfo]) -> list[tuple[str, bool]]:
    """Each entry's name, and whether its encoding was guessed."""
    names = [_name_or_bytes(entry) for entry in entries]
    unknown = {part for name in names if isinstance(name, bytes) for part in name.split(b"/")}
    sample = [part for part in sorted(unknown) if not part.isascii()]
    page = min(_CODE_PAGES, key=lambda page: _oddness(b"/".join(sample), page))
    return [(name, False) if isinstance(name, str) else (name.decode(page), True) for name in names]


def _name_or_bytes(entry: zipfile.ZipInfo) -> str | bytes:
    name = entry.orig_filename.partition("\0")[0]
    if entry.flag_bits & _UTF8_FLAG or name.isascii():
        return name
    raw, extra, place = name.encode("cp437"), entry.extra, 0
    while place + 4 <= len(extra):  # WinZip and others add the name in UTF-8.
        kind, size = struct.unpack_from("<HH", extra, place)
        field, place = extra[place + 4 : place + 4 + size], place + 4 + size
        if kind == _UNICODE_PATH_FIELD and field[1:5] == struct.pack("<I", zlib.crc32(raw)):
            return field[5:].decode(errors="replace").partition("\0")[0]
    with suppress(UnicodeError):  # macOS writes UTF-8 without saying so.
        return raw.decode()
    return raw


def _oddness(names: bytes, page: str) -> float:
    """How much of the text does not look like names in that code page's languages."""
    try:
        text = names.decode(page)[:_SAMPLE_BYTES]
    except UnicodeError:
        return inf
    scripts = _CODE_PAGES[page]
    odd = sum(
        not unicodedata.name(letter, "").startswith(scripts) or letter == "ƒ"
        for letter in text
        if not letter.isascii()
    )
    for word in re.findall(r"[^\W\d_]+", text):
        foreign = sum(not letter.isascii() for letter in word)
        if scripts == ("LATIN",):  # Accents are few, and capitals are at the start.
            odd += foreign >= 2 and 2 * foreign >= len(word)
            odd += sum(a.islower() and b.isupper() and not b.isascii() for a, b in pairwise(word))
        else:
            odd += 0 < foreign < len(word)
    return odd
