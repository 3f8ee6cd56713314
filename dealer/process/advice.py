"""What to tell the author of a player that failed: one table, from a sign in a failure to its hint.

A hint never decides whose fault a failure is. A player writes all that is searched here, so each
pattern must take time in proportion to the text.
"""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from dealer.home import PACKAGES
from protocol.text import printable, quote, shorten

Kind = Literal["build", "start", "exit", "bad_reply", "no_reply", "input_unread", "input_full"]


class SourceFacts(NamedTuple):
    """What a player's files showed before it started. Nothing is known of a remote player."""

    code: str = ""
    """Its source, or else its command line."""
    only_defines: bool = False
    """Whether it is Python that has functions but reads no input."""
    away_from: Path | None = None
    """The folder of a lone file, if the file runs somewhere else."""
    not_unicode: str = ""
    """The name of a source file that was saved in a code page, if there is one."""
    other_programs: tuple[str, ...] = ()
    """Notes on the files that were not started, worth giving only if this one fails at once."""


class Failure(NamedTuple):
    kind: Kind
    stdout: bytes = b""
    """The line that was not a move, or the start of a line that was never finished."""
    stderr: str = ""
    source: SourceFacts = SourceFacts()
    asked_for_working: bool = False
    has_replied: bool = False


class Advice(NamedTuple):
    kind: Kind
    sign: Callable[[Failure], object]
    """Its value is true if the advice applies, and then takes the place of {} in the texts."""
    hint: str
    cause: str = ""
    """For the error's first line, which is all that a class's table shows."""


def advise(failure: Failure, cause: str) -> tuple[str, str]:
    """`cause` with what the first sign that fits adds to it, and that sign's hint."""
    for advice in _ADVICE:
        if advice.kind == failure.kind and (found := advice.sign(failure)):
            more = f": {advice.cause.format(found)}" if advice.cause else ""
            return cause + more, advice.hint.format(found)
    return cause, ""


# Reading a compiler's or a runtime's errors.

_COMPILER_ERROR = r"(?m)^.*:[0-9]+: (?:fatal )?error: .*"
_LINKER_ERROR = (
    r"(?:multiple definition of|duplicate symbol|undefined (?:reference to|symbol:)) [^;\n]*"
)
_EXCEPTION = r'(?m)^(?:Exception in thread ".*?" )?([\w.]*(?:Error|Exception)\b.*)'


def last_exception(stderr: str) -> str:
    """The line that names the last exception, such as `KeyError: 'x'`. Empty if there is none."""
    return "".join(re.findall(_EXCEPTION, stderr)[-1:])


def headline(stderr: str) -> str:
    """A build's first error or the last exception, in brackets, to add to a one-line cause."""
    found = (
        re.findall(_COMPILER_ERROR, stderr)
        or re.findall(_EXCEPTION, stderr)[-1:]
        or re.findall(_LINKER_ERROR, stderr)
    )
    return f" ({shorten(printable(found[0]), 120)})" if found else ""


# The signs.


def _always(_failure: Failure) -> bool:
    return True


def _in_stdout(pattern: bytes) -> Callable[[Failure], object]:
    return lambda failure: re.search(pattern, failure.stdout.strip())


def _in_working(pattern: bytes) -> Callable[[Failure], object]:
    return lambda failure: failure.asked_for_working and _in_stdout(pattern)(failure)


def _in_stderr(pattern: str) -> Callable[[Failure], object]:
    return lambda failure: re.search(pattern, failure.stderr)


def _read_to_the_end(failure: Failure) -> str | None:
    """The call with which a player that never replied reads all of its input at once."""
    found = None if failure.has_replied else re.search(_READS_TO_THE_END, failure.source.code)
    return found[0] if found else None


def _prompt(failure: Failure) -> str | None:
    """A prompt that the code gives to input(), or any text that is repeated before a move."""
    line = printable(failure.stdout).strip()
    given = re.findall(r"""\binput\(\s{0,99}f?["'](?:\\n)?([^"'\\{\n]+)""", failure.source.code)
    repeated = re.findall(r"(?i)^(.+?)(?:\s?\1)+\s?(?:hit|stand)$", line)
    prompts = filter(None, map(str.strip, [*given, *repeated]))
    return next((quote(prompt) for prompt in prompts if line.startswith(prompt)), None)


def _unfinished_line(failure: Failure) -> str | None:
    return quote(failure.stdout) if failure.stdout.strip() else None


def _our_package(failure: Failure) -> str | None:
    """One of our packages that it could not use. The sandbox may leave them as empty folders."""
    missing = r"No module named '(\w+)|from '(\w+)' \(unknown location|module '(dealer)' has no"
    names = map("".join, re.findall(missing, last_exception(failure.stderr)))
    return next((name for name in names if name in PACKAGES), None)


def _file_left_behind(failure: Failure) -> str | None:
    """A file or folder that lies beside a lone player, and that the player could not open."""
    if not (folder := failure.source.away_from):
        return None
    # Of the paths in its complaint, not those in a traceback's lines on where it happened.
    complaints = [line for line in failure.stderr.splitlines() if re.search(_MISSING_FILE, line)]
    named = set(re.split(r"""[/\\'":()]""", "'".join(complaints)))
    named = {*map(str.strip, named), *(word for part in named for word in part.split())}
    with suppress(OSError):
        for name in sorted(os.listdir(folder)):
            if name in named and name.partition(".")[0] in failure.source.code:
                return printable(name)
    return None


