"""Remarks, titles and columns that were passed over, where they tell of a move, a bet or a rule."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise

from replay.doubts.money import amount_or_none
from replay.errors import Questions, Unclear, columns_option, option, quoted
from replay.money import Money
from replay.reading import Reading
from replay.reading.prose import (
    FROM_NOW_ON,
    MENTIONS,
    bet_in_title,
    bet_told_of,
    is_nothing,
    may_change_the_bet,
)
from replay.reading.words import LONGEST_ROUND, cards_in
from replay.rounds import BETS, MONEY_WON, Note, PlayedRound, WrittenRound
from replay.rules import UNSEEN, Ranks
from replay.sign import rules_mentioned, short_sign, table_of, with_words

# "Should have split" and "no insurance" tell of moves that were not made.
_NOT_MADE = re.compile(
    r"\b(?:(?:sh|c|w)ould(?: ?n.?t| not)?(?: have|.ve|a)?|did(?: not|n.?t)|declined|refused|never"
    r"|wanted to|forgot to) (?:take\w? |the )?\w+"
    r"|\bno (?:double|split|surrender|ins|insurance)\b"
)
_HEADS_ALL_STAKED = re.compile(r"(?i)(?:total|final).*(?:bet|stake|wager)|staked|wagered")


def check_remarks_on_rules(reading: Reading, sign: Sequence[str], questions: Questions) -> None:
    """Ask about any remark or cell that tells of a rule which is not the assumed one."""
    table = table_of(sign)
    texts = {text: line for line, text in reading.titles + reading.remarks}
    for written in reading.rounds:
        for heading, text, _ in written.notes:
            # A column headed "Decks" holds only the number.
            texts.setdefault(f"{text} decks" if heading.lower() == "decks" else text, written.line)
    for text, line in texts.items():
        told = with_words(table, [*_rules_in(text[:LONGEST_ROUND]), *sign])
        if told != table:
            advice = (
                "Name that rule, either way, on a line without a # above the rounds, or as"
                f" in {option('table', short_sign(told))}."
            )
            questions.ask(
                line, Unclear("this tells of another table's rules", advice, quoted(text))
            )


def _rules_in(text: str) -> list[str]:
    has_words = re.search(r"[a-zA-Z]{2}|[hsHS]17|\d:\d", text)  # Most cells are only numbers.
    return rules_mentioned(text) if has_words else []


def check_remarks_on_bets(reading: Reading, questions: Questions) -> None:
    """Ask about a line that tells of a bet, unless the rounds below it are plainly at that bet."""
    told = {line: (text, bet) for line, text, bet in _bets_told_of(reading) if bet is not None}
    if not told:
        return
    at_the_usual_bet = [written for written in reading.rounds if not written.says(*BETS)]
    lines = [written.line for written in at_the_usual_bet]
    next_change = dict(pairwise(sorted({*reading.bet_lines, *told})))
    for line, (text, bet) in told.items():
        below = bisect_right(lines, line)
        if below == len(lines) or line in reading.bet_lines:
            continue
        written = at_the_usual_bet[below]
        is_superseded = next_change.get(line, written.line) < written.line
        if not is_superseded and bet != written.usual_bet:
            questions.ask(line, may_change_the_bet(text, bet))


def _bets_told_of(reading: Reading) -> Iterator[tuple[int, str, Money | None]]:
    """Go through the texts that could set the bet of the rounds below them, each with its line."""
    for line, text in reading.titles:
        is_below_a_bet = bool(reading.bet_lines) and reading.bet_lines[0] < line
        yield line, text, bet_told_of(text) if is_below_a_bet else bet_in_title(text)
    for line, text in reading.remarks:
        yield line, text, bet_told_of(text)
    for written in reading.rounds:
        for heading, text, _ in written.notes:
            if not heading and re.search(FROM_NOW_ON, text.lower()):
                yield written.line, text, bet_told_of(text)


def check_notes(night: Sequence[PlayedRound], questions: Questions) -> None:
    """Ask about each note that tells of a move, a bet or cards that its round lacks."""
    for played in night:
        if played.flaw and played.written.says(*MONEY_WON):
            continue  # The round counts at that amount, whatever its moves were.
        for note in played.written.notes:
            if not is_nothing(note.text) and (lacking := " or ".join(_lacking(note, played))):
                questions.ask(played.line, _question(note, lacking))


def _question(note: Note, lacking: str) -> Unclear:
    if not note.heading:
        return Unclear(
            f"a remark mentions {lacking} that the round lacks",
            "Write that in the round, or put the remark on a line of its own.",
            quoted(note.text),
        )
    return Unclear(
        f"{quoted(note.heading)} may tell of {lacking} that the round lacks",
        "Write that in the hand, or if it is no part of the round, give"
        f" {columns_option(ignore=note.heading)}.",
        quoted(note.text),
    )


def _lacking(note: Note, played: PlayedRound) -> Iterator[str]:
    heading = note.heading.lower()
    # Of a mere number, such as a time or a balance, only the heading can tell anything.
    is_a_number = not re.search(r"[^\d.,:+-]", note.text)
    for what in _mentioned(heading, "1" if is_a_number else note.text):
        if not _has(played, what, note):
            yield what
    if _HEADS_ALL_STAKED.search(heading) and (amount_or_none(note.text) or 0) > played.staked:
        yield "a double, a split or insurance"
    heads_draws = re.search("hit|dr[ae]w", heading)
    if heads_draws or " " in note.text:
        cards = cards_in(note.text)
        if (heads_draws or len(cards) > 1) and not _holds(played.written, cards):
            yield "cards"


def _holds(written: WrittenRound, ranks: Ranks) -> bool:
    """Tell whether these cards are some of the player's, some of the dealer's, or all of both."""
    cards = Counter(ranks)
    mine = Counter(chain(*(hand.cards for hand in written.hands)))
    theirs = Counter(written.dealer.cards)
    return cards <= mine or cards <= theirs or cards == mine + theirs


@lru_cache(maxsize=2**10)  # A column holds the same few cells many times over.
def _mentioned(heading: str, note: str) -> list[str]:
    """List the keys of `MENTIONS` that a note tells of."""
    text = _NOT_MADE.sub("", note.lower())
    if re.fullmatch("[hp ,/]*d[hsd ,/]*", text) and "suit" not in heading:
        text = "double"
    # Under "Hit or double?", the cell says which. Under "Doubled", any cell says yes.
    is_a_choice = text in re.findall("hit|stand|double|split|surrender", heading)
    told = text if is_a_choice or not text else f"{heading} {text}"
    return [
        what
        for what, pattern in MENTIONS.items()
        if re.search(pattern, text if what == "a bet" else told)
    ]


def _has(played: PlayedRound, what: str, note: Note) -> bool:
    """Tell whether a round accounts for something that a note mentions."""
    if what == "a bet":
        return played.written.says(*BETS) or bet_told_of(note.text) == played.boxes[0].bet
    boxes = played.boxes if note.box is None else [played.boxes[note.box]]
    hands = [hand for box in boxes for hand in box.hands]
    could_not_insure = played.dealer[0] not in ("A", UNSEEN)
    return {
        "a double": any(hand.doubled for hand in hands),
        "a split": len(hands) > len(boxes),
        "a surrender": any(hand.surrendered for hand in hands),
        "insurance": could_not_insure or any(box.insured for box in boxes),
        "a hit": any(hand.cards[2:] for hand in hands),
    }[what]
