"""A source file's code, apart from its comments and its layout."""

import re
from collections.abc import Callable
from functools import cache

from dealer.handin.languages import LANGUAGES
from dealer.starters import CONSTANTS, STARTERS, every_form

# An unclosed one runs to the end of its line or file, so that no text is scanned twice.
STRING = "|".join(
    [
        r'""".*?(?:"""|\Z)',
        r'"[^"\\\n]*(?:\\.[^"\\\n]*){0,999}"?',
        r"`[^`\\\n]*(?:\\.[^`\\\n]*){0,999}`?",
        r"'[^'\\\n]*(?:\\.[^'\\\n]*){0,999}'?",
    ]
)
_BY_NAME = {language.name.lower(): language for language in LANGUAGES}
# What a formatter or an IDE may add, drop or change.
_LAYOUT = r"""\bimport java\.[\w.*]+;|[\s"'(){},;\\]+"""
_LONGEST = 100_000


def is_untouched(source: str) -> bool:
    """Tell whether code is a starter's, whatever the rules, the comments and the layout."""
    return len(source) < _LONGEST and any(
        digest(source, language) in _digests(language) for language in STARTERS
    )


def without_comments(source: str, language: str, *, keep_strings: bool = True) -> str:
    """Strip the comments. `language` is a name in LANGUAGES, in any case, such as `python`."""

    def kept(found: re.Match[str]) -> str:
        return found["string"] if keep_strings and found["string"] else " "

    return _scan(source.replace("\r", "\n"), language, kept)


def with_strings(source: str, language: str, change: Callable[[str], str]) -> str:
    """Replace each string outside the comments, with its quotation marks, by `change` of it."""
    return _scan(source, language, lambda found: change(found[0]) if found["string"] else found[0])


def _scan(source: str, language: str, replace: Callable[[re.Match[str]], str]) -> str:
    pattern = f"{_BY_NAME[language.lower()].comments}|(?P<string>{STRING})"
    return re.sub(pattern, replace, source, flags=re.DOTALL)


@cache
def _digests(language: str) -> set[str]:
    return {digest(text, language) for text in every_form(language)}


def digest(source: str, language: str) -> str:
    """Hash code, leaving out its comments, its layout and the rules' numbers."""
    import hashlib

    code = re.sub(_LAYOUT, "", without_comments(source, language))
    code = re.sub(rf"(?:{CONSTANTS})=-?[0-9.]+", "", code)
    return hashlib.sha256(code.encode(errors="replace")).hexdigest()[:32]
