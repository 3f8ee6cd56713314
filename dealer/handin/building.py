"""From a player's files to the command that runs it, compiled if its language needs that."""

import os
import re
from functools import partial
from pathlib import Path

from dealer import home, system
from dealer.faults import InputError, PlayerFault
from dealer.files import windows_would_open
from dealer.handin.entry import Contents, is_side_file, remedy_for
from dealer.handin.languages import CODE_SUFFIXES, JAR, JAVA, PYTHON, C
from dealer.handin.source import Source, with_helpers
from dealer.process.advice import Failure, SourceFacts, advise
from dealer.process.interpreters import version_of
from dealer.process.stderr import headline
from dealer.process.workspace import BuildFailed, Command, Workspace, find_tool
from dealer.starters import PLUMBING


def prepare(path: Path, is_bundle: bool, workspace: Workspace) -> tuple[Command, SourceFacts]:
    """Run a trusted file where it is, if it can be. Stage anything else, as a class does."""
    entry, runs_in_copy = Source(path), workspace.is_contained
    # Java is converted as it is compiled.
    if runs_in_copy or (entry.needs_converting and entry.language is not JAVA):
        entry, sources = _staged(path, is_bundle, workspace)
    else:
        sources = with_helpers(entry)
        for written in sorted({text for source in sources for text in source.strings}):
            if "." in written and (name := windows_would_open(written, path.parent)):
                note = f'its code names {name} in a way that only Windows opens: write "{name}"'
                workspace.notes.append(note)

    code = "\n".join(source.code for source in sources)
    reads_input = any(source.reads_input for source in sources)
    facts = SourceFacts(
        code,
        entry.language.name if entry.language else "",
        partial(_version, entry, workspace),
        tuple(filter(workspace.holds, entry.path.parents)) if is_bundle else (path.parent,),
        left_its_folder=not (is_bundle or entry.path.parent.samefile(os.curdir)),
        has_no_loop=entry.language is PYTHON and not reads_input,
        not_unicode=next((each.path.name for each in sources if each.is_in_a_code_page), ""),
    )
    try:
        command = _command(entry, code, workspace)
    except BuildFailed as failed:
        errors = str(failed)
        cause = f"{entry.path.name} does not compile{headline(errors)}"
        cause, hint = advise(Failure("build", stderr=errors, source=facts), cause)
        raise PlayerFault("not_started", cause, f"{errors}\n{hint}".rstrip()) from None
    return command._replace(cwd=entry.path.parent if runs_in_copy else None), facts


def _staged(path: Path, is_bundle: bool, workspace: Workspace) -> tuple[Source, list[Source]]:
    """Copy a hand-in and mend the copy. Return its player, and all of its code."""
    from dealer.handin.mending import mend
    from dealer.handin.staging import stage_path

    workspace.copy = workspace.scratch / "submission"
    stage_path(path, workspace.copy)
    contents, chosen = Contents(workspace.copy), workspace.copy / path.name
    if is_bundle:
        chosen = contents.entry(workspace.setup.entries)
        workspace.notes += contents.passed_over(chosen)
    sources = [file for file in contents.files if file.is_code or file.path == chosen]
    return Source(mend(contents, chosen)), sources


def _command(entry: Source, code: str, workspace: Workspace) -> Command:
    if not (entry.language and entry.is_code):
        return _executable(entry)
    if entry.language is PYTHON:
        return _python(entry, code, workspace)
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
    if entry.language is PYTHON:
        return f"Python {version_of(workspace.python())}"
    name = "Java" if entry.language in (JAVA, JAR) else None
    tools = entry.language.tools if entry.language else ()
    return next((f"{name or tool} {found}" for tool in tools if (found := version_of(tool))), "")


