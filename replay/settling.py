"""The money that a written round won or lost, at whatever table it was played.

We list every way in which the round can have ended, which is more than one only if a card is
unseen. Then we keep those that agree with the results written beside it. If they all pay the same,
the money is known.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from protocol.cards import TWENTY_ONE
from replay.casino import HALF_BET, MOST_HANDS, SIX_TO_FIVE, TENTHS, THREE_TO_TWO
from replay.errors import at_line, quoted
from replay.money import Money, in_cents, pretty, share
from replay.played import PlayedHand, PlayedRound, Ranks
from replay.rules import BUST, DEALER_STANDS, UNSEEN, hand_score, is_blackjack
from replay.showdowns import BLACKJACK, Showdown, possible_totals, showdowns_of
from replay.written import Kind, Mark, Part, WrittenRound

_SIGNS = {"win": 1, "push": 0, "loss": -1}
_AMOUNTS = ("net", "amount")
_CLAIMS = frozenset({*_SIGNS, *_AMOUNTS, "blackjack", "bust", "dealer_bust"})
_LARGEST_GAIN = 2 * MOST_HANDS * TENTHS + HALF_BET


class Unsettled(Exception):
    """The round's money is unknown, or the round contradicts itself. It carries the reason."""


class CutShort(Unsettled):
    """Cards are missing from the round's end."""


class _Claim(NamedTuple):
    """A written result."""

    mark: Mark
    hand: int | None
    """The hand that it stands beside. It may still speak of the whole round."""


def settle(
    written: WrittenRound, usual_bet: Money | None, pays: int, notes: list[str]
) -> PlayedRound:
    """Raises Unsettled. A Blackjack `pays` so many tenths of a bet, unless it is said to differ."""
    marks = written.all_marks
    said = {mark.kind: mark for mark in marks}
    if wrong := said.get("total"):
        raise Unsettled(f"the cards do not add up to {quoted(wrong.text)}")
    if "blackjack" in said:
        written = _with_blackjacks(written)
    if "split" not in said:
        _check_the_deal(written)
    hands = _hands(written, said)
    dealer = _dealers_hand(written.dealer.cards)
    bet = _bet(written.line, marks, hands, usual_bet)
    insured = "insurance" in said or "even_money" in said
    if insured:
        _check_the_insurance(marks, dealer, bet)
    played = PlayedRound(written.line, hands, dealer, insured, bet)
    claims = [] if _CLAIMS.isdisjoint(said) else _claims(written)
    if why := _why_the_cards_cannot_settle(played, "split" in said):
        return played._replace(gain=_gain_as_told(claims, bet, why), hidden=why)
    if "even_money" in said:  # It is the same as insuring a Blackjack that pays 3 to 2.
        pays = THREE_TO_TWO
    settled = _settled(played, claims, pays)
    if settled.hands != hands:
        notes.append(
            f"line {played.line}: twice the bet changed hands, so this was read as a double."
        )
    return settled


def _with_blackjacks(written: WrittenRound) -> WrittenRound:
    """`BJ` may stand for the cards. After a whole round it may speak of either hand."""

    def filled(hand: Part, other: Part) -> Part:
        cards = tuple(card for card in hand.cards if card != UNSEEN)
        said = any(mark.kind == "blackjack" for mark in hand.marks)
        if said and len(cards) < 2 and not (cards and is_blackjack(other.cards)):
            for guess in (*cards, "A", "10")[:2], (*cards, "10"):
                if is_blackjack(guess):
                    return Part(guess, hand.marks)
        return hand

    first, *rest = written.hands
    hands = (filled(first, written.dealer), *rest)
    return written._replace(hands=hands, dealer=filled(written.dealer, first))


def _check_the_deal(written: WrittenRound) -> None:
    player, dealer = written.hands[0].cards, written.dealer.cards
    if written.may_be_cut_short:
        dealt = min(len(player), len(dealer))
        if dealt == 0 or (dealt == 1 and hand_score(player)[0] <= TWENTY_ONE):
            raise CutShort("the deal is unfinished")
    if len(player) == 1 and dealer:
        raise at_line(
            written.line,
            "this round gives you only one card. Write your whole hand, not its sum, and keep it"
            " within one round, like 10 8 vs K Q.",
        )


def _hands(written: WrittenRound, said: Collection[Kind]) -> tuple[PlayedHand, ...]:
    doubled = _hands_marked(written, "double", size=3) if "double" in said else ()
    surrendered = _hands_marked(written, "surrender", size=2) if "surrender" in said else ()
    hands = [
        PlayedHand(part.cards, at in doubled, at in surrendered)
        for at, part in enumerate(written.hands)
    ]
    if len(hands) == 1 and (len(hands[0].cards) < 2 or "split" in said):
        return tuple(hands)  # Its cards are not all there, so there is nothing to check.
    for hand in hands:
        _check_the_hand(hand, len(hands) > 1)
    if "hit" in said:
        mine = [mark for part in written.hands for mark in part.marks] + list(written.marks)
        if sum(mark.kind == "hit" for mark in mine) > sum(len(hand.cards) - 2 for hand in hands):
            raise Unsettled("a hit is marked, but its card is not in your hand")
    return tuple(hands)


