"""Make the copy of a hand-in run as it did on the student's computer.

Downloads rename files, an IDE starts a player in another folder, and Windows takes a path in any
letter case and with backslashes. So a file gets a hard link under each name that the code has for
it. Nothing is removed or replaced, and a file that the code never mentions gets no link.
"""

import os
import re
import shutil
import sys
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, partial
from itertools import islice, product
from pathlib import Path, PurePath

from dealer.handin.entry import Contents
from dealer.handin.languages import JAVA, JAVASCRIPT
from dealer.handin.source import LONGEST_PATH, Source, original_name
from dealer.handin.staging import MAX_FILES

_MOST_SPELLINGS, _MOST_PATTERNS = 8, 100  # Hostile code could ask for millions of links.
_PATTERN = r"(?:([\w -]*)(?:\{.*\}|%\d*\w|\*)|(?=\.))([\w -]*\.\w+)"
_ON_THEIR_COMPUTER = r"^(?:[A-Za-z]:/|/(?=(Users|home|content)/))"  # The last is Colab's.
# Each name begins with a letter or a digit, so that no link is made outside the copy.
_IN_FOLDERS = r"(?:\w[\w .,'()@&+-]{0,60}/)+\w[\w .()-]{0,60}"


def mend(contents: Contents, entry: Path) -> Path:
    """Mend the copy, and return the file to start."""
    root, sources = contents.folder, [f for f in contents.files if f.language and f.text]
    names = {_key(part) for f in contents.files for part in f.path.relative_to(root).parts}
    for file in sources:
        file.rewrite(partial(_portable, names=names))
        # Java is renamed as it is compiled. A random-2.py must not come to hide the library.
        may_rename = file.language is not JAVA and file.stem not in sys.stdlib_module_names
        if may_rename and _link(file.path, file.original) and file.path == entry:
            entry = file.original

    strings = sorted({string for file in sources for string in Source(file.path).strings})
    data = [file for file in contents.files if not file.is_code or file.language is JAVASCRIPT]
    _link_as_spelt(data, _Spellings(strings), entry.parent, root)
    _link_moved(data, strings, entry.parent)
    return entry


def _key(name: str) -> str:
    """Reduce a file's name to what is left of it in any letter case and after any download."""
    return original_name(name).casefold()


def _portable(literal: str, names: set[str]) -> str:
    """Make a string in quotes a relative path with slashes, if it leads to one of `names`."""
    if len(literal) > LONGEST_PATH or not re.search(r"[/\\]", literal):
        return literal
    path = re.sub(r"\\+", "/", literal[1:-1])
    parts, start = path.split("/"), re.match(_ON_THEIR_COMPUTER, path)
    if start and _key(start[1] or "") not in names:  # Or it may be the end of a longer path.
        path, parts = path[start.end() :], parts[-1:]
    # The rest of a path may be filled in later, as in f"data\\{name}" or "data\\" + name.
    fixed = [part for part in parts if not re.fullmatch(r"\.{0,2}|.*[{%*].*", part)]
    is_path = fixed and all(_key(part) in names for part in fixed)
    return f"{literal[0]}{path}{literal[-1]}" if is_path else literal


class _Spellings:
    """How the strings in some code write the names of files and folders."""

    def __init__(self, strings: list[str]) -> None:
        # "Q" is a queen, and does not name q.json.
        words = sorted({word for string in strings for word in string.split("/")} - {*"AJQK"})
        self._words = defaultdict(list)
        for word in words:
            self._words[word.casefold()].append(word)
        patterns = filter(None, (re.fullmatch(_PATTERN, word) for word in words))
        self._ends = [found.groups("") for found in islice(patterns, _MOST_PATTERNS)]

    def whole(self, name: str) -> list[str]:
        """List the names that are written out. A library may add the suffix."""
        path = PurePath(original_name(name))
        bare = [stem + path.suffix for stem in self._words[path.stem.casefold()]]
        return [*self._words[name.casefold()], *self._words[path.name.casefold()], *bare]

    def by_pattern(self, name: str) -> list[str]:
        """List the names that a pattern such as `*.csv` or `q_{number}.json` would give."""
        return [
            start + name[len(start) : -len(end)] + end
            for start, end in self._ends
            if name.lower().startswith(start.lower())
            if name[len(start) :].lower().endswith(end.lower())
        ]


def _link_as_spelt(data: Iterable[Source], spelt: _Spellings, home: Path, root: Path) -> None:
    """Link files under the code's spellings, and from the folders above `home` into it."""
    # A player may read all of a folder, or all files with a suffix. Those beside it come first.
    near = set(os.listdir(home))
    suffixes = {PurePath(name).suffix for name in near}
    ways = cache(lambda name: dict.fromkeys([*spelt.whole(name), *spelt.by_pattern(name), name]))
    for folder in (each for each in (home, *home.parents) if each.is_relative_to(root)):
        for path in (file.path for file in data if file.path.is_relative_to(folder)):
            first, *_ = parts = path.relative_to(folder).parts
            is_new_kind = path.suffix not in suffixes
            is_read = spelt.whole(first) or (is_new_kind and spelt.by_pattern(first))
            for way in islice(product(*map(ways, parts)), _MOST_SPELLINGS):
                _link(path, folder.joinpath(*way))
                if is_read and first not in near:
                    _link(path, home.joinpath(*way))


def _link_moved(data: Iterable[Source], strings: list[str], home: Path) -> None:
    """Link a file to a path that has its name but other folders, as an upload drops folders."""
    by_name = defaultdict(list)
    for file in data:
        by_name[_key(file.path.name)].append(file.path)
    paths = [string for string in strings if re.fullmatch(_IN_FOLDERS, string)]
    for path in paths[:MAX_FILES]:
        if len(files := by_name[_key(PurePath(path).name)]) == 1:
            _link(files[0], home / path)


def _link(file: Path, second_name: Path) -> bool:
    """Give a file a second name, and return whether that name was free."""
    if os.path.lexists(second_name):
        return False
    with suppress(FileExistsError, NotADirectoryError):  # A file is where a folder would go.
        second_name.parent.mkdir(parents=True, exist_ok=True)
        try:
            os.link(file, second_name)
        except OSError:  # Not every disk has hard links.
            shutil.copy(file, second_name)
        return True
    return False
