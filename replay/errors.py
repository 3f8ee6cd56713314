"""The one error that the replay raises, and its warnings."""

import warnings
from collections.abc import Iterable


class ReplayError(ValueError):
    """The cards or an amount cannot be used. The message is one line that says why."""


def at_line(line: int, message: str) -> ReplayError:
    return ReplayError(f"line {line}: {message}")


def quoted(text: str) -> str:
    """The user's text for a message: short, and with control characters escaped."""
    return repr(text if len(text) <= 30 else text[:27] + "...")


def warn(messages: Iterable[str], depth: int = 1) -> None:
    """Tell whoever called the API, which is `depth` calls up from here."""
    for message in messages:
        warnings.warn(message, stacklevel=depth + 2)
