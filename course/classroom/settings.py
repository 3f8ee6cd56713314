"""The settings that all runs of a class share, and the options that its folder remembers."""

from dataclasses import dataclass, field, fields
from math import inf
from typing import Any, get_args

from dealer.faults import Limit
from dealer.files import MB
from dealer.lab.settings import SETTINGS
from dealer.reports import words
from protocol.rules import LAB_RULES, Rules

LIMITS: tuple[Limit, ...] = get_args(Limit)


@dataclass(frozen=True, kw_only=True)
class RunSettings:
    """How every run of one class is played, late work included.

    Each field is named after its option. A limit of None is no limit.
    """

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

    def conflicts_with(self, earlier: "RunSettings") -> list[str]:
        """List each option that has changed since `earlier`, as it was then, bar raised limits."""
        raised = [name for name in LIMITS if self.limit(name) > earlier.limit(name)]
        return [
            earlier._as_option(each.name)
            for each in fields(self)
            if getattr(self, each.name) != getattr(earlier, each.name) and each.name not in raised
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
        return f"{flag(name)} {value or 0:.12g}"


@dataclass(frozen=True, kw_only=True)
class RememberedOptions:
    """The options that hold for a folder until they are given again.

    Each field is named after its option, and is None if that was not given. A file's path is
    absolute once it is stored.
    """

    lab: str | None = None
    adjust: str | None = None
    gradebook: str | None = None
    entry: tuple[str, ...] | None = None
    assignment: str | None = None
    out_of: float | None = None
    python: str | None = None
    over_lab: dict[str, str] = field(default_factory=dict)
    """The options that override a key of the lab file, by that key and as they would be typed."""

    def __post_init__(self) -> None:
        self.lab_values()  # This raises ValueError if a stored option is damaged.

    def lab_values(self) -> dict[str, Any]:
        return {key: SETTINGS[key].kind.read(text) for key, text in self.over_lab.items()}

    def by_name(self) -> dict[str, Any]:
        """Return the value of each option that was given, by the option's name."""
        named = vars(self) | self.over_lab
        return {key: each for key, each in named.items() if each is not None and key != "over_lab"}

    @classmethod
    def from_names(cls, named: dict[str, Any]) -> "RememberedOptions":
        own = {name: value for name, value in named.items() if name not in SETTINGS}
        return cls(**own, over_lab={name: named[name] for name in named if name not in own})


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def as_typed(key: str, value: object) -> str:
    """Write the value of a lab file's key as it is typed after the key's option."""

    def exact(part: object) -> str:
        return f"{part:.9f}".rstrip("0").rstrip(".") if isinstance(part, float) else str(part)

    written = SETTINGS[key].kind.to_toml(value)
    return ",".join(map(exact, written)) if isinstance(written, tuple) else exact(written)
