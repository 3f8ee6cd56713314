"""The code in one student's work, as it is compared with others' and kept for staff."""

import hashlib
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Literal

from dealer.handin.code import digest, is_untouched, without_comments
from dealer.handin.languages import BY_SUFFIX, JAR
from dealer.handin.source import original_name, original_suffix
from dealer.starters import LEARN, PLUMBING, STARTERS, TRAINER, template
from dealer.system import WINDOWS_DEVICES
from protocol.text import decode_file

MAX_BYTES = 2**20
"""The most that is kept of one student's sources. Hand-written code comes nowhere near it."""

_SUFFIXES = BY_SUFFIX.keys() - JAR.suffixes
_HANDED_OUT = PLUMBING, LEARN
_SHORTEST_HELPER = 200  # In characters of code. An IDE's "Hello, world" has fewer.


@dataclass
class Sources:
    """The code in one piece of work."""

    files: dict[str, bytes] = field(default_factory=dict)
    """Its source files, by their paths in the work."""
    entry: str = ""
    """The path of the file that is started, if one was found."""
    own_code: dict[str, str] = field(default_factory=dict)
    """The path of each file that the student wrote, by a hash that ignores comments and layout."""
    unchanged: Literal["starter", "learner"] | None = None
    """What the player is, if it is still as it was handed out."""

    def gather(self, staged: Mapping[str, Path]) -> None:
        """Take the smallest files first, so that a generated table cannot crowd out the player."""
        sizes = {
            name: path.stat().st_size
            for name, path in staged.items()
            if original_suffix(path.name) in _SUFFIXES and "node_modules" not in name.split("/")
        }
        room = MAX_BYTES
        for name in sorted(sizes, key=lambda name: (sizes[name], name)):
            if (room := room - sizes[name]) >= 0:
                self.files[name] = staged[name].read_bytes()

    def identify(self, entry: str, path: Path) -> None:
        """Note which file is started, and tell the student's own code from what was handed out."""
        self.entry = entry
        if entry not in self.files:  # A jar or an executable is compared by its bytes.
            self.own_code[hashlib.sha256(path.read_bytes()).hexdigest()] = entry
        is_the_learner = False
        for name, content in self.files.items():
            if name != entry and original_name(name) in _HANDED_OUT:
                continue
            source, language = decode_file(content), BY_SUFFIX[original_suffix(name)].name
            code = digest(source, language)
            length = len("".join(without_comments(source, language).split()))
            if is_untouched(source):
                if name == entry:
                    self.unchanged = "starter"
            elif code in _learners_files():
                is_the_learner |= name == entry
            elif length >= (1 if name == entry else _SHORTEST_HELPER):
                self.own_code[code] = name
        # That player only reads a table. What a student changes is the program that makes it.
        if is_the_learner and not self.own_code:
            self.unchanged = "learner"

    def flattened(self) -> dict[str, bytes]:
        """The files for one folder, as MOSS needs, under names that any file system keeps apart."""
        flat: dict[str, bytes] = {}
        uses: Counter[str] = Counter()
        for name in sorted(self.files):
            path = PurePosixPath(name)
            stem = re.sub(r"\W+", "_", path.name.partition(".")[0])[:60]
            suffix = original_suffix(path.name)
            uses[key := stem.lower() + suffix] += 1
            number = f"-{uses[key]}" if uses[key] > 1 or WINDOWS_DEVICES.fullmatch(stem) else ""
            flat[stem + number + suffix] = self.files[name]
        return flat


@cache
def _learners_files() -> set[str]:
    """The hashes of the files that `slackjack new learner` writes."""
    names = STARTERS["python"], TRAINER
    return {digest(template(f"learner/{name}"), "python") for name in names}
