"""The files that `slackjack new` hands out."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from itertools import product

from dealer.home import KIT_FILE
from protocol.rules import LAB_RULES, Rules

STARTERS = {"python": "my_player.py", "java": "Player.java"}
PLUMBING = "talk_to_dealer.py"
"""The file that speaks the protocol for the Python starter."""
LEARN = "learn.py"
"""Where a student of the advanced lab learns the value of a deck, in either language."""
TRAINER = "train.py"
LAB_FILE = "lab.toml"

_ADVANCED_LAB = {
    "exactly": "100",
    "bust": "0",
    "scale": '"starter:50,eleven:62,aces:68,lookahead:80,search:90,optimal:100"',
    "bonuses": "[10, 8, 6, 4, 2]",
}

CONSTANTS = "TARGET|EXACTLY|BUST|SHUFFLE_AT|AVERAGE"
_LIST = r"(?m)^([\w \t\[\]]*\b{}(?::[^=\n]*| *)=\s*(?:new double\[\] *)?[{{\[])[^\]}}]*"
WEIGHTS = re.compile(_LIST.format("WEIGHTS"))
"""The statement that sets a player's learned weights, up to its closing bracket."""
_TRAINED = re.compile(_LIST.format("TRAINED"))
_NUMBER = re.compile(rf"\b({CONSTANTS}) = -?[0-9.]+")
_COMMAND = re.compile(r"\bslackjack(?= (?:check|serve|grade)\b)")
_ADVANCED = re.compile(r"^ *(?:#|//) <advanced>\n(.*?)^ *(?:#|//) </advanced>\n", re.M | re.S)


def template(
    name: str, rules: Rules = LAB_RULES, *, for_kit: bool = False, average: float | None = None
) -> str:
    """Give the text of one of our files, with these rules' numbers as its constants.

    `average` is that of perfect play, for a lab that has steps 4 and 5. Only such a lab gets the
    lines between `<advanced>` and `</advanced>`.
    """
    from importlib.resources import files

    numbers = {key.upper(): value for key, value in asdict(rules).items()}
    numbers["AVERAGE"] = f"{average or 0:.4f}"
    text = files(__name__).joinpath(name).read_text("utf-8")
    text = _ADVANCED.sub(r"\1" if average else "", text)
    text = _NUMBER.sub(lambda found: f"{found[1]} = {numbers[found[1]]}", text)
    return _COMMAND.sub(f"python {KIT_FILE}", text) if for_kit else text


def starter_files(
    language: str, rules: Rules, average: float | None, *, for_kit: bool
) -> dict[str, str]:
    """Give the text of each file that a student of this language starts with, by its name."""
    names = [STARTERS[language], PLUMBING] if language == "python" else [STARTERS[language]]
    names += [LEARN] if average else []
    return {name: template(name, rules, for_kit=for_kit, average=average) for name in names}


def with_weights(source: str, weights: Sequence[float], trained: Sequence[float] = ()) -> str:
    """Put weights, and what training found, into a player's source. It then needs no other file."""
    source = WEIGHTS.sub(rf"\g<1>{_listed(weights)}", source)
    return _TRAINED.sub(rf"\g<1>{_listed(trained)}", source)


def _listed(numbers: Sequence[float]) -> str:
    return ", ".join(f"{number:.6g}" for number in numbers)


def every_form(language: str) -> list[str]:
    """Give the starter in each form in which it is handed out, apart from the rules' numbers."""
    return [
        template(STARTERS[language], for_kit=for_kit, average=average)
        for for_kit, average in product((False, True), (None, 1))
    ]


def lab_file(*, advanced: bool) -> str:
    """Give the text of a new lab file. The advanced lab differs only in a few settings."""
    text = template(LAB_FILE)
    for key, value in _ADVANCED_LAB.items() if advanced else ():
        text = re.sub(rf'(?m)^{key} = (?:"[^"]*"|\[.*?\]|\S+)', f"{key} = {value}", text)
    return text
