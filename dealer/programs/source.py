"""What one file's name and text tell about it.

Anyone can write these files, so every pattern here must take time in proportion to the text.
"""

import codecs
import os
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePath

from dealer.programs.suffixes import C_SUFFIXES, CODE_SUFFIXES, JS_SUFFIXES
from protocol.text import decode_file

HEADER_SUFFIXES = (".h", ".hpp", ".hh")

_LONGEST_BYTES = 50 * 2**20  # No longer file can be handed in.
# Canvas marks a re-upload with -1 to -7 and then with a UUID, before all of a name's suffixes.
_COPY_MARK = (
    r"(?<=.)(?: ?\(\d{1,3}\)| - Copy| copy(?: \d)?|-\d{1,2}|-[0-9a-f]{8}-[0-9a-f-]{27}){1,9}"
    r"(?=(?:\.[A-Za-z][A-Za-z0-9]*)*$)"
)
_PYTHON_IMPORT = r"(?m)^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+([^\n#;]+)"
JS_IMPORT = r"""(?:require\(|import\(?|from)\s*["']([^"'\n]+)"""
_C_INCLUDE = r'(?m)^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)'
_C_MAIN = r"(?m)^[ \t]*(?:(?:int|void|auto|signed|int32_t)[ \t]+)?main\s*\("
_INPUT = r"stdin|STDIN|input\b|open\(0|read\(0|Sync\(0|System\.in|\bcin\b|scanf|getchar|readln"


def original_name(name: str) -> str:
    """`my_player.py` for `my_player (1).py` or `my_player.py.txt`, as downloads and editors go."""
    path = PurePath(name)
    if path.suffix.lower() == ".txt":
        inner = PurePath(re.sub(_COPY_MARK, "", path.stem))
        if inner.suffix.lower() in (*CODE_SUFFIXES, *HEADER_SUFFIXES):
            path = inner
    return re.sub(_COPY_MARK, "", path.stem) + path.suffix


def language_of(name: str) -> str:
    """The suffix, in lower case, that the file had when it was written."""
    return PurePath(original_name(name)).suffix.lower()


def last_word(name: str) -> str:
    """The part of a file's name to look for among the words of some code."""
    return re.split(r"[^\w.-]", name)[-1]


class Source:
    """Each fact is worked out once, when it is first asked for."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = original_name(path.name)
        self.stem = PurePath(self.name).stem
        self.language = PurePath(self.name).suffix.lower()

    @property
    def is_code(self) -> bool:
        return self.language in CODE_SUFFIXES

    @cached_property
    def text(self) -> str:
        """Empty for a jar or a binary."""
        if self.language == ".jar" or self._data.startswith(b"\x7fELF"):
            return ""
        return decode_file(self._data).replace("\r", "\n")

    @cached_property
    def _data(self) -> bytes:
        """Empty for what cannot be read. Starting it will say why."""
        with suppress(OSError):
            if self.path.is_file() and self.path.stat().st_size <= _LONGEST_BYTES:
                return self.path.read_bytes()
        return b""

    @property
    def is_misencoded(self) -> bool:
        """Whether it is source that its interpreter or compiler could not read as it was saved."""
        if self.language not in (".py", *JS_SUFFIXES, *C_SUFFIXES, *HEADER_SUFFIXES):
            return False
        data = self._data
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in data[:2]:
            return True
        try:
            data.decode()
        except UnicodeDecodeError:
            return self.language == ".py" and b"coding" not in b"".join(data.split(b"\n", 2)[:2])
        return False

    @cached_property
    def can_start(self) -> bool:
        if self.language == ".java":
            from dealer.programs.java_source import JavaSource

            return JavaSource.read(self.path).main_class is not None
        return self.language not in C_SUFFIXES or bool(re.search(_C_MAIN, self.text))

    @cached_property
    def reads_input(self) -> bool:
        return bool(re.search(_INPUT, self.text))

    @cached_property
    def is_untouched_starter(self) -> bool:
        from dealer.programs.code import is_untouched

        return self.language in (".py", ".java") and is_untouched(self.text)

    @cached_property
    def imports(self) -> list[str]:
        """What it imports or includes, as written. For Java, every name that could be a class."""
        if self.language == ".py":
            return [" ".join(found) for found in re.findall(_PYTHON_IMPORT, self.text)]
        if self.language == ".java":
            return re.findall(r"\b[A-Z]\w*", self.text)
        if self.language in (*C_SUFFIXES, *HEADER_SUFFIXES):
            return re.findall(_C_INCLUDE, self.text)
        return re.findall(JS_IMPORT, self.text) if self.language in JS_SUFFIXES else []

    @cached_property
    def uses(self) -> set[str]:
        """The stems of the files that it may refer to."""
        if self.language in (".py", ".java"):
            return set(re.findall(r"\w+", " ".join(self.imports))) - {self.stem}
        local = (
            name for name in self.imports if self.language not in JS_SUFFIXES or name[0] == "."
        )
        return {name.rpartition("/")[2].partition(".")[0] for name in local}

    @property
    def kin(self) -> tuple[str, ...]:
        """The languages of the files that it can use."""
        for family in JS_SUFFIXES, (*C_SUFFIXES, *HEADER_SUFFIXES):
            if self.language in family:
                return family
        return (self.language,)


def helpers_of(entry: Path) -> list[Path]:
    """The files beside `entry`, in its language, that it or they refer to."""
    first = Source(entry)
    found, seen = [first], {entry}
    for source in found:
        for stem in sorted(source.uses):
            for language in first.kin:
                helper = entry.parent / (stem[:200] + language)
                if helper not in seen and _is_plain_file(helper):
                    found.append(Source(helper))
                seen.add(helper)
    return [source.path for source in found[1:]]


def is_executable(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4).startswith((b"#!", b"\x7fELF"))


def _is_plain_file(path: Path) -> bool:
    return os.path.isfile(path) and not os.path.islink(path)