def _python(entry: Source, code: str, workspace: Workspace) -> Command:
    argv = [workspace.python(), "-u", str(entry.path)]
    folders = list(filter(workspace.holds, entry.path.parents[1:]))
    # Deep in a submission, it may import by its package's name, or relative to that package.
    if folders and re.search(r"(?m)^[ \t]*from[ \t]+\.", entry.code):
        argv[-1:] = "-m", f"{entry.path.parent.name}.{entry.path.stem}"
    # Our modules come after the player's own on the import path.
    supplied = {}
    if Path(PLUMBING).stem in code and not (entry.path.parent / PLUMBING).exists():
        supplied[PLUMBING] = home.read(f"dealer/starters/{PLUMBING}")
    for name in home.PACKAGES if workspace.setup.previews_grading else ():
        # A class hides our packages. A folder without __init__.py would lose to a later module.
        if not any((folder / name).is_dir() for folder in (entry.path.parent, *folders)):
            failure = f"""raise ModuleNotFoundError("No module named '{name}'", name="{name}")"""
            supplied[f"{name}.py"] = failure.encode()
    if supplied:
        folders.append(workspace.scratch / "supplied")
        folders[-1].mkdir()
        for name, content in supplied.items():
            (folders[-1] / name).write_bytes(content)
    inherited = "" if workspace.is_contained else os.environ.get("PYTHONPATH", "")
    path = os.pathsep.join(filter(None, [*map(str, folders), inherited]))
    return Command(argv, env={"PYTHONPATH": path})


def _c(entry: Source, workspace: Workspace) -> Command:
    """Compile C or C++, with every other source of the submission that has no main function."""
    files = Contents(workspace.copy).files if workspace.copy else with_helpers(entry)
    files = [f for f in files if f.language is C and not is_side_file(f.path, entry.path)]
    included = {name.rpartition("/")[2] for file in (entry, *files) for name in file.imports}
    # By the name it had at home, so that a second download of a file is not compiled too.
    parts = {f.original: f for f in files if f.is_code and not (f.can_start or f.name in included)}
    sources = [entry, *(file for name, file in parts.items() if name != entry.original)]
    in_c = [str(file.path) for file in sources if file.suffix == ".c"]
    in_cpp = [str(file.path) for file in sources if file.suffix != ".c"]

    needs, names, dialect = C.needs, C.tools, ["c"]
    if in_cpp:
        needs, names = "a C++ player needs a C++ compiler", ("c++", "g++", "clang++")
        dialect = ["c++", "-std=gnu++2a"]
    program, linked_c = str(workspace.scratch / "player.exe"), str(workspace.scratch / "c.o")
    folders = sorted({file.path.parent for file in files if not file.is_code})
    start = [find_tool(needs, *names), "-O2", "-w", "-Wfatal-errors", "-pthread"]
    start += [f"{option}{folder}" for option in ("-iquote", "-idirafter") for folder in folders]

    def whole(*inputs: str) -> Command:
        return Command([*start, "-o", program, "-x", *dialect, *inputs, "-lm"])

    attempts = [whole(*in_cpp, *in_c)]
    # `g++ *.c *.cpp` takes C for C++, while make and CMake do not. Either may be what was meant.
    if in_c and in_cpp:
        as_c = Command([*start, "-r", "-nostdlib", "-o", linked_c, "-x", "c", *in_c])
        if workspace.build(as_c) is None:
            attempts.insert(0, whole(*in_cpp, "-x", "none", linked_c))
    if len(sources) > 1:  # A source that the player does not need may be a broken draft.
        attempts.append(whole(str(entry.path)))
    workspace.compile(attempts, whole("-c", os.devnull), needs)
    return Command([program], is_the_players=True)


def _executable(entry: Source) -> Command:
    if not system.can_execute(entry.path):
        raise InputError(
            f"cannot run {entry.path.name}: it is not executable, nor a .txt,"
            f" {', '.join(CODE_SUFFIXES)} file{remedy_for([entry])}. To name its interpreter, put"
            " -- before the whole command."
        )
    return Command([str(entry.path)], hides_signals=True, is_the_players=True)
