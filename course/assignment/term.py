"""Build all that a term needs from its lab file."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from course.assignment import autograder
from course.assignment.kit import build_kit
from course.assignment.solutions import solution_files, verify
from dealer.built_ins import Progress, exact_averages
from dealer.deck import secret_seed
from dealer.faults import MachineFault
from dealer.files import write_atomically
from dealer.grading.handout import STEP_OF_PLAYER
from dealer.grading.lab import Lab, LabFile
from dealer.table import LAB_GAMES

_WORTH_A_STEP = 0.001


def assign(file: LabFile, out: Path, progress: Progress, warn: Callable[[str], object]) -> int:
    """Write the kit, the solutions and the autograder. Returns how many solutions passed."""
    lab, on_gradescope = file.over(Lab()), file.over(autograder.DEFAULTS)
    kit = build_kit(lab, progress)
    out.mkdir(parents=True, exist_ok=True)
    write_atomically(out / "student.zip", kit)
    write_atomically(out / "autograder.zip", autograder.build_bundle(on_gradescope))
    for problem in (*_steps_backward(lab, progress), *autograder.misfits(on_gradescope)):
        warn(problem)

    passed, problems = 0, dict[str, list[str]]()
    for name, step, source in solution_files(lab.rules):
        path = out / "solutions" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, source)
        try:
            verify(path, step, replace(lab, games=min(lab.games, LAB_GAMES)), secret_seed())
            passed += 1
        except MachineFault as fault:
            problems.setdefault(fault.cause, []).append(name.as_posix())
    for cause, names in problems.items():
        warn(f"these solutions did not pass `check`: {', '.join(names)} ({cause}).")
    return passed


def _steps_backward(lab: Lab, progress: Progress) -> Iterator[str]:
    averages = exact_averages(["starter", *STEP_OF_PLAYER], lab.rules, progress)
    for (before, was), (name, average) in pairwise(averages.items()):
        if average < was + _WORTH_A_STEP:
            yield (
                f"under these rules step {STEP_OF_PLAYER[name]} is no gain: {name} averages"
                f" {average:.3f}, and {before} {was:.3f}. Other numbers would make a better lab."
            )
