"""Build all that a term needs from its lab file."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from dealer.assignment import autograder
from dealer.assignment.kit import build_kit
from dealer.assignment.solutions import solution_files, verify
from dealer.errors import MachineFault
from dealer.files import write_atomically
from dealer.game.deck import secret_seed
from dealer.game.table import LAB_GAMES
from dealer.lab.settings import Lab, LabFile
from dealer.lab.solving import Progress


def assign(file: LabFile, out: Path, progress: Progress, warn: Callable[[str], object]) -> int:
    """Write the kit, the solutions and the autograder. Returns how many solutions passed."""
    lab, on_gradescope = file.over(Lab()), file.over(autograder.DEFAULTS)
    kit = build_kit(lab, progress)
    out.mkdir(parents=True, exist_ok=True)
    write_atomically(out / "student.zip", kit)
    write_atomically(out / "autograder.zip", autograder.build_bundle(on_gradescope))
    for misfit in autograder.misfits(on_gradescope):
        warn(misfit)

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
