"""What `assign` says of a lab whose marks would not give fair grades."""

import pytest

from course.assignment.weak_marks import weak_marks
from dealer.lab.kinds import SCALE
from dealer.lab.settings import Lab
from protocol.rules import Rules
from tests.support import EXACT

pytestmark = pytest.mark.usefixtures("solution")


@pytest.mark.parametrize(
    "scale, games, said",
    [
        ("eleven:80,aces:88", 10_000, None),
        ("16:80,18:100", 10_000, None),
        ("16:80,18:100", 50, "16:80 and 18:100 are too close for 50 games"),
        ("lookahead:90,search:100", 10_000, "too close for 10,000 games"),
        ("18.05:80,aces:90", 10_000, "18.05:80 and aces:90 (a score of 17.957) are in the wrong"),
    ],
)
def test_marks_that_are_too_close_or_in_the_wrong_order(scale, games, said):
    warnings = list(weak_marks(Lab(scale=SCALE.read(scale), games=games), EXACT))
    assert [said in each for each in warnings] == ([True] if said else [])


def test_a_step_that_asks_nothing_new():
    lab = Lab(rules=Rules(target=15, shuffle_at=170))
    warnings = " ".join(weak_marks(lab, EXACT))
    assert "step 2 asks almost nothing that eleven does not do" in warnings
    assert "step 1 asks" not in warnings
