"""Each step of the lab worked in each language: the starter, with the student's part filled in."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from textwrap import dedent, indent
from typing import Any

from course.assignment import worked
from dealer import built_ins
from dealer.answers.solved import solved_answers
from dealer.check.linear import error_of
from dealer.deck import secret_seed
from dealer.examiner import Examiner
from dealer.faults import INTERRUPTED, InputError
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
    steps = list(answers := _LANGUAGES[language][0])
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


def solution_files(lab: Lab) -> Iterator[tuple[Path, Step | None, str]]:
    """Give each file's path, the step that it must hold if it is a player, and its text."""
    for language, name in STARTERS.items():
        for step in lab.steps:
            source = solution(language, step, lab.rules, advanced=lab.is_advanced)
            yield Path(f"step{step}", name), step, source
    if lab.is_advanced:
        weights, trained = _trained(lab.rules)
        yield Path("step5c", LEARN), None, learn_solution()
        for language, name in STARTERS.items():
            yield Path("step5", name), "4", solution(language, "5", lab.rules)
            both_ways = with_weights(solution(language, "5c", lab.rules), weights, trained)
            yield Path("step5c", name), "4", both_ways


def write_and_check(
    lab: Lab, folder: Path, advance: Callable[[float], None]
) -> tuple[int, dict[str, list[str]]]:
    """Write the solutions, and check each as a student would.

    Return how many passed, and the names of the others under the cause of their failure.
    """
    files, seed = list(solution_files(lab)), secret_seed()
    passed, failed = 0, dict[str, list[str]]()
    for number, (name, step, source) in enumerate(files):
        advance(number / len(files))
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, source)
        if not step:
            continue
        # The answer to the last step that is required shows whether the limits are enough.
        is_required = name.parent.name == f"step{lab.steps[-1]}"
        trial = replace(lab, games=min(lab.games, LAB_GAMES if is_required else _GAMES_OF_A_TRIAL))
        examiner = Examiner(trial, check=True, grade=False)
        with program_of(PlayerChoice((str(path),)), Setup(), trial) as program:
            record = play_and_ask(examiner, examiner.table(seed), program)
        if record.ending == INTERRUPTED:
            raise KeyboardInterrupt
        check = examiner.result(str(path), record).check
        cause = words.cause(record.ending.error) or f"it fails step {step}"
        if check and step in check.earned and "wrong" not in check.working.values():
            passed += 1
        elif is_required and record.ending.status in ("timeout", "memory"):
            raise InputError(
                f"a right answer would get no grade, as {name.as_posix()} does not finish"
                f" ({cause}). Raise that limit under [limits] in the lab file."
            )
        else:
            failed.setdefault(cause, []).append(name.as_posix())
    return passed, failed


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
