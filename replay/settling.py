"""The money that a written round won or lost, at whatever table it was played.

We list every way in which the round can have ended, which is more than one only if a card is
unseen, and keep those that agree with the result written beside it. If they all pay the same, the
money is known. If the cards are flawed, only a written amount can settle the round. Any other round
raises a ReplayError that says what to write.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from protocol.cards import TWENTY_ONE, VALUES, add_value
from replay.casino import HALF_BET, MOST_HANDS, SIX_TO_FIVE, TENTHS, THREE_TO_TWO
from replay.errors import ReplayError, quoted
from replay.money import Money, difference, in_cents, pretty, share, signed, total
from replay.rounds import Hand, Kind, Part, PlayedRound, Word, WrittenRound
from replay.rules import (
    BUST,
    DEALER_STANDS,
    UNSEEN,
    Ranks,
    against_dealer,
    hand_score,
    is_blackjack,
    values_of,
)

_SIGNS: dict[Kind, int] = {"win": 1, "push": 0, "loss": -1}
_RESULTS: tuple[Kind, ...] = (*_SIGNS, "blackjack", "bust", "dealer_bust")
_MOST_BETS = 2 * MOST_HANDS + Fraction(HALF_BET, TENTHS)  # That a round can win or lose.
_BLACKJACK = 0  # In place of the dealer's final sum.


class _Ending(NamedTuple):
    """One way in which a round can have ended. Gains are in tenths of a bet."""

    totals: tuple[int, ...]
    dealer: int
    gains: list[int]
    """Of each hand."""
    gain: int
    """Of the round, with any insurance."""


def settle(written: WrittenRound, blackjack_pays: int) -> PlayedRound:
    """Find a round's money. `blackjack_pays` is the table's, which a written amount may correct."""
    played, amount = _as_played(written, blackjack_pays), _amount(written)
    if flaw := next(_flaws_in_words(played), "") or _flaw_in_cards(played):
        return _at_the_amount(played, amount, flaw)
    ends = _endings_as_told(played)
    if ends and not amount:
        return _ended(played, ends)
    if amount and (explained := _explained(played, amount)):
        return explained
    told = amount.text if amount and ends else " ".join(w.text for w in written.said(*_RESULTS))
    gains = sorted({share(played.bet, end.gain, TENTHS) for end in _endings(played)})
    flaw = (
        f"it says {quoted(told)}, but at a bet of {pretty(played.bet)} its cards give"
        f" {' or '.join(map(signed, gains))}"
    )
    # Without a sign, it may be a payout that includes the stake, or a loss that lacks its minus.
    lacks_a_minus = amount and "+" not in amount.text and min(gains) == -amount.value < 0
    is_sure = "net" in written.kinds and not lacks_a_minus
    return _at_the_amount(played, amount if is_sure else None, flaw)


def _as_played(written: WrittenRound, pays: int) -> PlayedRound:
    """Work out the hands and the bet, with an unseen card wherever the dealer must have had one."""
    mine, theirs = [hand.cards for hand in written.hands], written.dealer.cards
    if "blackjack" in written.kinds:
        # After a whole round, a BJ may be of either hand.
        theirs = theirs if is_blackjack(mine[0]) else _with_blackjack(written.dealer)
        mine[0] = _with_blackjack(written.hands[0])
    if len(theirs) > 1 and UNSEEN not in theirs and hand_score(theirs)[0] < DEALER_STANDS:
        theirs += (UNSEEN,)
    theirs += (UNSEEN,) * (2 - len(theirs))
    doubled, surrendered = _made_by(written, "double", 3), _made_by(written, "surrender", 2)
    hands = tuple(Hand(cards, at in doubled, at in surrendered) for at, cards in enumerate(mine))
    if "even_money" in written.kinds:  # It is the same as insuring a Blackjack that pays 3 to 2.
        pays = THREE_TO_TWO
    insured = bool(written.said("insurance", "even_money"))
    return PlayedRound(written, hands, theirs, insured, _bet(written, hands), pays)


def _with_blackjack(hand: Part) -> Ranks:
    """Fill in any cards that a `BJ` stands for."""
    seen = tuple(card for card in hand.cards if card != UNSEEN)
    if hand.says("blackjack") and len(seen) < 2:
        return next(filter(is_blackjack, [(*seen, "A", "10")[:2], (*seen, "10")]), hand.cards)
    return hand.cards


def _made_by(written: WrittenRound, move: Kind, size: int) -> list[int]:
    """Find the hands that made a move. One said of no hand is of the only hand of `size` cards."""
    if move not in written.kinds:
        return []
    hands = written.hands
    beside = [at for at, hand in enumerate(hands) if hand.says(move)]
    fitting = [at for at, hand in enumerate(hands) if len(hands) == 1 or len(hand.cards) == size]
    return beside or (fitting if len(fitting) == 1 else [])


def _bet(written: WrittenRound, hands: Sequence[Hand]) -> Money:
    bets = {word.value for word in written.said("bet")}
    if not bets and (staked := written.said("staked")):
        if len(staked) > 1 and len(hands) > 1:
            raise ReplayError("write all that a split staked on just one of its rows.")
        stakes = sum(hand.stake for hand in hands)
        bets = {in_cents([(word.value, 1 / stakes)]) for word in staked}
        if share(min(bets), stakes, 1) != staked[0].value:
            raise ReplayError(f"{quoted(staked[0].text)} is not {stakes} equal bets. Correct it.")
    bet = bets.pop() if bets else written.usual_bet
    if bets or not bet:
        raise ReplayError(
            "a round needs one bet, more than 0. Give it as it was before any double, and write"
            " a result with its sign, like +25."
        )
    return bet


def _amount(written: WrittenRound) -> Word | None:
    """Find the money that the round is said to have won, or lost if it is negative."""
    if not (amounts := written.said("net", "amount")):
        return None
    if len(amounts) == len(written.hands) > 1 and not written.dealer.says(amounts[-1].kind):
        text = " ".join(word.text for word in amounts)
        return Word("amount", text, total(word.value for word in amounts))
    is_a_loss = written.kinds & _SIGNS.keys() == {"loss"}
    values = {
        difference(0, word.value) if is_a_loss and word.kind == "amount" else word.value
        for word in amounts
    }
    if len(values) > 1:
        raise ReplayError("this round has more than one result. Keep one amount, like +25.")
    return amounts[0]._replace(value=values.pop())


def _flaws_in_words(played: PlayedRound) -> Iterator[str]:
    """Give each reason why a word of the round does not fit its cards."""
    written, hands, bet = played.written, played.hands, played.bet
    for kind, text, value in written.words:
        if kind == "wrong_sum":
            yield f"the cards do not add up to {quoted(text)}"
        if kind == "split" and len(hands) == 1:
            yield "the split's hands are not written out, like 8 3 10 and 8 K"
        if kind in ("insurance", "even_money") and played.dealer[0] not in ("A", UNSEEN):
            yield "insurance needs an ace face up, which is the dealer's first card"
        if kind == "even_money" and not played.has_blackjack:
            yield "even money needs a Blackjack"
        # A column of insurance or of doubles may hold a count, the stake, or what it won.
        if kind == "insurance" and abs(value) not in (0, 1, share(bet, 1, 2), bet):
            yield f"insurance is half the bet, not {pretty(value)}"
        if kind == "double" and value not in (0, 1, 2, bet, share(bet, 2, 1)):
            yield f"a double adds a whole bet, not {pretty(value)}"
        if kind == "hit" and len(written.said("hit")) > sum(len(h.cards[2:]) for h in hands):
            yield "the card of a hit is not in your hand"
    if len(hands) > 1:
        unplaced = sum(word.kind in ("double", "surrender") for word in written.dealer.words)
        may_be_another = any(len(hand.cards) == 3 and not hand.doubled for hand in hands)
        placed = sum(hand.doubled or hand.surrendered for hand in hands)
        if unplaced > placed and (may_be_another or not placed):
            yield "a double or surrender in a split must follow its own hand"


def _flaw_in_cards(played: PlayedRound) -> str:
    """Say why the cards cannot be those of a whole round, if they cannot."""
    hands, dealer = played.hands, played.dealer
    if flaw := _flaw_in_hands(hands):
        return flaw
    for held in range(2, len(dealer)):
        points, soft = hand_score(dealer[:held])
        if UNSEEN not in dealer[:held] and points >= DEALER_STANDS + soft:
            return f"the dealer drew on {'soft ' if soft else ''}{points}"
    if is_blackjack(dealer) and hands != (Hand(hands[0].cards),):
        return "tables differ on what this move costs when the dealer then shows a Blackjack"
    return ""


@lru_cache(maxsize=2**14)  # A night holds the same few hands many times over.
def _flaw_in_hands(hands: tuple[Hand, ...]) -> str:
    if any(len(hand.cards) < 2 for hand in hands):
        return "a hand of yours needs two cards or more, not their sum"
    if len(set(values_of([hand.cards[0] for hand in hands]))) > 1:
        return "each hand of a split must begin with its card of the pair"
    if sum(UNSEEN in hand.cards for hand in hands) > 2:
        return "too many of your cards are unseen"
    for hand in hands:
        if len(hands) == 1 and is_blackjack(hand.cards[:2]) and hand != Hand(hand.cards[:2]):
            return "you have no move after a Blackjack"
        if hand.doubled and (len(hand.cards) != 3 or hand.surrendered):
            return "a double takes exactly one card, written in your hand: 6 5 9 double"
        if UNSEEN not in hand.cards and (points := hand_score(hand.cards[:-1])[0]) > TWENTY_ONE:
            return f"you drew on {points}"
    return ""


def _endings(played: PlayedRound) -> list[_Ending]:
    """List every ending that the seen cards allow."""
    found = []
    for totals, end in product(_possible_totals(played.hands), _dealers_ends(played)):
        if played.has_blackjack:
            gains = [0 if end == _BLACKJACK else played.blackjack_pays]
        else:
            gains = [_gain(hand, totals[at], end) for at, hand in enumerate(played.hands)]
        insurance = (TENTHS if end == _BLACKJACK else -HALF_BET) if played.insured else 0
        found.append(_Ending(totals, end, gains, sum(gains) + insurance))
    return found


@lru_cache(maxsize=2**14)
def _possible_totals(hands: tuple[Hand, ...]) -> list[tuple[int, ...]]:
    """List the sums that the hands can have, with any below 17 as 16 and any bust as BUST."""
    totals = []
    for hand in hands:
        scores = {hand_score(hand.cards)}
        for _ in range(hand.cards.count(UNSEEN)):
            scores = {add_value(*score, value) for score in scores for value in VALUES}
        totals.append({min(max(points, DEALER_STANDS - 1), BUST) for points, _ in scores})
    return list(product(*totals))


def _dealers_ends(played: PlayedRound) -> list[int]:
    """List the dealer's possible final sums. A `?` there stands for any number of cards."""
    hands, dealer = played.hands, played.dealer
    if UNSEEN not in dealer:
        return [_BLACKJACK if is_blackjack(dealer) else min(hand_score(dealer)[0], BUST)]
    ends = list(range(DEALER_STANDS, BUST + 1))
    # A Blackjack would have ended the round at once. Against most hands it pays as 21 does.
    no_move = hands == (Hand(hands[0].cards[:2]),)
    may_be_one = len(dealer) == 2 and hand_score(dealer)[0] in (0, 10, 11)
    if no_move and may_be_one and (played.insured or played.has_blackjack):
        ends.append(_BLACKJACK)
    return ends


