"""Which folders an interpreter needs, so that a sandbox can show those and little else."""

import json
import os
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from dealer.faults import MachineFault

_QUESTION = (
    "import json, sys;print(json.dumps([sys.executable, [sys.prefix, sys.base_prefix], sys.path]))"
)
# Not the whole prefix, which can be a project or a home folder.
_PARTS_OF_A_PREFIX = ("bin", "lib", "lib64", "libexec", "conf", "release", "pyvenv.cfg")
_MAX_LINKS = 20


@dataclass(frozen=True)
class Python:
    executable: str
    prefixes: tuple[Path, ...]
    import_path: tuple[Path, ...]


@cache
def describe_python(program: str) -> Python:
    try:
        answer = subprocess.run(
            [program, "-I", "-c", _QUESTION],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
            timeout=60,
        )
        executable, prefixes, path = json.loads(answer.stdout.splitlines()[-1])
    except (OSError, subprocess.SubprocessError, ValueError, IndexError):
        raise MachineFault(f"{program} is not a working Python 3") from None
    return Python(executable, tuple(map(Path, prefixes)), tuple(map(Path, path)))


def needed_by(program: Path, python: Python) -> set[Path]:
    """What a program is installed with, at every step of the links that lead to it."""
    prefixes = set(python.prefixes if str(program) == python.executable else ())
    steps = [program]
    while steps[-1].is_symlink() and len(steps) < _MAX_LINKS:
        steps.append(Path(os.path.normpath(steps[-1].parent / os.readlink(steps[-1]))))
    prefixes.add(program.resolve().parent.parent)
    parts = {prefix / part for prefix in prefixes for part in _PARTS_OF_A_PREFIX}
    return {path for path in (*parts, *steps, program.resolve()) if path.exists()}
