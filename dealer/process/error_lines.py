"""Find the lines of a compiler's or a runtime's stderr that name an error.

A player writes all that is searched here, so each pattern must take time in proportion to the text.
"""

import re

from protocol.text import printable, shorten

_COMPILER_ERROR = r"(?m)^.*:[0-9]+: (?:fatal )?error: .*"
_LINKER_ERROR = (
    r"(?:multiple definition of|duplicate symbol|undefined (?:reference to|symbol:)) [^;\n]*"
)
# It is known by its name, or by its place: before Java's and Node's frames, or after Python's.
_EXCEPTION = (
    r'(?m)^(?:Exception in thread ".*?" |Caused by: |\t)?'
    r"((?:[\w.$]*(?:Error|Exception)\b|(?<!\t)(?=\w.*\n[ \t]+at )).*)"
    r'|^  File ".*\n(?:    .*\n){0,9}(\w.*)'
)


def exceptions(stderr: str) -> list[str]:
    """Find the lines that name an exception, such as `KeyError: 'x'`."""
    return list(map("".join, re.findall(_EXCEPTION, stderr)))


def last_exception(stderr: str) -> str:
    return "".join(exceptions(stderr)[-1:])


def headline(stderr: str) -> str:
    """Put a build's first error or the last exception in brackets, to add to a one-line cause."""
    found = (
        re.findall(_COMPILER_ERROR, stderr)
        or exceptions(stderr)[-1:]
        or re.findall(_LINKER_ERROR, stderr)
    )
    return f" ({shorten(printable(found[0]), 120)})" if found else ""
