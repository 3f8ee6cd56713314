"""The two editions of the dealer: a full installation, and the student kit.

The kit has no solver and no built-in players. It carries what `assign` found out with them, for its
own rules and its practice cards. `dealer.cli.running` decides which edition is running, and all
that differs between the two is a member of this interface.
"""

from collections.abc import Iterable
from dataclasses import asdict
from functools import cached_property
from typing import Any

from dealer import built_ins, home
from dealer.answers import PRACTICE_SEEDS, Answers
from dealer.built_ins import Progress
from dealer.deck import secret_seed
from dealer.faults import InputError
from dealer.lab.settings import Lab, LabFile
from dealer.lab.steps import Step
from dealer.score import marks
from protocol.rules import Rules


class Edition:
    """A full installation."""

    is_for_students = False
    """A student is given no advice that only staff could follow, such as to raise a limit."""
    practice_seed: str | None = None
    """The seed that is dealt unless another is given. Without one, each run gets a secret seed."""

    @property
    def lab_file(self) -> LabFile | None:
        """The lab file that is in force unless another is named."""
        return None

    def default_seed(self) -> str:
        return self.practice_seed or secret_seed()

    def answers(self, lab: Lab, seed: str | None, progress: Progress) -> Answers | None:
        """Give the answers for a run of the lab on this seed, if there are any."""
        from dealer.answers.solved import solved_answers

        return solved_answers(lab.rules, progress)

    def seed_of_questions(self, seed: str) -> str:
        """Give the seed from which the questions for a run are drawn."""
        return seed

    def exact_averages(
        self, names: Iterable[str], rules: Rules, progress: Progress
    ) -> dict[str, float]:
        return built_ins.exact_averages(names, rules, progress)

    def is_free(self, step: Step, rules: Rules) -> bool:
        """Tell whether a step asks so little that holding it earns no mark."""
        return marks.is_free(step, rules)


class Kit(Edition):
    is_for_students = True
    practice_seed = PRACTICE_SEEDS[0]

    @property
    def lab_file(self) -> LabFile:
        return LabFile("the kit's lab file", home.read(home.KIT_LAB).decode())

    def answers(self, lab: Lab, seed: str | None, progress: Progress) -> Answers | None:
        from dealer.answers.stored import from_the_kit

        return from_the_kit(lab.rules, seed, lab.games)

    def seed_of_questions(self, seed: str) -> str:
        return seed if seed in PRACTICE_SEEDS else PRACTICE_SEEDS[0]

    def exact_averages(
        self, names: Iterable[str], rules: Rules, progress: Progress
    ) -> dict[str, float]:
        known = self._figures_under(rules)["averages"]
        try:
            return {name: known[name] for name in names}
        except KeyError as name:
            raise InputError(f"this student kit was built for a lab without {name}") from None

    def is_free(self, step: Step, rules: Rules) -> bool:
        return step in self._figures_under(rules)["free_steps"]

    def _figures_under(self, rules: Rules) -> dict[str, Any]:
        if self._figures["rules"] != asdict(rules):
            raise InputError(
                "this student kit was built for other rules, so it cannot place the marks"
            )
        return self._figures

    @cached_property
    def _figures(self) -> dict[str, Any]:
        import json

        return dict(json.loads(home.read(home.KIT_FIGURES)))


FULL = Edition()
