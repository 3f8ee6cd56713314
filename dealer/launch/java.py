"""Compile a Java player in a temporary folder, and say how to run it."""

import subprocess
from collections.abc import Iterable
from contextlib import suppress
from math import inf
from os import pathsep
from pathlib import Path

from dealer.game.ending import PlayerFault
from dealer.launch.stderr import headline
from dealer.launch.workspace import Command, Workspace, find_tool
from dealer.submissions.java_source import JavaSource

_COMPILE_SECONDS = 120
_NEEDS_JDK = "a Java player needs a JDK"


def java_command(workspace: Workspace) -> list[str]:
    java = find_tool("java", _NEEDS_JDK)
    return [java, *_jvm_options(workspace), "-Dfile.encoding=UTF-8"]


def compile_java(entry: Path, workspace: Workspace) -> list[str]:
    """The command line that runs `entry`."""
    java, javac = java_command(workspace), find_tool("javac", _NEEDS_JDK)
    source = JavaSource.read(entry)
    if not source.main_class:
        raise PlayerFault("not_started", f"{entry.name} has no main method")
    copies, classes = workspace.scratch / "sources", workspace.scratch / "classes"
    classes.mkdir()
    package = source.package_folder.parts
    in_its_package = package and entry.parent.parts[-len(package) :] == package
    root = entry.parents[len(package)] if in_its_package else entry.parent
    if workspace.holds(root):
        _copy_sources(root.rglob("*.java"), copies)
    neighbours = _copy_sources(entry.parent.glob("*.java"), copies)
    main = source.copy_into(copies)
    libraries = sorted(workspace.copy.rglob("lib*/*.jar")) if workspace.copy else []

    argv = [
        javac,
        *(f"-J{option}" for option in (*_jvm_options(workspace), "-XX:TieredStopAtLevel=1")),
        *("-proc:none", "-encoding", "UTF-8", "-nowarn", "-Xmaxerrs", "3"),
        *("-d", str(classes), "-cp", _path(classes, *libraries)),
        *("-sourcepath", _path(copies, root), "-Xprefer:source"),
        str(main),
    ]
    errors = _compile(argv, workspace)
    # javac finds a class by its file's name, so one tucked into another file must be handed over.
    others = [str(path) for path in neighbours - {main}]
    if errors is not None and (not others or _compile(argv + others, workspace) is not None):
        cause = f"{entry.name} does not compile{headline(errors)}"
        raise PlayerFault("not_started", cause, errors)
    return [*java, "-cp", _path(classes, root, *libraries), source.main_class]


def _jvm_options(workspace: Workspace) -> list[str]:
    options = ["-XX:+UseSerialGC", "-XX:-UsePerfData"]
    if workspace.memory < inf:
        options.append(f"-Xmx{int(workspace.memory) // 2048}k")
    return options


def _copy_sources(paths: Iterable[Path], copies: Path) -> set[Path]:
    """Copy sources to where javac expects them. Of two for one class, the better placed wins."""
    sources = []
    for path in sorted(paths):
        if not path.name.startswith("."):
            with suppress(OSError):
                sources.append(JavaSource.read(path))
    sources.sort(key=lambda source: (source.is_well_named, -len(source.path.parts)))
    return {source.copy_into(copies) for source in sources}


def _path(*places: Path) -> str:
    return pathsep.join(map(str, places))


def _compile(argv: list[str], workspace: Workspace) -> str | None:
    """The compiler's errors, or None."""
    with workspace.start(Command(argv), stdout=subprocess.DEVNULL) as javac:
        if not javac.wait(_COMPILE_SECONDS):
            raise PlayerFault("not_started", f"compiling took over {_COMPILE_SECONDS} s")
        javac.check_caps()
        return javac.last_errors() if javac.exit_code else None
