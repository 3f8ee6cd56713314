"""Print a Markdown table of every speed and memory target, each beside its baseline."""

import os
import platform
import sys
import tempfile
from pathlib import Path

from dealer.starters import PLUMBING, template
from tests.benchmark.classroom import classroom
from tests.benchmark.learning import learning
from tests.benchmark.playing import analyses, api, grade, waits
from tests.benchmark.replay import replay
from tests.benchmark.solver import solver

SECTIONS = {
    each.__name__: each
    for each in (solver, grade, analyses, waits, api, learning, classroom, replay)
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(SECTIONS):
        sys.exit(f"no section {', '.join(unknown)}; there are {', '.join(SECTIONS)}")
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores,", end=" ")
    print(f"Python {platform.python_version()}\n")
    print("| What | Measured | Baseline | Target | |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as name:
        os.environ["SLACKJACK_CACHE"] = f"{name}/cache"
        for unusual in "PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE":
            os.environ.pop(unusual, None)
        Path(name, PLUMBING).write_text(template(PLUMBING), "utf-8")
        for section in sys.argv[1:] or SECTIONS:
            SECTIONS[section](Path(name))
