"""The files that `slackjack new` hands out."""

import re
from dataclasses import asdict

from dealer.home import KIT_FILE
from protocol.rules import LAB_RULES, Rules

STARTERS = {"python": "my_player.py", "java": "Player.java"}
TRAINER = "train.py"

_NUMBER = re.compile(r"\b(TARGET|EXACTLY|BUST|SHUFFLE_AT) = -?[0-9]+")
_COMMAND = re.compile(r"\bslackjack(?= (?:check|serve|grade)\b)")


def template(name: str, rules: Rules = LAB_RULES, *, for_kit: bool = False) -> str:
    """One of our files, with these rules' numbers as its constants."""
    from importlib.resources import files

    numbers = {key.upper(): value for key, value in asdict(rules).items()}
    text = files(__name__).joinpath(name).read_text("utf-8")
    text = _NUMBER.sub(lambda found: f"{found[1]} = {numbers[found[1]]}", text)
    return _COMMAND.sub(f"python {KIT_FILE}", text) if for_kit else text


def is_untouched(source: str) -> bool:
    """Whether it is a starter as handed out, under any rules and however it was saved."""

    def bare(text: str) -> str:
        return "".join(_NUMBER.sub("", text).replace(f"python {KIT_FILE}", "slackjack").split())

    return bare(source) in {bare(template(name)) for name in STARTERS.values()}
