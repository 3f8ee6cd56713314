"""Simulated nights in every documented form, whole and then damaged as people damage them.

A whole night must give its true result without a question. Wherever the text shows the damage, a
damaged night must give the true result too, or stop and name the damaged round's line.
"""

import csv
import io
import random
import re
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from itertools import product

import pytest

import replay
from replay.rules import values_of
from tests.replay.croupier import FIVE_TABLES, deal_rounds
from tests.replay.nights import is_priced, read_night
from tests.replay.referee import points

RULES = FIVE_TABLES[1]
NIGHTS, ROUNDS = 10, 40
TRIALS = 2  # Of each kind of damage in each form, both with and without the amounts won.


@dataclass
class Entry:
    """What somebody writes down of one round."""

    hands: list
    moves: list
    """For each hand: double, surrender or nothing."""
    insured: bool
    dealer: list
    bet: int
    net: Decimal
    note: str = ""

    def copy(self):
        hands = [[*hand] for hand in self.hands]
        return replace(self, hands=hands, moves=[*self.moves], dealer=[*self.dealer])

    def mine(self, double="double", surrender="surrender", insurance="insurance", joiner="and"):
        words = {"double": double, "surrender": surrender, "": ""}
        hands = (" ".join([*h, words[m]]) for h, m in zip(self.hands, self.moves, strict=True))
        return " ".join(f"{f' {joiner} '.join(hands)} {insurance * self.insured}".split())

    @property
    def bare(self):
        return " and ".join(map(" ".join, self.hands))

    @property
    def theirs(self):
        return " ".join(self.dealer)

    @property
    def letters(self):
        each = [
            {"double": "D", "surrender": "R"}.get(move, "H " * (len(hand) - 2) + "S")
            for hand, move in zip(self.hands, self.moves, strict=True)
        ]
        return "I " * self.insured + "P " * (len(each) - 1) + " / ".join(each)

    @property
    def staked(self):
        return self.bet * (len(self.hands) + self.moves.count("double"))


@cache
def night(seed):
    dice, entries, bet = random.Random(seed + 10), [], 10
    for seat in deal_rounds(dice, RULES, ROUNDS, sloppiness=0.35):
        bet = dice.choice([10, 15, 25, 50]) if dice.random() < 0.2 else bet
        hands = [[card.replace("T", "10") for card in hand.cards] for hand in seat.hands]
        dealer = [card.replace("T", "10") for card in seat.dealer]
        moves, net = [hand.move for hand in seat.hands], Decimal(str(seat.gain)) * bet
        entries.append(Entry(hands, moves, seat.insured, dealer, bet, net))
    return entries


def lines(write):
    """A form gives the lines or rows of each round, and the text that they make."""

    def form(entries, with_net):
        blocks, bet = [], None
        for number, entry in enumerate(entries, start=1):
            text = write(number, entry, bet)
            blocks.append(
                text + f" {entry.net:+}" * with_net + f" # {entry.note}" * bool(entry.note)
            )
            bet = entry.bet
        return ["# Friday", *blocks]

    return form


def sheet(headings, write, delimiter=","):
    def form(entries, with_net):
        def text(rows):
            csv.writer(file := io.StringIO(), delimiter=delimiter).writerows(rows)
            return file.getvalue().replace("\r", "").rstrip("\n")

        blocks = [text([["Friday"], [*headings.split(","), *["Net"] * with_net, "Notes"]])]
        for number, entry in enumerate(entries, start=1):
            first, *rest = write(number, entry)
            blocks.append(text([[*first, *[entry.net] * with_net, entry.note], *rest]))
        return blocks

    return form


def card_columns(_, entry):
    mine = [entry.bare] if len(entry.hands) > 1 else entry.hands[0]
    cells = [*mine, *[0] * (9 - len(mine)), *entry.dealer[:1], *(entry.dealer[1:2] or ["-"])]
    return [[*cells, " ".join(entry.dealer[2:]), entry.bet, entry.letters]]


def yes_or_no(_, entry):
    is_split = len(entry.hands) > 1
    said = [move in entry.moves for move in ("double", "surrender")] + [is_split, entry.insured]
    mine = entry.mine(insurance="") if is_split else entry.bare
    return [[mine, entry.theirs, f"${entry.bet}.00", *("yes" if s else "no" for s in said)]]


