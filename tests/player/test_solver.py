import json
import os
import resource
import subprocess
import sys
from dataclasses import astuple
from functools import cache
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import player
from player.errors import CannotPlay
from player.solver.cache import solved
from player.solver.layout import Layout
from player.solver.sweep import find_price, guess_price, records
from protocol.cards import FULL_DECK
from protocol.rules import LAB_RULES, Position, Rules
from tests.player.small_decks import ONE_SUIT, TWO_SUITS, UNEVEN, UNUSUAL
from tests.support import OTHER_RULES, eventually, execute, in_process, position, slackjack, write


def plain_solver(price, rules):
    """The rules as an obvious recursion, sharing no code with the product."""
    target, exactly, bust, shuffle_at = astuple(rules)

    def best_sum(hard, ace):
        return hard + 10 if ace and hard + 10 <= target else hard

    @cache
    def value(left):
        return 0 if sum(v * n for v, n in enumerate(left)) <= shuffle_at else hit(left, 0, False)

    def stand(left, hard, ace):
        total = best_sum(hard, ace)
        reward = bust if total > target else exactly if total == target else total
        return reward - price + value(left)

    @cache
    def hit(left, hard, ace):
        worth = 0
        for v, n in enumerate(left):
            if n:
                after = (*left[:v], n - 1, *left[v + 1 :]), hard + v, ace or v == 1
                moves = (stand,) if hard + v > target else (stand, hit)
                worth += n * max(move(*after) for move in moves)
        return worth / sum(left)

    return value, hit, stand, best_sum


@pytest.mark.parametrize(
    "rules, deck", [(LAB_RULES, ONE_SUIT), (LAB_RULES, UNEVEN), *UNUSUAL], ids=str
)
def test_every_position_of_a_small_deck_matches_the_plain_recursion(rules, deck, own_cache):
    solution = solved(rules=rules, deck=deck)
    value, hit, stand, best_sum = plain_solver(solution.average, rules)
    assert value(deck) == pytest.approx(0, abs=1.2e-4)
    checked = 0
    for left in product(*(range(count + 1) for count in deck)):
        for hard, ace in product(range(2, rules.target + 1), (False, True)):
            if hard + sum(v * n for v, n in enumerate(left)) > rules.shuffle_at:
                total = best_sum(hard, ace)
                held = Position((), total, total != hard, left)
                gain = hit(left, hard, ace) - stand(left, hard, ace)
                hitting, standing = solution.worth(held)
                assert abs(hitting - standing - gain) < 1e-4
                assert abs(gain) < 1e-4 or (solution.best_move(held) == "hit") == (gain > 0)
                checked += 1
    assert checked > (10_000 if rules == LAB_RULES else 4000)


def full_deck_value(layout, price):
    return float([*records(layout, price)][-1]["value"][-1])


@pytest.mark.parametrize("deck, average", [(ONE_SUIT, 18.330233), (TWO_SUITS, 18.211986)])
@pytest.mark.parametrize("guess", [-5, 40])
def test_the_search_converges_from_a_bad_guess(deck, average, guess):
    layout = Layout(deck)
    price, residual = find_price(layout, guess, lambda price: full_deck_value(layout, price))
    assert price == pytest.approx(average, abs=3e-5)
    assert abs(residual) < 1e-4


@settings(max_examples=20)
@given(st.data())
def test_any_rules_take_few_sweeps(data):
    target = data.draw(st.integers(15, 21))
    ranges = (target, 100), (-100, 0), (target, 85)
    layout = Layout(TWO_SUITS, Rules(target, *(data.draw(st.integers(*each)) for each in ranges)))
    prices = []

    def sweep(price):
        prices.append(price)
        return full_deck_value(layout, price)

    assert abs(find_price(layout, guess_price(layout), sweep)[1]) < 1e-4
    assert len(prices) <= 5


def test_only_the_tables_used_last_are_kept(own_cache):
    another_deck = solved(deck=UNEVEN).path
    first = solved(deck=ONE_SUIT).path
    held_open = solved(rules=OTHER_RULES, deck=ONE_SUIT)
    before = held_open.worth(position("T5", "A2389T", OTHER_RULES))
    paths = []
    for bust in range(-6, 0):
        assert first.exists()
        solved(deck=ONE_SUIT)
        paths.append(solved(rules=Rules(bust=bust), deck=ONE_SUIT).path)
    assert set(own_cache.glob("*.bin")) == {another_deck, first, *paths[-3:]}
    assert held_open.worth(position("T5", "A2389T", OTHER_RULES)) == before


