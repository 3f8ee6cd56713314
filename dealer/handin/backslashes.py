r"""Outside Windows, `data\q.json` is one name. Find the files that should also have such a name."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from dealer.handin.code import BLANK
from dealer.handin.staging import MAX_FILES

# Without these limits, hostile code could ask for millions of names.
_MOST_PATHS = 100
_MOST_NAMES = 4 * MAX_FILES


def backslashed_names(strings: list[str], home: Path, root: Path) -> Iterator[tuple[Path, Path]]:
    """Yield each file in `root` that a player in `home` opens by a string, and its new name."""
    listing = defaultdict(list)
    for entry in sorted(root.rglob("*")):
        listing[str(entry.parent)].append(entry)
    paths = [each for each in strings if "\\" in each and each.isprintable() and each.strip("\\")]
    names = chain.from_iterable(_names_for(path, home, listing) for path in paths[:_MOST_PATHS])
    for file, name in islice(names, _MOST_NAMES):
        second_name = os.path.normpath(name)
        if file.is_file() and second_name.startswith((f"{root}/", f"{root}\\")):
            yield file, Path(second_name)


def _names_for(path: str, home: Path, listing: dict[str, list[Path]]) -> Iterator[tuple[Path, str]]:
    """Yield each file that Windows could reach by `path`, and what that path names here instead.

    The code may still add to the path's end, or fill in a blank in its last name. If the path
    begins with a blank or a backslash, the code puts some folder before it.
    """
    path = re.sub(rf"^(?:{BLANK})(?=\\)", "", path)
    last_name = re.split(r"[/\\]", path)[-1]
    way = path.removesuffix(last_name)
    start, *after_blanks = re.split(BLANK, last_name)
    end = after_blanks[-1] if after_blanks else ""
    bases = list(listing) if way.startswith("\\") else [f"{home}/"]
    for base in bases:
        folder = os.path.normpath(base + way.replace("\\", "/"))
        for entry in listing.get(folder, ()):
            if entry.name.startswith(start) and entry.name.endswith(end):
                files = listing.get(str(entry), [entry])  # A folder stands for what it holds.
                for file in files:
                    yield file, base + way + str(file.relative_to(folder))
