"""Each step of the lab worked in each language: the starter, with the student's part filled in."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from random import Random
from textwrap import dedent, indent
from typing import Any, NamedTuple

from course.assignment import worked
from dealer import built_ins
from dealer.answers.solved import solved_answers
from dealer.check.linear import error_of
from dealer.deck import secret_seed
from dealer.examiner import Examiner
from dealer.faults import InputError
from dealer.files import write_atomically
from dealer.handin.starting import PlayerChoice
from dealer.lab.settings import Lab
from dealer.lab.steps import STEPS, Step
from dealer.process.workspace import Setup
from dealer.programs import play_and_ask, program_of
from dealer.reports import words
from dealer.starters import LEARN, STARTERS, template, with_weights
from dealer.table import LAB_GAMES
from dealer.training import Learner, found_by_training, train, true_values
from protocol.rules import Rules

_GAMES_OF_A_TRIAL = 200

# For each language: its answers, a function's head and then its body, and a body's indentation.
_LANGUAGES = {
    "python": (worked.PYTHON, r'^(def {}\(.*?""".*?"""\n)(?:\n?    [^\n]*\n)*', " " * 4),
    "java": (worked.JAVA, r"^(    static \S+ {}\([^\n]*\n).*?(?=^    }})", " " * 8),
}
# What some steps have besides the starter's functions, and the text that it goes before.
_ADDED = {
    ("python", "5"): (worked.PYTHON_PLANNING, "\ndef should_hit"),
    ("java", "5"): (worked.JAVA_PLANNING, "\n    /** True to hit"),
}


def solution(language: str, step: str, rules: Rules, *, advanced: bool = False) -> str:
    """Give the starter with every step up to this one filled in. Step 5c is still untrained."""
    average = _average(rules) if advanced or step not in STEPS else None
    source = template(STARTERS[language], rules, average=average)
    answers, _, _ = _LANGUAGES[language]
    steps = list(answers)
    for each in steps[: steps.index(step) + 1]:
        source = _filled_in(source, language, answers[each])
        if (language, each) in _ADDED:
            added, before = _ADDED[language, each]
            source = source.replace(before, added + before.lstrip("\n"))
    if "@cache" in source:
        source = source.replace("import sys\n", "import sys\nfrom functools import cache\n")
    return source


def learn_solution() -> str:
    """Give learn.py with both its functions filled in."""
    return _filled_in(template(LEARN), "python", worked.LEARN)


class Solution(NamedTuple):
    path: Path
    step: Step | None
    """The step that it must earn, if it is a player."""
    source: str


def solution_files(lab: Lab) -> list[Solution]:
    files = []
    for language, name in STARTERS.items():
        for step in lab.steps:
            source = solution(language, step, lab.rules, advanced=lab.is_advanced)
            files.append(Solution(Path(f"step{step}", name), step, source))
    if lab.is_advanced:
        weights, trained = _trained(lab.rules)
        files.append(Solution(Path("step5c", LEARN), None, learn_solution()))
        for language, name in STARTERS.items():
            files.append(Solution(Path("step5", name), "4", solution(language, "5", lab.rules)))
            both_ways = with_weights(solution(language, "5c", lab.rules), weights, trained)
            files.append(Solution(Path("step5c", name), "4", both_ways))
    return files


def write(files: Iterable[Solution], folder: Path) -> None:
    for file in files:
        (folder / file.path).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / file.path, file.source)


def failure_of(file: Solution, folder: Path, lab: Lab) -> str | None:
    """Check a written solution as a student would, and say why it fails if it does."""
    # The answer to the last step that is required shows whether the limits are enough.
    is_required = file.path.parent.name == f"step{lab.steps[-1]}"
    trial = replace(lab, games=min(lab.games, LAB_GAMES if is_required else _GAMES_OF_A_TRIAL))
    examiner = Examiner(trial, check=True, grade=False)
    player = PlayerChoice((str(folder / file.path),))
    with program_of(player, Setup(), trial) as program:
        record = play_and_ask(examiner, examiner.table(secret_seed()), program)
    check = examiner.analysed(str(player), record).check
    if check and file.step in check.earned and "wrong" not in check.working.values():
        return None
    cause = words.cause(record.ending.error) or f"it fails step {file.step}"
    if is_required and record.ending.status in ("timeout", "memory"):
        raise InputError(
            f"a right answer would get no grade, as {file.path.as_posix()} does not finish"
            f" ({cause}). Raise that limit under [limits] in the lab file."
        )
    return cause


def _filled_in(source: str, language: str, bodies: dict[str, str]) -> str:
    _, function, margin = _LANGUAGES[language]
    for name, body in bodies.items():
        code = indent(dedent(body).strip(), margin)
        source = re.sub(function.format(name), rf"\g<1>{code}\n", source, flags=re.M | re.S)
    return source


def _average(rules: Rules) -> float:
    return built_ins.exact_averages(["optimal"], rules, built_ins.quietly)["optimal"]


def _trained(rules: Rules) -> tuple[list[float], list[float]]:
    """Train the solution's learn.py. The dice are seeded, so a lab always gets the same files.

    Give what learn.py would save as WEIGHTS and as TRAINED.
    """
    names: dict[str, Any] = {"__name__": "learn"}
    exec(learn_solution(), names)
    learner = Learner(*(names[name] for name in Learner._fields))
    *_, (_, weights) = train(learner, rules, _average(rules), Random(0))
    truth = true_values(rules, solved_answers(rules))
    described = [learner.features(list(deck)) for deck in truth]
    return weights, found_by_training(learner, error_of(weights, described, list(truth.values())))