def _gain(hand: Hand, points: int, dealer: int) -> int:
    if hand.surrendered:
        return -HALF_BET
    if dealer == _BLACKJACK:
        return -TENTHS
    return TENTHS * hand.stake * against_dealer(points, dealer)


def _endings_as_told(played: PlayedRound) -> list[_Ending]:
    """List the endings that agree with the words for the result, such as `win` and `bust`."""
    if not (told := played.written.said(*_RESULTS)):
        return _endings(played)
    signs = [_SIGNS[word.kind] for word in told if word.kind in _SIGNS]
    # A "bust" may be the dealer's, unless it may as well stand for a card left out of your hand.
    of_either = played.written.dealer.says("bust") and played.written.dealer.cards == played.dealer
    any_blackjack = any(is_blackjack(hand.cards) for hand in played.hands)

    def agrees(end: _Ending) -> bool:
        of_each_hand = signs == list(map(_sign, end.gains))
        of_the_round = set(signs) <= {_sign(sum(end.gains)), _sign(end.gain)}
        is_true = {
            "bust": BUST in end.totals or (of_either and end.dealer == BUST),
            "dealer_bust": end.dealer == BUST,
            "blackjack": end.dealer == _BLACKJACK or any_blackjack,
        }
        return all(is_true.get(word.kind, of_each_hand or of_the_round) for word in told)

    return list(filter(agrees, _endings(played)))


