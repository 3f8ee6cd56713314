"""Run `slackjack class` on the folder `in`, and read what it writes to `out`."""

import csv
import json
from pathlib import Path

from tests.support import hits_below, in_process, program, write

SEED = "the-secret-seed"
FLAT = "--scale", "0:90,1:100"  # So that every fair player earns 100.
RANDOM = program("print(random.choice(['hit', 'stand']), flush=True)", before="import random")


def arguments(*more, path="in", out="out", games=50, sandbox="off"):
    return "class", path, "--out", out, "--games", games, "--sandbox", sandbox, "--jobs", 1, *more


def run_class(*more, code=0, **how):
    """Each row of results.json by its name, and the finished command."""
    done = in_process(*arguments(*more, **how))
    assert done.returncode == code, done.stderr
    players = json.loads(Path(how.get("out", "out"), "results.json").read_text())["players"]
    return {player["name"]: player for player in players}, done


def asked(*more, **how):
    """What a command that stops for questions says, on one line."""
    done = in_process(*arguments(*more, **how))
    assert (done.returncode, "to answer" in done.stderr) == (2, True), done.stderr
    assert not Path(how.get("out", "out"), "gradebook.csv").exists()
    return " ".join(done.stderr.split())


def rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def text(path):
    return Path(path).read_text("utf-8")


def column(players, key):
    return {name: player[key] for name, player in players.items()}


def shared(name):
    """A file that players can write without a sandbox, even as another user."""
    path = Path(name).absolute()
    path.touch(), path.chmod(0o666)
    return str(path)


def signing_in(name, limit=12, before=""):
    """A player that notes each start in a file."""
    note = f"print({name!r}, file=open({shared('starts')!r}, 'a'), flush=True)\n"
    write(f"in/{name}.py", hits_below(limit, before=note + before))


def starts():
    """Who has been started since this was last asked. A run's working takes a second start."""
    names = sorted(set(Path("starts").read_text().split()))
    write("starts", "")
    return names


def outputs(folder):
    files = [
        path for path in Path(folder).rglob("*.*") if not {"saved", "previous"} & {*path.parts}
    ]
    return {path.relative_to(folder): path.read_bytes() for path in files}
