"""What to tell the author of a player that failed: one table, from a sign in a failure to its hint.

A hint never decides whose fault a failure is. A player writes all that is searched here, so each
pattern must take time in proportion to the text.
"""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Literal, NamedTuple

from dealer.home import PACKAGES
from dealer.process.error_lines import last_exception
from protocol.text import printable, quote

Kind = Literal["build", "start", "exit", "bad_reply", "no_reply", "input_unread", "input_full"]


class SourceFacts(NamedTuple):
    """What a player's files showed before it started. Nothing is known of a remote player."""

    code: str = ""
    """Its source, or else its command line."""
    language: str = ""
    version: Callable[[], str] = str
    """Names what compiles or runs it, such as `Python 3.11.7`."""
    folders: tuple[Path, ...] = ()
    """The folder of its file as the user gave it, and those above that in a hand-in."""
    left_its_folder: bool = False
    """Whether it is a lone file that runs somewhere else."""
    only_defines: bool = False
    """Whether it has functions but reads no input."""
    not_unicode: str = ""
    """The name of a source file that was saved in a code page, if there is one."""


class Failure(NamedTuple):
    kind: Kind
    stdout: bytes = b""
    """The line that was not a move, or the start of a line that was never finished."""
    stderr: str = ""
    source: SourceFacts = SourceFacts()
    asked_for_working: bool = False
    has_replied: bool = False


class Advice(NamedTuple):
    kinds: str
    """The kinds of failure that it is for, with spaces between them."""
    sign: Callable[[Failure], object]
    """Its value is true if the advice applies, and then takes the place of {} in the texts."""
    hint: str
    cause: str = ""
    """For the error's first line, which is all that a class's table shows."""
    only: str = ""
    """The one language that the advice is for, if any."""


def advise(failure: Failure, cause: str) -> tuple[str, str]:
    """Return `cause` with what the first sign that fits adds to it, and that sign's hint."""
    hints = []
    for advice in _ADVICE:
        fits = failure.kind in advice.kinds.split() and advice.only in ("", failure.source.language)
        if fits and (found := advice.sign(failure)):
            cause += f": {advice.cause.format(found)}" if advice.cause else ""
            hints.append(advice.hint.format(found))
            break
    may_be_too_new = failure.kind == "build" or re.match(_TOO_NEW, last_exception(failure.stderr))
    if may_be_too_new and (version := failure.source.version()):
        hints.append(f"The version here is {version}, so use nothing that needs a newer one.")
    return cause, "\n".join(hints)


def windows_would_open(path: str, folder: Path) -> str | None:
    """Find the file that `path` names only where letter case is ignored and \\ is a separator."""
    found = folder
    for part in filter(None, re.split(r"[/\\]", path)):
        found /= next((name for name in _listing(found) if name.lower() == part.lower()), part)
    is_misspelt = os.path.isfile(found) and not os.path.exists(f"{folder}/{path}")
    return printable(found.relative_to(folder).as_posix()) if is_misspelt else None


def _listing(folder: Path) -> list[str]:
    with suppress(OSError, ValueError):
        return sorted(os.listdir(folder))
    return []


# The signs.


def _always(_failure: Failure) -> bool:
    return True


def _in_stdout(pattern: bytes) -> Callable[[Failure], object]:
    return lambda failure: re.search(pattern, failure.stdout.strip())


def _in_working(pattern: bytes) -> Callable[[Failure], object]:
    return lambda failure: failure.asked_for_working and _in_stdout(pattern)(failure)


def _in_stderr(pattern: str) -> Callable[[Failure], object]:
    return lambda failure: re.search(pattern, failure.stderr)


def _way_to_stderr(failure: Failure) -> str:
    way = _WAYS_TO_STDERR.get(failure.source.language)
    return f"stderr, as in {way}" if way else "stderr"


def _read_to_the_end(failure: Failure) -> str | None:
    """Find the call with which a player that never replied reads all of its input at once."""
    found = None if failure.has_replied else re.search(_READS_TO_THE_END, failure.source.code)
    return found[0] if found else None


