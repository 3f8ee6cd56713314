import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from protocol.cards import DECK, FULL_DECK
from protocol.rules import LAB_RULES, Position, Rules


def test_the_deck():
    assert len(set(DECK)) == 52
    assert FULL_DECK == (0, 4, 4, 4, 4, 4, 4, 4, 4, 4, 16)


@pytest.mark.parametrize("total, points", [(2, 2), (20, 20), (21, 42), (22, -10), (31, -10)])
def test_rewards(total, points):
    assert LAB_RULES.reward(total) == points


def test_a_deck_is_shuffled_at_21_or_less():
    assert LAB_RULES.needs_shuffle(21)
    assert not LAB_RULES.needs_shuffle(22)


@given(st.lists(st.sampled_from(DECK), min_size=1, max_size=9, unique=True))
def test_a_position_follows_the_ace_rule_and_counts_the_cards(cards):
    position = LAB_RULES.after_shuffle
    for card in cards:
        position = position.draw(card)
    values = [card.value for card in cards]
    soft = 1 in values and sum(values) + 10 <= 21
    assert (position.total, position.soft) == (sum(values) + 10 * soft, soft)
    assert ((position.total, soft) in LAB_RULES.live_hands) == (position.total <= 21)
    assert position.hand == tuple(cards)
    assert position.left == tuple(n - values.count(v) for v, n in enumerate(FULL_DECK))


@pytest.mark.parametrize(
    "numbers",
    [
        *({"target": value} for value in (14, 22, 19.0, "19", True)),
        *({"exactly": value} for value in (20, 101)),
        *({"bust": value} for value in (-101, 1)),
        *({"shuffle_at": value} for value in (20, 171)),
    ],
)
def test_a_number_out_of_range_is_refused_by_name(numbers):
    with pytest.raises(ValueError, match=f"^{next(iter(numbers))} must be"):
        Rules(**numbers)


def test_the_deck_is_shuffled_at_the_target_by_default():
    assert Rules(target=17) == Rules(target=17, shuffle_at=17)


def test_a_position_has_four_fields_and_carries_its_rules():
    rules = Rules(target=19)
    position = rules.after_shuffle.draw(DECK[0]).draw(DECK[8])
    assert isinstance(position, Position)
    assert position._fields == ("hand", "total", "soft", "left")
    assert (position.total, position.soft) == (10, False)
    for copy in (
        position._replace(hand=()),
        pickle.loads(pickle.dumps(position)),
    ):
        assert copy.rules == rules
    assert Position(*position).rules == LAB_RULES
