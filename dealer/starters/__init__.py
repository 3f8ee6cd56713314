"""The files that `slackjack new` hands out."""

import re
from dataclasses import asdict
from functools import cache

from dealer.home import KIT_FILE
from protocol.rules import LAB_RULES, Rules

STARTERS = {"python": "my_player.py", "java": "Player.java"}
TRAINER = "train.py"

_CONSTANTS = "TARGET|EXACTLY|BUST|SHUFFLE_AT"
_NUMBER = re.compile(rf"\b({_CONSTANTS}) = -?[0-9]+")
_COMMAND = re.compile(r"\bslackjack(?= (?:check|serve|grade)\b)")

# An unclosed one runs to the end of its line or file, so that no text is scanned twice.
_STRING = r"""(?P<string>"(?:\\.|[^"\\\n]){0,999}"?|'(?:\\.|[^'\\\n]){0,999}'?)"""
_COMMENTS = {
    "python": rf"""#(?!define)[^\n]*|"{{3}}.*?(?:"{{3}}|\Z)|'{{3}}.*?(?:'{{3}}|\Z)|{_STRING}""",
    "java": rf"//[^\n]*|/\*.*?(?:\*/|\Z)|{_STRING}",
}
# What a formatter or an IDE may add, drop or change.
_LAYOUT = r"""\bimport java\.[\w.*]+;|[\s"'(){},;\\]+"""
_LONGEST = 100_000
_RELEASED = {
    "python": {"67ed2cc62558155b4b4e31d99a4df549"},
    "java": {"ee066099667b803521202587d430a5a3"},
}
"""The digests of the starters that earlier releases handed out."""


def template(name: str, rules: Rules = LAB_RULES, *, for_kit: bool = False) -> str:
    """One of our files, with these rules' numbers as its constants."""
    from importlib.resources import files

    numbers = {key.upper(): value for key, value in asdict(rules).items()}
    text = files(__name__).joinpath(name).read_text("utf-8")
    text = _NUMBER.sub(lambda found: f"{found[1]} = {numbers[found[1]]}", text)
    return _COMMAND.sub(f"python {KIT_FILE}", text) if for_kit else text


def is_untouched(source: str) -> bool:
    """Whether its code is a starter's, whatever the rules, the comments and the layout."""
    return len(source) < _LONGEST and any(
        _digest(source, language) in _digests(language) for language in STARTERS
    )


def without_comments(source: str, language: str) -> str:
    """Docstrings go too. C and JavaScript write their comments as `java` does."""
    text = source.replace("\r", "\n")
    return re.sub(_COMMENTS[language], lambda found: found["string"] or " ", text, flags=re.DOTALL)


@cache
def _digests(language: str) -> set[str]:
    ours = (template(STARTERS[language], for_kit=for_kit) for for_kit in (False, True))
    return {_digest(text, language) for text in ours} | _RELEASED[language]


def _digest(source: str, language: str) -> str:
    import hashlib

    code = re.sub(_LAYOUT, "", without_comments(source, language))
    code = re.sub(rf"(?:{_CONSTANTS})=-?[0-9]+", "", code)
    return hashlib.sha256(code.encode(errors="replace")).hexdigest()[:32]
