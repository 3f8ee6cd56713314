"""Reasons to look at a piece of work for copying. None is proof, and none changes a grade."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path, PurePosixPath

from dealer import built_ins
from dealer.grading.handout import can_bust, hard_limit, soft_limit
from dealer.grading.steps import Check
from dealer.home import ROOT
from dealer.programs.code import is_untouched
from dealer.programs.source import language_of
from dealer.programs.suffixes import CODE_SUFFIXES
from dealer.record import Record
from dealer.starters import STARTERS, template
from dealer.system import WINDOWS_DEVICES
from protocol.rules import HIT, STAND, Position, Rules, Strategy
from protocol.text import decode_file

MAX_BYTES = 2**20
"""Of one student's sources. Hand-written code comes nowhere near it."""

_SUFFIXES = {*CODE_SUFFIXES, ".h", ".hpp"} - {".jar"}
_ANSWERS = "player/strategies.py", "player/solver/*.py", "course/assignment/solutions.py"
_IMPORTS_OURS = re.compile(r"^[ \t]*(?:from|import) +(player\.(?:strategies|solver))\b", re.M)
# This many lines, each this long without its spaces, are not the same by chance.
_SAME_LINES, _LONG_LINE = 5, 30


@dataclass
class Sources:
    """The code in a piece of work, by its path there."""

    files: dict[str, bytes] = field(default_factory=dict)
    entry: str = ""

    def gather(self, staged: Mapping[str, Path]) -> None:
        """The smallest files first, so that a generated table does not crowd out the player."""
        sizes = {
            name: path.stat().st_size
            for name, path in staged.items()
            if language_of(path.name) in _SUFFIXES and "node_modules" not in name.split("/")
        }
        room = MAX_BYTES
        for name in sorted(sizes, key=lambda name: (sizes[name], name)):
            if (room := room - sizes[name]) >= 0:
                self.files[name] = staged[name].read_bytes()

    def flattened(self) -> dict[str, bytes]:
        """In one folder, as MOSS needs them, under names that any file system keeps apart."""
        flat: dict[str, bytes] = {}
        uses: Counter[str] = Counter()
        for name in sorted(self.files):
            path = PurePosixPath(name)
            stem, suffix = (
                re.sub(r"\W+", "_", path.name.partition(".")[0])[:60],
                language_of(path.name),
            )
            uses[key := stem.lower() + suffix] += 1
            number = f"-{uses[key]}" if uses[key] > 1 or WINDOWS_DEVICES.fullmatch(stem) else ""
            flat[stem + number + suffix] = self.files[name]
        return flat

    def marks(self) -> list[str]:
        texts = {name: decode_file(content) for name, content in self.files.items()}
        if is_untouched(texts.get(self.entry, "")):
            return ["the player is the starter, unchanged"]
        ours = _our_lines()
        copied = Counter(ours[line] for line in _long_lines(*texts.values()) if line in ours)
        marks = [
            f"{lines} lines are copied from Slackjack's {name}"
            for name, lines in sorted(copied.items(), key=lambda each: (-each[1], each[0]))[:1]
            if lines >= _SAME_LINES
        ]
        imported = {name for text in texts.values() for name in _IMPORTS_OURS.findall(text)}
        return marks + [f"it imports Slackjack's {name}" for name in sorted(imported)]


def is_common(record: Record, check: Check | None) -> bool:
    """Whether students could well reach these moves apart: they are a step's, or a known slip's."""
    if check and (check.likely_cause or ("3b" in check.held and not check.beyond)):
        return True
    return any(follows(record, strategy) for strategy in _ladder(record.rules))


def follows(record: Record, strategy: Strategy) -> bool:
    return all(strategy(at) == move for game in record.deal_again() for at, move in game.decisions)


def _ladder(rules: Rules) -> Iterator[Strategy]:
    yield from map(built_ins.strategy, ("starter", "eleven", "optimal"))
    # The handout leaves it to the student how high a soft hand is hit.
    for soft in range(soft_limit(rules), rules.target):
        yield partial(_by_sum, soft, False)
        yield partial(_by_sum, soft, True)


def _by_sum(soft: int, counts: bool, position: Position) -> str:
    """Step 2, or with `counts` step 3a."""
    rules, total = position.rules, position.total
    if position.soft:
        return HIT if total <= soft else STAND
    safe = counts and not can_bust(position)
    return HIT if safe or total <= hard_limit(rules) else STAND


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
