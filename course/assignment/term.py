"""Build all that a term needs from its lab file."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile

from course.assignment import autograder
from course.assignment.kit import build_kit, ladder_of
from course.assignment.solutions import solution_files, verify
from course.assignment.weak_marks import weak_marks
from dealer.built_ins import Progress
from dealer.deck import secret_seed
from dealer.faults import InputError, MachineFault
from dealer.files import write_atomically
from dealer.lab.settings import Lab, LabFile
from dealer.table import LAB_GAMES


def assign(
    file: LabFile, out: Path, progress: Progress, storing: Progress, warn: Callable[[str], object]
) -> int:
    """Write the kit, the solutions and the autograder, and return how many solutions passed.

    `progress` is for the solver, and `storing` for the answers that go into the kit.
    """
    lab, on_gradescope = file.over(Lab()), file.over(autograder.DEFAULTS)
    try:  # Before the solver's slow work.
        out.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=out).close()
    except OSError as error:
        raise InputError(f"cannot write into {out}: {error.strerror}") from None
    weak = list(weak_marks(lab, ladder_of(lab, progress)))
    write_atomically(out / "student.zip", build_kit(lab, progress, storing))
    write_atomically(out / "autograder.zip", autograder.build_bundle(on_gradescope))
    for problem in (*weak, *autograder.misfits(on_gradescope)):
        warn(problem)

    passed, problems = 0, dict[str, list[str]]()
    for name, step, source in solution_files(lab):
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
