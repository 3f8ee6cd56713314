"""What students get: the handout, the starters, and the dealer as one file without the answers."""

import re
from dataclasses import replace
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from dealer.assignment.archive import package_files, zipped
from dealer.errors import MachineFault
from dealer.grading.handout import STEP_OF_PLAYER
from dealer.home import KIT_FILE, ROOT
from dealer.lab import solving
from dealer.lab.examiner import default_scale
from dealer.lab.settings import Lab, to_toml
from dealer.reports.as_html import render
from dealer.starters import STARTERS, template

# Named one by one, so that nothing added to the packages later reaches students by accident.
_OURS = re.compile(
    r"protocol/\w+\.py"
    r"|player/(__main__|errors|human|loop|script)\.py"
    r"|dealer/(__init__|__main__|errors|files|home|system)\.py"
    r"|dealer/(game|lab|launch|seats|submissions)/[\w/]+\.py"
    r"|dealer/grading/(?!ranking)\w+\.py"
    r"|dealer/network/\w+\.py"
    r"|dealer/reports/(__init__|as_json|as_text|game|steps|words)\.py"
    r"|dealer/cli/(__init__|check|grade|network|options|output|play|seating|starting)\.py"
    r"|dealer/starters/(__init__\.py|my_player\.py|Player\.java)"
)
_LIBRARIES = "charset_normalizer", "click", "colorama", "rich", "tomli"

# It must parse on any Python, to be able to say that one is too old.
_MAIN = """import sys

if sys.version_info < (3, 10):
    sys.exit("Slackjack needs Python 3.10 or newer, and this is %d.%d." % sys.version_info[:2])

from dealer.__main__ import main

main()
"""


def build_kit(lab: Lab, progress: solving.Progress) -> bytes:
    # The kit has no solver, so marks that need one are placed here.
    lab = replace(lab, scale=lab.scale or default_scale(lab.rules, progress))
    files = {"handout.html": _handout(lab, progress).encode(), KIT_FILE: _application(lab)}
    for name in STARTERS.values():
        files[name] = template(name, lab.rules, for_kit=True).encode()
    return zipped(files)


def _handout(lab: Lab, progress: solving.Progress) -> str:
    averages = solving.exact_averages(["starter", *STEP_OF_PLAYER], lab.rules, progress)
    return render(
        "handout.html",
        lab=lab,
        rules=lab.rules,
        averages=averages,
        step_of=STEP_OF_PLAYER,
        kit=KIT_FILE,
    )


def _application(lab: Lab) -> bytes:
    files = {
        name: content
        for package in ("protocol", "player", "dealer")
        for name, content in package_files(ROOT / package).items()
        if _OURS.fullmatch(name)
    }
    files["player/__init__.py"] = b""  # Ours exports the strategies.
    files["dealer/lab.toml"] = to_toml(lab).encode()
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
