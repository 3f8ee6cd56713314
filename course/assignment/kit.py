"""What students get: the handout, the starters, and the dealer as one file.

That dealer has no solver and no ready player. It carries their answers for its practice cards
instead, and so gives the instructor's own grade on those.
"""

import json
import re
import zlib
from collections.abc import Sequence
from dataclasses import asdict, replace
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from course.archive import package_files, zipped
from course.assignment.handout import handout
from dealer import built_ins
from dealer.answers import PRACTICE_SEEDS
from dealer.answers.solved import solved_answers
from dealer.answers.stored import file_of, packed
from dealer.faults import MachineFault
from dealer.home import KIT_FIGURES, KIT_FILE, KIT_LAB, ROOT
from dealer.lab.settings import Lab, to_toml
from dealer.score.marks import default_scale, free_steps, score_of
from dealer.starters import STARTERS, starter_files
from dealer.table import LAB_GAMES

_PACKAGES = "protocol", "player", "dealer"
_LEFT_OUT = (
    # The ready players and the solver, and what cannot work without them.
    "player/strategies.py",
    "player/expectimax.py",
    "player/solver/",
    "dealer/answers/solved.py",
    "dealer/api.py",
    "dealer/cli/solve.py",
    # What needs libraries that are not pure Python.
    "dealer/learning/",
    "dealer/starters/learner/",
    # What only an instructor uses.
    "dealer/process/sandbox.py",
    "dealer/reports/gradescope.py",
    "dealer/starters/lab.toml",
)
_ONLY_IF_ADVANCED = "dealer/cli/learn.py", "dealer/starters/learn.py", "dealer/training.py"
_LIBRARIES = "charset_normalizer", "click", "colorama", "jinja2", "markupsafe", "rich", "tomli"

# Python takes a zip that has lost its end for a script, and shows the line at which that fails.
_BEFORE_THE_ZIP = b"""#!/usr/bin/env python3
'This file is damaged or was cut short. Download it again.
"""
_CHECKSUM_BYTES = 8
_TEMPLATES = Path(__file__).parent / "templates"


def averages_of(lab: Lab, progress: built_ins.Progress) -> dict[str, float]:
    """Give the exact average of the starter, and of the built-in player for each of the steps."""
    return built_ins.exact_averages(_players_of(lab), lab.rules, progress)


def practice_answers(lab: Lab, seed: str) -> bytes:
    """Pack the answers for one practice seed. This is the slow part of building the kit."""
    answers = solved_answers(lab.rules)
    games = _for_practice(lab).games
    skills = {name: score_of(answers, "skill", name, seed, games) for name in _players_of(lab)}
    return packed(answers, lab.rules, seed, games, skills)


def _players_of(lab: Lab) -> tuple[str, ...]:
    last = built_ins.LADDER.index("optimal" if lab.is_advanced else "lookahead")
    return built_ins.LADDER[: last + 1]


def _for_practice(lab: Lab) -> Lab:
    """Shorten a long lab, as the answers for more games would take the kit past 4 MB."""
    return replace(lab, games=min(lab.games, LAB_GAMES))


def build_kit(lab: Lab, averages: dict[str, float], answers: Sequence[bytes]) -> bytes:
    """Build student.zip. `answers` holds the `practice_answers` of each practice seed."""
    # The kit has no solver, so marks that need one are placed here.
    lab = replace(lab, scale=lab.scale or default_scale(lab.rules))
    for_practice = _for_practice(lab)
    files = {
        "handout.html": handout(lab, averages, for_practice.games).encode(),
        KIT_FILE: _dealer(for_practice, averages, answers),
    }
    for language in STARTERS:
        texts = starter_files(language, lab.rules, averages.get("optimal"), for_kit=True)
        files |= {name: text.encode() for name, text in texts.items()}
    return zipped(files)


def _dealer(lab: Lab, averages: dict[str, float], answers: Sequence[bytes]) -> bytes:
    """Build slackjack.pyz."""
    files = {
        name: content
        for package in _PACKAGES
        for name, content in package_files(ROOT / package).items()
        if not name.startswith(_LEFT_OUT) and (lab.is_advanced or name not in _ONLY_IF_ADVANCED)
    }
    files["player/__init__.py"] = b""  # Ours exports the strategies.
    files[KIT_LAB] = to_toml(lab).encode()
    figures = {"rules": asdict(lab.rules), "averages": averages, "free_steps": free_steps(lab)}
    files[KIT_FIGURES] = json.dumps(figures).encode()
    files["__main__.py"] = (_TEMPLATES / "kit_main.py").read_bytes()
    files["kit_importer.py"] = (_TEMPLATES / "kit_importer.py").read_bytes()
    about = f"Metadata-Version: 2.1\nName: slackjack\nVersion: {metadata.version('slackjack')}\n"
    files["slackjack.dist-info/METADATA"] = about.encode()
    for name in _LIBRARIES:
        files |= _library(name)

    files |= dict(zip(map(file_of, PRACTICE_SEEDS), answers, strict=True))
    return _with_checksum(zipped(files, prefix=_BEFORE_THE_ZIP))


def _with_checksum(archive: bytes) -> bytes:
    """Give a zip a comment, which is its last bytes: the CRC of all before, in hexadecimal."""
    comment_length = _CHECKSUM_BYTES.to_bytes(2, "little")
    summed = archive[: -len(comment_length)] + comment_length
    return summed + b"%08x" % zlib.crc32(summed)


def _library(name: str) -> dict[str, bytes]:
    """Read a library's Python files and its licence. Its compiled parts only add speed."""
    spec = find_spec(name)
    installed = metadata.distribution(name)
    licences = {
        f"licenses/{name}/{file.name}": file.read_binary()
        for file in installed.files or ()
        if re.match("licen[cs]e|copying", file.name, re.IGNORECASE)
    }
    if not (spec and spec.origin and licences):
        raise MachineFault(f"the kit needs {name} with its licence; reinstall it with pip")
    oldest = re.search(r">= ?3\.([0-9]+)", installed.metadata["Requires-Python"] or "")
    if oldest and int(oldest[1]) > 10:
        raise MachineFault(
            f"the kit must run on Python 3.10, and {name} {installed.version} does not;"
            " install an older one"
        )
    files = package_files(Path(spec.origin).parent)
    return {name: data for name, data in files.items() if name.endswith(".py")} | licences
