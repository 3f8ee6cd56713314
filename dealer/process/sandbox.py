"""Bubblewrap: no network, no other process, and of the disk only what a program needs to run."""

import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from dealer import built_ins
from dealer.faults import MachineFault
from dealer.home import PACKAGES, ROOT
from dealer.process.guard import MAX_THREADS
from dealer.process.interpreters import Python, describe_python
from dealer.process.users import User, closed_folder, player_user
from dealer.system import without_dots
from protocol.text import printable

OWN_PROCESSES = 2

Mounts = dict[Path, Path | None]
"""For each path in the sandbox, the real one to show there, or None for an empty cover."""

_ISOLATION = (
    *("--unshare-ipc", "--unshare-pid", "--unshare-net", "--unshare-uts", "--unshare-cgroup-try"),
    *("--die-with-parent", "--new-session", "--cap-drop", "ALL"),
    *("--proc", "/proc", "--dev", "/dev"),
)
# Root sets the sandbox up, so that it can show a Python under /root. It needs these to enter the
# player's folder and to become the player's user, and loses them in doing so.
_ROOTS_RIGHTS = "--cap-add CAP_DAC_READ_SEARCH --cap-add CAP_SETUID --cap-add CAP_SETGID"
_APPARMOR_SIGNS = "setting up uid map: Permission denied", "RTM_NEWADDR: Operation not permitted"
_INSTALLERS = "apt install", "dnf install", "zypper install", "pacman -S", "apk add"
# Only these parts of a prefix are shown, as the whole can be a project or a home folder.
_PARTS_OF_A_PREFIX = "bin", "lib", "lib64", "libexec", "jre", "conf", "release", "pyvenv.cfg"
_MOST_LINKS = 20
_SYSTEM = (
    *("usr", "bin", "sbin", "lib", "lib32", "lib64"),
    *("etc/alternatives", "etc/ld.so.cache", "etc/java*", "etc/ssl/openssl.cnf", "etc/localtime"),
)


def use_sandbox(choice: str) -> bool:
    """Tell whether `--sandbox CHOICE` asks for a sandbox. Raise MachineFault if none can be had."""
    if choice == "off":
        return False
    if reason := why_unavailable():
        raise MachineFault(
            f"there is no sandbox, as {reason} To go without one, give --sandbox off: players can"
            " then use the network, and reach your files, each other and the lab's answers."
        )
    return True


@cache
def why_unavailable() -> str | None:
    """Say why no sandbox can be started here and how to get one, or return None if one can."""
    if sys.platform != "linux":
        linux = "WSL 2 (`wsl --install`)" if sys.platform == "win32" else "a virtual machine (Lima)"
        return f"it needs Linux. Run Slackjack in {linux}, as docs/term.md shows."
    bwrap = shutil.which("bwrap")
    if not bwrap:
        installer = next((each for each in _INSTALLERS if shutil.which(each.split()[0])), None)
        way = f"`sudo {installer} bubblewrap`" if installer else "your system's package manager"
        return f"bubblewrap is not installed. Install it with {way}."
    mounts = _mount_arguments(_plan_mounts(_system_files(), ()))
    argv = _command(mounts, player_user(), ["/bin/sh", "-c", ":"])
    try:
        trial = subprocess.run(argv, capture_output=True, timeout=30)
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"bubblewrap does not start ({error}). Install it again."
    said = printable(trial.stderr.strip())
    return f"bubblewrap fails ({said}). {_remedy(bwrap, said)}" if trial.returncode else None


def _remedy(bwrap: str, complaint: str) -> str:
    if "execvp" in complaint and "setpriv" in complaint:
        return "For root it needs setpriv, from util-linux. Install that."
    if any(sign in complaint for sign in _APPARMOR_SIGNS):
        profile = f"abi <abi/4.0>, profile bwrap {bwrap} flags=(unconfined) {{ userns, }}"
        return (
            f"AppArmor blocks it on Ubuntu 23.10 and later. Allow it with `echo '{profile}' |"
            " sudo tee /etc/apparmor.d/bwrap && sudo systemctl reload apparmor`."
        )
    return (
        "It needs the kernel's namespaces. A container has them if it is started with --privileged."
        " Elsewhere, allow them with `sudo sysctl user.max_user_namespaces=10000`."
    )


