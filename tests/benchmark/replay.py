"""The replay's rows of the benchmark."""

import json
import random
import sys

from tests.benchmark.measure import BIN, SLACKJACK, budget_row, cost, medians, ratio_row, timing
from tests.replay.croupier import SIX_DECKS, deal_rounds
from tests.replay.nights import deal


def replay(folder):
    _at_a_table(folder)
    _most_money(folder)


def _at_a_table(folder):
    rules = SIX_DECKS
    seats = deal_rounds(random.Random(0), rules, rounds=100, sloppiness=0.2)
    night = folder / "night"
    night.write_text("\n".join(map(str, seats)))
    graded, edge, chart, verdict = medians(
        timing(SLACKJACK, "grade", "lookahead"),
        timing(sys.executable, "-c", f"import replay; replay.house_edge({rules.sign!r})"),
        timing(BIN / "blackjack-replay", "--chart", "--table", rules.sign),
        timing(BIN / "blackjack-replay", "--file", night, "--bet=10", "--table", rules.sign),
    )
    ratio_row(f"the house edge of {rules.sign}", edge, "`grade lookahead`", graded, 4)
    ratio_row("the strategy chart of that table", chart, "its house edge", edge, 1.5)
    ratio_row("the verdict on 100 rounds at that table", verdict, "`grade lookahead`", graded, 4)


def _most_money(folder):
    def run(cards, money, *more):
        (folder / "cards").write_text(cards)
        options = ("--file", folder / "cards", "--bet=10", "--money", money)
        return cost(BIN / "blackjack-replay", *options, *more)

    def seconds(*texts, money=1000, options=()):
        return medians(*(lambda text=text: run(text, money, *options).seconds for text in texts))

    dice = random.Random(0)
    cards = "".join("".join(dice.sample("A23456789TJQK" * 4, 52)) for _ in range(1924))[:100_000]
    large, small = seconds(cards, cards[: 10**4], options=["--all"])
    budget_row(
        "replay of 100,000 shuffled cards", large, run(cards, 1000, "--all").megabytes, 3, 200
    )
    ratio_row("the same", large, "10,000 cards", small, 12)

    # 8,000 rounds that can each be won or lost spread the purses wide. Then come enough dealer's
    # Blackjacks to ruin even the richest, ten rounds from the end.
    ruin = run("TTT6T" * 8000 + "TATK" * 15_000, 69_900, "--json")
    assert json.loads(ruin.output)["max_money"] == 0
    budget_row("replay of 100,000 cards, ruined late", ruin.seconds, ruin.megabytes, 30, 1000)

    # A plain list ends at 100,000 cards, so it is given a little less to do than the rounds are.
    night = deal(dice, 20_000, "never_hits_12")
    listed, lines, sheet = seconds(
        "".join(each.cards for each in night)[:100_000],
        "\n".join(map(str, night)),
        "Hand,Me,Dealer,Bet\n"
        + "\n".join(f"{n},{str(each).replace(' vs ', ',')},10" for n, each in enumerate(night)),
        money=10**6,
        options=["--table=puzzle"],
    )
    baseline = "their cards as a plain list"
    ratio_row("replay and review of 20,000 rounds", lines, baseline, listed, 1.5)
    ratio_row("the same, as a sheet", sheet, baseline, listed, 1.5)

    size = 2**24 - 20
    full, wide, tall = seconds(
        cards, "card,note\nA" + "," * size, "card,note\nA" + ",\n" * (size // 2)
    )
    ratio_row("replay of one card and 16 MB of commas", wide, "100,000 cards", full, 1)
    ratio_row("the same, as empty rows", tall, "100,000 cards", full, 1)
