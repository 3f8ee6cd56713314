"""Each step of the lab worked in each language: the starter, with the student's part filled in."""

import re
from collections.abc import Iterator
from pathlib import Path
from textwrap import dedent, indent

from course.assignment import worked
from dealer import built_ins
from dealer.examiner import Examiner
from dealer.faults import INTERRUPTED, MachineFault
from dealer.handin.starting import PlayerChoice
from dealer.lab.settings import Lab
from dealer.lab.steps import STEPS, Step
from dealer.process.workspace import Setup
from dealer.programs import play_and_ask, program_of
from dealer.reports import words
from dealer.starters import STARTERS, template
from protocol.rules import Rules

# For each language: its answers, a function's head and then its body, and a body's indentation.
_LANGUAGES = {
    "python": (worked.PYTHON, r'^(def {}\(.*?""".*?"""\n)(?:\n?    [^\n]*\n)*', " " * 4),
    "java": (worked.JAVA, r"^(    static \w+ {}\([^\n]*\n).*?(?=^    }})", " " * 8),
}


def solution(language: str, step: str, rules: Rules, *, advanced: bool = False) -> str:
    """Give the starter with every step up to this one filled in."""
    answers, function, margin = _LANGUAGES[language]
    average = None
    if advanced or step not in STEPS:
        average = built_ins.exact_averages(["optimal"], rules, built_ins.quietly)["optimal"]
    source = template(STARTERS[language], rules, average=average)
    steps = list(answers)
    for each in steps[: steps.index(step) + 1]:
        for name, body in answers[each].items():
            code = indent(dedent(body).strip(), margin)
            source = re.sub(function.format(name), rf"\g<1>{code}\n", source, flags=re.M | re.S)
    if step == "5" and language == "python":
        source = source.replace("\ndef should_hit", f"{worked.PYTHON_PLANNING[1:]}def should_hit")
        source = source.replace("import sys\n", "import sys\nfrom functools import cache\n")
    elif step == "5":
        source = source.replace(
            "\n    /** True to hit", f"{worked.JAVA_PLANNING}    /** True to hit"
        )
    return source


def solution_files(lab: Lab) -> Iterator[tuple[Path, Step, str]]:
    """Each file's path, the step whose check it must pass, and its text."""
    for language, name in STARTERS.items():
        for step in lab.steps:
            source = solution(language, step, lab.rules, advanced=lab.is_advanced)
            yield Path(f"step{step}", name), step, source
        if lab.is_advanced:
            yield Path("step5", name), "4", solution(language, "5", lab.rules)


def verify(path: Path, step: Step, lab: Lab, seed: str) -> None:
    """Check a written solution as a student would. Raises MachineFault unless its step holds."""
    examiner = Examiner(lab, check=True, grade=False)
    with program_of(PlayerChoice((str(path),)), Setup(), lab) as program:
        record = play_and_ask(examiner, examiner.table(seed), program)
    if record.ending == INTERRUPTED:
        raise KeyboardInterrupt
    check = examiner.result(str(path), record).check
    if not check or step not in check.held or check.wrong_number:
        raise MachineFault(words.cause(record.ending.error) or f"it fails step {step}")
