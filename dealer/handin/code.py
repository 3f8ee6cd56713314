"""A source file's code, apart from its comments and its layout."""

import re
from functools import cache

from dealer.handin.languages import LANGUAGES
from dealer.starters import CONSTANTS, STARTERS, every_form

# An unclosed one runs to the end of its line or file, so that no text is scanned twice.
_STRING = "|".join(
    [
        r'""".*?(?:"""|\Z)',
        r'"[^"\\\n]*(?:\\.[^"\\\n]*){0,999}"?',
        r"'[^'\\\n]*(?:\\.[^'\\\n]*){0,999}'?",
    ]
)
_BY_NAME = {language.name.lower(): language for language in LANGUAGES}
# What a formatter or an IDE may add, drop or change.
_LAYOUT = r"""\bimport java\.[\w.*]+;|[\s"'(){},;\\]+"""
_LONGEST = 100_000
_RELEASED = {
    "python": {"932ad07dd03b722c08da04bbcee3a889", "67ed2cc62558155b4b4e31d99a4df549"},
    "java": {
        "be5d3c180c9cec103dfbf6fed4845267",
        "ee066099667b803521202587d430a5a3",
        "a183c3162781338fa60f8b4c07d59680",
    },
}
"""The digests of the starters that earlier releases handed out."""


def is_untouched(source: str) -> bool:
    """Whether its code is a starter's, whatever the rules, the comments and the layout."""
    return len(source) < _LONGEST and any(
        digest(source, language) in _digests(language) for language in STARTERS
    )


def without_comments(source: str, language: str, *, keep_strings: bool = True) -> str:
    """The code alone. `language` is a name in LANGUAGES, in any case, such as `python`."""

    def kept(found: re.Match[str]) -> str:
        return found["string"] if keep_strings and found["string"] else " "

    pattern = f"{_BY_NAME[language.lower()].comments}|(?P<string>{_STRING})"
    return re.sub(pattern, kept, source.replace("\r", "\n"), flags=re.DOTALL)


@cache
def _digests(language: str) -> set[str]:
    return {digest(text, language) for text in every_form(language)} | _RELEASED[language]


def digest(source: str, language: str) -> str:
    """A hash that is the same for two files that differ only in comments, layout and the rules."""
    import hashlib

    code = re.sub(_LAYOUT, "", without_comments(source, language))
    code = re.sub(rf"(?:{CONSTANTS})=-?[0-9]+", "", code)
    return hashlib.sha256(code.encode(errors="replace")).hexdigest()[:32]
