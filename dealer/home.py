"""Where our own packages are, and which of their parts this copy has."""

from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
"""The folder that holds the packages, or the file, for the student kit's zip application."""
PACKAGES = ("course", "dealer", "player", "protocol", "replay")
KIT_FILE = "slackjack.pyz"
KIT_LAB = "dealer/lab.toml"
"""The kit carries its lab file here, and uses it when no other is named."""
KIT_FIGURES = "dealer/figures.json"
"""In place of the built-ins, the kit carries what `assign` found out about them for its rules."""

PROGRAM = "slackjack" if ROOT.is_dir() else ROOT.name


def is_installed(part: str) -> bool:
    """Tell whether a file or folder, such as `player/solver`, is here. The kit leaves some out."""
    if ROOT.is_dir():
        return (ROOT / part).exists()
    return any(f"{name}/".startswith(f"{part}/") for name in _archived_names())


def read(part: str) -> bytes:
    """Read one of our files, such as `dealer/starters/my_player.py`."""
    from pkgutil import get_data

    package, _, name = part.partition("/")
    return get_data(package, name) or b""


@cache
def _archived_names() -> list[str]:
    from zipfile import ZipFile

    with ZipFile(ROOT) as archive:
        return archive.namelist()
