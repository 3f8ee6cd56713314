"""A class against its runs alone, and against its size."""

import json
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from dealer.examiner import Examiner
from dealer.handin.starting import PlayerChoice
from dealer.lab.settings import Lab
from dealer.process.workspace import Setup
from dealer.programs import play_and_ask, program_of
from dealer.starters import template
from tests.benchmark.measure import (
    SLACKJACK,
    cost,
    flat_row,
    medians,
    pipe_floors,
    private_megabytes,
    ratio_row,
)

JOBS = 2


def download(folder, students, kinds):
    """From Blackboard, with its export, a late penalty, and an adjustment for every tenth."""
    (folder / "in").mkdir(parents=True)
    export = ["Last Name,First Name,Username,Lab [Total Pts: 100 Score] |1"]
    for n in range(students):
        kind = n % kinds
        limit = f"{9 + kind % 10} + (sum(hand) == {12 + kind // 10} and len(hand) > 2) * 10"
        rule = f"sum(hand) + 10 * (1 in hand) < {limit}"
        name = f"Lab_s{n}_attempt_2026-09-{20 + n % 7}-12-00-00_my_player.py"
        code = template("my_player.py").replace("len(hand) < 2", rule)
        (folder / "in" / name).write_text(
            f"{code}# By student {n}.\n"
        )  # Equal work is played once.
        export.append(f"Number{n},Student,s{n},")
    files = {
        "gradebook": "\n".join(export),
        "adjust": "\n".join(["Student,Penalty", *(f"s{n},5" for n in range(0, students, 10))]),
        "lab": "due = 2026-09-24 23:59:00\n[grading]\nlate_penalty = 10",
    }
    for option, text in files.items():
        (folder / option).write_text(text)
    given = [f"--{option}={folder / option}" for option in files]
    return SLACKJACK, "class", folder / "in", f"--out={folder / 'out'}", f"--jobs={JOBS}", *given


def seconds(command, games=10_000):
    done = cost(*command, f"--games={games}", "--json")
    assert {player["status"] for player in json.loads(done.output)["players"]} == {"ok"}
    return done.seconds


def play_and_review(path):
    """All that a class must do for a student, with nothing stored or written."""
    examiner = Examiner(Lab(), review=True)
    setup = Setup(sandbox="on", trusted=False)
    with program_of(PlayerChoice((str(path),)), setup, examiner.lab) as program:
        record = play_and_ask(examiner, examiner.table("bare"), program)
    assert examiner.analysed("", record).status == "ok"


def classroom(folder):
    cost(SLACKJACK, "solve")
    floor = min(medians(*pipe_floors()))
    alike = seconds(download(folder / "alike", 100, kinds=10))
    ratio_row(
        "`class` of 100, with 10 strategies", alike, "24,000 bare pipe round trips", floor, 110
    )

    varied = seconds(download(folder / "varied", 100, kinds=100))
    again = seconds((SLACKJACK, "class", f"--out={folder / 'varied' / 'out'}"))
    ratio_row("`class` of 100 again, with nothing new", again, "its first run", varied, 0.1)
    bare = cost(sys.executable, "-m", __name__, folder / "varied" / "in").seconds
    ratio_row("`class` of 100, with many", varied, "only playing and reviewing them", bare, 1.33)

    hundred, thousand = (seconds(download(folder / str(n), n, kinds=100), 300) for n in (100, 1000))
    ratio_row("`class` of 1,000, at 300 games", thousand, "`class` of 100", hundred, 11)

    small, large = (
        private_megabytes(*download(folder / f"two-{games}", 2, kinds=2), f"--games={games}")
        for games in (10_000, 500_000)
    )
    flat_row("`class` of 2, less mapped files", small, large, 500_000)


if __name__ == "__main__":
    with ProcessPoolExecutor(JOBS) as pool:
        list(pool.map(play_and_review, sorted(Path(sys.argv[1]).iterdir())))
