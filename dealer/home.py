"""Where our own packages are."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = ("dealer", "player", "protocol", "replay")
