"""Reasons to look at a piece of work for copying. None is proof, and none changes a grade.

Only code is compared. A method fixes a player's moves, so students who never met make the same
moves when they take the same hint from the handout.
"""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Literal

from dealer.handin.code import digest, is_untouched, without_comments
from dealer.handin.languages import BY_SUFFIX, JAR
from dealer.handin.source import original_name, original_suffix
from dealer.home import ROOT
from dealer.starters import LEARN, PLUMBING, STARTERS, TRAINER, template
from dealer.system import WINDOWS_DEVICES
from protocol.text import decode_file, listed

_MAX_BYTES = 2**20  # Of one student's sources. Hand-written code comes nowhere near it.
_SUFFIXES = BY_SUFFIX.keys() - JAR.suffixes
_SHORTEST_HELPER = 200  # In characters of code. An IDE's "Hello, world" has fewer.
_ANSWERS = "player/strategies.py", "player/solver/*.py", "course/assignment/worked.py"
_IMPORTS_OURS = re.compile(r"^[ \t]*(?:from|import) +(player\.(?:strategies|solver))\b", re.M)
# This many lines, each this long without its spaces, are not the same by chance.
_SAME_LINES, _LONG_LINE = 5, 30
_NAMES_SHOWN = 3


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
        room = _MAX_BYTES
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
            if name != entry and original_name(name) in (PLUMBING, LEARN):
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
        """Name the files for one folder, as MOSS needs, distinctly on any file system."""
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


def copying_flags(works: Sequence[Sources], names: Sequence[str]) -> list[list[str]]:
    """Say why each piece of work is flagged. `names` says whose each is."""
    holders = defaultdict(set)
    for number, work in enumerate(works):
        for code in work.own_code:
            holders[code].add(number)
    flags = list(map(_likeness_to_ours, works))
    for number, work in enumerate(works):
        named = {number}
        for code, path in work.own_code.items():
            if others := holders[code] - named:
                who = listed([names[other] for other in sorted(others)], _NAMES_SHOWN)
                flags[number].append(
                    f"{PurePosixPath(path).name} has the same code, comments and layout aside, as"
                    f" the work of {who}"
                )
                named |= others
    return flags


def _likeness_to_ours(sources: Sources) -> list[str]:
    """Flag a player that is as it was handed out, or is taken from Slackjack's answers."""
    if sources.unchanged:
        return [f"the player is the {sources.unchanged}, unchanged"]
    texts = list(map(decode_file, sources.files.values()))
    ours, flags = _our_lines(), []
    shared = Counter(sorted(ours[line] for line in _long_lines(*texts) if line in ours))
    for name, lines in shared.most_common(1):
        if lines >= _SAME_LINES:
            flags.append(f"{lines} long lines are the same as in Slackjack's {name}")
    imported = {name for text in texts for name in _IMPORTS_OURS.findall(text)}
    return flags + [f"it imports Slackjack's {name}" for name in sorted(imported)]


@cache
def _learners_files() -> set[str]:
    """Hash the files that `slackjack new learner` writes."""
    return {digest(template(f"learner/{name}"), "python") for name in (STARTERS["python"], TRAINER)}


@cache
def _our_lines() -> dict[str, str]:
    """Find the file that each line of our answers is in, less those that a starter has too."""
    given = _long_lines(*map(template, STARTERS.values()))
    return {
        line: path.relative_to(ROOT).as_posix()
        for pattern in _ANSWERS
        for path in sorted(ROOT.glob(pattern))
        for line in _long_lines(decode_file(path.read_bytes())) - given
    }


def _long_lines(*texts: str) -> set[str]:
    lines = ("".join(line.split()) for text in texts for line in text.splitlines())
    return {line for line in lines if len(line) >= _LONG_LINE and "import" not in line}
