"""The lab file, other rules, and scales that name players."""

import json
import os
import re
import shutil
import sys
from datetime import datetime
from math import inf
from pathlib import Path

import pytest

import dealer
import player
from dealer.deck import shuffled_deck
from dealer.examiner import Examiner
from dealer.faults import InputError
from dealer.home import PACKAGES, ROOT
from dealer.lab.kinds import SCALE
from dealer.lab.settings import Lab, LabFile, to_toml
from dealer.loop import play
from dealer.seats.local import StrategySeat
from tests.support import (
    ADVANCED_RULES,
    EXACT,
    OTHER_EXACT,
    OTHER_LAB,
    OTHER_RULES,
    execute,
    grade,
    in_process,
    write,
)

NAMED = SCALE.read("starter:60,eleven:80,aces:88,lookahead:100")
WHOLE = """
title = "Lab 4: \\"Zoë's\\" <game>"
due = 2030-01-31
games = 20_000
packages = ["numpy>=2,<3"]
[rules]
target = 19
[grading]
scale = { 12 = 50, lookahead = 100 }
bonuses = [10, 2.5]
late_penalty = 15
[limits]
timeout = 0
memory = "2G"
"""


def read(content):
    return LabFile.read(write("lab.toml", content)).over(Lab())


def test_a_whole_file_reads_and_is_written_back_the_same():
    lab = read(WHOLE)
    assert lab == Lab(
        title='Lab 4: "Zoë\'s" <game>',
        due=datetime(2030, 1, 31, 23, 59, 59),
        games=20_000,
        packages=("numpy>=2,<3",),
        rules=dealer.Rules(target=19, shuffle_at=19),
        scale=((12, 50), ("lookahead", 100)),
        bonuses=(10, 2.5),
        late_penalty=15,
        timeout=inf,
        memory=2 * 2**30,
    )
    assert read(to_toml(lab)) == lab


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_it_reads_the_same_as_windows_saves_it(encoding):
    assert read(WHOLE.replace("\n", "\r\n").encode(encoding)) == read(WHOLE)


