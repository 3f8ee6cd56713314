"""Build all that a term needs from its lab file."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile

from course.assignment import autograder
from course.assignment.kit import build_kit, ladder_of
from course.assignment.solutions import failure_of, solution_files
from course.assignment.weak_marks import unfair_marks, weak_steps
from dealer.built_ins import Progress
from dealer.faults import InputError
from dealer.files import write_atomically
from dealer.lab.settings import Lab
from dealer.table import LAB_GAMES

_GAMES_OF_A_TRIAL = 500


def check_lab(lab: Lab, out: Path, solving: Progress, warn: Callable[[str], object]) -> None:
    """Refuse a lab that would not give fair grades, with all that must be changed."""
    try:  # Before the solver's slow work.
        out.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=out).close()
    except OSError as error:
        raise InputError(f"cannot write into {out}: {error.strerror}") from None
    averages = ladder_of(lab, solving)
    if problems := list(unfair_marks(lab, averages)):
        raise InputError(" ".join(["this lab file needs a change.", *problems]))
    for weakness in weak_steps(lab, averages):
        warn(weakness)


def write_solutions(lab: Lab, out: Path, checking: Progress, warn: Callable[[str], object]) -> int:
    """Write the solutions, check each as a student would, and return how many passed."""
    passed, problems = 0, dict[str, list[str]]()
    with checking() as advance:
        files = list(solution_files(lab))
        for number, (name, step, source) in enumerate(files):
            advance(number / len(files))
            path = out / "solutions" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, source)
            if not step:
                continue
            # The answer to the last step that is required shows whether the limits are enough.
            is_required = name.parent.name == f"step{lab.steps[-1]}"
            games = min(lab.games, LAB_GAMES if is_required else _GAMES_OF_A_TRIAL)
            if not (failure := failure_of(path, step, replace(lab, games=games))):
                passed += 1
            elif is_required and failure.is_past_a_limit:
                raise InputError(
                    f"a right answer would get no grade, as {name.as_posix()} does not finish"
                    f" ({failure.cause}). Raise that limit under [limits] in the lab file."
                )
            else:
                problems.setdefault(failure.cause, []).append(name.as_posix())
    for cause, names in problems.items():
        warn(f"these solutions did not pass `check`: {', '.join(names)} ({cause}).")
    return passed


def write_zips(lab: Lab, out: Path, solving: Progress, storing: Progress) -> None:
    """Write the kit, and the autograder if the lab fits Gradescope."""
    write_atomically(out / "student.zip", build_kit(lab, solving, storing))
    if autograder.why_it_cannot_fit(lab):
        (out / "autograder.zip").unlink(missing_ok=True)  # It would grade by an older lab file.
    else:
        write_atomically(out / "autograder.zip", autograder.build_bundle(lab))
