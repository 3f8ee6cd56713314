"""The money that a written round won or lost, at whatever table it was played.

We list every way in which the round can have ended, which is more than one only if a card is
unseen, and keep those that agree with the result written beside it. If they all pay the same, the
money is known. If the cards are flawed, only a written amount can settle the round. Any other round
raises a ReplayError that says what to write.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from protocol.cards import TWENTY_ONE
from replay.casino import HALF_BET, MOST_HANDS, SIX_TO_FIVE, TENTHS, THREE_TO_TWO
from replay.errors import ReplayError, quoted
from replay.money import Money, difference, in_cents, pretty, share, signed, total
from replay.played import PlayedHand, PlayedRound, Ranks
from replay.rules import BUST, DEALER_STANDS, UNSEEN, hand_score, is_blackjack, values_of
from replay.showdowns import BLACKJACK, Showdown, showdowns_of
from replay.written import Kind, Part, Word, WrittenRound

_SIGNS: dict[Kind, int] = {"win": 1, "push": 0, "loss": -1}
_MOST_BETS = 2 * MOST_HANDS + Fraction(HALF_BET, TENTHS)  # That a round can win or lose.


class NoBet(ReplayError):
    """The round names no bet, and there is no usual one."""


def settle(written: WrittenRound, usual_bet: Money | None, pays: int) -> PlayedRound:
    """Find a round's money. A Blackjack `pays` so many tenths of a bet, unless said to differ."""
    written = _with_blackjacks(written)
    doubled, surrendered = _made_by(written, "double", 3), _made_by(written, "surrender", 2)
    hands = tuple(
        PlayedHand(hand.cards, at in doubled, at in surrendered)
        for at, hand in enumerate(written.hands)
    )
    insured = bool(written.said("insurance", "even_money"))
    bet, amount = _bet(written, hands, usual_bet), _amount(written)
    played = PlayedRound(written.line, hands, _dealers_hand(written.dealer.cards), insured, bet)
    if flaw := next(_flaws(written, played), ""):
        return _at_the_amount(written, played, amount, flaw)
    if written.said("even_money"):  # It is the same as insuring a Blackjack that pays 3 to 2.
        pays = THREE_TO_TWO
    ends = _ends(written, played, pays)
    if ends and not amount:
        return _ended(written, played, ends, pays)
    if amount and (explained := _explained(written, played, amount, pays)):
        return explained
    told = " ".join(w.text for w in written.said(*_SIGNS, "blackjack", "bust", "dealer_bust"))
    gains = sorted({share(bet, end.gain, TENTHS) for end in showdowns_of(played, pays)})
    flaw = (
        f"it says {quoted(amount.text if amount and ends else told)}, but at a bet of"
        f" {pretty(bet)} its cards give {' or '.join(map(signed, gains))}"
    )
    # Without a sign, it may be a payout that includes the stake, or a loss that lacks its minus.
    lacks_a_minus = amount and "+" not in amount.text and min(gains) == -amount.value < 0
    is_sure = written.said("net") and not lacks_a_minus
    return _at_the_amount(written, played, amount if is_sure else None, flaw)


def _with_blackjacks(written: WrittenRound) -> WrittenRound:
    """Fill in the cards that a `BJ` stands for. After a whole round it may be of either hand."""

    def filled(hand: Part, other: Part) -> Part:
        cards = tuple(card for card in hand.cards if card != UNSEEN)
        if hand.says("blackjack") and len(cards) < 2 and not is_blackjack(other.cards):
            for whole in (*cards, "A", "10")[:2], (*cards, "10"):
                if is_blackjack(whole):
                    return Part(whole, hand.words)
        return hand

    if not written.said("blackjack"):
        return written
    first, *rest = written.hands
    hands = (filled(first, Part()), *rest)
    return written._replace(hands=hands, dealer=filled(written.dealer, first))


def _made_by(written: WrittenRound, move: Kind, size: int) -> list[int]:
    """Find the hands that made a move. One said of no hand is of the only hand of `size` cards."""
    hands = written.hands
    beside = [at for at, hand in enumerate(hands) if hand.says(move)]
    if beside or not written.dealer.says(move):
        return beside
    fitting = [at for at, hand in enumerate(hands) if len(hands) == 1 or len(hand.cards) == size]
    return fitting if len(fitting) == 1 else []


def _dealers_hand(cards: Ranks) -> Ranks:
    """Add an unseen card wherever the dealer must have had one more."""
    if len(cards) > 1 and UNSEEN not in cards and hand_score(cards)[0] < DEALER_STANDS:
        return (*cards, UNSEEN)
    return cards + (UNSEEN,) * (2 - len(cards))