def test_indexes_are_unique_and_every_draw_leads_to_an_earlier_block():
    layout = Layout(TWO_SUITS)
    decks = list(product(*(range(count + 1) for count in TWO_SUITS)))
    assert len({layout.index(deck) for deck in decks}) == len(decks)
    assert min(layout.strides[1:]) >= layout.lanes
    assert Layout(FULL_DECK).size < 1.001 * 5**9 * 17


def test_the_value_of_the_full_game(solution):
    figures = json.loads(in_process("solve", "--json").stdout)
    assert figures.keys() == {"format", "average", "residual", "seconds", "path"}
    assert round(figures["average"], 5) == 18.11009
    assert 0 < abs(figures["residual"]) < 1e-4
    assert figures["path"] == str(solution.path)
    assert "18.11009" in in_process("solve").stdout


@pytest.mark.parametrize(
    "hand, left, best, cost, lookahead",
    [
        ("23", "AATT", "stand", 8.22324, "hit"),
        ("9", "A377T", "stand", 0.03394, "hit"),
        ("36", "A38T", "stand", 0.63991, "hit"),
        ("A7", "A67", "hit", 7.5, "stand"),
        ("6T", "559T", "hit", 0.97171, "stand"),
        ("TAA", "22567T", "hit", 2.4629, "stand"),
        ("A2", "456T", "stand", 0.88991, "hit"),
        ("78", "A2469", "stand", 5.23991, "hit"),
        ("AAT", "2689TT", "stand", 0.39521, "hit"),
        ("35", "37TTTTTT", "hit", 12.08699, "hit"),
        ("5T", "22789TT", "stand", 18.01104, "stand"),
        ("5TA", "25677899TT", "stand", 17.21295, "stand"),
    ],
)
def test_reference_decisions(hand, left, best, cost, lookahead, solution):
    held = position(hand, left)
    hit, stand = solution.worth(held)
    assert player.optimal(held) == best
    assert (hit - stand if best == "hit" else stand - hit) == pytest.approx(cost, abs=1e-4)
    assert player.lookahead(held) == lookahead


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-100],
        lambda data: data[:9000] + bytes([data[9000] ^ 1]) + data[9001:],
        lambda data: data[:-18] + b"\xff" + data[-17:],
        lambda data: data[:-4096] + bytes(4096),
    ],
    ids=["empty", "truncated", "one bit of a record", "the average", "zeros at the end"],
)
def test_a_damaged_table_is_built_again(damage, own_cache):
    path = solved(deck=ONE_SUIT).path
    sound = path.read_bytes()
    before = path.stat()
    path.write_bytes(damage(sound))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))  # A failing disk keeps the date.
    assert solved(deck=ONE_SUIT).average == pytest.approx(18.330233, abs=3e-5)
    assert path.read_bytes() == sound


def test_a_sound_table_is_only_read(own_cache):
    path = solved(deck=ONE_SUIT).path
    path.with_suffix(".lock").unlink(missing_ok=True)
    before = path.stat()
    solved(deck=ONE_SUIT)
    assert os.listdir(own_cache) == [path.name]
    assert path.stat().st_ino == before.st_ino


BUILD = """
import sys, time
from player.solver.cache import CacheFile, cache_folder

def write(file):
    file.write(b"a" * 2**21)
    if "stall" in sys.argv:
        time.sleep(600)
    file.write(b"end")

print(CacheFile(cache_folder() / "file.bin", 2**21 + 3, "the file").build(write)[-11:-8])
"""


def test_two_processes_at_once_after_a_third_was_killed_mid_write(own_cache):
    argv = [sys.executable, write("build.py", BUILD)]
    with subprocess.Popen([*argv, "stall"]) as killed:
        try:
            eventually(lambda: any(part.stat().st_size for part in own_cache.glob("*.part")))
            both = [subprocess.Popen(argv, stdout=subprocess.PIPE) for _ in range(2)]
        finally:
            killed.kill()
    assert [process.communicate()[0] for process in both] == [b"b'end'\n"] * 2
    assert not list(own_cache.glob("*.part"))


def test_a_disk_that_fills_up_gets_a_clear_message(own_cache):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, limits[1]))
    try:
        with pytest.raises(CannotPlay, match="Set SLACKJACK_CACHE"):
            solved()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not [path for path in own_cache.iterdir() if path.stat().st_size > 1000]


def test_a_cache_that_cannot_be_made_gets_a_clear_message(own_cache):
    own_cache.write_text("a file, not a folder")
    for done in (
        slackjack("solve"),
        execute(sys.executable, "-m", "player", "optimal", stdin="hit or stand?\n"),
    ):
        assert done.returncode == 2
        assert "Set SLACKJACK_CACHE" in done.stderr
