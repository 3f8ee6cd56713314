"""From a player's files to the command that runs it, compiled if its language needs that."""

import os
from functools import partial
from pathlib import Path

from dealer import system
from dealer.faults import InputError, PlayerFault
from dealer.files import windows_would_open
from dealer.handin.c import compile_c
from dealer.handin.entry import Contents, remedy_for
from dealer.handin.java import compile_java, run_jar
from dealer.handin.languages import CODE_SUFFIXES, JAR, JAVA, PYTHON, C
from dealer.handin.mending import mend, notes_on_absolute_paths
from dealer.handin.python import run_python
from dealer.handin.source import Source, with_helpers
from dealer.handin.staging import stage_path
from dealer.process.advice import Failure, SourceFacts, advise
from dealer.process.interpreters import version_of
from dealer.process.traces import headline
from dealer.process.workspace import BuildFailed, Command, Workspace, find_tool


def prepare(path: Path, is_bundle: bool, workspace: Workspace) -> tuple[Command, SourceFacts]:
    """Run a trusted file where it is, if it can be. Stage anything else, as a class does."""
    entry = Source(path)
    # Java is converted as it is compiled, and so needs no copy for that.
    if workspace.is_contained or (entry.needs_converting and entry.language is not JAVA):
        entry, sources = _staged(path, is_bundle, workspace)
    else:
        sources = with_helpers(entry)
        workspace.notes += _notes_on_windows_paths(sources, path.parent)

    folders = tuple(filter(workspace.holds, entry.path.parents)) if is_bundle else (path.parent,)
    facts = SourceFacts(
        code="\n".join(source.code for source in sources),
        language=entry.language.name if entry.language else "",
        version=partial(_version, entry, workspace),
        file_names=frozenset(name for each in sources for name in (each.path.name, each.name)),
        folders=folders,
        left_its_folder=not (is_bundle or entry.path.parent.samefile(os.curdir)),
        has_no_loop=entry.language is PYTHON and not any(each.reads_input for each in sources),
        not_unicode=next((each.path.name for each in sources if each.is_in_a_code_page), ""),
        packages=workspace.setup.packages,
    )
    try:
        command = _command(entry, facts.code, workspace)
    except BuildFailed as failed:
        errors = str(failed)
        cause = f"{entry.path.name} does not compile{headline(errors)}"
        cause, hint = advise(Failure("build", stderr=errors, source=facts), cause)
        raise PlayerFault("not_started", cause, f"{errors}\n{hint}".rstrip()) from None
    return command._replace(cwd=entry.path.parent if workspace.is_contained else None), facts


def _staged(path: Path, is_bundle: bool, workspace: Workspace) -> tuple[Source, list[Source]]:
    """Copy a hand-in and mend the copy. Return its player, and all of its code."""
    workspace.copy = workspace.scratch / "submission"
    stage_path(path, workspace.copy)
    contents = Contents(workspace.copy)
    chosen = workspace.copy / path.name
    if is_bundle:
        chosen = contents.entry(workspace.setup.entries)
        workspace.notes += contents.passed_over(chosen)
        workspace.notes += notes_on_absolute_paths(contents, chosen)
    sources = [file for file in contents.files if file.is_code or file.path == chosen]
    return Source(mend(contents, chosen)), sources


def _notes_on_windows_paths(sources: list[Source], folder: Path) -> list[str]:
    """Name the files that a player which runs where it is, and so is not mended, will not find."""
    paths = sorted({string for source in sources for string in source.strings if "." in string})
    names = filter(None, (windows_would_open(path, folder) for path in paths))
    return [
        f'its code names {name} in a way that only Windows opens: write "{name}"' for name in names
    ]


def _command(entry: Source, code: str, workspace: Workspace) -> Command:
    if not (entry.language and entry.is_code):
        return _executable(entry)
    if entry.language is PYTHON:
        return run_python(entry, code, workspace)
    if entry.language is C:
        return compile_c(entry, workspace)
    if entry.language is JAVA:
        return compile_java(entry.path, workspace)
    if entry.language is JAR:
        return run_jar(entry.path, workspace)
    interpreter = find_tool(entry.language.needs, *entry.language.tools)
    workspace.verify(Command([interpreter, "--version"]), entry.language.needs)
    return Command([interpreter, str(entry.path)])


def _version(entry: Source, workspace: Workspace) -> str:
    """Name what compiles or runs a file, with its version."""
    if entry.language is PYTHON:
        return f"Python {version_of(workspace.python())}"
    for tool in entry.language.tools if entry.language else ():
        if version := version_of(tool):
            return f"{'Java' if tool == 'java' else tool} {version}"
    return ""


def _executable(entry: Source) -> Command:
    if not system.can_execute(entry.path):
        raise InputError(
            f"cannot run {entry.path.name}: it is not executable, nor a .txt,"
            f" {', '.join(CODE_SUFFIXES)} file{remedy_for([entry])}. To name its interpreter, put"
            " -- before the whole command."
        )
    return Command([str(entry.path)], hides_signals=True, is_the_players=True)
