"""Compile a Java player in a temporary folder, and say how to run it.

No build tool is run. javac is given the main class, and finds the sources that it needs.
"""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf
from os import pathsep
from pathlib import Path
from zipfile import ZipFile

from dealer import system
from dealer.faults import PlayerFault
from dealer.handin.entry import is_side_file
from dealer.handin.items import UNREADABLE
from dealer.handin.languages import JAVA
from dealer.handin.source import Source, original_suffix
from dealer.process.guard import java_heap
from dealer.process.workspace import Command, Workspace, find_tool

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


@dataclass
class _Outline:
    """What a Java file declares outside its classes' bodies, and where its main methods are."""

    package: list[str] = field(default_factory=list)
    public_class: str = ""
    classes_with_main: list[str] = field(default_factory=list)
    has_bare_main: bool = False


def _outline(bare_code: str) -> _Outline:
    outline = _Outline()
    depth = 0
    outermost_class = ""
    follows_public = False
    for token in re.finditer(_TOKEN, bare_code):
        if token[0] in "{}":
            depth += 1 if token[0] == "{" else -1
        elif token["main"] and depth == 0:
            outline.has_bare_main = True
        elif token["main"]:
            outline.classes_with_main.append(outermost_class)
        elif token["package"]:
            outline.package = token["package"].split(".")
        elif depth == 0:
            outermost_class = token["type"] or outermost_class
            if follows_public and not outline.public_class:
                outline.public_class = outermost_class
            follows_public = token[0] == "public"
    return outline


class JavaFile(Source):
    """What a Java file declares. Its own name is no guide, as downloads rename files."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        outline = _outline(self.bare_code)
        public_class = outline.public_class
        with_main = outline.classes_with_main
        if outline.has_bare_main:  # From Java 25 on, such a file is one class, named after it.
            public_class = self.stem if self.stem.isidentifier() else "Main"
            with_main = [public_class]
        self.package = outline.package
        self.proper_path = Path(*self.package, f"{public_class or self.stem}.java")
        """Where javac insists on finding it."""
        main = public_class if public_class in with_main else next(iter(with_main), "")
        self.main_class = main and ".".join([*self.package, main])
        """The class to start, with its package. It is empty if the file has no main method."""
        self.needs_java_25 = outline.has_bare_main or not re.search(_STATIC_MAIN, self.bare_code)
        """Whether its main method, if it has one, is of a kind that older versions cannot start."""

    @property
    def source_root(self) -> Path:
        """The folder above its package's folders, or its own folder if it lies outside them."""
        depth = len(self.package)
        is_in_its_package = list(self.path.parent.parts[-depth:]) == self.package
        return self.path.parents[depth] if is_in_its_package else self.path.parent


def run_jar(jar: Path, workspace: Workspace) -> Command:
    workspace.verify(_tool("java", "-version"), JAVA.needs)
    return _java(workspace, "-jar", str(jar))


def compile_java(entry: Path, workspace: Workspace) -> Command:
    find_tool(JAVA.needs, *JAVA.tools)
    player = JavaFile(entry)
    if not player.main_class:
        raise PlayerFault("not_started", f"{entry.name} has no main method")
    if player.needs_java_25:
        _require_java_25(entry.name, workspace)
    root = player.source_root
    # A lone file may lie in a huge folder, so only a project is searched.
    is_project = workspace.holds(root) or (root / _MODULE).exists()
    if is_project:
        found = sorted((workspace.copy or root).rglob("*"))
        own = [path for path in found if not is_side_file(path, entry)]
    else:
        found = sorted(entry.parent.iterdir())
        own = []
    libraries = [path for path in own if _is_library(path, player.main_class)]
    resources = [path for path in own if path.name in ("resources", "res") and path.is_dir()]

    copies = workspace.scratch / "sources"
    classes = workspace.scratch / "classes"
    classes.mkdir()
    wanted = {*own, *(path for path in found if path.is_relative_to(root))}
    others = _copy_sources(player, wanted, root, copies)
    arguments = [
        *("-proc:none", "-encoding", "UTF-8", "-nowarn", "-Xmaxerrs", "3"),
        *("-d", str(classes), "-cp", _path(classes, *libraries), "-Xprefer:source"),
        *("-sourcepath", _path(copies) if is_project else _path(copies, root)),
        str(copies / player.proper_path),
    ]
    attempts = [_javac(*arguments)]
    if others:  # javac finds a class by its file's name, so it misses one inside another file.
        attempts.append(_javac(*arguments, *others))
    workspace.compile(attempts, _javac("-version"), JAVA.needs)
    return _java(workspace, "-cp", _path(classes, root, *resources, *libraries), player.main_class)


