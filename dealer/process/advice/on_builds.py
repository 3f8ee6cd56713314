"""Advice on code that does not compile."""

import re

from dealer.process.advice.failure import Advice, Failure
from dealer.process.traces import linker_errors
from protocol.text import printable

_NOT_ASCII = r"[^\0-\x7f\u2018\u2019]|\\[ux][0-9a-f]{2}"  # Apart from GCC's quotation marks.
_SIGNS_OF_A_NEWER_VERSION = (
    # Python
    r"(?m)^SyntaxError: (?:f-string|expected '\('$)|^ +(?:except ?\*|type \w+(?:\[.{0,99}\])? =)"
    r"|^ImportError: cannot import name .{1,99} from '.{1,99}' \((?:.*[/\\][Ll]ib[/\\]|unknown)"
    r"|^AttributeError: module '(?:itertools|math|typing|enum|functools|operator|datetime)' has"
    # Java
    r"|\bpreview feature|\bnot supported in -source|\bUnsupportedClassVersionError"
    r"|^ *symbol: +method .*\n *location: (?:class Math|[\w ]{1,99}(?:List|Set|Map)<)"
    # C and C++
    r"|\bonly available (?:with|from) .{0,9}(?:-std=|C\+\+)|fatal error: (?:format|print|expected):"
)


def on_newer_version(failure: Failure) -> Advice | None:
    if re.search(r"symbol: +variable IO\b", failure.stderr):
        return Advice(
            "The class IO came with Java 25, and this JDK is older. Read with a BufferedReader on"
            " System.in, and print with System.out.println."
        )
    if not re.search(_SIGNS_OF_A_NEWER_VERSION, failure.stderr):
        return None
    version = failure.source.version() or "an older one"
    return Advice(f"The version here is {version}, so use nothing that needs a newer one.")


def on_encoding(failure: Failure) -> Advice | None:
    name = printable(failure.source.not_unicode)
    if not (name and re.search(_NOT_ASCII, failure.stderr)):
        return None
    hint = f"Save {name} with the encoding UTF-8. We cannot read Shift-JIS, GBK and the like."
    return Advice(hint, f"{name} is not saved as UTF-8")


def on_java_package(failure: Failure) -> Advice | None:
    if not re.search(r"error: package \S+ does not exist", failure.stderr):
        return None
    return Advice(
        "Hand in that package too: its sources, or a library's jar in a folder named lib."
    )


def on_linking(failure: Failure) -> Advice | None:
    errors = linker_errors(failure.stderr)
    if not errors:
        return None
    if errors[0].startswith("undefined"):
        return Advice(
            "That name is declared, but no source file defines it. Check its spelling and its"
            " parameters, and hand in the file that defines it."
        )
    return Advice(
        "Two source files define that name. Leave out any old copy of a file, and make what a"
        " header defines static or inline."
    )


RULES = on_java_package, on_encoding, on_linking, on_newer_version
