"""Run `slackjack class` on the folder `in`, and read what it writes to `out`."""

import csv
import json
from pathlib import Path

from tests.support import in_process, write

SEED = "the-secret-seed"
FLAT = "--scale", "0:90,1:100"  # So that every fair player earns 100.


def stands_at(limit, before=":", asked=":"):
    """A player that hits below `limit`. It is a shell script, which starts far sooner than Python.

    It runs the command `before` as it starts, and `asked` before each move.
    """
    return f"""#!/bin/sh
{before}
total=0
while read -r word rank rest; do
    case "$word $rank" in
        "card A") total=$((total + 1)) ;;
        "card "[JQK]) total=$((total + 10)) ;;
        card*) total=$((total + rank)) ;;
        reward*) total=0 ;;
        "hit or") {asked}; [ $total -lt {limit} ] && echo hit || echo stand ;;
    esac
done
"""


STANDS = stands_at(0)
CRASHES = "#!/bin/sh\nexit 1"


def without_code(*names):
    """Hand in work that needs no worker, for the tests in which no run is the point."""
    for name in names:
        write(f"in/{name}/notes.txt", "Nothing yet.")


def waiting_for(path):
    """Make a file, and return a command that waits until it is removed."""
    return f"while [ -e '{write(path, '').absolute()}' ]; do sleep 0.1; done"


def arguments(*more, path="in", out="out", games=50, sandbox="off"):
    """A `path` of None is left out."""
    options = "--out", out, "--games", games, "--sandbox", sandbox, "--jobs", 1
    return "class", *filter(None, [path]), *options, *more


def run_class(*more, code=0, **how):
    """Each row of results.json by its name, and the finished command."""
    done = in_process(*arguments(*more, **how))
    assert done.returncode == code, done.stderr
    players = json.loads(Path(how.get("out", "out"), "results.json").read_text())["players"]
    return {player["name"]: player for player in players}, done


def asked(*more, **how):
    """What a command that stops for questions says, on one line."""
    before = outputs(how.get("out", "out"))
    done = in_process(*arguments(*more, **how))
    assert (done.returncode, "to answer" in done.stderr) == (2, True), done.stderr
    assert outputs(how.get("out", "out")) == before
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
    path.touch()
    path.chmod(0o666)
    return str(path)


def signing_in(name, limit=12, before=":", asked=":"):
    """A player that notes each start in a file."""
    note = f"echo {name} >> '{shared('starts')}'"
    write(f"in/{name}.sh", stands_at(limit, f"{note}; {before}", asked))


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
