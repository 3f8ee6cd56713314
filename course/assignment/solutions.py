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
from dealer.loop import play
from dealer.process.workspace import Setup
from dealer.reports import words
from dealer.seats.program import ProgramSeat
from dealer.seats.transcript import Transcript
from dealer.starters import STARTERS, template
from protocol.rules import Rules

# For each language: its answers, a function's head and then its body, and a body's indentation.
_LANGUAGES = {
    "python": (worked.PYTHON, r'^(def {}\(.*?""".*?"""\n)(?:\n?    [^\n]*\n)*', " " * 4),
    "java": (worked.JAVA, r"^(    static \w+ {}\([^\n]*\n).*?(?=^    }})", " " * 8),
}


def solution(language: str, step: str, rules: Rules, *, advanced: bool = False) -> str:
    """The starter with every step up to this one filled in. Step "5" is in Python only."""
    answers, function, margin = _LANGUAGES[language]
    source = template(STARTERS[language], rules, advanced=advanced or step not in STEPS)
    steps = list(answers)
    for each in steps[: steps.index(step) + 1]:
        for name, body in answers[each].items():
            code = indent(dedent(body).strip(), margin)
            source = re.sub(function.format(name), rf"\g<1>{code}\n", source, flags=re.M | re.S)
    if step == "5":
        average = built_ins.exact_averages(["search"], rules, built_ins.quietly)["search"]
        planning = worked.PLANNING.format(average=average).lstrip()
        source = source.replace("def should_hit", f"{planning}\n\ndef should_hit")
        source = source.replace(
            "import Callable\n", "import Callable\nfrom functools import cache\n"
        )
    return source


def solution_files(lab: Lab) -> Iterator[tuple[Path, Step, str]]:
    """Each file's path, the step whose check it must pass, and its text."""
    for language, name in STARTERS.items():
        for step in lab.steps:
            source = solution(language, step, lab.rules, advanced=lab.is_advanced)
            yield Path(f"step{step}", name), step, source
    if lab.is_advanced:
        yield Path("step5", STARTERS["python"]), "4", solution("python", "5", lab.rules)


def verify(path: Path, step: Step, lab: Lab, seed: str) -> None:
    """Check a written solution as a student would. Raises MachineFault unless its step holds."""
    examiner = Examiner(lab, check=True, grade=False)
    seat = ProgramSeat(PlayerChoice((str(path),)), Setup(), lab.time_limits, Transcript())
    record = play(examiner.table(seed, ask_working=True), seat)
    if record.ending == INTERRUPTED:
        raise KeyboardInterrupt
    check = examiner.result(str(path), record).check
    if not check or step not in check.held or check.wrong_number:
        raise MachineFault(words.cause(record.ending.error) or f"it fails step {step}")
