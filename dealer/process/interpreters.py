"""What an interpreter is installed with: its version, its folders and its packages."""

import json
import re
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from dealer.faults import MachineFault

_QUESTION = """import sys
sys.path = [folder for folder in sys.path if folder]  # Not the current one, with its own json.py.
import json
print(json.dumps([sys.executable, [sys.prefix, sys.base_prefix], sys.path]))"""


class Python(NamedTuple):
    executable: str
    prefixes: list[str]
    import_path: list[str]


@cache
def describe_python(program: str, *, isolated: bool = True) -> Python:
    """Ask a Python where it is. `isolated` hides PYTHONPATH and the user's packages, as a class."""
    argv = [program, *(["-I"] if isolated else []), "-c", _QUESTION]
    with suppress(OSError, subprocess.SubprocessError, ValueError, IndexError):
        return Python(*json.loads(_run(argv).stdout.splitlines()[-1]))
    raise MachineFault(f"{program} is not a working Python 3")


def version_of(program: str) -> str:
    """Ask a compiler or an interpreter for its version, such as `3.11.7`. Empty if it has none."""
    option = "-version" if Path(program).stem in ("java", "javac") else "--version"
    with suppress(OSError, subprocess.SubprocessError):
        said = _run([program, option])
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

    names = [re.split(r"[^\w.-]", package)[0] for package in packages]
    path = describe_python(python, isolated=isolated).import_path if names else []
    return [name for name in names if not list(distributions(name=name, path=path))]


def _run(argv: list[str]) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(argv, input=b"", capture_output=True, check=True, timeout=60)
