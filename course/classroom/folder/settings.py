"""How every run of one class is played, and the options that its folder remembers."""

from dataclasses import dataclass, field
from math import inf
from typing import Any

from course.classroom.folder.saved_runs import Conditions
from dealer.files import MB
from dealer.lab.settings import SETTINGS
from dealer.reports import words
from protocol.rules import LAB_RULES, Rules

COPIES = {"lab": "given/lab.toml", "adjust": "given/adjust.csv", "gradebook": "given/gradebook.csv"}
"""Where the folder keeps a copy of the file that each of these options names."""

_LIMITS = "timeout", "time_limit", "memory"


@dataclass(frozen=True, kw_only=True)
class RunSettings:
    """These hold for late work too. A limit of None is no limit."""

    seed: str
    games: int
    python: str | None
    sandbox: bool
    timeout: float | None
    time_limit: float | None
    memory: int | None
    rules: Rules = LAB_RULES

    def conditions(self, packages: tuple[str, ...] | None) -> Conditions:
        return Conditions(
            timeout=self.timeout, time_limit=self.time_limit, memory=self.memory, packages=packages
        )

    def conflicts_with(self, later: "RunSettings") -> list[str]:
        """Say how each setting was given that `later` changes, unless that only raises a limit."""
        as_given = {
            "seed": "another seed (leave --seed out to keep it)",
            "games": f"--games {self.games}",
            "python": f"--python {self.python}" if self.python else "no --python",
            "sandbox": f"--sandbox {'on' if self.sandbox else 'off'}",
            "timeout": f"--timeout {self.timeout or 0:.12g}",
            "time_limit": f"--time-limit {self.time_limit or 0:.12g}",
            "memory": f"--memory {self.memory // MB}M" if self.memory else "--memory 0",
            "rules": f"other rules ({words.rules(self.rules)})",
        }
        old = vars(self)
        new = vars(later)
        raised = [name for name in _LIMITS if (new[name] or inf) > (old[name] or inf)]
        return [as_given[name] for name in old if old[name] != new[name] and name not in raised]


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options that a folder remembers, each under its own name.

    A stored path starts from the folder, so that a course which is copied reads its own files.
    """

    lab: str | None = None
    adjust: str | None = None
    gradebook: str | None = None
    entry: tuple[str, ...] | None = None
    assignment: str | None = None
    out_of: float | None = None
    python: str | None = None


@dataclass(frozen=True, kw_only=True)
class Remembered:
    """What `class.json` holds."""

    settings: RunSettings
    options: Options = Options()
    over_lab: dict[str, Any] = field(default_factory=dict)
    """The options that win over the lab file, as they would be typed."""
    export_saved_at: float = 0
    """When the export was saved. Its file has a later time once the course has been copied."""
    checksums: dict[str, str] = field(default_factory=dict)
    """Of the files in COPIES, by their paths."""


def as_typed(name: str, value: object) -> str:
    """Write the value of an option as it would be typed."""

    def exact(part: object) -> str:
        return f"{part:.9f}".rstrip("0").rstrip(".") if isinstance(part, float) else str(part)

    written = SETTINGS[name].kind.to_toml(value) if name in SETTINGS else value
    return ",".join(map(exact, written)) if isinstance(written, tuple) else exact(written)
