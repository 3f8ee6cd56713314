"""Make the copy of a hand-in run as it did on the student's computer, without changing its code.

Downloads rename files, an IDE starts a player in another folder, and Windows takes a path in any
letter case and with backslashes. So a file gets a hard link under each name that the code has for
it. Nothing is removed or replaced, and a file that the code never mentions gets no link.

`mend` makes four kinds of link in turn, and each can build on those before it:

1. A source file gets the name that it had before it was downloaded.
2. A data file gets the code's spellings of its path, also from the player's own folder.
3. A data file that has lost its folders gets them back.
4. A path with backslashes becomes the name of one file.
"""

import os
import re
import shutil
import sys
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from itertools import islice, product
from pathlib import Path, PurePath

from dealer import system
from dealer.handin.backslashes import backslashed_names
from dealer.handin.code import BLANK
from dealer.handin.entry import Contents
from dealer.handin.languages import JAVA, JAVASCRIPT
from dealer.handin.source import Source, original_name
from dealer.handin.staging import MAX_FILES
from protocol.text import printable

# Without these limits, hostile code could ask for millions of links.
_MOST_SPELLINGS = 8
_MOST_PATTERNS = 100
_MOST_NOTES = 5
_LONGEST_NAME_BYTES = 255

_PATTERN = rf"(?:([\w -]*)(?:{BLANK})|(?=\.))([\w -]*\.\w+)"
_IN_A_HOME_FOLDER = r"/(Users|home|content)/"  # The last is Colab's.
# Each name begins with a letter or a digit, so that no link is made outside the copy.
_IN_FOLDERS = r"(?:\w[\w .,'()@&+-]{0,60}/)+\w[\w .()-]{0,60}"
# Outside Windows, C: is a name like any other. On Windows it would lead out of the copy.
_DRIVE = r"(?:[A-Za-z]:/)?" if system.POSIX else ""


def mend(contents: Contents, entry: Path) -> Path:
    """Mend the copy, and return the file to start."""
    sources = [file for file in contents.files if file.language and file.text]
    for file in sources:
        if file.needs_converting:
            file.path.write_bytes(file.text.encode())
        # Java is renamed as it is compiled. A random-2.py must not come to hide the library.
        if file.language is JAVA or file.stem in sys.stdlib_module_names:
            continue
        was_linked = _link(file.path, file.original)
        if was_linked and file.path == entry:
            entry = file.original

    strings = sorted({string for file in sources for string in file.strings})
    with_slashes = [string.replace("\\", "/") for string in strings]
    data = [file for file in contents.files if not file.is_code or file.language is JAVASCRIPT]
    _link_as_spelt(data, _Spellings(with_slashes), entry.parent, contents.folder)
    _link_moved(data, with_slashes, entry.parent)
    if system.POSIX:
        for original, name in backslashed_names(strings, entry.parent, contents.folder):
            _link(original, name)
    return entry


def notes_on_absolute_paths(contents: Contents, entry: Path) -> list[str]:
    """Name each file that the code knows by a path like /Users/ann/q.json, which no link mends."""
    files = {_key(file.path.name): file.path for file in contents.files}
    folders = {name for path in files.values() for name in path.relative_to(contents.folder).parts}
    strings = sorted({string for file in contents.files for string in file.strings})
    notes = []
    for string in strings:
        start = re.match(_IN_A_HOME_FOLDER, string)
        # If the hand-in has a folder of that name, the string is the end of a longer path.
        if not start or start[1] in folders:
            continue
        if file := files.get(_key(PurePath(string).name)):
            relative = PurePath(os.path.relpath(file, entry.parent)).as_posix()
            note = f'its code names {string}, which only your own computer has: write "{relative}"'
            notes.append(printable(note))
    return notes[:_MOST_NOTES]


def _key(name: str) -> str:
    """Reduce a file's name to what is left of it in any letter case and after any download."""
    return original_name(name).casefold()


class _Spellings:
    """How the strings in some code write the names of files and folders."""

    def __init__(self, strings: list[str]) -> None:
        words = {word for string in strings for word in string.split("/")}
        words -= set("AJQK")  # "Q" is a queen, and does not name q.json.
        self._words = defaultdict(list)
        for word in sorted(words):
            self._words[word.casefold()].append(word)
        patterns = filter(None, (re.fullmatch(_PATTERN, word) for word in sorted(words)))
        self._starts_and_ends = [found.groups("") for found in islice(patterns, _MOST_PATTERNS)]

    def whole(self, name: str) -> list[str]:
        """List the names that are written out. A library may add the suffix."""
        path = PurePath(original_name(name))
        bare = [stem + path.suffix for stem in self._words[path.stem.casefold()]]
        return [*self._words[name.casefold()], *self._words[path.name.casefold()], *bare]

    def by_pattern(self, name: str) -> list[str]:
        """List the names that a pattern such as `*.csv` or `q_{number}.json` would give."""
        return [
            start + name[len(start) : -len(end)] + end
            for start, end in self._starts_and_ends
            if name.lower().startswith(start.lower())
            if name[len(start) :].lower().endswith(end.lower())
        ]


def _link_as_spelt(data: list[Source], spelt: _Spellings, home: Path, root: Path) -> None:
    """Link files under the code's spellings, and from the folders above `home` into it."""

    @cache
    def spellings_of(name: str) -> list[str]:
        return list(dict.fromkeys([*spelt.whole(name), *spelt.by_pattern(name), name]))

    # A player may read all of a folder, or all files with a suffix. Those beside it come first.
    names_in_home = set(os.listdir(home))
    suffixes_in_home = {PurePath(name).suffix for name in names_in_home}
    folders = [folder for folder in (home, *home.parents) if folder.is_relative_to(root)]
    for folder, file in product(folders, data):
        if not file.path.is_relative_to(folder):
            continue
        parts = file.path.relative_to(folder).parts
        is_new_kind = file.path.suffix not in suffixes_in_home
        is_named = spelt.whole(parts[0]) or (is_new_kind and spelt.by_pattern(parts[0]))
        for spelling in islice(product(*map(spellings_of, parts)), _MOST_SPELLINGS):
            _link(file.path, folder.joinpath(*spelling))
            if is_named and parts[0] not in names_in_home:
                _link(file.path, home.joinpath(*spelling))


def _link_moved(data: Iterable[Source], strings: list[str], home: Path) -> None:
    """Link a file to a path that has its name but other folders, as an upload drops folders."""
    by_name = defaultdict(list)
    for file in data:
        by_name[_key(file.path.name)].append(file.path)
    paths = [string for string in strings if re.fullmatch(_DRIVE + _IN_FOLDERS, string)]
    for path in paths[:MAX_FILES]:
        namesakes = by_name[_key(PurePath(path).name)]
        if len(namesakes) == 1:
            _link(namesakes[0], home / path)


def _link(file: Path, second_name: Path) -> bool:
    """Give a file a second name, and return whether that name was free."""
    is_too_long = any(len(os.fsencode(part)) > _LONGEST_NAME_BYTES for part in second_name.parts)
    if is_too_long or os.path.lexists(second_name):
        return False
    with suppress(FileExistsError, NotADirectoryError):  # A file is where a folder would go.
        second_name.parent.mkdir(parents=True, exist_ok=True)
        try:
            os.link(file, second_name)
        except OSError:  # Not every disk has hard links.
            shutil.copy(file, second_name)
        return True
    return False
