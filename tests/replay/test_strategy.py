"""The strategy chart, against a published one."""

import json

import pytest

import replay
from tests.replay.nights import run

UPCARDS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "A"]
# The chart for 4 to 8 decks, S17, DAS and late surrender, as Wizard of Odds and Wikipedia give it.
PUBLISHED = {
    "hard": {
        "5 6 7 8": "H H H H H H H H H H",
        "9": "H Dh Dh Dh Dh H H H H H",
        "10": "Dh Dh Dh Dh Dh Dh Dh Dh H H",
        "11": "Dh Dh Dh Dh Dh Dh Dh Dh Dh H",
        "12": "H H S S S H H H H H",
        "13 14": "S S S S S H H H H H",
        "15": "S S S S S H H H Rh H",
        "16": "S S S S S H H Rh Rh Rh",
        "17 18 19": "S S S S S S S S S S",
    },
    "soft": {
        "13 14": "H H H Dh Dh H H H H H",
        "15 16": "H H Dh Dh Dh H H H H H",
        "17": "H Dh Dh Dh Dh H H H H H",
        "18": "S Ds Ds Ds Ds S S H H H",
        "19 20": "S S S S S S S S S S",
    },
    "pairs": {
        "2 3 7": "P P P P P P H H H H",
        "4": "H H H P P H H H H H",
        "5": "Dh Dh Dh Dh Dh Dh Dh Dh H H",
        "6": "P P P P P H H H H H",
        "8 A": "P P P P P P P P P P",
        "9": "P P P P P S P P S S",
        "10": "S S S S S S S S S S",
    },
}
# The published changes to it, by section, row and face-up card.
H17 = {
    ("hard", "11", "A"): "Dh",
    ("hard", "15", "A"): "Rh",
    ("hard", "17", "A"): "Rs",
    ("soft", "18", "2"): "Ds",
    ("soft", "19", "6"): "Ds",
    ("pairs", "8", "A"): "Rp",  # Older printings lack this one, which tables.json confirms.
}
NO_SURRENDER = {
    ("hard", "15", "10"): "H",
    ("hard", "16", "9"): "H",
    ("hard", "16", "10"): "H",
    ("hard", "16", "A"): "H",
}
NO_HOLE_CARD = {
    ("hard", "11", "10"): "H",
    ("pairs", "8", "10"): "H",
    ("pairs", "8", "A"): "H",
    ("pairs", "A", "A"): "H",
}
NO_DAS = {
    ("pairs", "2", "2"): "H",
    ("pairs", "2", "3"): "H",
    ("pairs", "3", "2"): "H",
    ("pairs", "3", "3"): "H",
    ("pairs", "4", "5"): "H",
    ("pairs", "4", "6"): "H",
    ("pairs", "6", "2"): "H",
}


def published(changes):
    chart = {
        section: {
            row: dict(zip(UPCARDS, cells.split(), strict=True))
            for rows, cells in lines.items()
            for row in rows.split()
        }
        for section, lines in PUBLISHED.items()
    }
    for (section, row, upcard), cell in changes.items():
        chart[section][row][upcard] = cell
    return chart


@pytest.mark.parametrize("decks", ["6 decks", "8 decks"])
@pytest.mark.parametrize(
    "rules, changes",
    [
        ("S17, surrender", {}),
        ("H17, surrender", H17),
        ("S17, surrender, no DAS", NO_DAS),
        ("S17", NO_SURRENDER),
        ("S17, no hole card", NO_SURRENDER | NO_HOLE_CARD),
    ],
)
def test_every_cell_is_the_published_one(decks, rules, changes):
    assert replay.strategy_chart(f"{decks}, {rules}") == published(changes)


def test_a_chart_has_only_the_moves_of_its_table():
    chart = replay.strategy_chart("puzzle")
    assert list(chart) == ["hard", "soft"]
    assert chart["hard"]["11"]["6"] == "Dh"
    assert chart["hard"]["9"]["6"] == "H"


def test_the_chart_as_text_and_as_json():
    table = "H17, surrender"
    rows = [" ".join(line.split()) for line in run("--chart", "--table", table).stdout.splitlines()]
    assert "Its house edge is 0.53%." in rows
    assert "Hard 2 3 4 5 6 7 8 9 10 A" in rows
    assert "5-8 H H H H H H H H H H" in rows
    assert "17 S S S S S S S S S Rs" in rows
    assert "18+ S S S S S S S S S S" in rows
    assert "A 7 Ds Ds Ds Ds Ds S S H H H" in rows
    assert "Rp surrender, or else split" in rows
    data = json.loads(run("--chart", "--table", table, "--json").stdout)
    assert data["chart"] == replay.strategy_chart(table)
    assert data["house_edge"] == replay.house_edge(table)
