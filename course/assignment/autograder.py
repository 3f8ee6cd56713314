"""The zip that an instructor uploads to Gradescope: our packages, and two scripts to run them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib import metadata
from math import ceil, inf
from pathlib import Path

from course.archive import package_files, zipped
from dealer.faults import InputError, MachineFault
from dealer.files import MB
from dealer.home import PACKAGES, ROOT
from dealer.lab.settings import LAB_MEMORY, Lab, to_toml
from dealer.seats.timed_lines import START_SECONDS
from dealer.table import LAB_GAMES
from protocol.text import printable

WITHOUT_A_LAB_FILE = Lab(grade_by="skill", memory=LAB_MEMORY)
"""It grades by skill, since an average can be rolled again by resubmitting."""

VERSIONS = {"Python": "3.10", "Java": "17"}
"""The oldest that a player can meet there: Ubuntu 22.04's Python, and the JDK of setup.sh."""

_SCRIPTS = ("setup.sh", "run_autograder")
_USUAL_MINUTES = 10
_MOST_MINUTES = 40
_COMPILE_SECONDS = 120
_ANALYSIS_SECONDS = 15  # For 10,000 games on half a core, with room to spare.


def build_bundle(lab: Lab, entries: Sequence[str] = ()) -> bytes:
    needs = [need for need in metadata.requires("slackjack") or () if "extra ==" not in need]
    files = {name: _script(name).read_bytes() for name in _SCRIPTS}
    files["requirements.txt"] = _lines(needs)
    files["packages.txt"] = _lines(lab.packages or ())
    files["options.txt"] = _lines([f"--entry={printable(name)}" for name in entries])
    files["lab.toml"] = to_toml(lab).encode()
    for package in PACKAGES:
        files |= package_files(ROOT / package)
    return zipped(files)


def require_a_measure(lab: Lab) -> None:
    """Refuse a lab that leaves open what it grades by, as a class and Gradescope could differ."""
    if not (lab.grade_by or lab.named_marks):
        raise InputError(
            "the lab's scale is in plain scores, and it does not say which score. Under [grading],"
            ' add grade_by = "skill", which takes out the luck of the cards. Or add grade_by ='
            ' "average", as in the original lab, which a student on Gradescope can roll again by'
            " resubmitting."
        )


def why_it_cannot_fit(lab: Lab) -> str | None:
    """Say how a run within the lab's limits could be stopped by Gradescope, without a result."""
    if _minutes(lab) > _MOST_MINUTES:
        seconds = 60 * _MOST_MINUTES - _seconds_besides_the_run(replace(lab, timeout=5))
        remedy = f"time_limit to {seconds:.0f} or less, and timeout to 5"
        if seconds < 60:
            remedy = "games to 100000 or less"
        return f"a run could take longer than Gradescope's {_MOST_MINUTES} minutes, so set {remedy}"
    if lab.memory == inf:
        return 'a Gradescope container needs a cap, so set memory to a size such as "400M"'
    return None


def settings_needed(lab: Lab) -> Iterator[str]:
    """List what must be done on Gradescope, since an autograder cannot do it for itself."""
    minutes = _minutes(lab)
    if minutes > _USUAL_MINUTES:
        yield f"In its settings, set the autograder timeout to at least {ceil(minutes)} minutes."
    if lab.memory and lab.memory > LAB_MEMORY:
        size = (lab.memory + LAB_MEMORY) / MB
        yield f"In its settings, choose a container with at least {size:,.0f} MB of memory."
    if lab.late_penalty:
        yield "Its scores have no late penalty. To apply that, give its export to `class`."


def _minutes(lab: Lab) -> float:
    return (lab.time_limits.time_limit + _seconds_besides_the_run(lab)) / 60


def _seconds_besides_the_run(lab: Lab) -> float:
    analysis = _ANALYSIS_SECONDS * lab.games / LAB_GAMES
    return _COMPILE_SECONDS + START_SECONDS + lab.timeout + analysis


def _script(name: str) -> Path:
    """Find one of Gradescope's scripts in a checkout, or where a wheel installed it."""
    installed = [
        Path(file.locate()) for file in metadata.files("slackjack") or () if file.name == name
    ]
    for path in ROOT / "scripts" / "gradescope" / name, *installed:
        if path.is_file():
            return path
    raise MachineFault(f"this installation lacks Gradescope's {name}; reinstall Slackjack")


def _lines(lines: Sequence[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