def _explained(played: PlayedRound, amount: Word) -> PlayedRound | None:
    """Find how the cards give this amount, which may be in money or in bets."""

    def paying(reading: PlayedRound) -> list[_Ending]:
        ends = _endings_as_told(reading)
        in_money = [end for end in ends if share(played.bet, end.gain, TENTHS) == amount.value]
        return in_money or [end for end in ends if share(1, end.gain, TENTHS) == amount.value]

    # Neither what a Blackjack pays nor insurance shows in the cards, but each does in the amount.
    readings = [played]
    if played.has_blackjack:
        readings += [replace(played, blackjack_pays=pays) for pays in (SIX_TO_FIVE, THREE_TO_TWO)]
    if played.dealer[0] == "A":
        readings.append(replace(played, insured=True))
    for reading in readings:
        if ends := paying(reading):
            return _ended(reading, ends)
    if played.insured and paying(replace(played, insured=False)):
        raise ReplayError(f"{quoted(amount.text)} leaves out the insurance. Count that in.")
    first, *others = played.hands
    doubled = replace(played, hands=(Hand(first.cards, doubled=True),))
    if not others and len(first.cards) == 3 and paying(doubled):
        raise ReplayError(
            f"{quoted(amount.text)} is twice the bet. Write double after your hand if you doubled,"
            " or else correct the bet."
        )
    return None


