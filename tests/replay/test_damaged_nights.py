"""Simulated nights in every documented form, whole and then damaged as people damage them.

A whole night must give its true result without a question. Wherever the text shows the damage, a
damaged night must give the true result too, or stop and name the damaged round's line.
"""

import csv
import io
import random
from copy import deepcopy
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from itertools import product

import pytest

import replay
from replay.rules import values_of
from tests.replay.croupier import AMERICAN, EUROPEAN, deal_boxes
from tests.replay.nights import is_priced, lines_named, read_night
from tests.replay.referee import points

NIGHTS = 10
ROUNDS = 40
TRIALS = 2  # Of each kind of damage in each form, both with and without the amounts won.


def rules_of(seed):
    return EUROPEAN if seed % 2 else AMERICAN


@dataclass
class Entry:
    """What somebody writes down of one box in one round."""

    hands: list
    moves: list
    """For each hand: double, surrender or nothing."""
    insured: bool
    dealer: list
    """All the boxes of a round share this list."""
    bet: int
    net: Decimal
    note: str = ""

    def mine(self, double="double", surrender="surrender", insurance="insurance", joiner="and"):
        words = {"double": double, "surrender": surrender, "": ""}
        hands = (" ".join([*h, words[m]]) for h, m in zip(self.hands, self.moves, strict=True))
        text = f"{f' {joiner} '.join(hands)} {self.word_for_tens} {insurance * self.insured}"
        return " ".join(text.split())

    @property
    def word_for_tens(self):
        return "split" if len(self.hands) > 1 and values_of(self.hands[0][:1]) == [10] else ""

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
def night(seed, most_boxes=1):
    """The entries of each round."""
    dice = random.Random(seed + 20)
    boxes_by_round = [dice.randint(1, most_boxes) for _ in range(ROUNDS)]
    rounds = []
    bet = 10
    for seats in deal_boxes(dice, rules_of(seed), boxes_by_round, sloppiness=0.35):
        if dice.random() < 0.2:
            bet = dice.choice([10, 15, 25, 50])
        dealer = as_written(seats[0].dealer)
        rounds.append([as_entry(seat, dealer, bet) for seat in seats])
    return rounds


def as_entry(seat, dealer, bet):
    hands = [as_written(hand.cards) for hand in seat.hands]
    moves = [hand.move for hand in seat.hands]
    return Entry(hands, moves, seat.insured, dealer, bet, Decimal(str(seat.gain)) * bet)


def as_written(cards):
    return [card.replace("T", "10") for card in cards]


def lines(write):
    """A form gives the lines or rows of each round. This one's `write` takes the only box."""
    return lines_of_boxes(lambda number, boxes, bet_above: write(number, boxes[0], bet_above))


def lines_of_boxes(write):
    def form(rounds, with_net):
        blocks = ["# Friday"]
        bet_above = None
        for number, boxes in enumerate(rounds, start=1):
            text = write(number, boxes, bet_above)
            if with_net:
                text += "".join(f" {entry.net:+}" for entry in boxes)
            notes = " ".join(entry.note for entry in boxes if entry.note)
            blocks.append(f"{text} # {notes}" if notes else text)
            bet_above = boxes[0].bet
        return blocks

    return form


def sheet(headings, write, delimiter=","):
    """Each box has its own rows. Under a first heading `Box`, they begin with its number."""

    def text(rows):
        file = io.StringIO()
        csv.writer(file, delimiter=delimiter).writerows(rows)
        return file.getvalue().replace("\r", "").rstrip("\n")

    def form(rounds, with_net):
        blocks = [text([["Friday"], [*headings.split(","), *["Net"] * with_net, "Notes"]])]
        for number, boxes in enumerate(rounds, start=1):
            rows = []
            for box, entry in enumerate(boxes, start=1):
                label = [box] if headings.startswith("Box") else []
                first, *rest = ([*label, *row] for row in write(number, entry))
                rows += [[*first, *[entry.net] * with_net, entry.note or ""], *rest]
            blocks.append(text(rows))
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
        [
            number,
            " ".join([*hand, move, entry.word_for_tens, "ins" * entry.insured]),
            entry.theirs,
            entry.bet,
        ]
        for hand, move in hands
    ]


