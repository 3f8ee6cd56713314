"""Fresh copies of the user's current folder, in which a trusted file can be started again."""

import re
import shutil
from contextlib import suppress
from pathlib import Path

from dealer.files import empty_folder
from dealer.handin.items import Item, Refusal, list_folder
from dealer.handin.staging import MAX_BYTES, MAX_FILES
from dealer.process.workspace import Command

_FOLDER_ABOVE = r"""["'`]\.\.[/\\"'`]|\.parent\.parent|\.parents\["""


class CurrentFolder:
    """The files that the current folder held before the player with this `code` first ran."""

    def __init__(self, code: str) -> None:
        self._folder = Path.cwd()
        self._items = None if re.search(_FOLDER_ABOVE, code) else _list_if_small(self._folder)

    def in_copy(self, command: Command, copy: Path) -> Command:
        """Make `copy` afresh, and move the command there. It stays if no copy can stand in."""
        if self._items is None:
            return command
        try:
            self._fill(copy, self._items)
        except OSError:  # The player has removed one of the files.
            return command
        copies = {
            str(self._folder.joinpath(*item.parts)): str(copy.joinpath(*item.parts))
            for item in self._items
        }
        argv = [copies.get(word, word) for word in command.argv]
        return command._replace(argv=argv, cwd=copy)

    def _fill(self, copy: Path, items: list[Item]) -> None:
        copy.mkdir(exist_ok=True)
        empty_folder(copy)
        for item in items:
            if item.is_folder:
                copy.joinpath(*item.parts).mkdir()
            else:
                shutil.copy(self._folder.joinpath(*item.parts), copy.joinpath(*item.parts))


def _list_if_small(folder: Path) -> list[Item] | None:
    """List a folder that is within a hand-in's limits, and so is quick to copy."""
    with suppress(Refusal, OSError):
        items = list_folder(folder, MAX_FILES)
        is_plain = not any(item.refusal for item in items)
        if is_plain and sum(item.size for item in items) <= MAX_BYTES:
            return items
    return None