def row_for_each_hand(number, entry):
    hands = zip(entry.hands, entry.moves, strict=True)
    return [
        [number, " ".join([*hand, move, "ins" * entry.insured]), entry.theirs, entry.bet]
        for hand, move in hands
    ]


def row_for_each_card(number, entry):
    mine = [entry.bare] if len(entry.hands) > 1 else entry.hands[0]
    if len(entry.hands) > 1:
        mine = [entry.mine(insurance="")]
    rows = [[number, "me", card] for card in mine] + [["", "dealer", c] for c in entry.dealer]
    rows[0] += [
        entry.bet,
        " ".join([entry.moves[0] * (len(entry.hands) == 1), "I" * entry.insured]),
    ]
    return rows


def as_lists(_, entry):
    def numbers(cards):
        return [{"A": 11}.get(card) or points([card.replace("10", "T")]) for card in cards]

    moves = [each.split() for each in entry.letters.split("/")]
    return [[list(map(numbers, entry.hands)), numbers(entry.dealer), entry.bet, moves]]


FORMS = {
    "vs": lines(lambda n, e, _: f"{e.mine()} vs {e.theirs} bet {e.bet}"),
    "short": lines(lambda n, e, _: f"{n}) {e.mine('dd', 'r', 'ins', '&')} / {e.theirs} ${e.bet}"),
    "bar": lines(lambda n, e, _: f"#{n} {e.mine('x2', 'surr')} | {e.theirs} bet {e.bet}"),
    "bare number": lines(lambda n, e, _: f"{n} {e.mine('dbl')} vs {e.theirs} bet {e.bet}"),
    "named": lines(lambda n, e, _: f"Hand {n}: Dealer: {e.theirs}  Me: {e.mine()} bet {e.bet}"),
    "two lines": lines(lambda n, e, _: f"Me: {e.mine()} bet {e.bet}\nDealer: {e.theirs}"),
    "standing bet": lines(
        lambda n, e, bet: f"bet {e.bet}\n" * (e.bet != bet) + f"{e.mine('d')}, {e.theirs}"
    ),
    "sheet": sheet("Hand,Me,Dealer,Bet", lambda n, e: [[n, e.mine(), e.theirs, e.bet]]),
    "moves": sheet(
        "House,Player,Stake,Moves", lambda n, e: [[e.theirs, e.bare, e.bet, e.letters]], ";"
    ),
    "yes or no": sheet("Me,Dealer,Wager,Double,Surrender,Split,Insurance", yes_or_no, "\t"),
    "card columns": sheet(
        "P1,P2,P3,P4,P5,P6,P7,P8,P9,Dealer up,Dealer hole,Dealer draws,Bet,Actions", card_columns
    ),
    "lists": sheet("player_final,dealer_final,bet,actions", as_lists),
    "row for each hand": sheet("Round,Me,Dealer,Bet", row_for_each_hand),
    "row for each card": sheet("Round,Who,Card,Bet,Move", row_for_each_card),
}


def counted(blocks, **options):
    return read_night("\n".join(blocks), RULES.sign, **options)


def won(blocks, **options):
    return [each.won for each in counted(blocks, **options)]


def without_a_move(entry, dice):
    """Leave out a double, a surrender or insurance, and return a note that tells of it."""
    if entry.insured:
        entry.insured = False
        return dice.choice(["took insurance", "insured it, just in case"])
    if (move := entry.moves[0]) and len(entry.hands) == 1:
        entry.moves[0] = ""
        return {"double": dice.choice(["doubled", "dbl!"]), "surrender": "I surrendered"}[move]
    return None


def move_in_a_note(entry, dice, with_net):
    entry.note = without_a_move(entry, dice)
    return entry.note


def move_left_out(entry, dice, with_net):
    return with_net and without_a_move(entry, dice)


def split_left_out(entry, dice, with_net):
    """The hands run together. It shows in the amount, in a double, or in a draw after a bust."""
    cards = [card for hand in entry.hands for card in hand]
    drew_on = points([card.replace("10", "T") for card in cards[:-1]]) > 21
    if len(entry.hands) == 1 or not (with_net or drew_on or any(entry.moves)):
        return False
    entry.hands, entry.moves = [cards], [max(entry.moves)]
    return True


