"""Each step of the lab worked in each language: the starter, with the student's part filled in."""

import re
from collections.abc import Iterator
from pathlib import Path
from textwrap import dedent, indent

from dealer.faults import INTERRUPTED, MachineFault
from dealer.grading.examiner import Examiner
from dealer.grading.handout import STEPS, Step
from dealer.grading.lab import Lab
from dealer.loop import play
from dealer.programs.starting import PlayerChoice
from dealer.programs.workspace import Setup
from dealer.reports import words
from dealer.seats.program import ProgramSeat
from dealer.seats.transcript import Transcript
from dealer.starters import STARTERS, template
from protocol.rules import Rules

_PYTHON = {
    "total": '''
        def total(cards: list[int]) -> int:
            """One ace counts 11 if the sum then stays at or below the target."""
            hard = sum(cards)
            return hard + 10 if 1 in cards and hard + 10 <= TARGET else hard
        ''',
    "reward": """
        def reward(points: int) -> int:
            return BUST if points > TARGET else EXACTLY if points == TARGET else points
        """,
    "1": '''
        def should_hit() -> bool:
            """Step 1: no card can bust this sum."""
            return total(hand) <= TARGET - 10
        ''',
    "2": '''
        def should_hit() -> bool:
            """Step 2: a soft hand cannot bust on the next card, so it can hit for longer."""
            soft = total(hand) != sum(hand)
            return total(hand) <= TARGET - (3 if soft else 10)
        ''',
    "3a": '''
        def should_hit() -> bool:
            """Step 3a: a hard hand hits while no card left can bust it."""
            if total(hand) != sum(hand):
                return total(hand) <= TARGET - 3
            return all(total(hand) + value <= TARGET for value in range(1, 11) if left[value])
        ''',
    "3b": '''
        def should_hit() -> bool:
            """Step 3b: hit when one more card pays more, on average, than standing."""
            paid = sum(left[value] * reward(total([*hand, value])) for value in range(1, 11))
            return paid / sum(left) > reward(total(hand))
        ''',
    "track": '''
        def track_values(value: int) -> None:
            """Called with the value of every card dealt."""
            left[value] -= 1
        ''',
}
_JAVA = {
    "total": """
        static int sum(List<Integer> cards) {
            int sum = 0;
            for (int value : cards) {
                sum += value;
            }
            return sum;
        }

        /** One ace counts 11 if the sum then stays at or below the target. */
        static int total(List<Integer> cards) {
            int hard = sum(cards);
            return cards.contains(1) && hard + 10 <= TARGET ? hard + 10 : hard;
        }
        """,
    "reward": """
        static int reward(int points) {
            return points > TARGET ? BUST : points == TARGET ? EXACTLY : points;
        }
        """,
    "1": """
        /** Step 1: no card can bust this sum. */
        static boolean shouldHit() {
            return total(hand) <= TARGET - 10;
        }
        """,
    "2": """
        /** Step 2: a soft hand cannot bust on the next card, so it can hit for longer. */
        static boolean shouldHit() {
            boolean soft = total(hand) != sum(hand);
            return total(hand) <= TARGET - (soft ? 3 : 10);
        }
        """,
    "3a": """
        /** Step 3a: a hard hand hits while no card left can bust it. */
        static boolean shouldHit() {
            if (total(hand) != sum(hand)) {
                return total(hand) <= TARGET - 3;
            }
            for (int value = 1; value <= 10; value++) {
                if (left[value] > 0 && total(hand) + value > TARGET) {
                    return false;
                }
            }
            return true;
        }
        """,
    "3b": """
        /** Step 3b: hit when one more card pays more, on average, than standing. */
        static boolean shouldHit() {
            int paid = 0;
            int cards = 0;
            for (int value = 1; value <= 10; value++) {
                List<Integer> longer = new ArrayList<>(hand);
                longer.add(value);
                paid += left[value] * reward(total(longer));
                cards += left[value];
            }
            return (double) paid / cards > reward(total(hand));
        }
        """,
    "track": """
        /** Called with the value of every card dealt. */
        static void trackValues(int value) {
            left[value]--;
        }
        """,
}
# For each language: its parts, the starter's two functions that they replace, and its layout.
_LANGUAGES = {
    "python": (_PYTHON, r"^def {}\(.*?(?=\n\n\n)", ("should_hit", "track_values"), "", "\n\n\n"),
    "java": (
        _JAVA,
        r"^    /\*\*[^\n]*\n    static \w+ {}\(.*?^    }}",
        ("shouldHit", "trackValues"),
        "    ",
        "\n\n",
    ),
}


def solution(language: str, step: Step, rules: Rules) -> str:
    parts, pattern, (deciding, tracking), margin, gap = _LANGUAGES[language]
    changes = {deciding: ["total", *["reward"] * (step == "3b"), step]}
    if step.startswith("3"):
        changes[tracking] = ["track"]
    source = template(STARTERS[language], rules)
    for function, names in changes.items():
        code = gap.join(indent(dedent(parts[name]).strip(), margin) for name in names)
        source = re.sub(pattern.format(function), code, source, flags=re.MULTILINE | re.DOTALL)
    return source


def solution_files(rules: Rules) -> Iterator[tuple[Path, Step, str]]:
    for language, name in STARTERS.items():
        for step in STEPS:
            yield Path(f"step{step}", name), step, solution(language, step, rules)


def verify(path: Path, step: Step, lab: Lab, seed: str) -> None:
    """Check a written solution as a student would. Raises MachineFault unless its step holds."""
    examiner = Examiner(lab, check=True, grade=False)
    seat = ProgramSeat(PlayerChoice((str(path),)), Setup(), lab.time_limits, Transcript())
    record = play(examiner.table(seed, ask_working=True), seat)
    if record.ending == INTERRUPTED:
        raise KeyboardInterrupt
    check = examiner.result(str(path), record).check
    if not (check and step in check.held):
        raise MachineFault(words.cause(record.ending.error) or f"it fails step {step}")
