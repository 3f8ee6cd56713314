"""What students get: the handout, the starters, and the dealer as one file.

That dealer has no solver and no ready player. Its check must work out each step's move, though, so
a student who reads its source can find the arithmetic there.
"""

import json
import re
from dataclasses import asdict, replace
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from course.assignment.archive import package_files, zipped
from dealer import built_ins
from dealer.faults import MachineFault
from dealer.home import KIT_FILE, KIT_LAB, ROOT
from dealer.lab.settings import Lab, to_toml
from dealer.lab.steps import STEP_OF_PLAYER, Step
from dealer.reports.as_html import render
from dealer.score.marks import default_scale, is_free, step_marks
from dealer.starters import STARTERS, template

_PACKAGES = "protocol", "player", "dealer"
_LEFT_OUT = (
    # The ready players and the solver, and what cannot work without them.
    "player/strategies.py",
    "player/solver/",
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
_LIBRARIES = "charset_normalizer", "click", "colorama", "jinja2", "markupsafe", "rich", "tomli"

# It must parse on any Python, to be able to say that one is too old.
_MAIN = """import sys

if sys.version_info < (3, 10):
    sys.exit("Slackjack needs Python 3.10 or newer, and this is %d.%d." % sys.version_info[:2])

from dealer.__main__ import main

main()
"""


def build_kit(lab: Lab, progress: built_ins.Progress) -> bytes:
    # The kit has no solver, so marks that need one are placed here.
    lab = replace(lab, scale=lab.scale or default_scale(lab.rules, progress))
    averages = ladder_of(lab, progress)
    files = {"handout.html": _handout(lab, averages).encode(), KIT_FILE: _dealer(lab, averages)}
    for name in STARTERS.values():
        files[name] = template(name, lab.rules, for_kit=True, advanced=lab.is_advanced).encode()
    return zipped(files)


def ladder_of(lab: Lab, progress: built_ins.Progress) -> dict[str, float]:
    """The exact average of the starter, and of the built-in player for each of the lab's steps."""
    last = built_ins.LADDER.index("optimal" if lab.is_advanced else "lookahead")
    return built_ins.exact_averages(built_ins.LADDER[: last + 1], lab.rules, progress)


def _free_steps(lab: Lab) -> list[Step]:
    return [step for step in lab.steps if is_free(step, lab.rules)]


def _handout(lab: Lab, averages: dict[str, float]) -> str:
    return render(
        "handout.html",
        __package__,
        lab=lab,
        rules=lab.rules,
        averages=averages,
        step_of=STEP_OF_PLAYER,
        step_marks=step_marks(lab),
        free_steps=_free_steps(lab),
        own_paragraphs=re.split(r"\n\s*\n", lab.handout_text) if lab.handout_text else [],
        kit=KIT_FILE,
    )


def _dealer(lab: Lab, averages: dict[str, float]) -> bytes:
    files = {
        name: content
        for package in _PACKAGES
        for name, content in package_files(ROOT / package).items()
        if not name.startswith(_LEFT_OUT)
    }
    files["player/__init__.py"] = b""  # Ours exports the strategies.
    files[KIT_LAB] = to_toml(lab).encode()
    figures = {"rules": asdict(lab.rules), "averages": averages, "free_steps": _free_steps(lab)}
    files[built_ins.KIT_FIGURES] = json.dumps(figures).encode()
    files["__main__.py"] = _MAIN.encode()
    about = f"Metadata-Version: 2.1\nName: slackjack\nVersion: {metadata.version('slackjack')}\n"
    files["slackjack.dist-info/METADATA"] = about.encode()
    for name in _LIBRARIES:
        files |= _library(name)
    return zipped(files, prefix=b"#!/usr/bin/env python3\n")


def _library(name: str) -> dict[str, bytes]:
    """Its Python files and its licence. Compiled parts are only a quicker copy of those files."""
    spec, installed = find_spec(name), metadata.distribution(name)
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
