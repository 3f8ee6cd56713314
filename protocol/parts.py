"""The parts of a player's working. The dealer, the checker and the reports all go by this table."""

from typing import Literal, NamedTuple


class Part(NamedTuple):
    """One thing that a player works out, and can report in a line that begins with its name."""

    name: str
    noun: str
    """What a report calls it."""
    step: str
    """The first of the handout's steps that needs it."""
    functions: tuple[str, ...]
    """The starter's functions that it comes from."""
    form: Literal["number", "counts", "numbers"] = "number"
    is_of_a_hand: bool = True
    """False if it depends on the deck alone."""
    comes_with_moves: bool = True
    """False if it is given only in answer to a question."""
    is_recursive: bool = False
    """Whether it is made from its own results for the positions that follow."""


_IN_ORDER = (
    Part("sum", "sum", "1", ("hand_sum", "is_soft")),
    Part("left", "counts", "3a", ("track_values",), form="counts", is_of_a_hand=False),
    Part("pays", "reward", "3b", ("reward",)),
    Part("mean", "mean", "3b", ("mean_after_hit",)),
    Part("search", "search", "4", ("search_after_hit",), is_recursive=True),
    Part("deck", "value of a deck", "5a", ("deck_value",), is_of_a_hand=False, is_recursive=True),
    Part(
        "features",
        "list of features",
        "5c",
        ("features",),
        form="numbers",
        is_of_a_hand=False,
        comes_with_moves=False,
    ),
    Part(
        "estimate",
        "learned value",
        "5c",
        ("learned_value",),
        is_of_a_hand=False,
        comes_with_moves=False,
    ),
    Part(
        "learned",
        "learned search",
        "5c",
        ("learned_search",),
        comes_with_moves=False,
        is_recursive=True,
    ),
)
PARTS = {part.name: part for part in _IN_ORDER}
"""Each part builds on those before it."""

TRAINED = "trained"
"""The line that comes with `features`: the error that training reached, and then its features."""
HAND = "hand"
"""The line that gives the values in the hand, if answering a question has changed them."""
