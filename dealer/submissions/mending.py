"""Make a staged copy run as the project did at home, whatever happened to its files since."""

import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

from dealer.submissions.entry import Contents, is_side_file
from protocol.text import decode_file


def mend(contents: Contents, entry: Path) -> Path:
    """The file to start. Nothing is removed."""
    words = {word for file in contents.code for word in re.findall(r"\w+", file.text)}
    for file in contents.files:
        if file.is_misencoded:
            file.path.write_bytes(decode_file(file.path.read_bytes()).encode())
        # Java's files are renamed when they are compiled, after what they declare.
        if file.language != ".java" and (file.path == entry or _is_named_in(words, file.name)):
            restored = file.path.with_name(file.name)
            if _link(file.path, restored) and file.path == entry:
                entry = restored

    # The player starts in its own folder, but an IDE starts it in one of those above.
    above = {folder for folder in entry.parents[1:] if folder.is_relative_to(contents.folder)}
    data = [file for file in contents.files if not file.is_code and file.language != ".class"]
    for folder in sorted(above, reverse=True):
        for file in data:
            if file.path.is_relative_to(folder):
                place = file.path.with_name(file.name).relative_to(folder)
                wanted = _is_named_in(words, place.parts[0]) or file.language[1:] in words
                if wanted and (
                    _is_named_in(words, file.name) or not is_side_file(file.path, entry)
                ):
                    _link(file.path, entry.parent / place.with_name(file.path.name))
                    _link(file.path, entry.parent / place)
    return entry


def _is_named_in(words: set[str], name: str) -> bool:
    first = re.search(r"\w+", name)
    return first is not None and first[0] in words


def _link(file: Path, second_name: Path) -> bool:
    """Whether the name was free."""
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
