"""What one file's name and text tell about it."""

import os
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePath

from dealer.handin.code import STRING, is_untouched, strings_in, without_comments
from dealer.handin.languages import ARCHIVE_SUFFIXES, BY_SUFFIX, CODE_SUFFIXES, JAR, JAVA, PYTHON
from protocol.text import decode_file, encoding_of

_LONGEST_BYTES = 50 * 2**20  # No longer file can be handed in.
_LONGEST_PATH = 260
_LINUX_BINARY = b"\x7fELF"
# A browser adds (1) to a name that it has seen. Canvas adds -1 to -7, and then a UUID.
_NUMBER = r" ?\(\d{1,3}\)|-\d{1,2}|-[0-9a-f]{8}-[0-9a-f-]{27}"
_AT_THE_END = r"(?<=.)(?:%s){1,9}(?=(?:\.[A-Za-z][A-Za-z0-9]*)*$)"
_COPY = "^Copy of |" + _AT_THE_END % rf"{_NUMBER}| - Copy| copy| \d"  # File managers add these.


def without_number(name: str) -> str:
    """Take off what a browser or an LMS adds to a file that is newer than its namesake."""
    return re.sub(_AT_THE_END % _NUMBER, "", name)


def original_name(name: str) -> str:
    """Undo a renaming: `my_player (1).py` and `my_player.py.txt` were both `my_player.py`."""
    path = PurePath(name)
    if path.suffix.lower() == ".txt":
        inner = PurePath(re.sub(_COPY, "", path.stem))
        if inner.suffix.lower() in BY_SUFFIX:
            path = inner
    return re.sub(_COPY, "", path.stem) + path.suffix


def original_suffix(name: str) -> str:
    """Find the suffix, in lower case, that a file had when it was written."""
    return PurePath(original_name(name)).suffix.lower()


def archive_suffix(name: str) -> str:
    """Find the suffix of an archive, even in `work.tar (1).gz`. It is empty for any other file."""
    return next(filter(original_name(name).lower().endswith, ARCHIVE_SUFFIXES), "")


class Source:
    """One file of a hand-in. Each fact is worked out once, when it is first asked for."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = original_name(path.name)
        self.original = path.parent / self.name
        self.stem = self.original.stem
        self.suffix = self.original.suffix.lower()
        self.module = path.parent.name if self.stem == "__init__" else self.stem
        """The name by which other files use it."""
        self.language = BY_SUFFIX.get(self.suffix)
        self.is_code = self.suffix in CODE_SUFFIXES
        """Whether it is in one of our languages, and no header."""

    @cached_property
    def text(self) -> str:
        """The file as it was written. Empty for a jar or a binary."""
        return "" if self._data.startswith(_LINUX_BINARY) else decode_file(self._data)

    @cached_property
    def code(self) -> str:
        """The text without its comments."""
        return without_comments(self.text, self.language.name) if self.language else self.text

    @cached_property
    def bare_code(self) -> str:
        """The text without its comments and its strings."""
        return re.sub(STRING, " ", self.code, flags=re.DOTALL)

    @cached_property
    def strings(self) -> set[str]:
        """The values of those strings in its code that are short enough to be paths."""
        return strings_in(self.code, _LONGEST_PATH) if self.language else set()

    @property
    def needs_converting(self) -> bool:
        """Whether it is source that is not in UTF-8, and does not declare what it is in."""
        if not (self.language and self.text) or self._data.endswith(self.text.encode()):
            return False
        first_lines = b"".join(self._data.split(b"\n", 2)[:2])
        return not (self.language is PYTHON and re.search(rb"coding[:=]", first_lines))

    @property
    def is_in_a_code_page(self) -> bool:
        """Whether it is source that is not Unicode, so that we may have misread its letters."""
        return self.needs_converting and not encoding_of(self._data).startswith("utf_16")

    @cached_property
    def can_start(self) -> bool:
        """False only if its language has main functions, and it has none."""
        main = self.language and self.language.main
        return not main or bool(re.search(main, self.bare_code))

    @cached_property
    def reads_input(self) -> bool:
        pattern = self.language and self.language.reads_input
        return bool(pattern and re.search(pattern, self.code))

    @cached_property
    def is_untouched_starter(self) -> bool:
        return self.language in (PYTHON, JAVA) and is_untouched(self.text)

    @cached_property
    def imports(self) -> list[str]:
        """What it imports or includes, as written. For Java, every name that could be a class."""
        pattern = self.language and self.language.imports
        matches = re.finditer(pattern, self.code) if pattern else ()
        return [" ".join(found.groups("")) for found in matches]

    @cached_property
    def uses(self) -> set[str]:
        """The stems of the files that it may refer to."""
        if self.language and self.language.imports_paths:
            return {name.rpartition("/")[2].partition(".")[0] for name in self.imports}
        return set(re.findall(r"\w+", " ".join(self.imports))) - {self.stem}

    @cached_property
    def _data(self) -> bytes:
        """The file's bytes. A jar has none, nor has an unreadable file, whose start will fail."""
        with suppress(OSError):
            is_small = self.path.is_file() and self.path.stat().st_size <= _LONGEST_BYTES
            if is_small and self.language is not JAR:
                return self.path.read_bytes()
        return b""


def with_helpers(entry: Source) -> list[Source]:
    """List `entry`, and the files beside it in its language that it or they refer to."""
    suffixes = [suffix for suffix, language in BY_SUFFIX.items() if language is entry.language]
    found = [entry]
    seen = {entry.path}
    for source in found:
        for stem in sorted(source.uses):
            for suffix in suffixes:
                helper = entry.path.parent / (stem[:200] + suffix)
                if helper not in seen and os.path.isfile(helper) and not helper.is_symlink():
                    found.append(Source(helper))
                seen.add(helper)
    return found


def is_executable(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4).startswith((b"#!", _LINUX_BINARY))