def _prompt(failure: Failure) -> str | None:
    """Find a prompt that the code gives to input(), or any text that is repeated before a move."""
    line = printable(failure.stdout).strip()
    given = re.findall(r"""\binput\(\s{0,99}f?["'](?:\\n)?([^"'\\{\n]+)""", failure.source.code)
    repeated = re.findall(r"(?i)^(.+?)(?:\s?\1)+\s?(?:hit|stand)$", line)
    prompts = filter(None, map(str.strip, [*given, *repeated]))
    return next((quote(prompt) for prompt in prompts if line.startswith(prompt)), None)


def _own_modules(failure: Failure) -> list[str]:
    names = (name for folder in failure.source.folders for name in _listing(folder))
    return [name.removesuffix(".py") for name in names if name.endswith(".py")]


def _our_package(failure: Failure) -> str | None:
    """Name a package of ours that it could not use. The sandbox may leave it as an empty folder."""
    missing = r"No module named '(\w+)|from '(\w+)' \(unknown location|module '(dealer)' has no"
    names = set(map("".join, re.findall(missing, last_exception(failure.stderr))))
    return min(names.intersection(PACKAGES).difference(_own_modules(failure)), default=None)


def _hidden_library(failure: Failure) -> str | None:
    """Name a file of the player's that an error mentions, and that has a library's name."""
    words = "|".join(("module '", "from '", "named '", r'File "(?:[^"\n]*[/\\])?'))
    named = set(re.findall(rf"(?:{words})(\w+)", failure.stderr)) - set(PACKAGES)
    if not re.match("(?:Attribute|Import|ModuleNotFound)Error", last_exception(failure.stderr)):
        return None
    return next((n for n in _own_modules(failure) if n in named and PathFinder.find_spec(n)), None)


def _missing_paths(failure: Failure) -> list[str]:
    """List what may be a path in a complaint, but not in a traceback's lines on where it arose."""
    complaints = [line for line in failure.stderr.splitlines() if re.search(_MISSING_FILE, line)]
    parts = [part.strip() for part in re.split(r"""['":()]""", "'".join(complaints))]
    return [*parts, *(word for part in parts for word in part.split())]


def _misspelt_file(failure: Failure) -> str | None:
    paths, folders = _missing_paths(failure), failure.source.folders
    found = (windows_would_open(p.removeprefix(str(f)), f) for f in folders for p in paths)
    return next(filter(None, found), None)


def _file_left_behind(failure: Failure) -> str | None:
    """Name a file or folder that lies beside a lone player, and that the player could not open."""
    if not failure.source.left_its_folder:
        return None
    named = {part for path in _missing_paths(failure) for part in re.split(r"[/\\]", path)}
    beside = (name for name in _listing(failure.source.folders[0]) if name in named)
    return next((printable(n) for n in beside if n.partition(".")[0] in failure.source.code), None)


def _unreadable_source(failure: Failure) -> str | None:
    """Name a file saved in a code page, if a syntax error shows letters that we may misread."""
    is_syntax = failure.kind == "build" or last_exception(failure.stderr).startswith("SyntaxError")
    if is_syntax and re.search(_NOT_ASCII, failure.stderr):
        return printable(failure.source.not_unicode)
    return None


