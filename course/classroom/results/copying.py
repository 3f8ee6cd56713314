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
_SAME_LINES = 5
_LONG_LINE = 30
_NAMES_SHOWN = 3


@dataclass(frozen=True, kw_only=True)
class Sources:
    """The code in one piece of work."""

    files: dict[str, bytes] = field(default_factory=dict)
    """Its source files, by their paths in the work."""
    entry: str = ""
    """The path of the file that is started, if one was found."""
    own_code: dict[str, str] = field(default_factory=dict)
    """The path of each file that the student wrote, by a hash that ignores comments and layout."""
    flags: tuple[str, ...] = ()
    """How it is like what was handed out, or like Slackjack's own answers."""

    def flattened(self) -> dict[str, bytes]:
        """Name the files for one folder, as MOSS needs, distinctly on any file system."""
        flat: dict[str, bytes] = {}
        uses: Counter[str] = Counter()
        for name in sorted(self.files):
            path = PurePosixPath(name)
            stem = re.sub(r"\W+", "_", path.name.partition(".")[0])[:60]
            suffix = original_suffix(path.name)
            key = stem.lower() + suffix
            uses[key] += 1
            number = f"-{uses[key]}" if uses[key] > 1 or WINDOWS_DEVICES.fullmatch(stem) else ""
            flat[stem + number + suffix] = self.files[name]
        return flat


def sources_in(staged: Mapping[str, Path], entry: str) -> Sources:
    """Read the code of unpacked work, and tell the student's own from what was handed out."""
    files = _source_files(staged)
    own_code = {}
    unchanged = None
    if entry and entry not in files:  # A jar or an executable is compared by its bytes.
        own_code[hashlib.sha256(staged[entry].read_bytes()).hexdigest()] = entry
    for name, content in files.items() if entry else ():
        is_entry = name == entry
        if not is_entry and original_name(name) in (PLUMBING, LEARN):
            continue
        source = decode_file(content)
        language = BY_SUFFIX[original_suffix(name)].name
        code = digest(source, language)
        length = len("".join(without_comments(source, language).split()))
        if is_untouched(source):
            unchanged = "starter" if is_entry else unchanged
        elif code in _learners_files():
            unchanged = "learner" if is_entry else unchanged
        elif length >= (1 if is_entry else _SHORTEST_HELPER):
            own_code[code] = name
    # The learner only reads a table. What a student changes is the program that makes it.
    if unchanged == "starter" or (unchanged and not own_code):
        flags = [f"the player is the {unchanged}, unchanged"]
    else:
        flags = _likeness_to_ours(files)
    return Sources(files=files, entry=entry, own_code=own_code, flags=tuple(flags))


def copying_flags(works: Sequence[Sources], names: Sequence[str]) -> list[list[str]]:
    """Say why each piece of work is flagged. `names` says whose each is."""
    holders = defaultdict(set)
    for number, work in enumerate(works):
        for code in work.own_code:
            holders[code].add(number)
    flags = [list(work.flags) for work in works]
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


def _source_files(staged: Mapping[str, Path]) -> dict[str, bytes]:
    """Take the smallest files first, so that a generated table cannot crowd out the player."""
    sizes = {
        name: path.stat().st_size
        for name, path in staged.items()
        if original_suffix(path.name) in _SUFFIXES and "node_modules" not in name.split("/")
    }
    files = {}
    room = _MAX_BYTES
    for name in sorted(sizes, key=lambda name: (sizes[name], name)):
        room -= sizes[name]
        if room >= 0:
            files[name] = staged[name].read_bytes()
    return files


def _likeness_to_ours(files: Mapping[str, bytes]) -> list[str]:
    """Flag a player that is taken from Slackjack's answers."""
    texts = list(map(decode_file, files.values()))
    ours = _our_lines()
    flags = []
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
