"""The way into the `slackjack` command. As `python -m dealer`, its default is `play`."""

import os
import signal
import sys


def _leave_quietly(*_: object) -> None:
    """Ctrl-C while we load. There is nothing to clean up yet, and a traceback would alarm."""
    os.write(2, b"Interrupted.\n")
    os._exit(130)


def _put_our_packages_first() -> None:
    """Students name their files player.py, and `-m` or PYTHONPATH puts their folder first."""
    from dealer.home import PACKAGES, ROOT

    def could_shadow_us(folder: str) -> bool:
        namesakes = (os.path.join(folder, f"{package}.py") for package in PACKAGES)
        return folder == os.getcwd() or any(map(os.path.exists, namesakes))

    # As in our children, all our packages must come from the same place as this one.
    sys.path[:] = [str(ROOT), *(folder for folder in sys.path if not could_shadow_us(folder))]


def _use_utf8() -> None:
    """In an ASCII locale, start again in UTF-8, or a seed or a name with an accent is misread."""
    if sys.getfilesystemencoding() == "ascii":
        os.environ["PYTHONUTF8"] = "1"  # For our own children too.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def main(arguments: list[str] | None = None) -> None:
    signal.signal(signal.SIGINT, _leave_quietly)  # Until `cli.main` sets its own handler.
    _use_utf8()
    _put_our_packages_first()

    from dealer import cli

    cli.main(arguments)


if __name__ == "__main__":
    first = sys.argv[1] if sys.argv[1:] else "-"
    plays = first.startswith("-") and first not in ("-h", "--help", "--version")
    main(["play", *sys.argv[1:]] if plays else sys.argv[1:])
