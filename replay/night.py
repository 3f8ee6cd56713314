"""A night in which every round's money is known, or else every question about it at once."""

from collections.abc import Sequence
from typing import NamedTuple, get_args

from replay import doubts
from replay.casino import PUZZLE, CasinoTable
from replay.errors import Questions, ReplayError, Unclear, line_numbers
from replay.reading import Reading
from replay.rounds import Amounts, PlayedRound, Stakes, WrittenRound
from replay.rules import UNSEEN, Ranks
from replay.settling import settle, settle_at_the_amount
from replay.settling.boxes import as_played
from replay.settling.ledger import Ledger
from replay.settling.mismatch import WrongAmount, wrong_amount
from replay.sign import read_sign, read_table, table_of

_MAX_CARDS = 200_000
_OTHER_READINGS: dict[Amounts, str] = {
    "running": "a running total",
    "paid": "what was paid with the stake",
}


class Night(NamedTuple):
    rounds: Sequence[PlayedRound]
    table: CasinoTable
    sign: Sequence[str]
    """The words that the user gave for the table. Its other rules are assumed."""
    stakes_are_named: bool
    """Whether the user has said if the written bets include the doubles and splits."""


class _Settled(NamedTuple):
    rounds: list[PlayedRound]
    doubts: dict[int, Unclear]
    """By line, for the rounds that could not be settled."""


def night_of(
    reading: Reading,
    table: str | None = None,
    amounts: Amounts | None = None,
    stakes: Stakes | None = None,
) -> Night:
    """Settle every round, or raise the reader's questions together with those found here.

    The last three arguments are the command's options of those names.
    """
    _check_choice("amounts", amounts, get_args(Amounts))
    _check_choice("stakes", stakes, get_args(Stakes))
    _check_the_size(reading.rounds)
    questions = reading.questions
    sign: list[str] = []
    rules = read_table(table)
    if rules != PUZZLE:
        sign = _sign(reading, table, questions)
        rules = table_of(sign)
        doubts.check_remarks_on_rules(reading, sign, questions)

    rounds, unsettled = _settle_all(reading.rounds, rules, amounts, stakes)
    # Where one answer would settle many rounds, its question takes the place of theirs.
    if amounts is None:
        unsettled |= _as_other_amounts(reading.rounds, rules, stakes, unsettled)
    if stakes is None:
        unsettled |= doubts.total_stake_doubts(reading, amounts_are_won=amounts in (None, "won"))
    for line, doubt in unsettled.items():
        questions.ask(line, doubt)

    doubts.check_remarks_on_bets(reading, questions)
    doubts.check_boxes_and_splits(reading.rounds, questions)
    doubts.check_notes(rounds, questions)
    doubts.check_columns_of_money(rounds, questions)
    if amounts != "ignore":
        doubts.check_totals(reading, rounds, questions)
    questions.stop_if_any()
    return Night(rounds, rules, sign, stakes is not None or reading.bets_are_named)


def ranks_as_dealt(night: Night) -> list[str]:
    """List a night's cards in the order dealt. It is a ReplayError if a round does not show it."""
    if not night.table.hole_card:
        raise ReplayError("the most money needs a dealer who takes a hole card")
    dealt = {played.line: _as_dealt(played) for played in night.rounds}
    if unclear := [line for line, ranks in dealt.items() if not ranks]:
        raise ReplayError(
            "the most money needs every card in the order dealt, which cannot be told from"
            f" {line_numbers(unclear)}"
        )
    return [rank for ranks in dealt.values() for rank in ranks]


def _as_dealt(played: PlayedRound) -> Ranks:
    """Put a round's cards in the order dealt, or give none if that is not known."""
    # A "BJ" in place of the cards, a second box and a second split all hide which card came when.
    has_cards = played.written.hands[0].cards and played.written.dealer.cards
    if played.flaw or not has_cards or len(played.boxes) > 1 or len(played.hands) > 2:
        return ()
    first, second = played.boxes[0].first_two_cards
    dealt_to_each_hand = 2 // len(played.hands)
    drawn = [card for hand in played.hands for card in hand.cards[dealt_to_each_hand:]]
    upcard, hole_card, *dealers_draws = played.dealer
    ranks = (first, upcard, second, hole_card, *drawn, *dealers_draws)
    return () if UNSEEN in ranks else ranks


def _check_choice(name: str, given: str | None, choices: Sequence[str]) -> None:
    if given is not None and given not in choices:
        raise ReplayError(f"{name} must be one of {', '.join(choices)}")


def _check_the_size(rounds: Sequence[WrittenRound]) -> None:
    cards = sum(len(part.cards) for each in rounds for part in (*each.hands, each.dealer))
    if cards > _MAX_CARDS:
        raise ReplayError(f"the rounds hold more than {_MAX_CARDS:,} cards, which is the limit")


def _sign(reading: Reading, option: str | None, questions: Questions) -> list[str]:
    """Join the words of `--table` and those in the night, which must describe one table."""
    words = [] if option is None else read_sign(option)
    first_round = reading.rounds[0].line if reading.rounds else 0
    for line, said in reading.signs:
        try:
            table = table_of(words + said)
        except Unclear as doubt:
            questions.ask(line, doubt)
            continue
        if first_round and line > first_round and table != table_of(words):
            advice = "Name the table above the first round, and give another table its own night."
            questions.ask(line, Unclear("the table changes here", advice))
        else:
            words += said
    return words


def _settle_all(
    rounds: Sequence[WrittenRound],
    table: CasinoTable,
    amounts: Amounts | None,
    stakes: Stakes | None,
) -> _Settled:
    settled = _Settled([], {})
    ledger = Ledger(amounts)
    for written in rounds:
        try:
            played = _settle_one(as_played(written, stakes), table, ledger, amounts)
        except Unclear as doubt:
            settled.doubts[written.line] = doubt
            ledger.enter(written, None)
        else:
            settled.rounds.append(played)
            ledger.enter(written, played.won)
    return settled


def _settle_one(
    played: PlayedRound, table: CasinoTable, ledger: Ledger, amounts: Amounts | None
) -> PlayedRound:
    claims = ledger.claims(played)
    amount = claims[0] if claims else None
    try:
        played = settle(played, table, amount)
    except Unclear as doubt:
        if amounts != "won" or amount is None:
            raise
        return settle_at_the_amount(played, amount, doubt)
    for claim in claims[1:]:
        if claim.value not in (played.won, claims[0].value) and amounts != "won":
            raise wrong_amount(played, table, claim)
    return played


def _as_other_amounts(
    rounds: Sequence[WrittenRound],
    table: CasinoTable,
    stakes: Stakes | None,
    unsettled: dict[int, Unclear],
) -> dict[int, Unclear]:
    """Make one question of several wrong amounts, if another reading of them all fits."""
    wrong = [line for line, doubt in unsettled.items() if isinstance(doubt, WrongAmount)]
    if len(wrong) < 2:
        return {}
    for amounts, meaning in _OTHER_READINGS.items():
        left = _settle_all(rounds, table, amounts, stakes).doubts.values()
        if not any(isinstance(doubt, WrongAmount) for doubt in left):
            question = Unclear(
                f"the amounts are not what these rounds' cards give, but they fit {meaning}",
                f"If that is what they are, give --amounts {amounts}. If not, write any double"
                " that is left out, and correct the bets.",
            )
            return dict.fromkeys(wrong, question)
    return {}
