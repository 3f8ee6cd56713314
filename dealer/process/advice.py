"""What to tell the author of a player that failed. The first sign that shows gives the hint.

A hint never decides whose fault a failure is. A player writes all that is searched here, so each
pattern must take time in proportion to the text.
"""

import re
from collections.abc import Callable
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Literal, NamedTuple

from dealer.files import names_in, windows_would_open
from dealer.home import PACKAGES
from dealer.process.stderr import last_exception
from protocol.text import printable, quote

Kind = Literal["build", "exit", "bad_reply", "no_reply", "input_unread", "input_full"]
Advice = tuple[str, str]
"""What to add to the error's first line, which is all that a class's table shows, and a hint."""

NOT_EXECUTABLE = (
    "An executable must be built for this system, or be a script whose first line names a program"
    " that is installed, such as #!/bin/sh, with Unix line ends."
)
_ONE_READER = (
    "Make only one Scanner or reader on System.in, and keep it open: each new one takes several"
    " lines at once, and closing one closes the input."
)
_WAYS_TO_STDERR = {
    "Python": "stderr, as in print(..., file=sys.stderr)",
    "Java": "stderr, as in System.err.println(...)",
    "JavaScript": "stderr, as in console.error(...)",
    "C, C++": "stderr, as in fprintf(stderr, ...)",
}
_WAYS_TO_FLUSH = {
    "Python": ".",  # It is run unbuffered.
    "Java": f", and flush any writer. {_ONE_READER}",
    "JavaScript": ".",
    "C, C++": ", and then call fflush(stdout).",
}

_NOT_ASCII = r"[^\0-\x7f\u2018\u2019]|\\[ux][0-9a-f]{2}"  # Apart from GCC's quotation marks.
_NO_SUCH_FILE = r"No such file|NoSuchFile|FileNotFound|ENOENT"
_MISSING_FILE = rf"(?i){_NO_SUCH_FILE}|not found|cannot find|not open"
_INPUT_CLOSED = r"NoSuchElementException.*\n.*Scanner|: Stream closed"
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
    has_no_loop: bool = False
    """Whether it is Python that never reads its input."""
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


def advise(failure: Failure, cause: str) -> tuple[str, str]:
    """Return `cause` with what the failure's signs add to it, and a hint if there is one."""
    stderr, source = failure.stderr, failure.source
    if failure.kind == "build":
        found, hint = _on_syntax(stderr, source)
    elif failure.kind == "exit":
        found, hint = _on_imports(stderr, source) or _on_files(stderr, source) or _on_exit(failure)
    else:
        found, hint = _on_reply(failure) if failure.kind == "bad_reply" else _on_silence(failure)
    may_be_too_new = failure.kind == "build" or re.match(_TOO_NEW, last_exception(stderr))
    if may_be_too_new and (version := source.version()):
        hint += f"\nThe version here is {version}, so use nothing that needs a newer one."
    return f"{cause}: {found}" if found else cause, hint.lstrip()


def _on_syntax(errors: str, source: SourceFacts) -> Advice:
    """Advise on code that does not compile."""
    if re.search(r"symbol: +variable IO\b", errors):
        return "", (
            "The class IO came with Java 25, and this JDK is older. Read with a BufferedReader on"
            " System.in, and print with System.out.println."
        )
    if re.search(r"error: package \S+ does not exist", errors):
        return "", (
            "Hand in that package too: its sources, or a library's jar in a folder named lib."
        )
    if (name := printable(source.not_unicode)) and re.search(_NOT_ASCII, errors):
        hint = f"Save {name} with the encoding UTF-8. We cannot read Shift-JIS, GBK and the like."
        return f"{name} is not saved as UTF-8", hint
    return "", ""


def _on_imports(stderr: str, source: SourceFacts) -> Advice | None:
    """Advise a player that died for want of a module, or of its notebook."""
    if re.search(_NOTEBOOK_LINE, stderr):
        return "it has a line that works only in a notebook", (
            "Delete the lines that begin with ! or %, and those that use get_ipython, display or"
            " google.colab. Or copy your strategy into the starter from `slackjack new python`."
        )
    if re.search(r"Error.*: Cannot find (?:module|package) ", stderr):
        return "", (
            "Hand in that file too, or that package in node_modules. Keep only the packages that"
            " the player needs, as a node_modules that passes a hand-in's limits is left out."
        )
    exception = last_exception(stderr)
    if not re.match("(?:Attribute|Import|ModuleNotFound)Error", exception):
        return None
    files = (name for folder in source.folders for name in names_in(folder))
    own = {name.removesuffix(".py") for name in files if name.endswith(".py")}
    named = re.findall(r"""(?:module '|from '|named '|File "(?:[^"\n]*[/\\])?)(\w+)""", stderr)
    if name := min(filter(PathFinder.find_spec, (own & {*named}) - {*PACKAGES}), default=None):
        hint = f"Rename {name}.py. Python imports it in place of the library of that name."
        return f"its own {name}.py hides the library {name}", hint
    # The sandbox may leave a package of ours as an empty folder.
    missing = r"No module named '(\w+)|from '(\w+)' \(unknown location|module '(dealer)' has no"
    if (name := "".join(next(iter(re.findall(missing, exception)), ()))) in {*PACKAGES} - own:
        return f"a player cannot use Slackjack's package {name}", (
            "Slackjack's packages are hidden from a player that is handed in. Train in another"
            " script, save what was learned to a file beside the player, and have the player only"
            f" read that file. If {name}.py is a file of your own, hand it in too."
        )
    if exception.startswith("ModuleNotFoundError"):
        return "", (
            "If that module is a file of your own, hand it in too. Of other packages, use only"
            " those that the handout allows."
        )
    return None


