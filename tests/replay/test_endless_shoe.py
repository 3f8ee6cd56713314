"""The puzzle's odds."""

import pytest

import replay


# The first three rows are in Wizard of Odds' published infinite-deck tables.
@pytest.mark.parametrize(
    "hand, upcard, worths",
    [
        ("10 6", "10", {"stand": -0.540430, "hit": -0.539826}),
        ("10 2", "4", {"stand": -0.211063, "hit": -0.213537}),
        ("A 7", "9", {"stand": -0.183163, "hit": -0.100744}),
        ("6 5", "6", {"stand": -0.153699, "hit": 0.333690, "double": 0.667380}),
        ("6 5", "A", {"stand": -0.666951, "hit": 0.143001, "double": 0.109061}),
    ],
)
def test_what_a_move_is_worth(hand, upcard, worths):
    assert replay.move_values(hand, upcard, "puzzle") == pytest.approx(worths, abs=5e-7)


def test_what_a_round_is_worth():
    assert round(replay.house_edge("puzzle"), 6) == 0.012456