def _unreadable_source(failure: Failure) -> str | None:
    """A file saved in a code page, if a syntax error shows letters that we may have misread."""
    is_syntax = failure.kind == "build" or last_exception(failure.stderr).startswith("SyntaxError")
    if is_syntax and re.search(_NOT_ASCII, failure.stderr):
        return printable(failure.source.not_unicode)
    return None


_NOT_ASCII = r"[^\0-\x7f\u2018\u2019]|\\[ux][0-9a-f]{2}"  # Apart from GCC's quotation marks.
_MISSING_FILE = r"(?i)No such file|NoSuchFile|FileNotFound|ENOENT|not found|cannot find|not open"
_NOTEBOOK_LINE = (
    r"(?m)^ +[!%]\S.*\n(?: +\^+\n)?(?:Syntax|Indentation)Error"
    r"|^NameError: name '(?:get_ipython|display)'"
    r"|^ModuleNotFoundError: No module named '(?:IPython|google\.colab|google)'"
)
_READS_TO_THE_END = (
    r"\bstdin(?:\.buffer)?\.read(?:lines)?\(\)|\blist\((?:sys\.)?stdin\)|\bopen\(0\)\.read\(\)"
    r"""|\breadFileSync\((?:0|["']/dev/stdin["']|process\.stdin\.fd)(?:, ?["'][\w-]{1,9}["'])?\)"""
    r"|\bSystem\.in\.readAllBytes\(\)"
)

_USE_STDERR = "Only moves belong on stdout: print debug output to stderr."
_NO_PROMPT = "Read each line with no prompt, as in input(). A prompt goes to stdout, as moves do."
_ONE_READER = (
    "Make only one Scanner or reader on System.in, and keep it open: each new one takes several"
    " lines at once, and closing one closes the input."
)
_NOT_UTF8 = "{} is not saved as UTF-8"
_SAVE_AS_UTF8 = "Save {} with the encoding UTF-8. We cannot read Shift-JIS, GBK and the like."

# Of the entries for one kind of failure, the first whose sign shows is used.
_ADVICE = (
    Advice(
        "build",
        _in_stderr(r"symbol: +variable IO\b"),
        "The class IO came with Java 25, and this JDK is older. Read with a BufferedReader on"
        " System.in, and print with System.out.println.",
    ),
    Advice(
        "build",
        _in_stderr(r"error: package \S+ does not exist"),
        "No library is downloaded. Hand in the project with each one's jar in a folder named lib.",
    ),
    Advice("build", _unreadable_source, _SAVE_AS_UTF8, _NOT_UTF8),
    Advice("start", _always, "A script needs a first line like #!/bin/sh, with Unix line ends."),
    Advice(
        "exit",
        _in_stderr(_NOTEBOOK_LINE),
        "Delete the lines that begin with ! or %, and those that use get_ipython, display or"
        " google.colab. Or copy your strategy into the starter from `slackjack new python`.",
        "it has a line that works only in a notebook",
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
        _file_left_behind,
        "It seems to need {}, which lies beside it. Name the whole folder as the player, and hand"
        " in the whole folder.",
    ),
    Advice("exit", _unreadable_source, _SAVE_AS_UTF8, _NOT_UTF8),
    Advice(
        "exit",
        lambda failure: failure.source.only_defines and not last_exception(failure.stderr),
        "A function alone is not a player. `slackjack new python` writes a starter that has the"
        " loop: put your strategy in its should_hit.",
        "it has no loop that reads the dealer's lines and prints its moves",
    ),
    Advice(
        "exit",
        _in_stderr(r"NoSuchElementException.*\n.*Scanner|IOException: Stream closed"),
        _ONE_READER,
    ),
    Advice("bad_reply", _prompt, _NO_PROMPT, "it prints the prompt {} when it reads a line"),
    Advice("bad_reply", _in_stdout(rb"(?i)^stay$"), 'Say "stand".'),
    Advice(
        "bad_reply",
        _in_working(rb"(?i)^left\b"),
        'A reply may have one "left" line before it, with ten whole numbers.',
    ),
    Advice(
        "bad_reply",
        _in_working(rb"(?i)^(?:sum|pays|mean|search)\b"),
        f"Each line of working may come once before a reply. {_USE_STDERR}",
    ),
    Advice(
        "bad_reply",
        _in_stdout(rb"^Listening for transport"),
        "That is Java's debug agent. Give it quiet=y, or debug with `slackjack serve`.",
    ),
    Advice("bad_reply", _always, _USE_STDERR),
    Advice(
        "no_reply",
        _read_to_the_end,
        "The dealer sends no more until it has your move, so the input does not end. Read one line"
        ' at a time, and reply to each "hit or stand?" before you read on.',
        "{} waits for the end of the input",
    ),
    Advice("no_reply", _unfinished_line, "It sent {} but no line break after it."),
    Advice(
        "no_reply",
        _always,
        'Does it reply to each "hit or stand?" before it reads on, and flush its output after each'
        f" reply? Blank lines are not replies.\nIn Java: {_ONE_READER}",
    ),
    Advice("input_unread", _always, "Read each line as it comes, and flush after each reply."),
    Advice("input_full", _always, 'Read every line, and reply only to "hit or stand?".'),
)
