"""Start Windows programs as a user would: with their output redirected, or in a console."""

import json
import os
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pexpect

HOME = Path(os.environ["WINDOWS_HOME"])
BARE = {name: HOME / f"python{name}/python.exe" for name in os.environ["BARE_PYTHONS"].split()}
PYTHON, SLACKJACK, REPLAY = (
    HOME / f"venv/Scripts/{name}.exe" for name in ("python", "slackjack", "blackjack-replay")
)
CACHE = HOME / "cache"
CODE_PAGE = "cp1252"
"""What Python uses for a pipe or a file on a Western European or American Windows."""
NAME = "Zoë Łoś 李"
"""Only its first word fits that code page."""

_SECONDS = 120
_DRAWING = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


def _environment(**more):
    return {**os.environ, "LC_ALL": "C.UTF-8", "SLACKJACK_CACHE": f"Z:{CACHE}", **more}


@contextmanager
def background(*argv, **variables):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    words = ["wine", *map(str, argv)]
    env = _environment(**variables)
    with subprocess.Popen(words, env=env, encoding=CODE_PAGE, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def run(*argv, stdin="", code=0, **variables):
    with background(*argv, **variables) as process:
        out, errors = process.communicate(stdin, _SECONDS)
    assert "Traceback" not in errors.split("End of the player's stderr")[0], errors
    assert process.returncode == code, out + errors
    return subprocess.CompletedProcess(argv, code, out, errors)


def slackjack(*arguments, **options):
    return run(SLACKJACK, *arguments, **options)


def grade(*arguments, games=200, seed="test", dealer=(SLACKJACK,), **options):
    done = run(*dealer, "grade", "--json", "--games", games, "--seed", seed, *arguments, **options)
    return json.loads(done.stdout)


class Console(pexpect.spawn):
    """Wine gives a program that starts in a terminal a Windows console, and draws that."""

    def __init__(self, *argv):
        words = list(map(str, argv))
        options = {"encoding": "utf-8", "timeout": _SECONDS / 2}
        super().__init__("wine", words, env=_environment(), dimensions=(50, 200), **options)

    def wait_for(self, words):
        """The console moves its cursor where a program writes a space."""
        self.expect(f"(?: |{_DRAWING.pattern})+".join(map(re.escape, words.split())))

    def enter(self, line):
        self.send(f"{line}\r")

    def ending(self):
        """The exit code, and what was shown since the last wait."""
        shown = _DRAWING.sub("", self.read().replace("\x1b[C", " "))
        assert "Traceback" not in shown, shown
        return self.wait(), shown