def _hands_marked(written: WrittenRound, kind: Kind, size: int) -> list[int]:
    """A mark that stands beside no hand is for the only one that has `size` cards."""
    hands = written.hands
    marked = [at for at, hand in enumerate(hands) if any(m.kind == kind for m in hand.marks)]
    if marked:
        return marked
    fitting = [at for at, hand in enumerate(hands) if len(hands) == 1 or len(hand.cards) == size]
    if len(fitting) != 1:
        raise Unsettled(f"which hand is the {kind} for? Write it straight after that hand")
    return fitting


@lru_cache(maxsize=2**14)  # A night holds the same few hands many times over.
def _check_the_hand(hand: PlayedHand, is_split: bool) -> None:
    if not is_split and is_blackjack(hand.cards[:2]) and hand != PlayedHand(hand.cards[:2]):
        raise Unsettled("you have no move after a Blackjack")
    if hand.doubled and (len(hand.cards) != 3 or hand.surrendered):
        raise Unsettled("a double takes exactly one card, written in your hand: 6 5 9 double")
    if UNSEEN not in hand.cards and (total := hand_score(hand.cards[:-1])[0]) > TWENTY_ONE:
        raise Unsettled(f"you drew on {total}")


@lru_cache(maxsize=2**14)
def _dealers_hand(dealer: Ranks) -> Ranks:
    """With an unseen card for each of the first two that is not written."""
    for held in range(2, len(dealer)):
        total, soft = hand_score(dealer[:held])
        if UNSEEN not in dealer[:held] and total >= DEALER_STANDS + soft:
            raise Unsettled(f"the dealer drew on {'soft ' if soft else ''}{total}")
    return dealer + (UNSEEN,) * (2 - len(dealer))


def _bet(
    line: int, marks: Sequence[Mark], hands: Sequence[PlayedHand], usual: Money | None
) -> Money:
    if not marks and usual is not None:
        return usual
    bets = {mark.value for mark in marks if mark.kind == "bet"}
    for staked in [mark for mark in marks if mark.kind == "staked" and not bets]:
        stakes = sum(hand.stake for hand in hands)
        each = in_cents([(staked.value, 1 / stakes)])
        if share(each, stakes, 1) != staked.value:
            raise Unsettled(f"{quoted(staked.text)} is not {stakes} equal bets")
        bets.add(each)
    if len(bets) > 1 or 0 in bets:
        raise at_line(
            line,
            "a round needs one bet, more than 0. Give it as it was before any double, and write"
            " a result with its sign, like +25.",
        )
    if bets:
        return bets.pop()
    if usual is None:
        raise at_line(
            line,
            "this round names no bet. Give your usual one, as in --bet 10, or name a sheet's column"
            ' of bets with --columns "bet=HEADING".',
        )
    return usual


def _check_the_insurance(marks: Sequence[Mark], dealer: Ranks, bet: Money) -> None:
    if dealer[0] not in ("A", UNSEEN):
        raise Unsettled("insurance needs an ace face up, which is the dealer's first card")
    for mark in marks:  # Its column may hold 1 for yes, the stake, or what it won.
        if mark.kind == "insurance" and abs(mark.value) not in (0, 1, share(bet, 1, 2), bet):
            raise Unsettled(f"insurance is half the bet, not {pretty(mark.value)}")


def _claims(written: WrittenRound) -> list[_Claim]:
    hands = written.hands
    claims = [_Claim(mark, at) for at, hand in enumerate(hands) for mark in hand.marks]
    apart = written.dealer.marks + written.marks
    for kinds in _SIGNS, _AMOUNTS, ("blackjack", "bust", "dealer_bust"):
        alike = [mark for mark in apart if mark.kind in kinds]
        one_each = len(alike) == len(hands)
        claims += [_Claim(mark, at if one_each else None) for at, mark in enumerate(alike)]
    return [claim for claim in claims if claim.mark.kind in _CLAIMS]


def _why_the_cards_cannot_settle(played: PlayedRound, said_split: bool) -> str:
    hands = played.hands
    if said_split and len(hands) == 1:
        return "the split's hands are not written out, like 8 3 10 and 8 K vs 6 10 9"
    if len(hands[0].cards) < 2:
        return "your cards are missing"
    if len(hands) > 2 and sum(UNSEEN in hand.cards for hand in hands) > 2:
        return "too many of your cards are unseen"
    if is_blackjack(played.dealer) and (len(hands) > 1 or hands[0].doubled or hands[0].surrendered):
        return "tables differ on what this costs when the dealer then shows a Blackjack"
    return ""


def _gain_as_told(claims: Sequence[_Claim], bet: Money, why: str) -> int:
    """From the written amount alone."""
    if any(claim.mark.kind in _AMOUNTS for claim in claims):
        gains = [*range(-_LARGEST_GAIN, _LARGEST_GAIN + 1, HALF_BET), SIX_TO_FIVE]
        claims = [claim for claim in claims if claim.mark.kind in (*_SIGNS, *_AMOUNTS)]
        for units in [bet], [bet, 1]:
            for gain in gains:
                if all(_fits(claim.mark, claims, gain, units) for claim in claims):
                    return gain
    raise Unsettled(f"{why}, and no result such as +20 shows the money")


