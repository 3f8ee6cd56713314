"""What an interpreter is installed with: its version, its packages, and the folders it needs."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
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
    """Ask a Python where it is. `isolated` hides PYTHONPATH and the user's packages, as a class."""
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


def version_of(program: str) -> str:
    """Ask a compiler or an interpreter for its version, such as `3.11.7`. Empty if it has none."""
    option = "-version" if Path(program).stem in ("java", "javac") else "--version"
    with suppress(OSError, subprocess.SubprocessError):
        said = subprocess.run([program, option], capture_output=True, check=True, timeout=60)
        found = re.search(rb'(?:[ v]|version ")(\d+(?:\.\d+)*)["\s]', said.stdout + said.stderr)
        return found[1].decode() if found else ""
    return ""


def versions(python: str | None = None) -> dict[str, str]:
    """Tell the versions that a student must write for: `{"Python": "3.11", "Java": "17"}`.

    A language that is not installed is left out.
    """
    found = {
        "Python": ".".join(version_of(python or sys.executable).split(".")[:2]),
        "Java": version_of("javac").removeprefix("1.").partition(".")[0],  # Java 8 is 1.8.
    }
    return {language: version for language, version in found.items() if version}


def lacking_packages(packages: Iterable[str], python: str, *, isolated: bool = True) -> list[str]:
    """Name those `packages`, such as `scikit-learn>=1`, that a Python does not have."""
    from importlib.metadata import distributions

    if not (names := [re.split(r"[^\w.-]", package)[0] for package in packages]):
        return []
    path = list(map(str, describe_python(python, isolated=isolated).import_path))
    return [name for name in names if not list(distributions(name=name, path=path))]


def needed_by(program: Path, python: Python) -> set[Path]:
    """Find what a program is installed with, at every step of the links that lead to it."""
    prefixes = set(python.prefixes if str(program) == python.executable else ())
    steps = [program]
    while steps[-1].is_symlink() and len(steps) < _MAX_LINKS:
        steps.append(Path(os.path.normpath(steps[-1].parent / os.readlink(steps[-1]))))
    prefixes.add(program.resolve().parent.parent)
    parts = {prefix / part for prefix in prefixes for part in _PARTS_OF_A_PREFIX}
    return {path for path in (*parts, *steps, program.resolve()) if path.exists()}
