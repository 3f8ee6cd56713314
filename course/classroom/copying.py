"""Reasons to look at a piece of work for copying. None is proof, and none changes a grade.

Each is a fact about the code. Moves are not compared, since a method fixes them: students who never
met make the same moves when they choose the same method, or make the same mistake.
"""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path, PurePosixPath
from typing import TypeVar

from dealer.home import ROOT
from dealer.programs.code import digest, is_untouched
from dealer.programs.languages import CODE_SUFFIXES
from dealer.programs.source import original_name, original_suffix
from dealer.starters import STARTERS, TRAINER, template
from dealer.system import WINDOWS_DEVICES
from protocol.text import decode_file, listed

T = TypeVar("T")

MAX_BYTES = 2**20
"""The most that is kept of one student's sources. Hand-written code comes nowhere near it."""

_SUFFIXES = {*CODE_SUFFIXES, ".h", ".hpp"} - {".jar"}
_ANSWERS = "player/strategies.py", "player/solver/*.py", "course/assignment/solutions.py"
_IMPORTS_OURS = re.compile(r"^[ \t]*(?:from|import) +(player\.(?:strategies|solver))\b", re.M)
# This many lines, each this long without its spaces, are not the same by chance.
_SAME_LINES, _LONG_LINE = 5, 30


@dataclass
class Sources:
    """The code in one piece of work."""

    files: dict[str, bytes] = field(default_factory=dict)
    """Its source files, by their paths in the work."""
    entry: str = ""
    """The path of the file that is started, if one was found."""
    compared: str = ""
    """The path of the file that holds the student's own work: the entry, or a trainer."""
    digest: str | None = None
    """The same for two compared files that differ only in comments and layout."""
    unchanged: str | None = None
    """What the compared file is, if it is still as it was handed out."""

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

    def identify(self, entry: str, staged: Mapping[str, Path]) -> None:
        """Note which file is started, and work out what to compare with other students' work."""
        self.entry = self.compared = entry
        self.digest = _digest(entry, staged[entry].read_bytes())
        if is_untouched(decode_file(self.files.get(entry, b""))):
            self.unchanged = "starter"
        elif self.digest == _learners(STARTERS["python"]):
            # That player only reads a table. What a student changes is the program that makes it.
            trainers = [name for name in self.files if original_name(name) == TRAINER]
            if trainers:
                self.compared = trainers[0]
                self.digest = _digest(self.compared, self.files[self.compared])
            if not trainers or self.digest == _learners(TRAINER):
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


def copying_marks(works: Mapping[T, tuple[str, Sources]]) -> dict[T, list[str]]:
    """The marks for each piece of work, given whose it is and its code."""
    marks = {work: _likeness_to_ours(sources) for work, (_, sources) in works.items()}
    alike = defaultdict(list)
    for work, (_, sources) in works.items():
        if sources.digest and not sources.unchanged:
            alike[sources.digest].append(work)
    for group in alike.values():
        names = [works[work][0] for work in group]
        for number, work in enumerate(group):
            if others := names[:number] + names[number + 1 :]:
                file = PurePosixPath(works[work][1].compared).name
                same = f"{file} has the same code, comments and layout aside, as the work of"
                marks[work].append(f"{same} {listed(others, 3)}")
    return marks


def _digest(name: str, content: bytes) -> str | None:
    """None for a file that holds no code. One that is not source code is compared by its bytes."""
    suffix = original_suffix(name)
    if suffix not in _SUFFIXES or len(content) > MAX_BYTES:
        return hashlib.sha256(content).hexdigest()
    comments = "python" if suffix == ".py" else "java"
    found = digest(decode_file(content), comments)
    return None if found == digest("", comments) else found


@cache
def _learners(name: str) -> str:
    """The digest of one of the files that `slackjack new learner` writes."""
    return digest(template(f"learner/{name}"), "python")


def _likeness_to_ours(sources: Sources) -> list[str]:
    if sources.unchanged:
        return [f"the player is the {sources.unchanged}, unchanged"]
    texts = list(map(decode_file, sources.files.values()))
    ours, marks = _our_lines(), []
    shared = Counter(sorted(ours[line] for line in _long_lines(*texts) if line in ours))
    for name, lines in shared.most_common(1):
        if lines >= _SAME_LINES:
            marks.append(f"{lines} long lines are the same as in Slackjack's {name}")
    imported = {name for text in texts for name in _IMPORTS_OURS.findall(text)}
    return marks + [f"it imports Slackjack's {name}" for name in sorted(imported)]


@cache
def _our_lines() -> dict[str, str]:
    """The file that each line of our answers is in, less those that a starter has too."""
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
