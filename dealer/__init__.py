"""The Slackjack dealer. The names exported here are its whole Python API."""

TYPE_CHECKING = False  # Not from typing: until the command has loaded this, Ctrl-C is not caught.

__all__ = ["Comparison", "Position", "Result", "Rules", "compare", "play", "worth"]

if TYPE_CHECKING:
    from dealer.api import Comparison, Position, Result, Rules, compare, play, worth
else:
    # Lazy, so that `python -m dealer` can put our packages ahead of a student's protocol.py.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'dealer' has no attribute {name!r}")
        from dealer import api

        return getattr(api, name)
