"""Say how to run a Python player, and which packages it may import."""

import os
import re
from pathlib import Path

from dealer import home, system
from dealer.handin.source import Source
from dealer.process.interpreters import describe_python, modules_of
from dealer.process.workspace import Command, Workspace
from dealer.starters import PLUMBING

_RELATIVE_IMPORT = r"(?m)^[ \t]*from[ \t]+\."


def run_python(entry: Source, code: str, workspace: Workspace) -> Command:
    """`code` is that of all the player's files."""
    folders_above = list(filter(workspace.holds, entry.path.parents[1:]))
    script = [str(entry.path)]
    if folders_above and re.search(_RELATIVE_IMPORT, entry.code):
        script = ["-m", f"{entry.path.parent.name}.{entry.path.stem}"]

    setup = workspace.setup
    users_path = "" if workspace.is_contained else os.environ.get("PYTHONPATH", "")
    users_folders = list(filter(None, users_path.split(os.pathsep)))
    startup = [
        home.read("dealer/handin/python_startup.py").decode(),
        "run_the_real_sitecustomize()",
        f"show_the_stack({system.SIGNAL_FOR_PYTHONS_STACK})",
        "name_the_main_thread_if_outlived()",
    ]
    if setup.packages is not None or workspace.is_contained or setup.previews_grading:
        startup.append(_limit_on_imports(workspace, users_folders))
        users_folders = []

    path = [_supply(workspace, "sitecustomize.py", "\n".join(startup).encode()), *folders_above]
    if Path(PLUMBING).stem in code:  # The player's own copy comes first, if it has one.
        path.append(_supply(workspace, PLUMBING, home.read(f"dealer/starters/{PLUMBING}")))
    env = {
        "PYTHONPATH": os.pathsep.join([*map(str, path), *users_folders]),
        "PYTHONHASHSEED": "0",  # A set must have the same order at home as in a class.
    }
    argv = [workspace.python(), "-u", *script]
    return Command(argv, env=env, signal_for_stack=system.SIGNAL_FOR_PYTHONS_STACK)


def _limit_on_imports(workspace: Workspace, users_folders: list[str]) -> str:
    """Write the call that leaves a player its lab's packages, or without a lab all but ours."""
    packages = workspace.setup.packages
    if packages is None:
        return f"limit_imports(lambda name: name not in {home.PACKAGES!a}, {users_folders!a})"
    folders = []
    if packages:
        python = describe_python(workspace.python(), isolated=workspace.hides_users_packages)
        folders = python.import_path
    modules = sorted(modules_of(packages, folders).difference(home.PACKAGES))
    return f"limit_imports(lambda name: name in {modules!a}, {folders!a})"


def _supply(workspace: Workspace, name: str, content: bytes) -> Path:
    """Write a module into a folder of its own, and return that folder."""
    folder = workspace.scratch / "supplied" / Path(name).stem
    folder.mkdir(parents=True)
    (folder / name).write_bytes(content)
    return folder