@pytest.mark.parametrize(
    "content, said",
    [
        ("[rules]\ntarget = 22", "rules.target must be a whole number from 15 to 21, not 22"),
        ("[rules]\nbust = '-5'", "rules.bust must be"),
        ("[rules]\ntraget = 19", "no key rules.traget. Did you mean target"),
        ("target = 19", "no key target. It belongs under .rules."),
        ("[rules]\ngames = 5", "no key rules.games. It belongs at the top"),
        ("[rule]\ntarget = 19", "no key rule. Did you mean rules"),
        ("rules = 19", "rules must be a section"),
        ("games = 0", "games: at least one"),
        ("games = true", "games: give a whole number"),
        ("games = [10, 500]", "games: give a whole number"),
        ("games = 1.5", "games: give a whole number"),
        ("title = {a = true}", "title: give one line of text"),
        ("title = ['a', 'b']", "title: give one line of text"),
        ("due = 17:00:00", "due: give a date"),
        ("packages = [1]", "packages: 1 is not a package"),
        ("[grading]\nmin_grade = [5]", "min_grade: give a number"),
        ("[grading]\nbonuses = {5 = 1}", "bonuses: give a list"),
        ("[grading]\nties = true", 'ties: give "exact" or "noise"'),
        ("[limits]\nmemory = [400]", "memory: give a size"),
        ("due = 'Friday'", "due: 'Friday' is not a date"),
        ("packages = ['--index-url=x']", "packages: '--index-url=x' is not a package"),
        ("packages = 'numpy'", "packages: give a list"),
        ("[grading]\nscale = 'starter:60,lookahed:100'", "grading.scale: 'lookahed' is neither"),
        ("[grading]\nscale = 'starter:90,eleven:80'", "grading.scale: .* lower grade"),
        ("[grading]\nrank_by = 'luck'", "grading.rank_by: 'luck' is not average or skill"),
        ("[grading]\nmin_grade = 101", "min_grade"),
        ("[limits]\ntimeout = -1", "limits.timeout"),
        ("\ntitle = Lab 4", "line 2.*: title = Lab 4"),
        ("a = " + "[" * 9999, "nested"),
        ("#" * 2**21, "limit"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_refused_with_its_key(content, said):
    with pytest.raises(InputError, match=said):
        read(content)


def test_a_title_may_hold_any_text_on_one_line():
    assert read('title = "Lab\u00a04 \u2764\ufe0f"').title == "Lab\u00a04 \u2764\ufe0f"


def test_the_written_file_has_the_labs_rules_and_a_named_scale():
    assert in_process("new", "lab").returncode == 0
    lab = LabFile.read(Path("lab.toml")).over(Lab())
    assert lab == Lab(scale=NAMED, rank_by="skill", ties="noise", memory=400 * 2**20, packages=())
    assert in_process("new", "lab").returncode == 2


def test_the_advanced_file_has_other_rewards_and_two_more_steps():
    assert in_process("new", "python", "--advanced").returncode == 2
    in_process("new", "lab", "--advanced")
    lab = LabFile.read(Path("lab.toml")).over(Lab())
    assert (lab.rules, lab.steps[-1]) == (ADVANCED_RULES, "4")
    assert lab.scale[-3:] == (("lookahead", 80), ("search", 90), ("optimal", 100))
    in_process("new", "java", "--lab", "lab.toml")
    in_process("new", "python")
    assert "searchAfterHit" in Path("Player.java").read_text()
    assert not re.search("search|advanced", Path("my_player.py").read_text())


def test_an_option_wins_over_the_file():
    write("lab.toml", "games = 7\n[grading]\nscale = '0:0,100:10'\nmin_grade = 9")
    plain = json.loads(in_process("grade", "eleven", "--lab", "lab.toml", "--json").stdout)
    assert (plain["games"], plain["grade"]) == (7, 9)
    result = grade("eleven", "--lab", "lab.toml", "--min-grade", 0)
    assert (result["games"], result["grade"]) == (200, pytest.approx(result["average"] / 10))


def test_the_labs_rules_in_a_file_change_no_line():
    write("lab.toml", "[rules]\ntarget = 21\nexactly = 42")
    assert grade("safe", "--log", "a") == grade("safe", "--log", "b", "--lab", "lab.toml")
    assert Path("a").read_text() == Path("b").read_text()


def test_other_rules_from_end_to_end():
    write("lab.toml", OTHER_LAB)
    result = grade("lookahead", "--lab", "lab.toml", "--review", "--log", "log", games=10_000)
    assert result["skill"] == pytest.approx(OTHER_EXACT["lookahead"], abs=0.01)
    assert result["optimum"] == pytest.approx(OTHER_EXACT["optimal"], abs=1e-4)
    assert result["rules"] == {"target": 19, "exactly": 50, "bust": -5, "shuffle_at": 30}
    log = Path("log").read_text().splitlines()
    assert log[1] == "> rules target 19 bust -5 exactly 50 shuffle_at 30"
    assert (result["busts"], result["twenty_ones"]) == (
        log.count("> reward -5"),
        log.count("> reward 50"),
    )

    def mark(score):
        fraction = (score - EXACT["starter"]) / (EXACT["lookahead"] - EXACT["starter"])
        low = OTHER_EXACT["starter"]
        high = OTHER_EXACT["lookahead"]
        return low + fraction * (high - low)

    assert f"{mark(16):.3f} earns 80 and {mark(18):.3f} earns 100" in result["grade_note"]
    eleven = dealer.play(player.eleven, rules=OTHER_RULES, seed=1)
    expected = 80 + 20 * (eleven.average - mark(16)) / (mark(18) - mark(16))
    assert eleven.grade == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("name", OTHER_EXACT)
def test_each_built_in_follows_other_rules_in_process_and_through_a_pipe(name):
    result = dealer.play(
        getattr(player, name), rules=OTHER_RULES, games=3000, seed="test", review=True
    )
    low, high = result.review.skill_interval
    assert abs(result.review.skill - OTHER_EXACT[name]) <= high - low + 1e-4
    piped = grade(name, "--lab", write("lab.toml", OTHER_LAB), games=500)
    short = dealer.play(getattr(player, name), rules=OTHER_RULES, games=500, seed="test")
    assert piped["total"] == short.total


def test_a_built_in_clears_its_hand_after_any_reward():
    write(
        "lab.toml", "games = 500\n[rules]\nexactly = 50\nbust = 0\n[grading]\nscale = '0:0,100:100'"
    )
    table = Examiner(read(Path("lab.toml").read_text())).table("test")
    play(table, StrategySeat(player.lookahead))
    assert grade("lookahead", "--lab", "lab.toml", games=500)["total"] == table.total
    assert {0, 50} <= {table.rules.reward(total) for total in table.sums if total}


def test_the_display_the_hints_the_starters_and_the_charts_follow_the_rules():
    write("lab.toml", OTHER_LAB)
    shown = in_process(
        "play", "--lab", "lab.toml", "--hints", "--seed", "test", stdin="h\n" * 9
    ).stdout
    for words in "50 for exactly 19 and -5 above it", "Bust. Reward -5.", "19s":
        assert words in shown
    first = OTHER_RULES.after_shuffle.draw(shuffled_deck("test", 1)[0])
    assert f"hit is worth {dealer.worth(first).hit:.2f}" in shown
    for language, name in ("python", "my_player.py"), ("java", "Player.java"):
        assert "--lab lab.toml" in in_process("new", language, "--lab", "lab.toml").stdout
        for line in "TARGET = 19", "EXACTLY = 50", "BUST = -5":
            assert line in Path(name).read_text()
    grade("eleven", "--lab", "lab.toml", "--report", "r.html")
    page = Path("r.html").read_text()
    assert all(words in page for words in ("made 19", "optimum, 15.46"))
    assert "<th>20</th>" not in page


def test_an_edited_copy_runs_its_own_packages_in_the_dealer_and_the_player():
    for package in PACKAGES:
        shutil.copytree(ROOT / package, package)
    rules = Path("protocol/rules.py")
    rules.write_text(rules.read_text().replace("exactly: int = 42", "exactly: int = 77"))
    execute(sys.executable, "-m", "dealer", "grade", "lookahead", "--games", 500, "--log", "log")
    assert "> reward 77" in Path("log").read_text()
    assert "> rules" not in Path("log").read_text()


def test_a_seed_deals_the_same_cards_in_an_ascii_locale():
    plain = {**os.environ, "LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    result = grade("eleven", "--seed", "é", env=plain)
    assert (result["seed"], result["total"]) == (
        "é",
        dealer.play(player.eleven, games=200, seed="é").total,
    )