def _settled(played: PlayedRound, claims: Sequence[_Claim], pays: int) -> PlayedRound:
    """The round as written if the claims allow it, and else the nearest reading that they do."""
    ends = showdowns_of(played, pays)
    if ends and not claims:
        return _ended(played, ends, pays)
    for units in [played.bet], [played.bet, 1]:  # An amount may be in money, or in bets.
        for reading, paid in _readings(played, pays):
            agreed = [
                end
                for end in showdowns_of(reading, paid)
                if all(_holds(claim, claims, reading.hands, end, units) for claim in claims)
            ]
            if agreed:
                return _ended(reading, agreed, paid)
    if not ends:
        raise CutShort(f"the dealer stopped on {hand_score(played.dealer)[0]}, and must draw to 17")
    told = quoted(" ".join(claim.mark.text for claim in claims))
    if len(ends) > 1:
        raise Unsettled(f"it says {told}, which the cards that were seen do not allow")
    gain = ends[0].gain
    money = pretty(share(played.bet, abs(gain), TENTHS))
    result = f"a {'win' if gain > 0 else 'loss'} of {money}" if gain else "a push"
    raise Unsettled(f"it says {told}, but at a bet of {pretty(played.bet)} the cards give {result}")


def _readings(played: PlayedRound, pays: int) -> Iterator[tuple[PlayedRound, int]]:
    """The round and the Blackjack's pay as written, and then what else an amount could reveal."""
    yield played, pays
    cards = played.hands[0].cards
    if played.has_blackjack:
        yield played, SIX_TO_FIVE if pays == THREE_TO_TWO else THREE_TO_TWO
    elif len(played.hands) == 1 and len(cards) == 3:
        total, soft = hand_score(cards[:2])
        if soft or total <= 11:  # No card could bust it, so a double is likely enough.
            yield played._replace(hands=(PlayedHand(cards, doubled=True),)), pays


def _ended(played: PlayedRound, ends: Sequence[Showdown], pays: int) -> PlayedRound:
    line, hands, dealer, insured, bet = played[:5]
    _, dealers_end, _, gain, dealer_played = ends[0]
    for end in ends[1:]:
        if end.gain != gain and set(dealer) == {UNSEEN}:
            raise Unsettled("the dealer's cards are missing; add them, or write win, push or loss")
        if end.gain != gain:
            raise Unsettled("who won hangs on an unseen card; add it, or write win, push or loss")
        dealers_end, dealer_played = (
            max(dealers_end, end.dealer),
            dealer_played or end.dealer_played,
        )
    had_blackjack = dealers_end == BLACKJACK
    paid = pays if played.has_blackjack and not had_blackjack else 0
    hidden = _why_hidden(played, ends)
    dealer = dealer if dealer_played else dealer[:2]
    return PlayedRound(
        line, hands, dealer, insured, bet, gain, paid, had_blackjack, dealer_played, hidden
    )


def _why_hidden(played: PlayedRound, ends: Sequence[Showdown]) -> str:
    """Why the player's moves cannot be seen, if they cannot."""
    if played.dealer[0] == UNSEEN:
        return "the dealer's face-up card, which comes first, is unseen"
    for at, hand in enumerate(played.hands):
        if UNSEEN in hand.cards:
            no_move_followed = hand.doubled or all(end.totals[at] == BUST for end in ends)
            if UNSEEN in hand.cards[:2] + hand.cards[:-1] or not no_move_followed:
                return "a move was made on a card of yours that is unseen"
    return ""


def _holds(
    claim: _Claim,
    claims: Sequence[_Claim],
    hands: Sequence[PlayedHand],
    end: Showdown,
    units: Sequence[Money],
) -> bool:
    kind = claim.mark.kind
    if kind == "blackjack":
        return end.dealer == BLACKJACK or any(is_blackjack(hand.cards) for hand in hands)
    if kind == "bust" and any(BUST in possible_totals(hand.cards) for hand in hands):
        return BUST in end.totals
    if kind in ("bust", "dealer_bust"):
        return end.dealer == BUST
    gains = [sum(end.gains), end.gain]
    if claim.hand is not None:
        gains.append(end.gains[claim.hand])
    return any(_fits(claim.mark, claims, gain, units) for gain in gains)


def _fits(mark: Mark, claims: Sequence[_Claim], gain: int, units: Sequence[Money]) -> bool:
    """Whether a result in words or as an amount is true of this gain."""
    if mark.kind in _SIGNS:
        return _SIGNS[mark.kind] == (gain > 0) - (gain < 0)
    if mark.kind == "amount" and any(claim.mark.kind in _SIGNS for claim in claims):
        gain = abs(gain)  # The word gives the sign, as in "lost 10".
    return any(mark.value == share(unit, gain, TENTHS) for unit in units)
