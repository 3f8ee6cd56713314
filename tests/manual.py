"""Read the manual's examples, and run its commands."""

import os
import re

from dealer.home import ROOT
from tests.support import BIN, execute


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)


def shell(command, **options):
    env = {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    done = execute("sh", "-c", command, env=env, **options)
    finds_a_bug = re.fullmatch(r"slackjack check [^|]*", command) and "FAILS" in done.stdout
    assert done.returncode == int(bool(finds_a_bug)), done.stderr
    return done.stdout
