"""Make a staged copy run as the project did at home, whatever happened to its files since."""

import os
import re
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from dealer.handin.entry import Contents
from dealer.handin.languages import JAVA, PYTHON
from dealer.handin.source import Source, last_word


def mend(contents: Contents, entry: Path) -> Path:
    """Mend the copy, and return the file to start.

    Source is converted to UTF-8. Nothing is removed, and only names that the code has are added.
    """
    names = {name for file in contents.code for name in re.findall(r"[\w.-]+", file.text)}
    names |= {word for name in names for word in re.findall(r"\w+", name)}
    data = []
    for file in contents.files:
        if file.needs_converting:
            file.path.write_bytes(file.text.encode())
        restored = file.path.with_name(file.name)
        renamed = _needs_its_name(file, names, file.path == entry) and _link(file.path, restored)
        if renamed and file.path == entry:
            entry = restored
        if not file.is_code and file.suffix != ".class":
            data += [file.path, restored] if renamed else [file.path]
    _bring_near(entry, data, names, contents.folder)
    return entry


def _needs_its_name(file: Source, names: set[str], is_entry: bool) -> bool:
    if file.language is JAVA:  # It is renamed when it is compiled, after what it declares.
        return False
    if file.language is PYTHON and file.stem in sys.stdlib_module_names:  # Such as random-2.py.
        return False
    if is_entry and file.path.suffix.lower() == ".txt":
        return True
    return last_word(file.stem if file.is_code else file.name) in names


def _bring_near(entry: Path, data: list[Path], names: set[str], root: Path) -> None:
    """Link data from the folders above the player, where an IDE starts it, into its own."""
    for folder in (each for each in entry.parents[1:] if each.is_relative_to(root)):
        # What is nearer stays as it is: a player may read all of a folder, or all files of a kind.
        near = set(os.listdir(entry.parent))
        kinds = {Path(name).suffix for name in near}
        for path in data:
            if (
                path.is_relative_to(folder)
                and (place := path.relative_to(folder)).parts[0] not in near
            ):
                first = place.parts[0]
                named = last_word(first) in names or last_word(Path(first).stem) in names
                of_its_kind = (
                    first == path.name and path.suffix in names and path.suffix not in kinds
                )
                if named or of_its_kind:
                    _link(path, entry.parent / place)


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
