"""The flags for copying: who gets one, and who must not."""

import re
from pathlib import Path

import pytest

from course.assignment.solutions import solution as worked
from course.classroom.results.copying import copying_flags, sources_in
from dealer.starters import template
from protocol.rules import LAB_RULES, Rules
from tests.course.classroom.classes import SEED, column, run_class, text
from tests.support import JAVA_STARTER, hits_below, program, write

pytestmark = pytest.mark.usefixtures("solution")
SAME_CODE = "has the same code, comments and layout aside, as the work of"


def flags_for(**works):
    """Each work is its files by name, with the player first. None of them is played."""
    found = []
    for who, files in works.items():
        staged = {name: write(f"{who}/{name}", code) for name, code in files.items()}
        entry = next(iter(files))
        found.append(sources_in(staged, entry))
    return dict(zip(works, copying_flags(found, list(works)), strict=True))


def test_the_same_code_is_flagged_whatever_its_comments_and_layout():
    java = JAVA_STARTER.replace("hand.size() < 2", "hand.size() < 3")
    helper = "\n".join(f"def rule_{n}(hand):\n    return sum(hand) < {n}" for n in range(9))
    assert flags_for(
        ann={"p.py": hits_below(12)},
        bo={"q.py": ("# Mine.\n" + hits_below(12)).replace("\n", "\r\n\r\n").encode("utf-16")},
        cy={"p.py": hits_below(13), "mind.py": helper, "__init__.py": "", "hi.py": "print('hi')"},
        di={"p.py": hits_below(14), "brain.py": helper},
        ed={"p.py": hits_below(15), "__init__.py": "", "hi.py": "print('hi')"},
        fay={"Player.java": java},
        gus={"Player.java": "/* Mine. */" + java.replace("    ", "\t")},
        hal={"p.jar": b"PK"},
        ida={"q.jar": b"PK"},
        jo={"p.py": "# To do."},
        kim={"p.py": ""},
    ) == {
        "ann": [f"p.py {SAME_CODE} bo"],
        "bo": [f"q.py {SAME_CODE} ann"],
        "cy": [f"mind.py {SAME_CODE} di"],
        "di": [f"brain.py {SAME_CODE} cy"],
        "ed": [],
        "fay": [f"Player.java {SAME_CODE} gus"],
        "gus": [f"Player.java {SAME_CODE} fay"],
        "hal": [f"p.jar {SAME_CODE} ida"],
        "ida": [f"q.jar {SAME_CODE} hal"],
        "jo": [],
        "kim": [],
    }


def test_what_was_handed_out_is_flagged_as_unchanged_and_not_as_copied():
    learner = {name: template(f"learner/{name}") for name in ("my_player.py", "train.py")}
    kit = {name: template(name) for name in ("my_player.py", "talk_to_dealer.py")}
    other_rules = template("learner/train.py", Rules(exactly=100, bust=0))
    assert flags_for(
        ann=kit,
        bo=kit,
        cy=learner,
        di=learner | {"train.py": other_rules},
        ed=learner | {"train.py": learner["train.py"] + "\nprint('My own idea.')"},
        fay={"p.py": hits_below(12), "Player.java": JAVA_STARTER, "train.py": learner["train.py"]},
    ) == {
        "ann": ["the player is the starter, unchanged"],
        "bo": ["the player is the starter, unchanged"],
        "cy": ["the player is the learner, unchanged"],
        "di": ["the player is the learner, unchanged"],
        "ed": [],
        "fay": [],
    }


def test_the_flags_reach_staff_and_no_student():
    odd = program("print('hit' if total < 12 or total == 14 else 'stand', flush=True)")
    step = worked("python", "3b", LAB_RULES)
    own = re.sub(r"\b(total|paid|points|hard)\b", r"my_\1", re.sub('""".*"""', "pass", step))
    work = {"ann": odd, "bo": f"# mine\n{odd}", "cy": odd.replace("total", "so_far")}
    work |= {"di": step, "ed": own, "fay": "import player.strategies"}
    for name, code in work.items():
        write(f"in/{name}/src/p.py", code)
    players, done = run_class("--seed", SEED, games=200)
    assert players["di"]["total"] == players["ed"]["total"]
    flags = column(players, "copying")
    assert flags["ann"] == [f"p.py {SAME_CODE} bo"]
    assert flags["cy"] == []
    assert ["the same as in Slackjack's" in each for each in flags["di"]] == [True]
    assert (flags["ed"], flags["fay"]) == ([], ["it imports Slackjack's player.strategies"])
    assert "not proof" in done.stdout and "not proof" in text("out/report.html")
    assert SAME_CODE in text("out/grades.csv")
    for page in Path("out/feedback").iterdir():
        assert SAME_CODE not in text(page)
    assert text("out/sources/ann/p.py") == odd
