"""The way into the `slackjack` command. As `python -m dealer`, its default is `play`."""

import os
import sys

from dealer.home import PACKAGES, ROOT


def _could_shadow_us(folder: str) -> bool:
    """Students name their files player.py, and `-m` or PYTHONPATH puts their folder first."""
    namesakes = (os.path.join(folder, f"{package}.py") for package in PACKAGES)
    return folder == os.getcwd() or any(map(os.path.exists, namesakes))


def _use_utf8() -> None:
    """In an ASCII locale, start again in UTF-8, or a seed or a name with an accent is misread."""
    if sys.getfilesystemencoding() == "ascii":
        os.environ["PYTHONUTF8"] = "1"  # For our own children too.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def main(arguments: list[str] | None = None) -> None:
    _use_utf8()
    others = [folder for folder in sys.path if not _could_shadow_us(folder)]
    # First, as in our children: all four packages must come from the same place as this one.
    sys.path[:] = [str(ROOT), *others]

    from dealer import cli

    cli.main(arguments)


if __name__ == "__main__":
    first = sys.argv[1] if sys.argv[1:] else "-"
    plays = first.startswith("-") and first not in ("-h", "--help", "--version")
    main(["play"] * plays + sys.argv[1:])
