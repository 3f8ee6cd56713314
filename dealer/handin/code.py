"""A source file's code, apart from its comments and its layout."""

import hashlib
import re
from functools import cache

from dealer.handin.languages import LANGUAGES
from dealer.starters import CONSTANTS, STARTERS, every_form

# An unclosed string runs to the end of its line or file, so that no text is scanned twice.
STRING = (
    r'""".*?(?:"""|\Z)'
    r'|"[^"\\\n]*(?:\\.[^"\\\n]*){0,999}"?'
    r"|`[^`\\\n]*(?:\\.[^`\\\n]*){0,999}`?"
    r"|'[^'\\\n]*(?:\\.[^'\\\n]*){0,999}'?"
)
_COMMENTS_AND_STRINGS = {
    language.name.lower(): f"(?s){language.comments}|(?P<string>{STRING})" for language in LANGUAGES
}
BLANK = r"\$?\{.*\}|%\d*\w|\*"
"""A pattern for the part of a string that is filled in as the code runs."""

_BEFORE_A_RAW_STRING = r"(?i)(?:\b[bf]?r[bf]?|\.raw|\binclude ?)\Z"
# Python keeps the backslash before any other letter, as in "data\policy.json".
_ESCAPE = r"""\\(?:([\\'"])|[abfnrtvxuUN0-7])"""
# What a formatter or an IDE may add, drop or change.
_LAYOUT = r"""\bimport java\.[\w.*]+;|[\s"'(){},;\\]+"""
_LONGEST = 100_000


def without_comments(source: str, language: str) -> str:
    """Strip the comments. `language` is a name in LANGUAGES, in any case, such as `python`."""
    pattern = _COMMENTS_AND_STRINGS[language.lower()]
    return re.sub(pattern, lambda found: found["string"] or " ", source.replace("\r", "\n"))


def strings_in(code: str, longest: int) -> set[str]:
    """Give the values of the short strings in code that has no comments.

    An escape such as the `\\n` of a line break becomes a control character, so that only a real
    backslash is left as one.
    """
    values = set()
    for found in re.finditer(STRING, code, re.DOTALL):
        if len(found[0]) > longest:
            continue
        written = found[0][1:-1]
        before = code[max(0, found.start() - 12) : found.start()]
        is_raw = re.search(_BEFORE_A_RAW_STRING, before)
        values.add(written if is_raw else re.sub(_ESCAPE, _unescaped, written))
    return values


def _unescaped(escape: re.Match[str]) -> str:
    return escape[1] or "\n"


def digest(source: str, language: str) -> str:
    """Hash code, leaving out its comments, its layout and the rules' numbers."""
    code = re.sub(_LAYOUT, "", without_comments(source, language))
    code = re.sub(rf"(?:{CONSTANTS})=-?[0-9.]+", "", code)
    return hashlib.sha256(code.encode(errors="replace")).hexdigest()[:32]


def is_untouched(source: str) -> bool:
    """Tell whether code is a starter's, whatever the rules, the comments and the layout."""
    return len(source) < _LONGEST and any(
        digest(source, language) in _digests(language) for language in STARTERS
    )


@cache
def _digests(language: str) -> set[str]:
    return {digest(text, language) for text in every_form(language)}
