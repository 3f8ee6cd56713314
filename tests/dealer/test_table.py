import hashlib
import hmac
import random
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dealer.deck import secret_seed, shuffled_deck
from dealer.loop import play
from dealer.seats.local import StrategySeat
from dealer.table import IllegalMove, Table
from player.loop import Tracker
from protocol.cards import DECK
from protocol.messages import QUESTION, SHUFFLE, Deal, End, Reward
from tests.support import any_rules


def test_the_first_deck_of_a_seed_never_changes():
    dealt = " ".join(card.rank + card.suit[0] for card in shuffled_deck("slackjack", 1))
    assert dealt == (
        "2h 2d 9s Kc 7c Jh 2c Ks 3h 6s 6h 10h 9c Kh Qs Jd 6c 9h 6d 8c 8d 10d 2s Ac 4s Qc"
        " 3d Jc 4h Kd Ad Js 7h 8s Ah As 5d 8h 3c 5s 7s Qh 4d 9d 5h 10c 4c 5c 3s 10s 7d Qd"
    )


def test_the_shuffle_is_the_documented_one():
    digits = int(hmac.new("sé".encode(), b"shuffle 7", hashlib.sha512).hexdigest(), 16)
    cards = list(DECK)
    for card in shuffled_deck("sé", 7):
        digits, pick = divmod(digits, len(cards))
        assert card == cards.pop(pick)
    assert not cards


def test_every_card_is_as_likely_in_every_place():
    shuffles = 52 * 100
    seen = Counter(pair for k in range(shuffles) for pair in enumerate(shuffled_deck("even", k)))
    chi_square = sum((seen[place, card] - 100) ** 2 / 100 for place in range(52) for card in DECK)
    assert abs(chi_square - 52 * 51) < 4 * 73  # Its mean, and 4 standard deviations.


def test_secret_seeds_have_128_bits():
    seeds = {secret_seed() for _ in range(20)}
    assert len(seeds) == 20
    assert {len(bytes.fromhex(seed)) for seed in seeds} == {16}


@given(st.text(min_size=1), st.floats(0, 1), st.integers(1, 80), any_rules)
def test_a_run_follows_the_rules_whatever_the_player_does(seed, appetite, games, rules):
    table = Table(seed, games, rules)
    dice = random.Random(0)
    target = rules.target
    said = []
    known = Tracker()
    messages = table.start()
    while not table.over:
        said += messages
        for message in messages:
            known.hear(message)
        assert messages[-1] is QUESTION
        assert (known.position(), known.rules) == (table.position, rules)
        messages = table.play("hit" if dice.random() < appetite else "stand")
    said += messages

    deck = []
    hand = []
    rewards = []
    shuffles = 0
    for message, following in pairwise(said):
        if message is SHUFFLE:
            assert not hand
            assert sum(card.value for card in deck) <= rules.shuffle_at
            shuffles += 1
            deck = list(shuffled_deck(seed, shuffles))
        elif isinstance(message, Deal):
            assert hand or sum(card.value for card in deck) > rules.shuffle_at
            assert message.card == deck.pop(0)
            hand.append(message.card.value)
            assert (following is QUESTION) == (sum(hand) <= target)
        elif isinstance(message, Reward):
            total = sum(hand) + 10 * (1 in hand and sum(hand) <= target - 10)
            assert message.points == (
                rules.bust if total > target else rules.exactly if total == target else total
            )
            rewards.append(message.points)
            hand = []
    assert said[-1] == End(games, sum(rewards))
    assert (len(rewards), table.shuffles) == (games, shuffles)


def test_a_move_that_is_not_legal_now_raises_and_changes_nothing():
    table = Table("legal", 1)
    with pytest.raises(IllegalMove, match="not started"):
        table.play("hit")
    table.start()
    before = table.position
    for move in "banana", "quit", None:
        with pytest.raises(IllegalMove, match='not "hit" or "stand"'):
            table.play(move)
    with pytest.raises(IllegalMove, match="started already"):
        table.start()
    assert (table.position, table.moves) == (before, 0)
    table.play("stand")
    with pytest.raises(IllegalMove, match="over"):
        table.play("stand")
    assert (table.played, table.total) == (1, before.total)


@given(st.floats(0, 1), st.integers(1, 80), st.integers(0, 200), any_rules)
def test_a_record_deals_again_what_was_played(appetite, games, quits_at, rules):
    dice = random.Random(0)
    seen = []

    def strategy(position):
        move = "hit" if dice.random() < appetite else "stand"
        seen.append((position, "quit" if len(seen) == quits_at else move))
        return seen[-1][1]

    table = Table("again", games, rules)
    record = play(table, StrategySeat(strategy))
    again = list(record.deal_again(unfinished=True))
    assert [decision for game in again for decision in game.decisions] == seen
    finished = list(record.deal_again())
    assert finished == again[: table.played]
    assert sum(game.reward for game in finished) == table.total
    rewards = list(record.rewards())
    assert rewards == [
        [game.reward for game in finished if game.shuffle == shuffle]
        for shuffle in range(1, table.shuffles + 1)
    ]
    assert list(replace(record, sums=b"").rewards()) == rewards
    assert len(record.hits) == -(-record.moves // 8)
