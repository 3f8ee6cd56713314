"""Find the errors and the stacks that compilers and interpreters write to stderr.

A player writes all that is searched here, so each pattern must take time in proportion to the text.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from protocol.text import printable, shorten

_HEADLINE_WIDTH = 120

_COMPILER_ERROR = r"(?m)^.*:[0-9]+: (?:fatal )?error: .*"
_COMPILER_WARNING = r"(?m)^.*:[0-9]+: warning: .*"
_LINKER_ERROR = (
    r"(?:multiple definition of|duplicate symbol|undefined (?:reference to|symbol:)) [^;\n]*"
)
# An exception is known by its name, or by its place: before the frames of Java and Node.js, or
# after those of Python.
_EXCEPTION = (
    r'(?m)^(?:Exception in thread ".*?" |Caused by: |\t)?'
    r"((?:[\w.$]*(?:Error|Exception)\b|(?<!\t)(?=\w.*\n[ \t]+at )).*)"
    r'|^  File "[^"\n]*", line \d+(?:,.*)?\n(?:    .*\n){0,9}(\w.*)'
)
_THREAD_THAT_RAISED = r'(?m)^Exception in thread "?([^":\n]*)'
_MAIN_THREADS = "main", "MainThread"
# These four are as Python's faulthandler writes a stack.
_START_OF_A_STACK = "(most recent call first):\n"
_FRAME = r'(?m)^  File "(?:[^"\n]*[/\\])?([^"/\\\n]*)", line (\d+) in (.*)'
_MORE_FRAMES = "  ...\n"
_STACK_RAN_OUT = r"Segmentation fault|Bus error|stack overflow"
_TOO_DEEP = r"\(over \d+ calls deep\)"  # Our own python_startup.py adds this.
_JAVAS_MAIN_THREAD = r'(?m)^"main" .*\n((?:[ \t].*\n){0,999})'
_JAVA_FRAME = r"(?m)^\tat [^(\n]*\.([^.(\n]+)\(([^:\n]+):(\d+)\)$"


class Frame(NamedTuple):
    file: str
    """Its name, without any folder."""
    line: str
    function: str


class Stack(NamedTuple):
    frames: list[Frame]
    """The innermost comes first."""
    has_overflowed: bool
    """Whether it was deeper than a recursion with an end would go."""


def last_exception(stderr: str) -> str:
    """Find the last line that names an exception, such as `KeyError: 'x'`, if there is one."""
    return "".join(last_exceptions(stderr, 1))


def last_exceptions(stderr: str, most: int, earlier: Sequence[str] = ()) -> list[str]:
    """List the last different lines that name an exception, among `earlier` ones and in a text."""
    lines = [*earlier, *map("".join, re.findall(_EXCEPTION, stderr))]
    latest_first = list(dict.fromkeys(reversed(lines)))
    return latest_first[:most][::-1]


def headline(stderr: str) -> str:
    """Put a build's first error or the last exception in brackets, to add to a one-line cause."""
    found = re.findall(_COMPILER_ERROR, stderr) or last_exceptions(stderr, 1)
    found = found or linker_errors(stderr)
    return f" ({shorten(printable(found[0]), _HEADLINE_WIDTH)})" if found else ""


def linker_errors(stderr: str) -> list[str]:
    return re.findall(_LINKER_ERROR, stderr)


def compiler_warnings(stderr: str) -> list[str]:
    return re.findall(_COMPILER_WARNING, stderr)


def a_thread_raised(stderr: str) -> bool:
    """Tell whether an exception that nothing caught has ended any of a player's threads."""
    return bool(re.search(_THREAD_THAT_RAISED, stderr))


def the_main_thread_raised(stderr: str) -> bool:
    return any(name in _MAIN_THREADS for name in re.findall(_THREAD_THAT_RAISED, stderr))


def last_stack(stderr: str) -> Stack:
    """Read the stack that a player wrote when it was asked for it, or as Python crashed."""
    if main_thread := re.search(_JAVAS_MAIN_THREAD, stderr):
        calls = re.findall(_JAVA_FRAME, main_thread[1])
        frames = [Frame(file, line, method) for method, file, line in calls]
        return Stack(frames, has_overflowed=False)  # Java raises an error for that.
    before, start, stack = stderr.rpartition(_START_OF_A_STACK)
    if not start:
        return Stack([], has_overflowed=False)
    frames = [Frame(*found) for found in re.findall(_FRAME, stack)]
    ran_out = _MORE_FRAMES in stack and re.search(_STACK_RAN_OUT, before)
    return Stack(frames, has_overflowed=bool(ran_out or re.search(_TOO_DEEP, stack)))
