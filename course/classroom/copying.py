"""Reasons to look at a piece of work for copying. None is proof, and none changes a grade.

Only code is compared. A method fixes a player's moves, so students who never met make the same
moves when they take the same hint from the handout.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import PurePosixPath

from course.classroom.sources import Sources
from dealer.home import ROOT
from dealer.starters import STARTERS, template
from protocol.text import decode_file, listed

_ANSWERS = "player/strategies.py", "player/solver/*.py", "course/assignment/worked.py"
_IMPORTS_OURS = re.compile(r"^[ \t]*(?:from|import) +(player\.(?:strategies|solver))\b", re.M)
# This many lines, each this long without its spaces, are not the same by chance.
_SAME_LINES, _LONG_LINE = 5, 30
_NAMES_SHOWN = 3


def copying_flags(works: Sequence[Sources], names: Sequence[str]) -> list[list[str]]:
    """Say why each piece of work is flagged. `names` says whose each is."""
    holders = defaultdict(set)
    for number, work in enumerate(works):
        for digest in work.own_code:
            holders[digest].add(number)
    flags = list(map(_likeness_to_ours, works))
    for number, work in enumerate(works):
        named = {number}
        for digest, path in work.own_code.items():
            if others := holders[digest] - named:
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
