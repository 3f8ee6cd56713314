"""Nights dealt from an endless shoe by the referee, for good and bad players."""

import re
import subprocess
from itertools import groupby
from typing import NamedTuple

import pytest
from click.testing import CliRunner

from replay import ReplayError
from replay.casino import read_table
from replay.cli import blackjack_replay
from replay.night import night_of
from replay.objections import objections
from replay.reading import read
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


def read_night(text, table=None, **options):
    """The rounds in a text, at a usual bet of 10."""
    found = read(text, 10, **options)
    return night_of(found.rounds, read_table(table), found.questions)


def is_priced(played, table=None):
    return not (played.hides_a_move or objections(read_table(table), played))


def summary(text, table=None, **options):
    """Each round as `hands v hand bet gain`, with the gain in bets. All must be priced."""
    night = read_night(text, table, **options)
    assert all(is_priced(played, table) for played in night)
    return [
        f"{' and '.join(map(_hand, r.hands))} v {' '.join(r.dealer)}"
        f" {r.bet} {float(r.won / r.bet):+g}"
        for r in night
    ]


def asked(text, table=None, **options):
    """The questions that a night is stopped for, by line."""
    with pytest.raises(ReplayError) as stopped:
        read_night(text, table, **options)
    questions = re.findall(r"^line (\d+)[:,] (.*)", str(stopped.value), re.MULTILINE)
    by_line = groupby(questions, key=lambda each: int(each[0]))
    return {line: " ".join(question for _, question in each) for line, each in by_line}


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
    cards, moves = "".join(dice.choices(RANKS, k=24)), []

    def choose(*position):
        moves.append(strategy(dice, *position))
        return moves[-1]

    _, money, player, dealer = play_round(cards, 2, 4, choose)
    used = cards[: len(player + dealer)]
    return Dealt(player, dealer, "double" in moves, float(money - 4) / 2, used)
