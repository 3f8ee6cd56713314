"""Compile a C or C++ player in a temporary folder, and say how to run it."""

import os

from dealer.handin.entry import Contents, is_side_file
from dealer.handin.languages import C
from dealer.handin.source import Source, with_helpers
from dealer.process.traces import compiler_warnings
from dealer.process.workspace import Command, Workspace, find_tool
from protocol.text import shorten

# The warnings are the compiler's usual ones, which name real bugs. For C it must be asked to name
# a missing `return`, and Ubuntu's would otherwise name every call of scanf.
_OPTIONS = "-O2", "-pthread", "-Wfatal-errors", "-Wreturn-type", "-Wno-unused-result"
_MOST_WARNINGS = 5
_WARNING_WIDTH = 200


def compile_c(entry: Source, workspace: Workspace) -> Command:
    """Compile the player with every other source of the hand-in that has no main function."""
    files = Contents(workspace.copy).files if workspace.copy else with_helpers(entry)
    files = [f for f in files if f.language is C and not is_side_file(f.path, entry.path)]
    sources = [entry, *_other_sources(entry, files)]
    in_c = [str(file.path) for file in sources if file.suffix == ".c"]
    in_cpp = [str(file.path) for file in sources if file.suffix != ".c"]

    if in_cpp:
        needs = "a C++ player needs a C++ compiler"
        compiler = [find_tool(needs, "c++", "g++", "clang++"), *_OPTIONS]
        dialect = ["-x", "c++", "-std=gnu++2a"]
    else:
        needs = C.needs
        compiler = [find_tool(needs, *C.tools), *_OPTIONS]
        dialect = ["-x", "c"]
    header_folders = sorted({file.path.parent for file in files if not file.is_code})
    for option in "-iquote", "-idirafter":
        compiler += [f"{option}{folder}" for folder in header_folders]
    program = str(workspace.scratch / "player.exe")

    def building(*inputs: str) -> Command:
        return Command([*compiler, "-o", program, *dialect, *inputs, "-lm"])

    attempts = [building(*in_cpp, *in_c)]
    # `g++ *.c *.cpp` takes C for C++, while make and CMake do not. Either may be what was meant.
    if in_c and in_cpp:
        c_part = str(workspace.scratch / "c.o")
        as_c = Command([*compiler, "-r", "-nostdlib", "-o", c_part, "-x", "c", *in_c])
        if workspace.run_tool(as_c).succeeded:
            attempts.insert(0, building(*in_cpp, "-x", "none", c_part))
    if len(sources) > 1:  # A source that the player does not need may be a broken draft.
        attempts.append(building(str(entry.path)))
    said = workspace.compile(attempts, building("-c", os.devnull), needs)
    for warning in compiler_warnings(said)[:_MOST_WARNINGS]:
        workspace.notes.append(f"the compiler said: {shorten(warning, _WARNING_WIDTH)}")
    return Command([program], is_the_players=True)


def _other_sources(entry: Source, files: list[Source]) -> list[Source]:
    """Choose the sources to link with the player: those that have no main and are not included."""
    included = {name.rpartition("/")[2] for file in (entry, *files) for name in file.imports}
    # They are keyed by their names at home, so that a second download is not compiled too.
    parts = {
        file.original: file
        for file in files
        if file.is_code and not file.can_start and file.name not in included
    }
    parts.pop(entry.original, None)
    return list(parts.values())