_NOT_ASCII = r"[^\0-\x7f\u2018\u2019]|\\[ux][0-9a-f]{2}"  # Apart from GCC's quotation marks.
_NO_SUCH_FILE = r"No such file|NoSuchFile|FileNotFound|ENOENT"
_MISSING_FILE = rf"(?i){_NO_SUCH_FILE}|not found|cannot find|not open"
_TOO_NEW = (
    r"SyntaxError|ImportError: cannot import name|AttributeError: module|ModuleNotFoundError"
    r"|java\.lang\.UnsupportedClassVersionError"
)
_NOTEBOOK_LINE = (
    r"(?m)^ +[!%]\S.*\n(?: +\^+\n)?(?:Syntax|Indentation)Error"
    r"|^NameError: name '(?:get_ipython|display)'"
    r"|^ModuleNotFoundError: No module named 'IPython'|^ +(?:from|import) google\.colab"
)
_READS_TO_THE_END = (
    r"\bstdin(?:\.buffer)?\.read(?:lines)?\(\)|\blist\((?:sys\.)?stdin\)|\bopen\(0\)\.read\(\)"
    r"""|\breadFileSync\((?:0|["']/dev/stdin["']|process\.stdin\.fd)(?:, ?["'][\w-]{1,9}["'])?\)"""
    r"|\bSystem\.in\.readAllBytes\(\)"
)
_WAYS_TO_STDERR = {
    "Python": "print(..., file=sys.stderr)",
    "Java": "System.err.println(...)",
    "JavaScript": "console.error(...)",
    "C, C++": "fprintf(stderr, ...)",
}

_USE_STDERR = "Only moves belong on stdout: print anything else to {}."
_PROMPTS = "it prints the prompt {} when it reads a line"
_NO_PROMPT = "A prompt goes to stdout, as moves do. Read each line with no prompt"
_REPLY = 'It has not replied yet. Reply to each "hit or stand?" before you read on'
_ONE_READER = (
    "Make only one Scanner or reader on System.in, and keep it open: each new one takes several"
    " lines at once, and closing one closes the input."
)
_NOT_EXECUTABLE = (
    "An executable must be built for this system, or be a script whose first line names a program"
    " that is installed, such as #!/bin/sh, with Unix line ends."
)

