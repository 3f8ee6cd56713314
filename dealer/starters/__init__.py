"""The files that `slackjack new` hands out."""

import re
from dataclasses import asdict

from dealer.home import KIT_FILE
from protocol.rules import LAB_RULES, Rules

STARTERS = {"python": "my_player.py", "java": "Player.java"}
TRAINER = "train.py"

CONSTANTS = "TARGET|EXACTLY|BUST|SHUFFLE_AT"
_NUMBER = re.compile(rf"\b({CONSTANTS}) = -?[0-9]+")
_COMMAND = re.compile(r"\bslackjack(?= (?:check|serve|grade)\b)")


def template(name: str, rules: Rules = LAB_RULES, *, for_kit: bool = False) -> str:
    """One of our files, with these rules' numbers as its constants."""
    from importlib.resources import files

    numbers = {key.upper(): value for key, value in asdict(rules).items()}
    text = files(__name__).joinpath(name).read_text("utf-8")
    text = _NUMBER.sub(lambda found: f"{found[1]} = {numbers[found[1]]}", text)
    return _COMMAND.sub(f"python {KIT_FILE}", text) if for_kit else text


def every_form(language: str) -> list[str]:
    """The starter in each form in which it is handed out, apart from the rules' numbers."""
    return [template(STARTERS[language], for_kit=for_kit) for for_kit in (False, True)]
