import json
import subprocess
import sys
from contextlib import contextmanager
from functools import cache

import pytest

from player.errors import CannotPlay
from player.solver.ladder import averages
from player.strategies import STRATEGIES
from protocol.cards import VALUES, Card
from protocol.rules import LAB_RULES, Rules
from tests.player.small_decks import ONE_SUIT, TWO_SUITS, UNUSUAL
from tests.support import EXACT, OTHER_EXACT, OTHER_LAB, OTHER_RULES, execute, in_process, write

FIXED = [name for name in STRATEGIES if name != "optimal"]
in_own_cache = pytest.mark.usefixtures("own_cache")


def plain_average(strategy, rules, deck):
    """Asks the strategy itself in every position. A complex number holds (rewards, hands)."""
    card = Card("?", "?", 0)

    @cache
    def from_deck(left):
        if rules.needs_shuffle(sum(value * count for value, count in enumerate(left))):
            return 0
        return hit(rules.after_shuffle._replace(left=left))

    def hit(position):
        draws = [(position.left[value], card._replace(value=value)) for value in VALUES]
        return sum(n * play(position.draw(each)) for n, each in draws if n) / sum(position.left)

    def play(position):  # No strategy tells two cards from more, or looks at which they are.
        return decide(position._replace(hand=(card,) * min(len(position.hand), 2)))

    @cache
    def decide(position):
        if position.total <= rules.target and strategy(position) == "hit":
            return hit(position)
        return complex(rules.reward(position.total), 1) + from_deck(position.left)

    shuffle = from_deck(deck)
    return shuffle.real / shuffle.imag


@in_own_cache
@pytest.mark.parametrize("rules, deck", [(LAB_RULES, ONE_SUIT), *UNUSUAL], ids=str)
def test_the_compiled_policies_are_the_strategies(rules, deck):
    plain = {name: plain_average(STRATEGIES[name], rules, deck) for name in FIXED}
    assert averages(FIXED, rules=rules, deck=deck) == pytest.approx(plain, abs=1e-5)


@in_own_cache
@pytest.mark.parametrize(
    "deck, lookahead, optimal",
    [(ONE_SUIT, 18.307105, 18.330233), (TWO_SUITS, 18.195172, 18.211986)],
)
def test_small_decks(deck, lookahead, optimal):
    expected = {"lookahead": lookahead, "optimal": optimal}
    assert averages(expected, deck=deck) == pytest.approx(expected, abs=3e-5)


def test_the_ladder_of_the_full_game():
    figures = json.loads(in_process("solve", "--ladder", "--json").stdout)
    assert figures["ladder"] == pytest.approx(EXACT, abs=1e-5)
    assert figures["average"] == figures["ladder"]["optimal"]
    again = in_process("solve", "--ladder")
    rows = [line.split() for line in again.stdout.splitlines()[-7:]]
    assert rows == [[name, f"{average:.4f}"] for name, average in EXACT.items()]
    assert not again.stderr
    assert "ladder" not in json.loads(in_process("solve", "--json").stdout)


def test_the_full_game_under_other_rules():
    figures = json.loads(in_process("solve", "--json", "--lab", write("l.toml", OTHER_LAB)).stdout)
    found = averages(["starter", "lookahead"], rules=OTHER_RULES) | {"optimal": figures["average"]}
    assert found == pytest.approx({name: OTHER_EXACT[name] for name in found}, abs=1e-5)


@in_own_cache
def test_progress_is_shown_once_and_only_for_what_is_missing():
    bars = []

    @contextmanager
    def progress():
        bars.append([])
        yield bars[-1].append

    for names in ["aces"], ["aces"], STRATEGIES, reversed(STRATEGIES):
        averages(names, progress, deck=TWO_SUITS)
    assert len(bars) == 2
    assert bars[0][-1] == 1
    assert bars[1] == sorted(bars[1])
    assert 0 < bars[1][0] < 0.25
    assert 0.75 < bars[1][-1] <= 1


def test_each_set_of_rules_has_its_own_figures_and_only_optimal_needs_a_table(own_cache):
    sets = LAB_RULES, Rules(20), Rules(exactly=43), Rules(bust=-9), Rules(shuffle_at=30)
    assert len({averages(FIXED, rules=each, deck=ONE_SUIT)["lookahead"] for each in sets}) == 5
    assert not list(own_cache.glob("table*"))


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: bytes([data[0] ^ 1]) + data[1:]])
def test_a_damaged_figure_is_worked_out_again(damage, own_cache):
    right = averages(["safe"], deck=ONE_SUIT)
    [path] = own_cache.glob("*.bin")
    sound = path.read_bytes()
    path.write_bytes(damage(sound))
    assert averages(["safe"], deck=ONE_SUIT) == right
    assert path.read_bytes() == sound


ASK = """
import sys
from player.solver.ladder import averages
print(averages(["starter"])["starter"], "numpy" in sys.modules)
"""


@in_own_cache
def test_of_several_processes_one_does_the_work_and_the_rest_load_no_numpy():
    argv = sys.executable, "-c", ASK
    several = [subprocess.Popen(argv, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    answers = [each.communicate()[0].split() for each in several] + [execute(*argv).stdout.split()]
    assert [float(average) for average, _ in answers] == pytest.approx(
        [EXACT["starter"]] * 4, abs=1e-5
    )
    assert sorted(loaded for _, loaded in answers) == ["False", "False", "False", "True"]


def test_what_cannot_be_done_gets_a_clear_message(own_cache):
    own_cache.write_text("a file, not a folder")
    with pytest.raises(CannotPlay, match="SLACKJACK_CACHE"):
        averages(["starter"])
