"""The one error that the built-in players raise."""


class CannotPlay(Exception):
    """A built-in player lacks something it needs. The message tells the user what."""
