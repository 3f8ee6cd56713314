"""The one error that the replay raises."""


class ReplayError(ValueError):
    """The cards or an amount cannot be used. The message is one line that says why."""


def at_line(line: int, message: str) -> ReplayError:
    return ReplayError(f"line {line}: {message}")


def quoted(text: str) -> str:
    """The user's text for a message: short, and with control characters escaped."""
    return repr(text if len(text) <= 30 else text[:27] + "...")