def _ended(played: PlayedRound, ends: Sequence[_Ending]) -> PlayedRound:
    """Count a round that had one of these endings, and note what they have in common."""
    end, *others = ends
    if any(other.gain != end.gain for other in others):
        raise ReplayError(
            "who won hangs on a card that is not written. Add it, or add the result: win, push,"
            " loss, or an amount like -25."
        )
    played.won = share(played.bet, end.gain, TENTHS)
    played.dealer_had_blackjack = end.dealer == _BLACKJACK and all(
        other.dealer == _BLACKJACK for other in others
    )
    for at, hand in enumerate(played.hands):
        is_bust = end.totals[at] == BUST and all(other.totals[at] == BUST for other in others)
        played.dealer_played |= not (is_bust or hand.surrendered or played.has_blackjack)
        # No move follows the card of a double or of a bust.
        played.hides_a_move |= UNSEEN in hand.cards[: -1 if is_bust or hand.doubled else None]
    if not played.dealer_played:
        played.dealer = played.dealer[:2]
    # A dealer who stopped on two cards lacks a card, or else you do, because you hit and bust.
    is_short = len(played.written.dealer.cards) == 2 < len(played.dealer)
    if is_short and end.gain < 0 and min(end.totals) < DEALER_STANDS:
        played.flaw = "a card is left out, and may be yours"
    return played


def _at_the_amount(played: PlayedRound, amount: Word | None, flaw: str) -> PlayedRound:
    """Count a round whose cards do not give its money, at the amount written beside it."""
    if not amount:
        raise ReplayError(
            f"{flaw}. Correct it, with ? for a card that you missed, or write the money won or"
            " lost, like +20 or -20."
        )
    size = abs(Fraction(amount.value))
    bets = size / Fraction(played.bet)
    may_be_in_bets = size <= _MOST_BETS and (2 * bets).denominator > 1
    signs = {_SIGNS[word.kind] for word in played.written.said(*_SIGNS)}
    is_contradicted = len(signs) == 1 and _sign(amount.value) not in signs
    is_one_hands = len(played.hands) > 1 and any(hand.says("net") for hand in played.written.hands)
    if bets > _MOST_BETS or may_be_in_bets or is_contradicted or is_one_hands:
        raise ReplayError(f"{flaw}. Correct the cards, the bet or the result.")
    return replace(played, won=amount.value, flaw=flaw)


def _sign(amount: Money) -> int:
    return (amount > 0) - (amount < 0)
