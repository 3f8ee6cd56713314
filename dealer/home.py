"""Where our own packages are."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = ("dealer", "player", "protocol", "replay")

IN_KIT = not (ROOT / "player" / "solver").is_dir()
"""This is the students' zip application, which has no solver and no built-in players."""
KIT_FILE = "slackjack.pyz"
