"""Advice on a player that died, or was stopped for the memory that it took."""

import re
import sys
from importlib.machinery import PathFinder
from math import inf

from dealer.files import MB, names_in, windows_would_open
from dealer.home import PACKAGES
from dealer.process.advice.failure import Advice, Failure
from dealer.process.advice.on_builds import on_encoding, on_newer_version
from dealer.process.advice.on_replies import ONE_READER, on_recursion, on_terminal, where
from dealer.process.guard import java_heap
from dealer.process.traces import last_exception
from protocol.text import printable

NOT_EXECUTABLE = (
    "An executable must be built for this system, or be a script whose first line names a program"
    " that is installed, such as #!/bin/sh, with Unix line ends."
)
_NO_SUCH_FILE = r"No such file|NoSuchFile|FileNotFound|ENOENT"
_MISSING_FILE = rf"(?i){_NO_SUCH_FILE}|not found|cannot find|not open"
_INPUT_CLOSED = r"NoSuchElementException.*\n.*Scanner|: Stream closed"
_FAILED_IMPORT = "(?:Attribute|Import|ModuleNotFound)Error"
_MODULE_OR_FILE = r"""(?:module '|from '|named '|File "(?:[^"\n]*[/\\])?)(\w+)"""
_NOTEBOOK_LINE = (
    r"(?m)^ +[!%]\S.*\n(?: +\^+\n)?(?:Syntax|Indentation)Error"
    r"|^NameError: name '(?:get_ipython|display)'"
    r"|^ModuleNotFoundError: No module named 'IPython'|^ +(?:from|import) google\.colab"
)


def on_notebook(failure: Failure) -> Advice | None:
    if not re.search(_NOTEBOOK_LINE, failure.stderr):
        return None
    hint = (
        "Delete the lines that begin with ! or %, and those that use get_ipython, display or"
        " google.colab. Or copy your strategy into the starter from `slackjack new python`."
    )
    return Advice(hint, "it has a line that works only in a notebook")


def on_node_package(failure: Failure) -> Advice | None:
    if not re.search(r"Error.*: Cannot find (?:module|package) ", failure.stderr):
        return None
    return Advice(
        "Hand in that file too, or that package in node_modules. Keep only the packages that"
        " the player needs, as a node_modules that passes a hand-in's limits is left out."
    )


def on_hidden_library(failure: Failure) -> Advice | None:
    """Advise a player with a file such as random.py, which Python takes for the library."""
    if not re.match(_FAILED_IMPORT, last_exception(failure.stderr)):
        return None
    files = [name for folder in failure.source.folders for name in names_in(folder)]
    own_modules = {name.removesuffix(".py") for name in files if name.endswith(".py")}
    suspects = own_modules.intersection(re.findall(_MODULE_OR_FILE, failure.stderr))
    for name in sorted(suspects.difference(PACKAGES)):
        if PathFinder.find_spec(name):
            hint = f"Rename {name}.py. Python imports it in place of the library of that name."
            return Advice(hint, f"its own {name}.py hides the library {name}")
    return None


def on_python_module(failure: Failure) -> Advice | None:
    exception = last_exception(failure.stderr)
    missing = re.match(r"ModuleNotFoundError: No module named '(\w+)'", exception)
    if not missing:
        return None
    name = missing[1]
    if_own = f"If {name}.py is a file of your own, hand it in too."
    if name in PACKAGES:
        hint = (
            "Slackjack's packages are hidden from a player that is handed in. Train in another"
            " script, save what was learned to a file beside the player, and have the player only"
            f" read that file. {if_own}"
        )
        return Advice(hint, f"a player cannot use Slackjack's package {name}")
    if name in sys.stdlib_module_names:
        return Advice(f"Not every Python has {name}, and this one does not. Do without it.")
    if failure.source.packages is None:
        return Advice(f"{if_own} Of other packages, use only those that the handout allows.")
    allowed = " and ".join(["the standard library", *failure.source.packages])
    return Advice(
        f"This lab allows only {allowed}, so other packages are hidden even if they are"
        f" installed. {if_own}"
    )


