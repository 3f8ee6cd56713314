"""What an interpreter is installed with: its packages, and the folders that a sandbox must show."""

import json
import os
import re
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from dealer.faults import MachineFault

_QUESTION = """import sys
sys.path = [folder for folder in sys.path if folder]  # Not the current one, with its own json.py.
import json
print(json.dumps([sys.executable, [sys.prefix, sys.base_prefix], sys.path]))"""
# Not the whole prefix, which can be a project or a home folder.
_PARTS_OF_A_PREFIX = ("bin", "lib", "lib64", "libexec", "jre", "conf", "release", "pyvenv.cfg")
_MAX_LINKS = 20


@dataclass(frozen=True)
class Python:
    executable: str
    prefixes: tuple[Path, ...]
    import_path: tuple[Path, ...]


@cache
def describe_python(program: str, *, isolated: bool = True) -> Python:
    """An `isolated` Python sees neither PYTHONPATH nor the user's own packages, as in a class."""
    options = ["-I"] if isolated else []
    try:
        answer = subprocess.run(
            [program, *options, "-c", _QUESTION],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
            timeout=60,
        )
        executable, prefixes, path = json.loads(answer.stdout.splitlines()[-1])
    except (OSError, subprocess.SubprocessError, ValueError, IndexError):
        raise MachineFault(f"{program} is not a working Python 3") from None
    return Python(executable, tuple(map(Path, prefixes)), tuple(map(Path, path)))


def lacking_packages(packages: Iterable[str], python: str, *, isolated: bool = True) -> list[str]:
    """The names of those `packages`, such as `scikit-learn>=1`, that a Python does not have."""
    from importlib.metadata import distributions

    if not (names := [re.split(r"[^\w.-]", package)[0] for package in packages]):
        return []
    path = list(map(str, describe_python(python, isolated=isolated).import_path))
    return [name for name in names if not list(distributions(name=name, path=path))]


def needed_by(program: Path, python: Python) -> set[Path]:
    """What a program is installed with, at every step of the links that lead to it."""
    prefixes = set(python.prefixes if str(program) == python.executable else ())
    steps = [program]
    while steps[-1].is_symlink() and len(steps) < _MAX_LINKS:
        steps.append(Path(os.path.normpath(steps[-1].parent / os.readlink(steps[-1]))))
    prefixes.add(program.resolve().parent.parent)
    parts = {prefix / part for prefix in prefixes for part in _PARTS_OF_A_PREFIX}
    return {path for path in (*parts, *steps, program.resolve()) if path.exists()}
