"""`python -m dealer`: the `slackjack` command, which with no subcommand is `play`."""

import os
import sys

from dealer.home import ROOT

if __name__ == "__main__":
    # `-m` puts the current folder first, where a student's player.py would shadow ours.
    sys.path[:] = [*(entry for entry in sys.path if entry != os.getcwd()), str(ROOT)]

    from dealer.cli import main

    arguments = sys.argv[1:]
    first = arguments[0] if arguments else "-"
    if first.startswith("-") and first not in ("-h", "--help", "--version"):
        arguments.insert(0, "play")
    main(arguments)