def _copy_sources(player: JavaFile, paths: set[Path], root: Path, copies: Path) -> list[str]:
    """Copy sources to where javac expects them, as UTF-8. List the copies of those beside `player`.

    Of two files for one class, the one that is nearer to the player wins, or else the better named.
    """

    def rank(file: JavaFile) -> tuple[bool, bool, bool, int]:
        is_beside = file.path.parent == player.path.parent
        is_well_named = file.path.name == file.proper_path.name
        return is_beside, file.path.is_relative_to(root), is_well_named, -len(file.path.parts)

    sources = [
        JavaFile(path)
        for path in sorted(paths)
        if original_suffix(path.name) == ".java" and not path.name.startswith((".", "module-info"))
    ]
    winners = {copies / file.proper_path: file for file in [*sorted(sources, key=rank), player]}
    for copy, file in winners.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(file.text.encode())
    return [
        str(copy)
        for copy, file in winners.items()
        if file.path.parent == player.path.parent and file is not player
        if not is_side_file(file.original, player.path)
    ]


def _require_java_25(name: str, workspace: Workspace) -> None:
    problem = f"the main method of {name} needs Java 25"
    if not workspace.run_tool(_javac("-source", "25", "-version")).succeeded:
        workspace.verify(_javac("-version"), JAVA.needs)
        raise PlayerFault("not_started", f"{problem}, and this JDK is older", _OLDER_MAIN)
    if workspace.setup.previews_grading:
        note = f"{problem}, and your course may grade with an older JDK. {_OLDER_MAIN}"
        workspace.notes.append(note)


def _is_library(path: Path, main_class: str) -> bool:
    """Tell whether a file is a jar to compile with. A damaged one or the player's own is not."""
    if path.suffix.lower() == ".jar":
        with suppress(*UNREADABLE), ZipFile(path) as jar:
            return main_class.replace(".", "/") + ".class" not in jar.namelist()
    return False


def _tool(name: str, *arguments: str) -> Command:
    # In an ASCII locale, Java cannot open a file with an accent in its name.
    argv = [find_tool(JAVA.needs, name), *arguments]
    return Command(argv, env={"LC_ALL": "C.UTF-8"}, hides_signals=True)


def _javac(*arguments: str) -> Command:
    return _tool("javac", *_JAVAC_OPTIONS, *arguments)


def _java(workspace: Workspace, *arguments: str) -> Command:
    heap = []
    if workspace.memory < inf:
        kilobytes = java_heap(workspace.memory) // 1024
        # Java would keep a third of its heap for new objects, which no large array could use.
        heap = [f"-Xmx{kilobytes}k", f"-Xmn{kilobytes // 8}k"]
    utf8 = [f"-D{stream}.encoding=UTF-8" for stream in ("file", "stdout", "stderr")]
    # The JVM's own output, such as the stack that we may ask for, must not be taken for moves.
    command = _tool("java", *_JVM_OPTIONS, "-XX:+DisplayVMOutputToStderr", *heap, *utf8, *arguments)
    return command._replace(signal_for_stack=system.SIGNAL_FOR_JAVAS_STACK)


def _path(*places: Path) -> str:
    return pathsep.join(map(str, places))
