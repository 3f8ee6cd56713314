"""Nights dealt from an endless shoe by the referee, for good and bad players."""

import re
import subprocess
from collections import defaultdict
from typing import NamedTuple

import pytest
from click.testing import CliRunner

from replay import ReplayError
from replay.cli import blackjack_replay
from replay.night import night_of
from replay.objections import objections
from replay.reading import read
from replay.sign import read_table
from tests.replay.referee import chart_move, play_round, points

RANKS = "A23456789TJQK"
PLAYERS = {
    "chart": lambda dice, legal, hand, upcard: chart_move(legal, hand, upcard),
    "never_hits_12": lambda dice, legal, hand, upcard: "hit" if points(hand) < 12 else "stand",
    "always_stands": lambda dice, legal, hand, upcard: "stand",
    "always_hits": lambda dice, legal, hand, upcard: "hit" if "hit" in legal else "stand",
    "random": lambda dice, legal, hand, upcard: dice.choice(legal),
}


class Dealt(NamedTuple):
    player: list
    dealer: list
    doubled: bool
    gain: float
    """In bets."""
    cards: str
    """In the order dealt."""

    def __str__(self):
        hands = f"{' '.join(self.player)} vs {' '.join(self.dealer)}"
        return f"{hands} double" if self.doubled else hands


def whole_night(text, table=None, amounts=None, stakes=None, **options):
    """The night in a text, at a usual bet of 10."""
    return night_of(read(text, 10, **options), table, amounts, stakes)


def read_night(text, table=None, **options):
    return whole_night(text, table, **options).rounds


def is_priced(played, table=None):
    return not (played.hides_a_move or objections(read_table(table), played))


def summary(text, table=None, **options):
    """Each round as `hands v hand bet gain`, with the gain in first bets. All must be priced."""
    night = read_night(text, table, **options)
    assert all(is_priced(played, table) for played in night)
    return [_summary(played) for played in night]


def _summary(played):
    mine = " / ".join(" and ".join(map(_hand, box.hands)) for box in played.boxes)
    bet = played.boxes[0].bet
    return f"{mine} v {' '.join(played.dealer)} {bet} {float(played.won / bet):+g}"


def messages(text, table=None, **options):
    """The messages that a night is stopped with, one for each cause."""
    with pytest.raises(ReplayError) as stopped:
        read_night(text, table, **options)
    return [line for line in str(stopped.value).split("\n") if line.startswith("line")]


def lines_named(message):
    """The numbers in `lines 1, 3-5: ...`."""
    named = re.match(r"lines? (\d[-\d, ]*)", message)[1]
    ranges = re.findall(r"(\d+)(?:-(\d+))?", named)
    return [n for first, last in ranges for n in range(int(first), int(last or first) + 1)]


def asked(text, table=None, **options):
    """What a night is stopped for, by line."""
    by_line = defaultdict(list)
    for message in messages(text, table, **options):
        for line in lines_named(message):
            by_line[line].append(message.partition(": ")[2])
    return {line: " ".join(by_line[line]) for line in sorted(by_line)}


def run(*arguments, stdin=""):
    """The command, without starting Python again."""
    words = list(map(str, arguments))
    done = CliRunner().invoke(blackjack_replay, words, input=stdin, catch_exceptions=False)
    return subprocess.CompletedProcess(words, done.exit_code, done.stdout, done.stderr)


def _hand(hand):
    return " ".join(hand.cards)


def deal(dice, rounds, player="chart"):
    return [_deal_one(dice, PLAYERS[player]) for _ in range(rounds)]


def _deal_one(dice, strategy):
    cards = "".join(dice.choices(RANKS, k=24))
    moves = []

    def choose(*position):
        moves.append(strategy(dice, *position))
        return moves[-1]

    _, money, player, dealer = play_round(cards, 2, 4, choose)
    used = cards[: len(player + dealer)]
    return Dealt(player, dealer, "double" in moves, float(money - 4) / 2, used)
