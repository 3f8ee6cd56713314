"""What an output folder holds a class to, and what it remembers until it is given again."""

from dataclasses import dataclass, fields
from math import inf
from typing import get_args

from dealer.faults import Limit
from dealer.files import MB
from dealer.reports import words
from protocol.rules import LAB_RULES, Rules

LIMITS: tuple[Limit, ...] = get_args(Limit)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Each field is named after its option. A limit of None is no limit."""

    seed: str
    games: int
    python: str | None
    sandbox: bool
    timeout: float | None
    time_limit: float | None
    memory: int | None
    rules: Rules = LAB_RULES

    def __post_init__(self) -> None:
        limits = (self.limit(name) for name in LIMITS)
        if not self.seed or self.games < 1 or min(limits) < 0:
            raise ValueError("these are no settings")

    def limit(self, name: Limit) -> float:
        return getattr(self, name) or inf

    def conflicts_with(self, earlier: "Settings") -> list[str]:
        """The options of `earlier` that these go against. A limit may be raised."""
        return [
            earlier._as_option(field.name)
            for field in fields(self)
            if getattr(self, field.name) != getattr(earlier, field.name)
            and not any(field.name == n and self.limit(n) > earlier.limit(n) for n in LIMITS)
        ]

    def _as_option(self, name: str) -> str:
        value = getattr(self, name)
        match name:
            case "seed":
                return "another seed (leave --seed out to keep it)"
            case "rules":
                return f"other rules ({words.rules(value)})"
            case "python":
                return f"--python {value}" if value else "no --python"
            case "sandbox":
                return f"--sandbox {'on' if value else 'off'}"
            case "memory":
                return f"--memory {value // MB}M" if value else "--memory 0"
        return f"--{name.replace('_', '-')} {value or 0:.12g}"


@dataclass(frozen=True, kw_only=True)
class Memory:
    """Each field is named after its option. None was never given, and files are absolute paths."""

    lab: str | None = None
    adjust: str | None = None
    gradebook: str | None = None
    entry: tuple[str, ...] | None = None
    assignment: str | None = None
    late_penalty: float | None = None