def wrap(
    argv: Sequence[str],
    scratch: Path,
    temporary: Path,
    cwd: Path,
    interpreter: str,
    secrets: Iterable[Path],
    user: User | None,
) -> list[str]:
    """Make `argv` run with only `scratch`, which holds `temporary`, to write in."""
    use_sandbox("on")
    program = Path(argv[0])
    python = describe_python(interpreter)
    visible = _system_files()
    if not program.is_relative_to(scratch):
        visible |= _installed_with(program, python)
    closed = user and closed_folder(visible)
    if closed:
        raise MachineFault(f"players need {closed}. Let them read it: chmod -R o+rX {closed}")
    mounts = _plan_mounts(
        visible, {*secrets, *_places_with_answers(python), Path(os.path.expanduser("~"))}
    )
    arguments = [
        *("--bind", str(temporary), "/tmp", "--bind", str(temporary), "/dev/shm"),
        *_mount_arguments(mounts),
        *_way_to(scratch),
        *("--bind", str(scratch), str(scratch)),
    ]
    # The covers become read-only last, as another mount may have needed a folder inside one.
    covers = [path for path, shown in mounts.items() if shown is None and path.is_dir()]
    for folder in *covers, "/dev", "/":
        arguments += "--remount-ro", str(folder)
    return _command([*arguments, "--chdir", str(cwd)], user, argv)


def _command(arguments: list[str], user: User | None, argv: Sequence[str]) -> list[str]:
    rights = _ROOTS_RIGHTS.split() if user else ["--unshare-user-try"]
    inside = user.command() if user else _thread_limit()
    bwrap = shutil.which("bwrap") or "bwrap"
    return [bwrap, *_ISOLATION, *rights, *arguments, "--", *inside, *argv]


def _way_to(path: Path) -> list[str]:
    """Make the folders above a mount. Those that bubblewrap makes are closed to other users."""
    return [word for parent in reversed(path.parents[:-1]) for word in ("--dir", str(parent))]


def _system_files() -> set[Path]:
    return {path for pattern in _SYSTEM for path in Path("/").glob(pattern)}


def _installed_with(program: Path, python: Python) -> set[Path]:
    """Find what a program is installed with, at every step of the links that lead to it."""
    steps = [program]
    while steps[-1].is_symlink() and len(steps) < _MOST_LINKS:
        steps.append(steps[-1].parent / os.readlink(steps[-1]))
    prefixes = python.prefixes if str(program) == python.executable else []
    prefixes = [*prefixes, str(program.resolve().parent.parent)]
    parts = {Path(prefix, part) for prefix in prefixes for part in _PARTS_OF_A_PREFIX}
    return {*parts, *steps, program.resolve()}


def _places_with_answers(python: Python) -> list[Path]:
    """List the solver's table, and every copy of our packages, which hold the lab's answers."""
    places = [ROOT / package for package in PACKAGES]
    if (ROOT / "scripts" / "gradescope").exists():
        places.append(ROOT)  # A checkout, whose tests and history hold the answers too.
    for folder in map(Path, python.import_path):
        if any(folder.glob("slackjack-*.dist-info")):
            places += [folder / package for package in PACKAGES]
    return [*places, built_ins.cache_folder()]


def _plan_mounts(visible: set[Path], secrets: Iterable[Path]) -> Mounts:
    """Show each of the `visible` paths, and cover the secrets that lie inside them."""
    real_secrets = _outer_first(secret.resolve() for secret in secrets if secret.exists())
    mounts: Mounts = {}
    for path in _outer_first(Path(without_dots(str(path))) for path in visible):
        if not path.exists() or _shows(mounts, path):
            continue
        real = path.resolve()
        mounts[path] = real
        for secret in real_secrets:
            if secret != real and secret.is_relative_to(real):
                place = path / secret.relative_to(real)
                if _shows(mounts, place):
                    mounts[place] = None
    return mounts


def _mount_arguments(mounts: Mounts) -> list[str]:
    """Outer paths are mounted first, so that an interpreter inside a covered folder shows again."""
    arguments: list[str] = []
    for path in _outer_first(mounts):
        shown = mounts[path]
        if shown is None:
            how = ["--tmpfs"] if path.is_dir() else ["--ro-bind", os.devnull]
        elif path.is_symlink() and path.is_file():
            how = ["--symlink", str(shown)]
        else:
            how = ["--ro-bind", str(shown)]
        arguments += [*_way_to(path), *how, str(path)]
    return arguments


def _outer_first(paths: Iterable[Path]) -> list[Path]:
    return sorted(paths, key=lambda path: len(path.parts))


def _shows(mounts: Mounts, path: Path) -> bool:
    """Tell whether the innermost mount that holds `path` shows it, and is no cover."""
    nearest = next((parent for parent in (path, *path.parents) if parent in mounts), None)
    return nearest is not None and mounts[nearest] is not None


def _thread_limit() -> list[str]:
    """Set the kernel's own cap. Before Linux 5.14 it would count the user's threads outside too."""
    release = tuple(map(int, re.findall(r"\d+", platform.release())[:2]))
    prlimit = shutil.which("prlimit", path="/usr/bin:/bin")
    return [prlimit, f"--nproc={MAX_THREADS}", "--"] if prlimit and release >= (5, 14) else []
