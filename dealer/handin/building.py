"""From a player's files to the command that runs it, compiled if its language needs that."""

import os
import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from dealer import home, system
from dealer.faults import InputError, PlayerFault
from dealer.handin.languages import CODE_SUFFIXES, JAR, JAVA, PYTHON, C
from dealer.handin.source import Source, helpers_of, original_suffix
from dealer.process.advice import Failure, SourceFacts, advise, windows_would_open
from dealer.process.error_lines import headline
from dealer.process.workspace import BuildFailed, Command, Workspace, find_tool
from dealer.starters import PLUMBING


def prepare(path: Path, is_bundle: bool, workspace: Workspace) -> tuple[Command, SourceFacts]:
    """Run a trusted file where it is, if it can be. Stage anything else, as a class does."""
    entry, cwd = Source(path), None
    # Java is converted as it is compiled.
    if is_bundle or workspace.enclosed or (entry.needs_converting and entry.language is not JAVA):
        from dealer.handin.entry import Contents
        from dealer.handin.mending import mend
        from dealer.handin.staging import stage_path

        workspace.copy = copy = workspace.scratch / "submission"
        stage_path(path, copy)
        contents = Contents(copy)
        chosen = contents.entry(workspace.setup.entries) if is_bundle else copy / path.name
        for note in contents.passed_over(chosen) if is_bundle else ():
            workspace.warn(note)
        sources = [file for file in contents.files if file.is_code or file.path == chosen]
        entry = Source(mend(contents, chosen))
        cwd = entry.path.parent if is_bundle or workspace.enclosed else None
    else:
        sources = [entry, *helpers_of(entry)]
        for written in sorted({text for source in sources for text in source.strings}):
            if "." in written and (name := windows_would_open(written, path.parent)):
                workspace.warn(
                    f'its code names {name} in a way that only Windows opens: write "{name}"'
                )

    code = "\n".join(source.code for source in sources)
    at_home = is_bundle or (entry.path == path and path.parent.samefile(os.curdir))
    facts = SourceFacts(
        code,
        entry.language.name if entry.language else "",
        partial(_version, entry, workspace),
        tuple(filter(workspace.holds, entry.path.parents)) if is_bundle else (path.parent,),
        left_its_folder=not at_home,
        only_defines="def " in code and not any(source.reads_input for source in sources),
        not_unicode=next((each.path.name for each in sources if each.is_in_a_code_page), ""),
    )
    try:
        return replace(_command(entry, facts, workspace), cwd=cwd), facts
    except BuildFailed as failed:
        errors = str(failed)
        cause = f"{entry.path.name} does not compile{headline(errors)}"
        cause, hint = advise(Failure("build", stderr=errors, source=facts), cause)
        raise PlayerFault("not_started", cause, f"{errors}\n{hint}".rstrip()) from None


def _command(entry: Source, facts: SourceFacts, workspace: Workspace) -> Command:
    if not (entry.language and entry.is_code):
        return _executable(entry)
    if entry.language is PYTHON:
        return _python(entry, facts.code, workspace)
    if entry.language is C:
        return _c(entry, workspace)
    if entry.language in (JAVA, JAR):
        from dealer.handin.java import compile_java, run_jar

        return (compile_java if entry.language is JAVA else run_jar)(entry.path, workspace)
    tool = find_tool(entry.language.needs, *entry.language.tools)
    workspace.verify(Command([tool, "--version"]), entry.language.needs)
    return Command([tool, str(entry.path)])


def _version(entry: Source, workspace: Workspace) -> str:
    """Name what compiles or runs a file, with its version."""
    from dealer.process.interpreters import version_of

    if entry.language is PYTHON:
        return f"Python {version_of(workspace.python())}"
    name = "Java" if entry.language in (JAVA, JAR) else None
    tools = entry.language.tools if entry.language else ()
    return next((f"{name or tool} {found}" for tool in tools if (found := version_of(tool))), "")


def _python(entry: Source, code: str, workspace: Workspace) -> Command:
    argv = [workspace.python(), "-u", str(entry.path)]
    folders = [folder for folder in entry.path.parents[1:] if workspace.holds(folder)]
    # Deep in a submission, it may import by its package's name, or relative to that package.
    if folders and re.search(r"(?m)^[ \t]*from[ \t]+\.", entry.code):
        argv[-1:] = "-m", f"{entry.path.parent.name}.{entry.path.stem}"
    # Our modules come after the player's own on the import path.
    supplied = {}
    if Path(PLUMBING).stem in code and not (entry.path.parent / PLUMBING).exists():
        supplied[PLUMBING] = home.read(f"dealer/starters/{PLUMBING}")
    for name in home.PACKAGES if workspace.setup.foresees_class else ():
        # A class hides our packages. A folder without __init__.py would lose to a later module.
        if not any((folder / name).is_dir() for folder in (entry.path.parent, *folders)):
            failure = f"""raise ModuleNotFoundError("No module named '{name}'", name="{name}")"""
            supplied[f"{name}.py"] = failure.encode()
    if supplied:
        folders.append(workspace.scratch / "supplied")
        folders[-1].mkdir()
        for name, content in supplied.items():
            (folders[-1] / name).write_bytes(content)
    if not folders:
        return Command(argv)
    inherited = "" if workspace.enclosed else os.environ.get("PYTHONPATH", "")
    path = os.pathsep.join(filter(None, [*map(str, folders), inherited]))
    return Command(argv, env={"PYTHONPATH": path})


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
        file.original: str(file.path)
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