def _bet(written: WrittenRound, hands: Sequence[PlayedHand], usual: Money | None) -> Money:
    bets = {word.value for word in written.said("bet")}
    if not bets and (staked := written.said("staked")):
        if len(staked) > 1 and len(hands) > 1:
            raise ReplayError("write all that a split staked on just one of its rows.")
        stakes = sum(hand.stake for hand in hands)
        bets = {in_cents([(word.value, 1 / stakes)]) for word in staked}
        if share(min(bets), stakes, 1) != staked[0].value:
            raise ReplayError(f"{quoted(staked[0].text)} is not {stakes} equal bets. Correct it.")
    bets = bets or {word.value for word in written.said("standing_bet")}
    if len(bets) > 1 or 0 in bets:
        raise ReplayError(
            "a round needs one bet, more than 0. Give it as it was before any double, and write"
            " a result with its sign, like +25."
        )
    if bets:
        return bets.pop()
    if any(word.value != usual for word in written.said("bet_above")):
        raise ReplayError("this row has no bet, and the one above is not --bet. Fill it in.")
    if usual is None:
        raise NoBet
    return usual


def _amount(written: WrittenRound) -> Word | None:
    """Find the money that the round is said to have won, or lost if it is negative."""
    if not (amounts := written.said("net", "amount")):
        return None
    if len(amounts) == len(written.hands) > 1 and not written.dealer.says(amounts[-1].kind):
        text = " ".join(word.text for word in amounts)
        return Word("amount", text, total(word.value for word in amounts))
    is_a_loss = {word.kind for word in written.said(*_SIGNS)} == {"loss"}
    values = {
        difference(0, word.value) if is_a_loss and word.kind == "amount" else word.value
        for word in amounts
    }
    if len(values) > 1:
        raise ReplayError("this round has more than one result. Keep one amount, like +25.")
    return amounts[0]._replace(value=values.pop())


def _flaws(written: WrittenRound, played: PlayedRound) -> Iterator[str]:
    """Give each reason why the cards cannot be those of a whole round."""
    hands, dealer = played.hands, played.dealer
    for word in written.said("wrong_sum"):
        yield f"the cards do not add up to {quoted(word.text)}"
    if len(hands) == 1 and written.said("split"):
        yield "the split's hands are not written out, like 8 3 10 and 8 K"
    if any(len(hand.cards) < 2 for hand in hands):
        yield "a hand of yours needs two cards or more, not their sum"
    if len(set(values_of([hand.cards[0] for hand in hands]))) > 1:
        yield "each hand of a split must begin with its card of the pair"
    if sum(UNSEEN in hand.cards for hand in hands) > 2:
        yield "too many of your cards are unseen"
    unplaced = sum(word.kind in ("double", "surrender") for word in written.dealer.words)
    may_be_another = any(len(hand.cards) == 3 and not hand.doubled for hand in hands)
    placed = sum(hand.doubled or hand.surrendered for hand in hands)
    if unplaced > placed and (may_be_another or not placed):
        yield "a double or surrender in a split must follow its own hand"
    if played.insured and dealer[0] not in ("A", UNSEEN):
        yield "insurance needs an ace face up, which is the dealer's first card"
    if written.said("even_money") and not played.has_blackjack:
        yield "even money needs a Blackjack"
    # A column of insurance or of doubles may hold a count, the stake, or what it won.
    for word in written.said("insurance"):
        if abs(word.value) not in (0, 1, share(played.bet, 1, 2), played.bet):
            yield f"insurance is half the bet, not {pretty(word.value)}"
    for word in written.said("double"):
        if word.value not in (0, 1, 2, played.bet, share(played.bet, 2, 1)):
            yield f"a double adds a whole bet, not {pretty(word.value)}"
    for hand in hands:
        if len(hands) == 1 and is_blackjack(hand.cards[:2]) and hand != PlayedHand(hand.cards[:2]):
            yield "you have no move after a Blackjack"
        if hand.doubled and (len(hand.cards) != 3 or hand.surrendered):
            yield "a double takes exactly one card, written in your hand: 6 5 9 double"
        if UNSEEN not in hand.cards and (points := hand_score(hand.cards[:-1])[0]) > TWENTY_ONE:
            yield f"you drew on {points}"
    if len(written.said("hit")) > sum(len(hand.cards) - 2 for hand in hands):
        yield "the card of a hit is not in your hand"
    for held in range(2, len(dealer)):
        points, soft = hand_score(dealer[:held])
        if UNSEEN not in dealer[:held] and points >= DEALER_STANDS + soft:
            yield f"the dealer drew on {'soft ' if soft else ''}{points}"
    if is_blackjack(dealer) and (len(hands) > 1 or hands[0].doubled or hands[0].surrendered):
        yield "tables differ on what this move costs when the dealer then shows a Blackjack"