def _on_files(stderr: str, source: SourceFacts) -> Advice | None:
    """Advise a player that died for want of a file."""
    # Only the complaints are searched for paths, and not a traceback's lines on where they arose.
    complaints = [line for line in stderr.splitlines() if re.search(_MISSING_FILE, line)]
    parts = [part.strip() for part in re.split(r"""['":()]""", "'".join(complaints))]
    paths = [*parts, *(word for part in parts for word in part.split())]
    for folder in source.folders:
        for path in paths:
            if name := windows_would_open(path.removeprefix(str(folder)), folder):
                return f"the file is named {name}", (
                    f'Write "{name}" in the code. Outside Windows, letter case counts and only /'
                    " divides a path."
                )
    named = {part for path in paths for part in re.split(r"[/\\]", path)}
    for name in names_in(source.folders[0]) if source.left_its_folder else ():
        if name in named and name.partition(".")[0] in source.code:
            return "", (
                f"It seems to need {printable(name)}, which lies beside it. Name the whole folder"
                " as the player, and hand in the whole folder."
            )
    if re.search(_NO_SUCH_FILE, last_exception(stderr)):
        return "", (
            "Hand in each file that the player reads, in one zip with it. Open it by its path from"
            " the player's folder, and not by a path on your own computer."
        )
    return None


def _on_exit(failure: Failure) -> Advice:
    """Advise a player that ended early, although it lacked nothing."""
    stderr, source = failure.stderr, failure.source
    if re.match(r"\w+: (?:execvp|failed to execute) ", stderr):
        return "", NOT_EXECUTABLE
    if last_exception(stderr).startswith("SyntaxError"):
        return _on_syntax(stderr, source)
    if source.has_no_loop and not last_exception(stderr):
        return "it has no loop that reads the dealer's lines and prints its moves", (
            "Without that loop, a function is not a player. `slackjack new python` writes a starter"
            " that has the loop: put your strategy in its should_hit."
        )
    # If the code uses files, it may be one of those that ran out.
    return "", _ONE_READER if re.search(_INPUT_CLOSED, stderr) and "File" not in source.code else ""


def _on_reply(failure: Failure) -> Advice:
    """Advise a player whose reply was not a move."""
    line, language = printable(failure.stdout.strip()), failure.source.language
    if prompt := _prompt(line, failure.source.code):
        way = ", as in input()" if language == "Python" else ""
        hint = f"A prompt goes to stdout, as moves do. Read each line with no prompt{way}."
        return f"it prints the prompt {quote(prompt)} when it reads a line", hint
    if line.lower() == "stay":
        return "", 'Say "stand".'
    if line.lower() in ("true", "false", "none", "null", "undefined"):
        return "", 'Reply with the word "hit" or "stand".'
    if line.startswith("Listening for transport"):
        return "", "That is Java's debug agent. Give it quiet=y, or debug with `slackjack serve`."
    if failure.asked_for_working and re.match(r"(?i)left\b", line):
        return "", 'A reply may have one "left" line before it, with ten whole numbers.'
    way = _WAYS_TO_STDERR.get(language, "stderr")
    hint = f"Only moves belong on stdout: print anything else to {way}."
    if failure.asked_for_working and re.match(r"(?i)(?:sum|pays|mean|search)\b", line):
        return "", f"Each line of working may come once before a reply. {hint}"
    return "", hint


def _prompt(line: str, code: str) -> str | None:
    """Find a prompt that the code gives to input(), or any text that is repeated before a move."""
    given = re.findall(r"""\binput\(\s{0,99}f?["'](?:\\n)?([^"'\\{\n]+)""", code)
    repeated = re.findall(r"(?i)^(.+?)(?:\s?\1)+\s?(?:hit|stand)$", line)
    prompts = filter(None, map(str.strip, [*given, *repeated]))
    return next(filter(line.startswith, prompts), None)


def _on_silence(failure: Failure) -> Advice:
    """Advise a player that ran out of time."""
    source, has_read = failure.source, failure.kind == "no_reply"
    if failure.kind == "input_full":
        return "", 'Read every line, and reply only to "hit or stand?".'
    if has_read and not failure.has_replied and (call := re.search(_READS_TO_THE_END, source.code)):
        return f"{call[0]} waits for the end of the input", (
            "The dealer sends no more until it has your move, so the input does not end. Read one"
            ' line at a time, and reply to each "hit or stand?" before you read on.'
        )
    if failure.stdout.strip():
        return "", f"It sent {quote(failure.stdout)} but no line break after it."
    if has_read and source.code.count("(System.in") > 1:
        return "", _ONE_READER
    if failure.has_replied:
        return "", (
            "It had replied until then. So at this point it is too slow, loops for ever, or reaches"
            " a case in which it prints no move."
        )
    if has_read:
        flush = _WAYS_TO_FLUSH.get(source.language, ", and flush your output after each reply.")
        hint = f'It has not replied yet. Reply to each "hit or stand?" before you read on{flush}'
        return "", hint
    return "", (
        "Read the dealer's lines from stdin as they come. Do any long preparation, such as"
        " training, in another program."
    )
