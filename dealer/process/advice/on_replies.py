"""Advice on a player whose reply was not a move, or never came.

`on_terminal` and `on_recursion` also apply to a player that died.
"""

import re

from dealer.process.advice.failure import Advice, Failure
from dealer.process.traces import Frame, last_stack
from dealer.starters import PLUMBING
from protocol.text import printable, quote

ONE_READER = (
    "Make only one Scanner or reader on System.in, and keep it open: each new one takes several"
    " lines at once, and closing one closes the input."
)
_FRAMES_NAMED = 3
_WAYS_TO_STDERR = {
    "Python": "stderr, as in print(..., file=sys.stderr)",
    "Java": "stderr, as in System.err.println(...)",
    "JavaScript": "stderr, as in console.error(...)",
    "C, C++": "stderr, as in fprintf(stderr, ...)",
}
_WAYS_TO_FLUSH = {
    "Python": "",  # It is run unbuffered.
    "Java": ", and flush any writer",
    "JavaScript": "",
    "C, C++": ", and then call fflush(stdout)",
}
_FLUSHES = r"flush|\bendl\b|setv?buf"
_WAYS_TO_READ = {
    "Python": "with input() or sys.stdin",
    "Java": "with a BufferedReader on System.in",
    "JavaScript": "with Node's own readline module on process.stdin",
    "C, C++": "with fgets on stdin",
}
_READS_THE_TERMINAL = (
    r"\b(?:readline-sync|prompt-sync|msvcrt|getpass|System\.console|conio\.h)\b|/dev/tty\b|CONIN\$"
)
_FOUND_NO_TERMINAL = rf"{_READS_THE_TERMINAL}|\bstty\b|\bTTY\b|java\.io\.Console"
_READS_TO_THE_END = (
    r"\bstdin(?:\.buffer)?\.read(?:lines)?\(\)|\blist\((?:sys\.)?stdin\)|\bopen\(0\)\.read\(\)"
    r"""|\breadFileSync\((?:0|["']/dev/stdin["']|process\.stdin\.fd)(?:, ?["'][\w-]{1,9}["'])?\)"""
    r"|\bSystem\.in\.readAllBytes\(\)"
)


def on_prompt(failure: Failure) -> Advice | None:
    """Find a prompt that the code gives to input(), or any text that is repeated before a move."""
    line = _reply(failure)
    given = re.findall(r"""\binput\(\s{0,99}f?["'](?:\\n)?([^"'\\{\n]+)""", failure.source.code)
    repeated = re.findall(r"(?i)^(.+?)(?:\s?\1)+\s?(?:hit|stand)$", line)
    for prompt in map(str.strip, given + repeated):
        if prompt and line.startswith(prompt):
            way = ", as in input()" if failure.source.language == "Python" else ""
            hint = f"A prompt goes to stdout, as moves do. Read each line with no prompt{way}."
            return Advice(hint, f"it prints the prompt {quote(prompt)} when it reads a line")
    return None


def on_other_words(failure: Failure) -> Advice:
    line = _reply(failure)
    if line.lower() == "stay":
        return Advice('Say "stand".')
    if line.lower() in ("true", "false", "none", "null", "undefined"):
        return Advice('Reply with the word "hit" or "stand".')
    if line.startswith("Listening for transport"):
        return Advice(
            "That is Java's debug agent. Give it quiet=y, or debug with `slackjack serve`."
        )
    if failure.asked_for_working and re.match(r"(?i)left\b", line):
        return Advice('A reply may have one "left" line before it, with ten whole numbers.')
    way = _WAYS_TO_STDERR.get(failure.source.language, "stderr")
    hint = f"Only moves belong on stdout: print anything else to {way}."
    if failure.asked_for_working and re.match(r"(?i)(?:sum|pays|mean|search)\b", line):
        return Advice(f"Each line of working may come once before a reply. {hint}")
    return Advice(hint)


def _reply(failure: Failure) -> str:
    return printable(failure.stdout.strip())


