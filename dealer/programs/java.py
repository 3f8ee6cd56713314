"""Compile a Java player in a temporary folder, and say how to run it.

No build tool is run. javac is given the main class, and finds the sources that it needs.
"""

from collections.abc import Iterable
from contextlib import suppress
from math import inf
from os import pathsep
from pathlib import Path

from dealer import system
from dealer.faults import PlayerFault
from dealer.programs.entry import is_side_file
from dealer.programs.items import Refusal, open_zip
from dealer.programs.java_source import JavaSource
from dealer.programs.source import language_of
from dealer.programs.stderr import headline
from dealer.programs.workspace import Command, Workspace, find_tool

_NEEDS_JDK = "a Java player needs a JDK"
_JVM_OPTIONS = "-XX:+UseSerialGC", "-XX:-UsePerfData"
_MODULE = "module-info.java"  # It would make javac look for modules, not for our class path.
_NO_DOWNLOADS = "No library is downloaded. Hand in each one's jar, in a folder named lib."


def run_jar(jar: Path, workspace: Workspace) -> Command:
    workspace.verify(_tool("java", "-version"), _NEEDS_JDK)
    return _java(workspace, "-jar", str(jar))


def compile_java(entry: Path, workspace: Workspace) -> Command:
    find_tool(_NEEDS_JDK, "java")
    source = JavaSource.read(entry)
    if not source.main_class:
        raise PlayerFault("not_started", f"{entry.name} has no main method")
    copies, classes = workspace.scratch / "sources", workspace.scratch / "classes"
    classes.mkdir()
    package = source.package_folder.parts
    in_its_package = package and entry.parent.parts[-len(package) :] == package
    root = entry.parents[len(package)] if in_its_package else entry.parent

    # Of two files for one class, the one nearer to the player is copied later, and so wins.
    project = sorted((workspace.copy or root).rglob("*")) if _is_project(root, workspace) else []
    own = [path for path in project if not is_side_file(path, entry)]
    _copy_sources((path for path in own if not path.is_relative_to(root)), copies)
    _copy_sources((path for path in project if path.is_relative_to(root)), copies)
    neighbours = _copy_sources(entry.parent.iterdir(), copies)
    main = source.copy_into(copies)
    libraries = [path for path in own if _is_library(path, source.main_class)]
    resources = [path for path in own if path.name in ("resources", "res") and path.is_dir()]

    jvm = [*_JVM_OPTIONS, "-XX:TieredStopAtLevel=1", "-Xmx512m"]
    arguments = [
        *(f"-J{option}" for option in jvm),
        *("-proc:none", "-encoding", "UTF-8", "-nowarn", "-Xmaxerrs", "3"),
        *("-d", str(classes), "-cp", _path(classes, *libraries), "-Xprefer:source"),
        *("-sourcepath", _path(copies) if project else _path(copies, root)),
        str(main),
    ]
    errors = workspace.build(_tool("javac", *arguments))
    # javac finds a class by its file's name, so one tucked into another file must be handed over.
    others = [str(path) for path in neighbours - {main} if not is_side_file(path, main)]
    if errors is not None and (
        not others or workspace.build(_tool("javac", *arguments, *others)) is not None
    ):
        workspace.verify(_tool("javac", *(f"-J{option}" for option in jvm), "-version"), _NEEDS_JDK)
        cause = f"{entry.name} does not compile{headline(errors)}"
        lacks_library = "error: package " in errors and workspace.copy
        raise PlayerFault("not_started", cause, errors + f"\n{_NO_DOWNLOADS}" * bool(lacks_library))
    return _java(workspace, "-cp", _path(classes, root, *resources, *libraries), source.main_class)


def _is_project(root: Path, workspace: Workspace) -> bool:
    """Whether all that is under it is the player's. A lone file may lie in a huge folder."""
    return workspace.holds(root) or (root / _MODULE).exists()


def _is_library(path: Path, main_class: str) -> bool:
    """Not a damaged jar, which stops javac, or an old build of the player, which it might use."""
    if path.suffix.lower() == ".jar":
        with suppress(Refusal), open_zip(path, path.name) as jar:
            return main_class.replace(".", "/") + ".class" not in jar.namelist()
    return False


def _tool(name: str, *arguments: str) -> Command:
    return Command([find_tool(_NEEDS_JDK, name), *arguments], env=system.utf8_locale())


def _java(workspace: Workspace, *arguments: str) -> Command:
    heap = [f"-Xmx{int(workspace.memory) // 2048}k"] if workspace.memory < inf else []
    utf8 = [f"-D{stream}.encoding=UTF-8" for stream in ("file", "stdout", "stderr")]
    return _tool("java", *_JVM_OPTIONS, *heap, *utf8, *arguments)


def _copy_sources(paths: Iterable[Path], copies: Path) -> set[Path]:
    """Copy sources to where javac expects them. Of two for one class, the better placed wins."""
    sources = []
    for path in sorted(paths):
        if language_of(path.name) == ".java" and not path.name.startswith((".", "module-info")):
            with suppress(OSError):
                sources.append(JavaSource.read(path))
    sources.sort(key=lambda source: (source.is_well_named, -len(source.path.parts)))
    return {source.copy_into(copies) for source in sources}


def _path(*places: Path) -> str:
    return pathsep.join(map(str, places))