# Of the entries for one kind of failure, the first whose sign shows is used.
_ADVICE = (
    Advice(
        "build",
        _in_stderr(r"symbol: +variable IO\b"),
        "The class IO came with Java 25, and this JDK is older. Read with a BufferedReader on"
        " System.in, and print with System.out.println.",
        only="Java",
    ),
    Advice(
        "build",
        _in_stderr(r"error: package \S+ does not exist"),
        "Hand in that package too: its sources, or a library's jar in a folder named lib.",
        only="Java",
    ),
    Advice("start", _always, _NOT_EXECUTABLE),
    Advice("exit", _in_stderr(r"^\w+: (?:execvp|failed to execute) "), _NOT_EXECUTABLE),
    Advice(
        "exit",
        _in_stderr(_NOTEBOOK_LINE),
        "Delete the lines that begin with ! or %, and those that use get_ipython, display or"
        " google.colab. Or copy your strategy into the starter from `slackjack new python`.",
        "it has a line that works only in a notebook",
    ),
    Advice(
        "exit",
        _hidden_library,
        "Rename {}.py. Python imports it in place of the library of that name.",
        "its own {0}.py hides the library {0}",
        only="Python",
    ),
    Advice(
        "exit",
        _our_package,
        "Slackjack's packages are hidden from a player that is handed in. Train in another script,"
        " save what was learned to a file beside the player, and have the player only read that"
        " file. If {}.py is a file of your own, hand it in too.",
        "a player cannot use Slackjack's package {}",
    ),
    Advice(
        "exit",
        lambda failure: last_exception(failure.stderr).startswith("ModuleNotFoundError"),
        "If that module is a file of your own, hand it in too. Of other packages, use only those"
        " that the handout allows.",
    ),
    Advice(
        "exit",
        _in_stderr(r"Error.*: Cannot find (?:module|package) "),
        "Hand in that file too, or that package in node_modules. Keep only the packages that the"
        " player needs, as a node_modules that passes a hand-in's limits is left out.",
        only="JavaScript",
    ),
    Advice(
        "exit",
        _misspelt_file,
        'Write "{}" in the code. Outside Windows, letter case counts and only / divides a path.',
        "the file is named {}",
    ),
    Advice(
        "exit",
        _file_left_behind,
        "It seems to need {}, which lies beside it. Name the whole folder as the player, and hand"
        " in the whole folder.",
    ),
    Advice(
        "exit",
        lambda failure: re.search(_NO_SUCH_FILE, last_exception(failure.stderr)),
        "Hand in each file that the player reads, in one zip with it. Open it by its path from the"
        " player's folder, and not by a path on your own computer.",
    ),
    Advice(
        "build exit",
        _unreadable_source,
        "Save {} with the encoding UTF-8. We cannot read Shift-JIS, GBK and the like.",
        "{} is not saved as UTF-8",
    ),
    Advice(
        "exit",
        lambda failure: failure.source.only_defines and not last_exception(failure.stderr),
        "A function alone is not a player. `slackjack new python` writes a starter that has the"
        " loop: put your strategy in its should_hit.",
        "it has no loop that reads the dealer's lines and prints its moves",
        only="Python",
    ),
    Advice(
        "exit",
        lambda failure: (
            re.search(r"NoSuchElementException.*\n.*Scanner|: Stream closed", failure.stderr)
            and "File" not in failure.source.code  # Or it may be a file that ran out.
        ),
        _ONE_READER,
    ),
    Advice("bad_reply", _prompt, f"{_NO_PROMPT}, as in input().", _PROMPTS, only="Python"),
    Advice("bad_reply", _prompt, f"{_NO_PROMPT}.", _PROMPTS),
    Advice("bad_reply", _in_stdout(rb"(?i)^stay$"), 'Say "stand".'),
    Advice(
        "bad_reply",
        _in_stdout(rb"(?i)^(?:true|false|none|null|undefined)$"),
        'Reply with the word "hit" or "stand".',
    ),
    Advice(
        "bad_reply",
        _in_working(rb"(?i)^left\b"),
        'A reply may have one "left" line before it, with ten whole numbers.',
    ),
    Advice(
        "bad_reply",
        lambda f: _in_working(rb"(?i)^(?:sum|pays|mean|search)\b")(f) and _way_to_stderr(f),
        f"Each line of working may come once before a reply. {_USE_STDERR}",
    ),
    Advice(
        "bad_reply",
        _in_stdout(rb"^Listening for transport"),
        "That is Java's debug agent. Give it quiet=y, or debug with `slackjack serve`.",
    ),
    Advice("bad_reply", _way_to_stderr, _USE_STDERR),
    Advice(
        "no_reply",
        _read_to_the_end,
        "The dealer sends no more until it has your move, so the input does not end. Read one line"
        ' at a time, and reply to each "hit or stand?" before you read on.',
        "{} waits for the end of the input",
    ),
    Advice(
        "no_reply",
        lambda failure: failure.stdout.strip() and quote(failure.stdout),
        "It sent {} but no line break after it.",
    ),
    Advice(
        "no_reply",
        lambda failure: failure.source.code.count("(System.in") > 1,
        _ONE_READER,
        only="Java",
    ),
    Advice(
        "no_reply input_unread",
        lambda failure: failure.has_replied,
        "It had replied until then. So at this point it is too slow, loops for ever, or reaches a"
        " case in which it prints no move.",
    ),
    # Python is run unbuffered, and Node.js does not hold its output back.
    Advice("no_reply", _always, f"{_REPLY}.", only="Python"),
    Advice("no_reply", _always, f"{_REPLY}.", only="JavaScript"),
    Advice("no_reply", _always, f"{_REPLY}, and flush any writer. {_ONE_READER}", only="Java"),
    Advice("no_reply", _always, f"{_REPLY}, and then call fflush(stdout).", only="C, C++"),
    Advice("no_reply", _always, f"{_REPLY}, and flush your output after each reply."),
    Advice(
        "input_unread",
        _always,
        "Read the dealer's lines from stdin as they come. Do any long preparation, such as"
        " training, in another program.",
    ),
    Advice("input_full", _always, 'Read every line, and reply only to "hit or stand?".'),
)
