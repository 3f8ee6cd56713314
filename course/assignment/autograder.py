"""The zip that an instructor uploads to Gradescope: our packages, and two scripts to run them."""

from collections.abc import Iterator, Sequence
from importlib import metadata
from math import ceil, inf
from pathlib import Path

from course.assignment.archive import package_files, zipped
from dealer.faults import MachineFault
from dealer.home import PACKAGES, ROOT
from dealer.lab.settings import LAB_MEMORY, Lab, to_toml
from dealer.seats.lines import START_SECONDS
from dealer.table import LAB_GAMES
from protocol.text import printable

DEFAULTS = Lab(grade_by="skill", memory=LAB_MEMORY)
"""By skill, since an average can be rolled again by resubmitting."""

_SCRIPTS = ("setup.sh", "run_autograder")
_USUAL_MINUTES, _MOST_MINUTES = 10, 40
_COMPILE_SECONDS = 120
_ANALYSIS_SECONDS = 15  # For 10,000 games on half a core, with room to spare.


def build_bundle(lab: Lab, entries: Sequence[str] = ()) -> bytes:
    needs = [need for need in metadata.requires("slackjack") or () if "extra ==" not in need]
    files = {name: _script(name).read_bytes() for name in _SCRIPTS}
    files["requirements.txt"] = _lines(needs)
    files["packages.txt"] = _lines(lab.packages)
    files["options.txt"] = _lines([f"--entry={printable(name)}" for name in entries])
    files["lab.toml"] = to_toml(lab).encode()
    for package in PACKAGES:
        files |= package_files(ROOT / package)
    return zipped(files)


def misfits(lab: Lab) -> Iterator[str]:
    """How the lab's limits go beyond Gradescope's, which would stop a run without a result."""
    limits = lab.time_limits
    seconds = _COMPILE_SECONDS + START_SECONDS + limits.timeout + limits.time_limit
    minutes = (seconds + _ANALYSIS_SECONDS * lab.games / LAB_GAMES) / 60
    if minutes > _MOST_MINUTES:
        longest = "any time" if minutes == inf else f"{ceil(minutes)} minutes"
        yield (
            f"with these time limits a run may take {longest}, and Gradescope allows"
            f" {_MOST_MINUTES} minutes at most. A slow player would get no result there."
        )
    elif minutes > _USUAL_MINUTES:
        yield (
            f"with these time limits a run may take {ceil(minutes)} minutes. Raise the autograder"
            f" timeout in Gradescope's settings, which is {_USUAL_MINUTES} minutes by default."
        )
    if (lab.memory or 0) > (DEFAULTS.memory or 0):
        yield (
            "a player may use more than 400 MB. In Gradescope's settings, choose a container with"
            " about 400 MB more than the player's memory limit."
        )


def _script(name: str) -> Path:
    """From a checkout, or from where a wheel installed it."""
    installed = [
        Path(file.locate()) for file in metadata.files("slackjack") or () if file.name == name
    ]
    for path in ROOT / "scripts" / "gradescope" / name, *installed:
        if path.is_file():
            return path
    raise MachineFault(f"this installation lacks Gradescope's {name}; reinstall Slackjack")


def _lines(lines: Sequence[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
