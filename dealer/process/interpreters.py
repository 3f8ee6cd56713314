"""What an interpreter is installed with: its version, its folders and its packages."""

import json
import re
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from dealer.faults import MachineFault

if TYPE_CHECKING:
    from importlib.metadata import Distribution

# The current folder is taken off the path, as it may have a json.py of its own.
_QUESTION = """import sys
sys.path = [folder for folder in sys.path if folder]
import json
print(json.dumps([sys.executable, [sys.prefix, sys.base_prefix], sys.path]))"""
_NAME_AND_EXTRAS = r"\s*([\w.-]*)\s*(?:\[([^\]]*)\])?"
_FOR_AN_EXTRA = r"""\bextra\s*==\s*["']([^"']*)"""


class Python(NamedTuple):
    executable: str
    prefixes: list[str]
    import_path: list[str]


@cache
def describe_python(program: str, *, isolated: bool = True) -> Python:
    """Ask a Python where it is. `isolated` hides PYTHONPATH and the user's own packages."""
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


def lacking_packages(
    packages: Iterable[str] | None, python: str, *, isolated: bool = True
) -> list[str]:
    """Name those `packages`, such as `scikit-learn>=1`, that a Python does not have."""
    names = [_name_and_extras(package)[0] for package in packages or ()]
    if not names:
        return []
    path = describe_python(python, isolated=isolated).import_path
    return [name for name in names if not _installed(name, path)]


def modules_of(packages: Iterable[str], path: list[str]) -> set[str]:
    """Name the modules on `path` that pip would bring for `packages`, with all that they need."""
    modules: set[str] = set()
    waiting = list(packages)
    seen = set(waiting)
    while waiting:
        name, extras = _name_and_extras(waiting.pop())
        package = _installed(name, path)
        if not package:
            continue
        modules |= _top_level_names(package)
        for need in package.requires or ():
            extra = re.search(_FOR_AN_EXTRA, need)
            if need not in seen and (not extra or extra[1] in extras):
                seen.add(need)
                waiting.append(need)
    return modules


def _name_and_extras(requirement: str) -> tuple[str, list[str]]:
    found = re.match(_NAME_AND_EXTRAS, requirement)
    assert found  # The pattern also matches nothing.
    return found[1], re.findall(r"[\w.-]+", found[2] or "")


def _installed(name: str, path: list[str]) -> "Distribution | None":
    from importlib.metadata import distributions

    return next(iter(distributions(name=name, path=path)), None)


def _top_level_names(package: "Distribution") -> set[str]:
    """List a package's modules. pip records its files, and Debian only the modules' names."""
    listings = [package.read_text(name) or "" for name in ("RECORD", "top_level.txt")]
    return set(re.findall(r"(?m)^\w+", "\n".join(listings)))


def _run(argv: list[str]) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(argv, input=b"", capture_output=True, check=True, timeout=60)