def dealers_card_left_out(entry, dice, with_net):
    """It always shows if it is the last, since the dealer then stops too early."""
    if len(entry.dealer) > 2 and not with_net:
        return (
            points([card.replace("10", "T") for card in entry.dealer[:-1]]) < 17
            and entry.dealer.pop()
        )
    return with_net and entry.dealer.pop(dice.randrange(1, len(entry.dealer)))


def own_card_left_out(entry, dice, with_net):
    at = dice.randrange(len(entry.hands))
    shows = with_net or len(entry.hands[at]) == 2 or entry.moves[at] == "double"
    return shows and entry.hands[at].pop()


def sign_left_out(entry, dice, with_net):
    return with_net and entry.net < 0 and setattr(entry, "net", Unsigned(-entry.net)) is None


class Unsigned(Decimal):
    def __format__(self, _):
        return f"won {Decimal(self)}"


DAMAGE = (
    move_in_a_note,
    move_left_out,
    split_left_out,
    dealers_card_left_out,
    own_card_left_out,
    sign_left_out,
)


def test_the_nights_have_every_kind_of_round():
    entries = [entry for seed in range(NIGHTS) for entry in night(seed)]
    assert {"double", "surrender"} <= {move for entry in entries for move in entry.moves}
    assert {len(entry.hands) for entry in entries} >= {1, 2, 3}
    assert sum(entry.insured for entry in entries) > 5


@pytest.mark.parametrize("form", FORMS)
def test_a_whole_night_is_read_as_played_without_a_question(form):
    def as_played(rounds):
        return [
            ([(values_of(h.cards), *h[1:]) for h in r.hands], r.insured, r.bet, r.won)
            for r in rounds
            if is_priced(r, RULES.sign)
        ]

    for seed in range(NIGHTS):
        true = [
            (
                [
                    (values_of(h), m == "double", m == "surrender")
                    for h, m in zip(e.hands, e.moves, strict=True)
                ],
                *(e.insured, e.bet, e.net),
            )
            for e in night(seed)
        ]
        for with_net in False, True:
            assert as_played(counted(FORMS[form](night(seed), with_net))) == true


@pytest.mark.parametrize("form", FORMS)
def test_a_damaged_night_gives_its_true_result_or_names_every_damaged_line(form):
    dice, outcomes = random.Random(form), set()
    for damage, with_net, _ in product(DAMAGE, (False, True), range(TRIALS)):
        whole = night(dice.randrange(NIGHTS))
        entries, true = [entry.copy() for entry in whole], [entry.net for entry in whole]
        damaged = []
        for at in dice.sample(range(ROUNDS), ROUNDS):
            if len(damaged) < 3 and damage(entries[at], dice, with_net):
                damaged.append(at + 1)
        if not damaged:  # Some damage shows only beside the amounts won.
            continue
        blocks = FORMS[form](entries, with_net)
        try:
            found = won(blocks)
        except replay.ReplayError as error:
            block_of = [at for at, block in enumerate(blocks) for _ in block.split("\n")]
            named = {block_of[int(n) - 1] for n in re.findall(r"(?m)^line (\d+):", str(error))}
            assert set() < named <= set(damaged), error
            # Everything was asked at once, so the rest of the night now gives its true result.
            for at in named:
                entries[at - 1] = whole[at - 1]
            found = won(FORMS[form](entries, with_net))
            outcomes.add("asked")
        else:
            outcomes.add("judged")
        assert found == true, [blocks[at] for at in damaged]
    assert outcomes == {"asked", "judged"}


@pytest.mark.parametrize("with_net", [False, True])
def test_a_trackers_total_stakes_are_never_taken_for_the_bets(with_net):
    form = sheet("Me,Dealer,Bet", lambda n, e: [[e.mine(), e.theirs, e.staked]])
    for seed in range(NIGHTS):
        blocks = form(night(seed), with_net)
        with pytest.raises(replay.ReplayError, match="staked=Bet"):
            won(blocks)
        assert won(blocks, columns="staked=Bet") == [entry.net for entry in night(seed)]
