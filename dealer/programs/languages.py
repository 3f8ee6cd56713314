"""The command that runs a player's file, for each language. It is compiled first if need be."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from dealer import system
from dealer.faults import InputError, PlayerFault
from dealer.programs.source import HEADER_SUFFIXES, Source, helpers_of, language_of
from dealer.programs.stderr import headline
from dealer.programs.suffixes import C_SUFFIXES, JS_SUFFIXES
from dealer.programs.workspace import Command, Workspace, find_tool


def command_for(entry: Path, workspace: Workspace) -> Command:
    return _LANGUAGES.get(language_of(entry.name), _executable)(entry, workspace)


def _python(entry: Path, workspace: Workspace) -> Command:
    argv = [workspace.python(), "-u", str(entry)]
    above = [str(folder) for folder in entry.parents[1:] if workspace.holds(folder)]
    if not above:
        return Command(argv)
    # Deep in a submission, it may import by its package's name, or relative to that package.
    if re.search(r"(?m)^[ \t]*from[ \t]+\.", Source(entry).text):
        argv[-1:] = "-m", f"{entry.parent.name}.{entry.stem}"
    return Command(argv, env={"PYTHONPATH": os.pathsep.join(above)})


def _java(entry: Path, workspace: Workspace) -> Command:
    from dealer.programs.java import compile_java

    return compile_java(entry, workspace)


def _jar(entry: Path, workspace: Workspace) -> Command:
    from dealer.programs.java import run_jar

    return run_jar(entry, workspace)


def _javascript(entry: Path, workspace: Workspace) -> Command:
    needed_for = "a JavaScript player needs Node.js"
    node = find_tool(needed_for, "node", "nodejs")
    workspace.verify(Command([node, "--version"]), needed_for)
    return Command([node, str(entry)])


def _c(entry: Path, workspace: Workspace) -> Command:
    """C or C++, with every other source of the submission that has no main function."""
    from dealer.programs.entry import Contents, is_side_file

    if workspace.copy:
        files = [f for f in Contents(workspace.copy).files if not is_side_file(f.path, entry)]
    else:
        files = [Source(path) for path in helpers_of(entry)]
    files = [Source(entry), *(file for file in files if file.path != entry)]
    headers = [file for file in files if file.language in HEADER_SUFFIXES]
    sources = [file for file in files if file.language in C_SUFFIXES]
    included = {name.rpartition("/")[2] for file in (*headers, *sources) for name in file.imports}
    # By the name it had at home, so that a second download of a file is not compiled too.
    parts = {
        file.path.with_name(file.name): str(file.path)
        for file in sources[1:]
        if not file.can_start and file.name not in included
    }

    paths = [str(entry), *parts.values()]
    in_c = [path for path in paths if language_of(path) == ".c"]
    if in_c == paths:
        needed_for, names, dialect = "a C player needs a C compiler", ("cc", "gcc", "clang"), ["c"]
    else:
        needed_for, names = "a C++ player needs a C++ compiler", ("c++", "g++", "clang++")
        dialect = ["c++", "-std=gnu++2a"]
    compiler, program = find_tool(needed_for, *names), str(workspace.scratch / "player.exe")
    folders = sorted({f"-iquote{file.path.parent}" for file in headers})
    folders += sorted({f"-idirafter{file.path.parent}" for file in headers})
    start = [compiler, "-O2", "-w", "-Wfatal-errors", "-pthread", *folders]
    whole = [*start, "-o", program, "-x", *dialect]

    def build(*inputs: str) -> str | None:
        return workspace.build(Command([*whole, *inputs, "-lm"]))

    def build_c_apart() -> str | None:
        objects = {path: str(workspace.scratch / f"{n}.o") for n, path in enumerate(in_c)}
        for path, made in objects.items():
            errors = workspace.build(Command([*start, "-c", "-o", made, "-x", "c", path]))
            if errors is not None:
                return errors
        return build(
            *(path for path in paths if path not in objects), "-x", "none", *objects.values()
        )

    # `g++ *.c *.cpp` takes C for C++, while make and CMake do not. Either may be what was meant.
    if (errors := build(*paths)) is not None and in_c and in_c != paths:
        errors = build_c_apart()
    # A source that the player does not need may be a broken draft.
    if errors is not None and (not parts or build(str(entry)) is not None):
        workspace.verify(Command([*whole, "-c", os.devnull]), needed_for)
        cause = f"{entry.name} does not compile{headline(errors)}"
        raise PlayerFault("not_started", cause, errors)
    return Command([program])


def _executable(entry: Path, _workspace: Workspace) -> Command:
    if not system.can_execute(entry):
        from dealer.programs.entry import remedy_for

        raise InputError(
            f"cannot run {entry.name}: it is not executable, nor a .txt, {', '.join(_LANGUAGES)}"
            f" file{remedy_for([Source(entry)])}. To name its interpreter, put -- before the whole"
            " command."
        )
    return Command([str(entry)])


_LANGUAGES: dict[str, Callable[[Path, Workspace], Command]] = {
    ".py": _python,
    ".java": _java,
    ".jar": _jar,
    **dict.fromkeys(JS_SUFFIXES, _javascript),
    **dict.fromkeys(C_SUFFIXES, _c),
}