def _ends(written: WrittenRound, played: PlayedRound, pays: int) -> list[Showdown]:
    """List the endings that agree with the words for the result, such as `win` and `bust`."""
    signs = [_SIGNS[word.kind] for word in written.said(*_SIGNS)]
    claims = written.said("bust", "dealer_bust", "blackjack")
    if not signs and not claims:
        return showdowns_of(played, pays)
    # A "bust" may be the dealer's, unless it may as well stand for a card left out of your hand.
    dealer = written.dealer
    of_either = dealer.says("bust") and dealer.cards == played.dealer

    def agrees(end: Showdown) -> bool:
        of_each_hand = signs == list(map(_sign, end.gains))
        of_the_round = set(signs) <= {_sign(sum(end.gains)), _sign(end.gain)}
        is_true = {
            "bust": BUST in end.totals or (of_either and end.dealer == BUST),
            "dealer_bust": end.dealer == BUST,
            "blackjack": end.dealer == BLACKJACK
            or any(is_blackjack(h.cards) for h in played.hands),
        }
        return (of_each_hand or of_the_round) and all(is_true[word.kind] for word in claims)

    return list(filter(agrees, showdowns_of(played, pays)))


def _explained(
    written: WrittenRound, played: PlayedRound, amount: Word, pays: int
) -> PlayedRound | None:
    """Find how the cards give this amount, which may be in money or in bets."""

    def paying(reading: PlayedRound, pays: int) -> list[Showdown]:
        ends = _ends(written, reading, pays)
        in_money = [end for end in ends if share(played.bet, end.gain, TENTHS) == amount.value]
        return in_money or [end for end in ends if share(1, end.gain, TENTHS) == amount.value]

    # Neither what a Blackjack pays nor insurance shows in the cards, but each does in the amount.
    readings = [(played, pays), (played, SIX_TO_FIVE), (played, THREE_TO_TWO)]
    if played.dealer[0] == "A":
        readings.append((played._replace(insured=True), pays))
    for reading, paid in readings:
        if ends := paying(reading, paid):
            return _ended(written, reading, ends, paid)
    if played.insured and paying(played._replace(insured=False), pays):
        raise ReplayError(f"{quoted(amount.text)} leaves out the insurance. Count that in.")
    first, *others = played.hands
    doubled = played._replace(hands=(PlayedHand(first.cards, doubled=True),))
    if not others and len(first.cards) == 3 and paying(doubled, pays):
        raise ReplayError(
            f"{quoted(amount.text)} is twice the bet. Write double after your hand if you doubled,"
            " or else correct the bet."
        )
    return None


def _ended(
    written: WrittenRound, played: PlayedRound, ends: Sequence[Showdown], pays: int
) -> PlayedRound:
    if len({end.gain for end in ends}) > 1:
        raise ReplayError(
            "who won hangs on a card that is not written. Add it, or add the result: win, push,"
            " loss, or an amount like -25."
        )
    had_blackjack = all(end.dealer == BLACKJACK for end in ends)
    dealer_played = hides_a_move = False
    for at, hand in enumerate(played.hands):
        is_bust = all(end.totals[at] == BUST for end in ends)
        dealer_played |= not (is_bust or hand.surrendered or played.has_blackjack)
        # No move follows the card of a double or of a bust.
        hides_a_move |= UNSEEN in (hand.cards[:-1] if is_bust or hand.doubled else hand.cards)
    # A dealer who stopped on two cards lacks a card, or else you do, because you hit and bust.
    is_short = dealer_played and len(written.dealer.cards) == 2 < len(played.dealer)
    may_have_bust = ends[0].gain < 0 and min(ends[0].totals) < DEALER_STANDS
    return played._replace(
        dealer=played.dealer if dealer_played else played.dealer[:2],
        won=share(played.bet, ends[0].gain, TENTHS),
        blackjack_paid=pays if played.has_blackjack and not had_blackjack else 0,
        dealer_had_blackjack=had_blackjack,
        dealer_played=dealer_played,
        hides_a_move=hides_a_move,
        flaw="a card is left out, and may be yours" if is_short and may_have_bust else "",
    )


def _at_the_amount(
    written: WrittenRound, played: PlayedRound, amount: Word | None, flaw: str
) -> PlayedRound:
    """Count a round whose cards do not give its money, at the amount written beside it."""
    if not amount:
        raise ReplayError(
            f"{flaw}. Correct it, with ? for a card that you missed, or write the money won or"
            " lost, like +20 or -20."
        )
    size = abs(Fraction(amount.value))
    bets = size / Fraction(played.bet)
    may_be_in_bets = size <= _MOST_BETS and (2 * bets).denominator > 1
    signs = {_SIGNS[word.kind] for word in written.said(*_SIGNS)}
    is_contradicted = len(signs) == 1 and _sign(amount.value) not in signs
    is_one_hands = len(written.hands) > 1 and any(hand.says("net") for hand in written.hands)
    if bets > _MOST_BETS or may_be_in_bets or is_contradicted or is_one_hands:
        raise ReplayError(f"{flaw}. Correct the cards, the bet or the result.")
    return played._replace(won=amount.value, flaw=flaw)


def _sign(amount: Money) -> int:
    return (amount > 0) - (amount < 0)
