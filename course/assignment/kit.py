"""What students get: the handout, the starters, and the dealer as one file without the answers."""

import re
from dataclasses import replace
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from course.assignment.archive import package_files, zipped
from dealer import built_ins
from dealer.faults import MachineFault
from dealer.grading.examiner import default_scale
from dealer.grading.handout import STEP_OF_PLAYER
from dealer.grading.lab import Lab, to_toml
from dealer.home import KIT_FILE, KIT_LAB, ROOT
from dealer.reports.as_html import render
from dealer.starters import STARTERS, template

_PACKAGES = "protocol", "player", "dealer"
_LEFT_OUT = (
    # The answers, and what cannot work without them.
    "player/strategies.py",
    "player/solver/",
    "dealer/api.py",
    "dealer/cli/solve.py",
    # What needs libraries that are not pure Python.
    "dealer/learning/",
    "dealer/starters/learner/",
    # What only an instructor uses.
    "dealer/programs/sandbox.py",
    "dealer/reports/gradescope.py",
    "dealer/starters/lab.toml",
)
_LIBRARIES = "charset_normalizer", "click", "colorama", "rich", "tomli"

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
    files = {"handout.html": _handout(lab, progress).encode(), KIT_FILE: _application(lab)}
    for name in STARTERS.values():
        files[name] = template(name, lab.rules, for_kit=True).encode()
    return zipped(files)


def _handout(lab: Lab, progress: built_ins.Progress) -> str:
    averages = built_ins.exact_averages(["starter", *STEP_OF_PLAYER], lab.rules, progress)
    return render(
        "handout.html",
        __package__,
        lab=lab,
        rules=lab.rules,
        averages=averages,
        step_of=STEP_OF_PLAYER,
        kit=KIT_FILE,
    )


def _application(lab: Lab) -> bytes:
    files = {
        name: content
        for package in _PACKAGES
        for name, content in package_files(ROOT / package).items()
        if not name.startswith(_LEFT_OUT)
    }
    files["player/__init__.py"] = b""  # Ours exports the strategies.
    files[KIT_LAB] = to_toml(lab).encode()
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