def on_terminal(failure: Failure) -> Advice | None:
    """Advise a player that waits for the keyboard, or died because it has none."""
    reader = re.search(_READS_THE_TERMINAL, failure.source.code)
    shows = failure.kind == "input_unread" or re.search(_FOUND_NO_TERMINAL, failure.stderr)
    if failure.has_replied or not (reader and shows):
        return None
    way = _WAYS_TO_READ.get(failure.source.language, "from there")
    hint = f"The dealer's lines come on standard input, and not from a keyboard. Read them {way}."
    return Advice(hint, f"{reader[0]} reads the terminal and not the player's input")


def on_recursion(failure: Failure) -> Advice | None:
    stack = last_stack(failure.stderr)
    own = [frame for frame in stack.frames if frame.file in failure.source.file_names]
    if not (stack.has_overflowed and own):
        return None
    frame = max(own, key=own.count)
    hint = (
        f"Its calls went far too deep in {_name(frame)}. Check that each call comes nearer to a"
        " case that returns without another call."
    )
    return Advice(hint, f"the recursion in {frame.function} seems to be endless")


def on_full_input(failure: Failure) -> Advice | None:
    if failure.kind != "input_full":
        return None
    return Advice('Read every line, and reply only to "hit or stand?".')


def on_unfinished_line(failure: Failure) -> Advice | None:
    if not failure.stdout.strip():
        return None
    return Advice(f"It sent {quote(failure.stdout)} but no line break after it.")


def on_computing(failure: Failure) -> Advice | None:
    if not failure.is_computing:
        return None
    hint = f"It was still computing{where(failure)}. So it is too slow, or loops for ever."
    if failure.kind == "input_unread" and not failure.has_replied:
        hint += " Do any long preparation, such as training, in another program."
    return Advice(hint)


def on_reading_to_the_end(failure: Failure) -> Advice | None:
    call = re.search(_READS_TO_THE_END, failure.source.code)
    if not call or failure.kind != "no_reply" or failure.has_replied:
        return None
    hint = (
        "The dealer sends no more until it has your move, so the input does not end. Read one"
        ' line at a time, and reply to each "hit or stand?" before you read on.'
    )
    return Advice(hint, f"{call[0]} waits for the end of the input")


def on_waiting(failure: Failure) -> Advice:
    """Advise a silent player that is idle, or of which nothing can be seen."""
    source = failure.source
    if failure.is_computing is None:
        unflushed = "" if failure.has_replied else ", or not flush its reply"
        return Advice(f"It may be too slow, loop for ever, print no move here{unflushed}.")
    seen = f"It was not computing, but waiting{where(failure)}."
    if failure.kind == "input_unread":
        return Advice(f"{seen} Read the dealer's lines from stdin as they come.")
    if source.code.count("(System.in") > 1:
        return Advice(f"{seen} {ONE_READER}")
    if failure.has_replied:
        return Advice(
            f"{seen} If it waits for input, it has met a case in which it prints no move."
        )
    flush = _WAYS_TO_FLUSH.get(source.language, ", and flush your output after each reply")
    if re.search(_FLUSHES, source.code):
        flush = ""
    return Advice(f'{seen} Reply to each "hit or stand?" before you read on{flush}.')


def where(failure: Failure) -> str:
    """Name the functions that a player was in, as ` in f (p.py, line 3)`, if it showed."""
    own = []
    for frame in last_stack(failure.stderr).frames:
        if frame.file == PLUMBING:  # From here on up, the frames are the starter's loop.
            break
        is_comprehension = frame.function.endswith(("comp>", "<genexpr>"))
        if frame.file in failure.source.file_names and not is_comprehension:
            own.append(_name(frame))
    without_repeats = list(dict.fromkeys(own))
    return " in " + ", called from ".join(without_repeats[:_FRAMES_NAMED]) if own else ""


def _name(frame: Frame) -> str:
    function = "its main part" if frame.function == "<module>" else frame.function
    return f"{function} ({frame.file}, line {frame.line})"


RULES_FOR_BAD_REPLIES = on_prompt, on_other_words
RULES_FOR_SILENCE = (
    on_full_input,
    on_unfinished_line,
    on_terminal,
    on_recursion,
    on_computing,
    on_reading_to_the_end,
    on_waiting,
)
