"""Compile a Java player in a temporary folder, and say how to run it.

No build tool is run. javac is given the main class, and finds the sources that it needs.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from math import inf
from os import pathsep
from pathlib import Path

from dealer import system
from dealer.faults import PlayerFault
from dealer.handin.entry import is_side_file
from dealer.handin.items import Refusal, open_zip
from dealer.handin.languages import JAVA
from dealer.handin.source import Source, original_suffix
from dealer.process.workspace import BuildFailed, Command, Workspace, find_tool

_JVM_OPTIONS = "-XX:+UseSerialGC", "-XX:-UsePerfData"
_JAVAC_OPTIONS = [f"-J{each}" for each in (*_JVM_OPTIONS, "-XX:TieredStopAtLevel=1", "-Xmx512m")]
_MODULE = "module-info.java"  # It would make javac look for modules, not for our class path.
_TOKEN = (
    r"[{}]|\bpublic\b"
    r"|\bpackage\s+(?P<package>[\w$]{1,200}(?:\.[\w$]{1,200}){0,30})\s*;"
    r"|\b(?:class|interface|enum|record)\s+(?P<type>[\w$]{1,200})"
    rf"|(?P<main>{JAVA.main})"
)
_STATIC_MAIN = rf"\bstatic\b[\w\s]{{0,200}}{JAVA.main}\s*[^\s)]"
_OLDER_MAIN = "Put your code in a class, with `public static void main(String[] args)`."


class JavaFile:
    """What a Java file declares. Its own name is no guide, as downloads rename files."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._source = source = Source(path)
        self._package = ""
        public_class, with_main = "", []
        depth, public, outermost, is_compact = 0, False, "", False
        for mark in re.finditer(_TOKEN, source.bare_code):
            if mark[0] in "{}":
                depth += 1 if mark[0] == "{" else -1
            elif mark["main"] and depth == 0:
                is_compact = True
            elif mark["main"]:
                with_main.append(outermost)
            elif depth == 0 and mark["type"]:
                outermost = mark["type"]
                public_class = public_class or (outermost if public else "")
                public = False
            elif depth == 0:
                self._package = mark["package"] or self._package
                public = mark[0] == "public"
        if is_compact:  # From Java 25 on, a file with a bare main is one class, named after it.
            public_class = source.stem if source.stem.isidentifier() else "Main"
            with_main = [public_class]
        self._proper_name = f"{public_class or source.stem}.java"
        main = public_class if public_class in with_main else "".join(with_main[:1])
        self.main_class = main and f"{self._package}.{main}".lstrip(".")
        """With its package. It is empty if the file has no main method."""
        self.needs_java_25 = is_compact or not re.search(_STATIC_MAIN, source.bare_code)
        """Whether its main method, if it has one, is of a kind that older versions cannot start."""

    @property
    def package_folder(self) -> Path:
        return Path(*self._package.split("."))

    @property
    def is_well_named(self) -> bool:
        return self.path.name == self._proper_name

    def copy_into(self, root: Path) -> Path:
        """Write it as UTF-8, under the folder and the name that javac insists on."""
        copy = root / self.package_folder / self._proper_name
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(self._source.text.encode())
        return copy


def run_jar(jar: Path, workspace: Workspace) -> Command:
    workspace.verify(_tool("java", "-version"), JAVA.needs)
    return _java(workspace, "-jar", str(jar))


def compile_java(entry: Path, workspace: Workspace) -> Command:
    find_tool(JAVA.needs, *JAVA.tools)
    source = JavaFile(entry)
    if not source.main_class:
        raise PlayerFault("not_started", f"{entry.name} has no main method")
    if source.needs_java_25:
        _require_java_25(entry.name, workspace)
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

    arguments = [
        *("-proc:none", "-encoding", "UTF-8", "-nowarn", "-Xmaxerrs", "3"),
        *("-d", str(classes), "-cp", _path(classes, *libraries), "-Xprefer:source"),
        *("-sourcepath", _path(copies) if project else _path(copies, root)),
        str(main),
    ]
    errors = workspace.build(_javac(*arguments))
    # javac finds a class by its file's name, so one tucked into another file must be handed over.
    others = [str(path) for path in neighbours - {main} if not is_side_file(path, main)]
    if errors is not None and (
        not others or workspace.build(_javac(*arguments, *others)) is not None
    ):
        workspace.verify(_javac("-version"), JAVA.needs)
        raise BuildFailed(errors)
    return _java(workspace, "-cp", _path(classes, root, *resources, *libraries), source.main_class)


def _require_java_25(name: str, workspace: Workspace) -> None:
    problem = f"the main method of {name} needs Java 25"
    if workspace.build(_javac("-source", "25", "-version")) is not None:
        workspace.verify(_javac("-version"), JAVA.needs)
        raise PlayerFault("not_started", f"{problem}, and this JDK is older", _OLDER_MAIN)
    if workspace.setup.foresees_class:
        workspace.warn(f"{problem}, and your course may grade with an older JDK. {_OLDER_MAIN}")


def _is_project(root: Path, workspace: Workspace) -> bool:
    """Whether all that is under it is the player's. A lone file may lie in a huge folder."""
    return workspace.holds(root) or (root / _MODULE).exists()


def _is_library(path: Path, main_class: str) -> bool:
    """Whether it is a jar, but not a damaged one, which stops javac, or a build of the player."""
    if path.suffix.lower() == ".jar":
        with suppress(Refusal), open_zip(path, path.name) as jar:
            return main_class.replace(".", "/") + ".class" not in jar.namelist()
    return False


def _tool(name: str, *arguments: str) -> Command:
    return Command(
        [find_tool(JAVA.needs, name), *arguments], env=system.utf8_locale(), hides_signals=True
    )


def _javac(*arguments: str) -> Command:
    return _tool("javac", *_JAVAC_OPTIONS, *arguments)


def _java(workspace: Workspace, *arguments: str) -> Command:
    heap = [f"-Xmx{int(workspace.memory) // 2048}k"] if workspace.memory < inf else []
    utf8 = [f"-D{stream}.encoding=UTF-8" for stream in ("file", "stdout", "stderr")]
    return _tool("java", *_JVM_OPTIONS, *heap, *utf8, *arguments)


def _copy_sources(paths: Iterable[Path], copies: Path) -> set[Path]:
    """Copy sources to where javac expects them. Of two for one class, the better placed wins."""
    sources = []
    for path in sorted(paths):
        if original_suffix(path.name) == ".java" and not path.name.startswith((".", "module-info")):
            sources.append(JavaFile(path))
    sources.sort(key=lambda source: (source.is_well_named, -len(source.path.parts)))
    return {source.copy_into(copies) for source in sources}


def _path(*places: Path) -> str:
    return pathsep.join(map(str, places))
