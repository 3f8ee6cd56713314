"""Bubblewrap: no network, no other process, and of the disk only what a program needs to run."""

import os
import platform
import re
import shutil
import subprocess
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

from dealer import built_ins
from dealer.faults import MachineFault
from dealer.home import PACKAGES, ROOT
from dealer.process.guard import MAX_THREADS
from dealer.process.interpreters import Python, describe_python, needed_by
from protocol.text import printable

OWN_PROCESSES = 2

_ISOLATION = ("--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL")
_APPARMOR_SIGNS = "setting up uid map: Permission denied", "RTM_NEWADDR: Operation not permitted"
_SYSTEM = (
    *("usr", "bin", "sbin", "lib", "lib32", "lib64"),
    *("etc/alternatives", "etc/ld.so.cache", "etc/java*", "etc/ssl/openssl.cnf", "etc/localtime"),
)


def use_sandbox(choice: str, warn: Callable[[str], object]) -> bool:
    """Whether `--sandbox CHOICE` means a sandbox here. It warns if `auto` has to go without."""
    if choice == "off":
        return False
    if not (reason := why_unavailable()):
        return True
    if choice == "on":
        raise MachineFault(f"--sandbox on, but {reason}")
    warn(
        f"no sandbox, as {reason}. Submissions can use the network, read and change your"
        " files, and see the seed, the results, each other and the lab's answers."
    )
    return False


@cache
def why_unavailable() -> str | None:
    """None if a sandbox can be started here."""
    if not (bwrap := shutil.which("bwrap")):
        return "bubblewrap (bwrap, Linux only) is not installed"
    argv = [bwrap, *_ISOLATION, *_mounts(_system(), ())[0], "--proc", "/proc", "--dev", "/dev"]
    try:
        trial = subprocess.run([*argv, "/bin/sh", "-c", ":"], capture_output=True, timeout=30)
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"bubblewrap does not start ({error})"
    if trial.returncode:
        return f"bubblewrap does not work here ({_diagnosis(bwrap, trial.stderr.strip())})"
    return None


def _diagnosis(bwrap: str, complaint: bytes) -> str:
    said = printable(complaint)
    if not any(sign in said for sign in _APPARMOR_SIGNS):
        return said
    profile = f"abi <abi/4.0>, profile bwrap {bwrap} flags=(unconfined) {{ userns, }}"
    return (
        f"{said}. AppArmor blocks it in this way on Ubuntu 23.10 and later. To allow it, run:"
        f" echo '{profile}' | sudo tee /etc/apparmor.d/bwrap && sudo systemctl reload apparmor"
    )


def wrap(
    argv: Sequence[str],
    scratch: Path,
    temporary: Path,
    cwd: Path,
    interpreter: str,
    secrets: Iterable[Path],
) -> list[str]:
    """The command that runs `argv` with only `scratch`, which holds `temporary`, to write in."""
    program, python = Path(argv[0]), describe_python(interpreter)
    visible = _system() | (set() if program.is_relative_to(scratch) else needed_by(program, python))
    mounts, seals = _mounts(visible, {*secrets, *_ours(python), Path(os.path.expanduser("~"))})
    return [
        shutil.which("bwrap") or "bwrap",
        *_ISOLATION,
        *("--proc", "/proc", "--dev", "/dev"),
        *("--bind", str(temporary), "/tmp", "--bind", str(temporary), "/dev/shm"),
        *mounts,
        *("--bind", str(scratch), str(scratch)),
        *seals,
        *("--remount-ro", "/dev", "--remount-ro", "/"),
        *("--chdir", str(cwd), "--"),
        *_thread_limit(),
        *argv,
    ]


def _system() -> set[Path]:
    root = Path("/")
    return {path for pattern in _SYSTEM for path in root.glob(pattern)}


def _ours(python: Python) -> list[Path]:
    """The solver's table, and every copy of our packages, which hold the lab's answers."""
    places = [ROOT / package for package in PACKAGES]
    if (ROOT / "scripts" / "gradescope").exists():
        places.append(ROOT)  # A checkout, whose tests and history hold the answers too.
    for folder in python.import_path:
        if any(folder.glob("slackjack-*.dist-info")):
            places += [folder / package for package in PACKAGES]
    return [*places, built_ins.cache_folder()]


def _mounts(visible: set[Path], secrets: Iterable[Path]) -> tuple[list[str], list[str]]:
    """Arguments to show `visible` and cover the secrets in it, and others to seal the covers.

    Outer paths are mounted first, so that an interpreter inside a covered folder shows again.
    """
    real_secrets = {secret.resolve() for secret in secrets if secret.exists()}
    mounts: dict[Path, Path | None] = {}  # Where: what to show there, or None for a cover.
    for path in sorted(visible, key=lambda path: len(path.parts)):
        if not path.exists() or _shows(mounts, path):
            continue
        mounts[path] = real = path.resolve()
        for secret in sorted(real_secrets, key=lambda path: len(path.parts)):
            if secret != real and secret.is_relative_to(real):
                place = path / secret.relative_to(real)
                if _shows(mounts, place):
                    mounts[place] = None
    arguments: list[str] = []
    seals: list[str] = []
    for path in sorted(mounts, key=lambda path: len(path.parts)):
        if mounts[path] is None and path.is_dir():
            arguments += "--tmpfs", str(path)
            seals += "--remount-ro", str(path)
        elif mounts[path] and path.is_symlink() and path.is_file():
            arguments += "--symlink", str(mounts[path]), str(path)
        else:
            arguments += "--ro-bind", str(mounts[path] or os.devnull), str(path)
    return arguments, seals


def _shows(mounts: dict[Path, Path | None], path: Path) -> bool:
    nearest = next((parent for parent in (path, *path.parents) if parent in mounts), None)
    return nearest is not None and mounts[nearest] is not None


def _thread_limit() -> list[str]:
    """The kernel's own cap. Before Linux 5.14 it would count the user's threads outside too."""
    release = tuple(map(int, re.findall(r"\d+", platform.release())[:2]))
    prlimit = shutil.which("prlimit", path="/usr/bin:/bin")
    return [prlimit, f"--nproc={MAX_THREADS}", "--"] if prlimit and release >= (5, 14) else []
