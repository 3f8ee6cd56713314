"""Put feedback at the top of a student's source file, as a comment that changes no meaning."""

import re

from dealer.handin.languages import BY_SUFFIX, JAVA, PYTHON
from dealer.handin.source import original_suffix
from protocol.text import decode_file, printable

_RULE = "=" * 96


def with_comment(name: str, source: bytes, feedback: str) -> bytes:
    """Return the file in UTF-8. One that is in none of our languages is taken for a script."""
    language = BY_SUFFIX.get(original_suffix(name))
    marker = "#" if language in (PYTHON, None) else "//"
    code = decode_file(source)
    first_line = re.match(r"#![^\r\n]*\r?\n", code)
    start = first_line.end() if first_line else 0

    # `printable` escapes whatever a compiler could take for the end of a line.
    said = [printable(line) for line in feedback.splitlines()]
    if language is JAVA:  # Java reads \u as an escape even in a comment, but not \\u.
        said = [re.sub(r"\\+(?=u)", lambda run: run[0] * 2, line) for line in said]
    # Python would obey a word like "coding:" on the first two lines, and C would join the line
    # after a backslash to the comment. So fixed lines open and close it.
    opening = [_RULE, "Feedback from Slackjack. Your own file follows it."]
    length = len(opening) + len(said) + 4
    closing = [f"This comment has moved each line of your file down by {length}.", _RULE]
    lines = [*opening, "", *said, "", *closing]
    newline = "\r\n" if "\r\n" in code else "\n"
    comment = "".join(f"{marker} {line}".rstrip() + newline for line in lines)
    return (code[:start] + comment + code[start:]).encode()
