"""The command that runs a player's file. The file is compiled first if its language needs that."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from dealer import system
from dealer.faults import InputError
from dealer.handin.languages import CODE_SUFFIXES, JAR, JAVA, PYTHON, C, Language
from dealer.handin.source import Source, helpers_of, original_suffix
from dealer.home import PACKAGES
from dealer.process.workspace import BuildFailed, Command, Workspace, find_tool


def command_for(entry: Source, workspace: Workspace) -> Command:
    """Raises BuildFailed if the player does not compile."""
    if not (entry.language and entry.is_code):
        return _executable(entry)
    if build := _BUILDERS.get(entry.language):
        return build(entry, workspace)
    tool = find_tool(entry.language.needs, *entry.language.tools)
    workspace.verify(Command([tool, "--version"]), entry.language.needs)
    return Command([tool, *(word.format(entry=entry.path) for word in entry.language.run)])


def _python(entry: Source, workspace: Workspace) -> Command:
    argv = [workspace.python(), "-u", str(entry.path)]
    folders = [folder for folder in entry.path.parents[1:] if workspace.holds(folder)]
    # Deep in a submission, it may import by its package's name, or relative to that package.
    if folders and re.search(r"(?m)^[ \t]*from[ \t]+\.", entry.code):
        argv[-1:] = "-m", f"{entry.path.parent.name}.{entry.path.stem}"
    if workspace.setup.foresees_class:
        folders.append(_hide_our_packages(workspace.scratch, [entry.path.parent, *folders]))
    if not folders:
        return Command(argv)
    inherited = "" if workspace.enclosed else os.environ.get("PYTHONPATH", "")
    path = os.pathsep.join(filter(None, [*map(str, folders), inherited]))
    return Command(argv, env={"PYTHONPATH": path})


def _hide_our_packages(scratch: Path, own_folders: list[Path]) -> Path:
    """A folder for the import path, in which each of our packages fails as if it were not there."""
    (hidden := scratch / "hidden").mkdir()
    for name in PACKAGES:
        # The player's own module comes first anyway, but a folder without __init__.py would not.
        if not any((folder / name).is_dir() for folder in own_folders):
            failure = f"""raise ModuleNotFoundError("No module named '{name}'", name="{name}")\n"""
            (hidden / f"{name}.py").write_text(failure)
    return hidden


def _java(entry: Source, workspace: Workspace) -> Command:
    from dealer.handin.java import compile_java

    return compile_java(entry.path, workspace)


def _jar(entry: Source, workspace: Workspace) -> Command:
    from dealer.handin.java import run_jar

    return run_jar(entry.path, workspace)


def _c(entry: Source, workspace: Workspace) -> Command:
    """Compile C or C++, with every other source of the submission that has no main function."""
    from dealer.handin.entry import Contents, is_side_file

    if workspace.copy:
        files = [f for f in Contents(workspace.copy).files if not is_side_file(f.path, entry.path)]
    else:
        files = helpers_of(entry)
    files = [entry, *(file for file in files if file.path != entry.path)]
    headers = [file for file in files if file.suffix in C.headers]
    sources = [file for file in files if file.suffix in C.suffixes]
    included = {name.rpartition("/")[2] for file in (*headers, *sources) for name in file.imports}
    # By the name it had at home, so that a second download of a file is not compiled too.
    parts = {
        file.path.with_name(file.name): str(file.path)
        for file in sources[1:]
        if not file.can_start and file.name not in included
    }

    paths = [str(entry.path), *parts.values()]
    in_c = [path for path in paths if original_suffix(path) == ".c"]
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
    if errors is not None and (not parts or build(str(entry.path)) is not None):
        workspace.verify(Command([*whole, "-c", os.devnull]), needed_for)
        raise BuildFailed(errors)
    return Command([program])


def _executable(entry: Source) -> Command:
    if not system.can_execute(entry.path):
        from dealer.handin.entry import remedy_for

        raise InputError(
            f"cannot run {entry.path.name}: it is not executable, nor a .txt,"
            f" {', '.join(CODE_SUFFIXES)} file{remedy_for([entry])}. To name its interpreter, put"
            " -- before the whole command."
        )
    return Command([str(entry.path)], hides_signals=True)


_BUILDERS: dict[Language, Callable[[Source, Workspace], Command]] = {
    PYTHON: _python,
    JAVA: _java,
    JAR: _jar,
    C: _c,
}
