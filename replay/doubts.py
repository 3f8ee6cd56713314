"""Questions about what was written beside the rounds but not read, where it may change their money.

A remark or a column that is passed over never changes a round. It can only stop the verdict.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain

from replay.errors import Questions, ReplayError, as_option, quoted
from replay.money import is_amount, read_amount, signed
from replay.reading.grammar import MENTIONS, cards_in, is_nothing
from replay.rounds import Note, PlayedRound
from replay.rules import UNSEEN

# "Should have split" and "no insurance" tell of moves that were not made.
_NOT_MADE = re.compile(
    r"\b(?:(?:sh|c|w)ould(?: have|.ve|a)|did(?: not|n.?t)|declined|refused) (?:take\w? )?\w+"
    r"|\bno (?:double|split|surrender|ins|insurance)\b"
)
_ALL_STAKED = re.compile(r"(?i)(?:total|final).*(?:bet|stake|wager)|staked|wagered")


def check_notes(night: Sequence[PlayedRound], questions: Questions) -> None:
    """Ask about each note that tells of a move, a bet or cards that its round lacks."""
    for played in night:
        if played.flaw and played.written.said("net", "amount"):
            continue  # The round counts at that amount, whatever its moves were.
        for note in played.written.notes:
            if not is_nothing(note.text) and (lacking := " or ".join(_lacking(note, played))):
                questions.ask(played.line, _question(note, lacking))


def _question(note: Note, lacking: str) -> str:
    if not note.heading:
        return (
            f"the remark {quoted(note.text)} mentions {lacking} that the round lacks. Write that in"
            " the round, or put the remark on a line of its own."
        )
    return (
        f"{quoted(note.text)} under {quoted(note.heading)} may mean {lacking} that the round lacks."
        " Write that in the hand, or if it is no part of the round, give"
        f" {as_option(ignore=note.heading)}."
    )


def _lacking(note: Note, played: PlayedRound) -> Iterator[str]:
    written = played.written
    heading, text = note.heading.lower(), _NOT_MADE.sub("", note.text.lower())
    if re.fullmatch("[hp ,/]*d[hsd ,/]*", text) and "suit" not in heading:
        text = "double"
    # Under "Hit or double?", the cell says which. Under "Doubled", any cell says yes.
    is_a_choice = text in re.findall("hit|stand|double|split|surrender", heading)
    told = text if is_a_choice or not text else f"{heading} {text}"
    is_accounted_for = {
        "a double": any(hand.doubled for hand in played.hands),
        "a split": len(played.hands) > 1,
        "a surrender": played.hands[0].surrendered,
        "insurance": played.insured or played.dealer[0] not in ("A", UNSEEN),
        "a hit": any(hand.cards[2:] for hand in played.hands),
        "a bet": written.said("bet", "staked") or not re.search(MENTIONS["a bet"], text),
    }
    for what, pattern in MENTIONS.items():
        if re.search(pattern, told) and not is_accounted_for[what]:
            yield what
    if _ALL_STAKED.search(heading) and (_amount(text) or 0) > _staked(played):
        yield "a double, a split or insurance"
    cards = Counter(cards_in(text))
    if re.search("hit|dr[ae]w", heading) or (cards.total() > 1 and " " in text):
        mine = Counter(chain(*(hand.cards for hand in written.hands)))
        theirs = Counter(written.dealer.cards)
        if not (cards <= mine or cards <= theirs or cards == mine + theirs):
            yield "cards"


def check_amounts(night: Sequence[PlayedRound], questions: Questions) -> None:
    """Hold the rounds to any column that agrees with most of them, such as a running balance."""
    columns: dict[str, dict[int, float]] = defaultdict(dict)
    for played in night:
        for heading, text in played.written.notes:
            if heading and (amount := _amount(text)) is not None:
                columns[heading][played.line] = amount
    by_line = {played.line: played for played in night}
    for heading, cells in columns.items():
        for gains in _as_gains(cells, by_line):
            wrong = [n for n, gain in gains.items() if abs(gain - float(by_line[n].won)) > 0.005]
            right = [gains[line] for line in gains.keys() - wrong]
            # A column that agrees only with the wins, or only with the losses, may do so by chance.
            if len(right) > len(wrong) and min(right) < 0 < max(right):
                for line in wrong:
                    questions.ask(
                        line,
                        f"this round comes to {signed(by_line[line].won)}, but by {quoted(heading)}"
                        f" it is {gains[line]:+,.2f}. Correct one of them, or give"
                        f" {as_option(ignore=heading)}.",
                    )
                break


def _as_gains(cells: dict[int, float], rounds: dict[int, PlayedRound]) -> list[dict[int, float]]:
    """Read a column as results, as payouts, as the balance after a round, and as that before it."""
    return [
        cells,
        {line: cells[line] - _staked(rounds[line]) for line in cells},
        {line: cells[line] - cells[line - 1] for line in cells if line - 1 in cells},
        {line: cells[line + 1] - cells[line] for line in cells if line + 1 in cells},
    ]


def _staked(played: PlayedRound) -> float:
    return float(played.bet) * (sum(hand.stake for hand in played.hands) + played.insured / 2)


def _amount(text: str) -> float | None:
    with suppress(ReplayError):
        return float(read_amount(text, "an amount")) if is_amount(text) else None
    return None
