"""A source file's code, apart from its comments and its layout."""

import hashlib
import re
from collections.abc import Callable
from functools import cache

from dealer.handin.languages import LANGUAGES
from dealer.starters import CONSTANTS, STARTERS, every_form

# An unclosed one runs to the end of its line or file, so that no text is scanned twice.
STRING = (
    r'""".*?(?:"""|\Z)'
    r'|"[^"\\\n]*(?:\\.[^"\\\n]*){0,999}"?'
    r"|`[^`\\\n]*(?:\\.[^`\\\n]*){0,999}`?"
    r"|'[^'\\\n]*(?:\\.[^'\\\n]*){0,999}'?"
)
_COMMENTS_AND_STRINGS = {
    language.name.lower(): f"(?s){language.comments}|(?P<string>{STRING})" for language in LANGUAGES
}
# What a formatter or an IDE may add, drop or change.
_LAYOUT = r"""\bimport java\.[\w.*]+;|[\s"'(){},;\\]+"""
_LONGEST = 100_000


def without_comments(source: str, language: str) -> str:
    """Strip the comments. `language` is a name in LANGUAGES, in any case, such as `python`."""
    pattern = _COMMENTS_AND_STRINGS[language.lower()]
    return re.sub(pattern, lambda found: found["string"] or " ", source.replace("\r", "\n"))


def with_strings(source: str, language: str, change: Callable[[str], str]) -> str:
    """Replace each string outside the comments, with its quotation marks, by `change` of it."""
    pattern = _COMMENTS_AND_STRINGS[language.lower()]
    return re.sub(pattern, lambda found: change(found[0]) if found["string"] else found[0], source)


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