def row_for_each_card(number, entry):
    mine = [entry.mine(insurance="")] if len(entry.hands) > 1 else entry.hands[0]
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
    "short": lines(lambda n, e, _: f"{n}) {e.mine('dd', 'sur', 'ins', '&')} v {e.theirs} ${e.bet}"),
    "bar": lines(lambda n, e, _: f"#{n} {e.mine('x2', 'surr')} | {e.theirs} bet {e.bet}"),
    "bare number": lines(lambda n, e, _: f"{n} {e.mine('dbl')} vs {e.theirs} bet {e.bet}"),
    "named": lines(lambda n, e, _: f"Hand {n}: Dealer: {e.theirs}  Me: {e.mine()} bet {e.bet}"),
    "two lines": lines(lambda n, e, _: f"Me: {e.mine()} bet {e.bet}\nDealer: {e.theirs}"),
    "standing bet": lines(
        lambda n, e, bet: f"bet {e.bet}\n" * (e.bet != bet) + f"{e.mine()} vs {e.theirs}"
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


def slashed(_, boxes, __):
    return f"{' / '.join(e.mine() for e in boxes)} vs {boxes[0].theirs} bet {boxes[0].bet}"


def line_for_each_box(_, boxes, __):
    mine = (f"Box {n}: {e.mine()} bet {e.bet}\n" for n, e in enumerate(boxes, start=1))
    return f"{''.join(mine)}Dealer: {boxes[0].theirs}"


FORMS_OF_BOXES = {
    "slashes": lines_of_boxes(slashed),
    "line for each box": lines_of_boxes(line_for_each_box),
    "row for each box": sheet(
        "Box,Round,Me,Dealer,Bet", lambda n, e: [[n, e.mine(), e.theirs, e.bet]]
    ),
    "row for each box's hand": sheet("Box,Round,Me,Dealer,Bet", row_for_each_hand),
}
each_form = pytest.mark.parametrize(
    "form, most_boxes",
    [
        *(pytest.param(form, 1, id=name) for name, form in FORMS.items()),
        *(pytest.param(form, 3, id=name) for name, form in FORMS_OF_BOXES.items()),
    ],
)


def counted(blocks, seed, **options):
    return read_night("\n".join(blocks), rules_of(seed).sign, **options)


def won(blocks, seed, **options):
    return [each.won for each in counted(blocks, seed, **options)]


def truly_won(rounds):
    return [sum(entry.net for entry in boxes) for boxes in rounds]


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
    entry.hands = [cards]
    entry.moves = [max(entry.moves)]
    return True


def dealers_card_left_out(entry, dice, with_net):
    """It always shows if it is the last, since the dealer then stops too early."""
    if len(entry.dealer) > 2 and not with_net:
        stops_early = points([card.replace("10", "T") for card in entry.dealer[:-1]]) < 17
        return stops_early and entry.dealer.pop()
    return with_net and entry.dealer.pop(dice.randrange(1, len(entry.dealer)))


def own_card_left_out(entry, dice, with_net):
    at = dice.randrange(len(entry.hands))
    shows = with_net or len(entry.hands[at]) == 2 or entry.moves[at] == "double"
    return shows and entry.hands[at].pop()


def sign_left_out(entry, dice, with_net):
    if not with_net or entry.net >= 0:
        return False
    entry.net = Unsigned(-entry.net)
    return True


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
    entries = [entry for seed in range(NIGHTS) for each in night(seed, 3) for entry in each]
    assert {"double", "surrender"} <= {move for entry in entries for move in entry.moves}
    assert {len(entry.hands) for entry in entries} >= {1, 2, 3}
    assert sum(entry.insured for entry in entries) > 5
    beaten = [e for e in entries if sorted(values_of(e.dealer)) == [1, 10] and e.net < -e.bet]
    assert beaten, "no dealer's Blackjack takes more than the first bet"


def box_as_read(box):
    hands = [(values_of(hand.cards), hand.doubled, hand.surrendered) for hand in box.hands]
    return hands, box.insured, box.bet


def box_as_dealt(entry):
    moves = zip(entry.hands, entry.moves, strict=True)
    hands = [(values_of(hand), move == "double", move == "surrender") for hand, move in moves]
    return hands, entry.insured, entry.bet


@each_form
def test_a_whole_night_is_read_as_played_without_a_question(form, most_boxes):
    for seed, with_net in product(range(NIGHTS), (False, True)):
        true = night(seed, most_boxes)
        found = counted(form(true, with_net), seed)
        assert all(is_priced(played, rules_of(seed).sign) for played in found)
        assert [played.won for played in found] == truly_won(true)
        for played, boxes in zip(found, true, strict=True):
            assert list(map(box_as_read, played.boxes)) == list(map(box_as_dealt, boxes))


def damage_three_rounds(rounds, damage, dice, with_net):
    """Give the numbers of the damaged rounds. Some damage shows only beside the amounts won."""
    damaged = set()
    for at in dice.sample(range(ROUNDS), ROUNDS):
        entry, *others = dice.sample(rounds[at], len(rounds[at]))
        # A remark on a whole line may well tell of another box's move.
        is_hidden = damage is move_in_a_note and any(e.insured or any(e.moves) for e in others)
        if len(damaged) < 3 and not is_hidden and damage(entry, dice, with_net):
            damaged.add(at + 1)
    return damaged


def rounds_named(error, blocks):
    round_of_line = [at for at, block in enumerate(blocks) for _ in block.split("\n")]
    messages = [line for line in str(error).split("\n") if line.startswith("line")]
    return {round_of_line[line - 1] for message in messages for line in lines_named(message)}


@each_form
def test_a_damaged_night_gives_its_true_result_or_names_every_damaged_line(form, most_boxes):
    dice = random.Random(form(night(0), False)[1])
    outcomes = set()
    for damage, with_net, _ in product(DAMAGE, (False, True), range(TRIALS)):
        seed = dice.randrange(NIGHTS)
        whole = night(seed, most_boxes)
        rounds = deepcopy(whole)
        damaged = damage_three_rounds(rounds, damage, dice, with_net)
        if not damaged:
            continue
        blocks = form(rounds, with_net)
        try:
            found = won(blocks, seed)
        except replay.ReplayError as error:
            named = rounds_named(error, blocks)
            assert set() < named <= damaged, error
            # Everything was asked at once, so the rest of the night now gives its true result.
            for at in named:
                rounds[at - 1] = whole[at - 1]
            found = won(form(rounds, with_net), seed)
            outcomes.add("asked")
        else:
            outcomes.add("judged")
        assert found == truly_won(whole), [blocks[at] for at in damaged]
    assert "asked" in outcomes


@pytest.mark.parametrize("with_net", [False, True])
@pytest.mark.parametrize(
    "form",
    [
        sheet("Me,Dealer,Bet", lambda n, e: [[e.mine(), e.theirs, e.staked]]),
        lines(lambda n, e, _: f"{e.mine()} vs {e.theirs} ${e.staked}"),
        lines(lambda n, e, _: f"{e.mine()} vs {e.theirs} bet {e.staked}"),
    ],
    ids=["sheet", "bare", "named"],
)
def test_a_trackers_total_stakes_are_never_taken_for_the_bets(form, with_net):
    for seed in range(NIGHTS):
        blocks = form(night(seed), with_net)
        with pytest.raises(replay.ReplayError, match="all that the round staked"):
            won(blocks, seed)
        assert won(blocks, seed, stakes="total") == truly_won(night(seed))


@pytest.mark.parametrize("form", [FORMS["vs"], FORMS["sheet"]], ids=["text", "sheet"])
@pytest.mark.parametrize("amounts", ["running", "paid"])
def test_a_trackers_totals_and_payouts_are_never_taken_for_the_results(form, amounts):
    for seed in range(NIGHTS):
        rounds = deepcopy(night(seed))
        so_far = 0
        for (entry,) in rounds:
            so_far += entry.net
            paid = entry.net + entry.staked + Decimal(entry.bet) / 2 * entry.insured
            entry.net = so_far if amounts == "running" else paid
        blocks = form(rounds, with_net=True)
        with pytest.raises(replay.ReplayError, match=f"give --amounts {amounts}"):
            won(blocks, seed)
        assert won(blocks, seed, amounts=amounts) == truly_won(night(seed))