def on_missing_file(failure: Failure) -> Advice | None:
    source = failure.source
    paths = _paths_complained_of(failure.stderr)
    for folder in source.folders:
        for path in paths:
            if name := windows_would_open(path.removeprefix(str(folder)), folder):
                hint = (
                    f'Write "{name}" in the code. Outside Windows, letter case counts and only /'
                    " divides a path."
                )
                return Advice(hint, f"the file is named {name}")
    named = {part for path in paths for part in re.split(r"[/\\]", path)}
    left_behind = names_in(source.folders[0]) if source.left_its_folder else []
    for name in left_behind:
        if name in named and name.partition(".")[0] in source.code:
            return Advice(
                f"It seems to need {printable(name)}, which lies beside it. Name the whole folder"
                " as the player, and hand in the whole folder."
            )
    if re.search(_NO_SUCH_FILE, last_exception(failure.stderr)):
        return Advice(
            "Hand in each file that the player reads, in one zip with it. Open it by its path from"
            " the player's folder, and not by a path on your own computer."
        )
    return None


def _paths_complained_of(stderr: str) -> list[str]:
    """List what could be a path in the lines about a missing file, and not in a traceback's."""
    complaints = [line for line in stderr.splitlines() if re.search(_MISSING_FILE, line)]
    parts = [part.strip() for line in complaints for part in re.split(r"""['":()]""", line)]
    words = [word for part in parts for word in part.split()]
    return parts + words


def on_wrong_executable(failure: Failure) -> Advice | None:
    could_not_start = re.match(r"\w+: (?:execvp|failed to execute) ", failure.stderr)
    return Advice(NOT_EXECUTABLE) if could_not_start else None


def on_python_encoding(failure: Failure) -> Advice | None:
    is_syntax_error = last_exception(failure.stderr).startswith("SyntaxError")
    return on_encoding(failure) if is_syntax_error else None


def on_segmentation_fault(failure: Failure) -> Advice | None:
    if failure.signal != "SIGSEGV":
        return None
    if failure.source.language == "C, C++":
        return Advice(
            "That signal comes from an index or a pointer that is out of range, or from endless"
            " recursion. Compile with -g -fsanitize=address to see the line."
        )
    place = where(failure)
    return Advice(f"It was{place}.") if place else None


def on_missing_loop(failure: Failure) -> Advice | None:
    if not failure.source.has_no_loop or last_exception(failure.stderr):
        return None
    hint = (
        "Without that loop, a function is not a player. `slackjack new python` writes a starter"
        " that has the loop: put your strategy in its should_hit."
    )
    return Advice(hint, "it has no loop that reads the dealer's lines and prints its moves")


def on_closed_input(failure: Failure) -> Advice | None:
    uses_files = "File" in failure.source.code  # Then one of those may be what ran out.
    ran_out = re.search(_INPUT_CLOSED, failure.stderr)
    return Advice(ONE_READER) if ran_out and not uses_files else None


def on_too_much_memory(failure: Failure) -> Advice:
    hint = "Keep less in memory, such as a smaller table or cache."
    if failure.source.language in ("Java", "jar") and failure.memory_cap < inf:
        heap = java_heap(failure.memory_cap) // MB
        hint += f" Java itself needs a part of the cap, and leaves {heap} MB for its heap."
    return Advice(hint)


RULES = (
    on_notebook,
    on_terminal,
    on_node_package,
    on_hidden_library,
    on_python_module,
    on_missing_file,
    on_wrong_executable,
    on_python_encoding,
    on_newer_version,
    on_recursion,
    on_segmentation_fault,
    on_missing_loop,
    on_closed_input,
)
RULES_FOR_MEMORY = on_recursion, on_too_much_memory
