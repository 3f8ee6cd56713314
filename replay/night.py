"""A night's rounds, held to the rules. One that the rules cannot produce is set aside."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from protocol.cards import TWENTY_ONE
from replay.errors import at_line, quoted
from replay.money import Money, add_half_bets, pretty
from replay.rules import (
    BET,
    BLACKJACK_PAYS,
    DEALER_STANDS,
    DOUBLE_BET,
    DOUBLES,
    UNSEEN,
    hand_score,
    is_blackjack,
)
from replay.written import Mark, Part, Written, limited

Hand = tuple[str, ...]
_SIGNS = {"win": 1, "push": 0, "loss": -1}
_A_MOVE = re.compile(r"\b(?:doubled|dbl|split|surrendered)\b", re.IGNORECASE)


@dataclass(frozen=True)
class SetAside:
    """A round that is left out of every answer."""

    line: int
    reason: str


class Played(NamedTuple):
    line: int
    player: Hand
    dealer: Hand
    doubled: bool
    bet: Money
    """Before any double."""
    gain: int
    """In half bets."""
    all_seen: bool


@dataclass
class Night:
    rounds: list[Played] = field(default_factory=list)
    set_aside: list[SetAside] = field(default_factory=list)
    ranks: list[str] = field(default_factory=list)
    """In the order dealt."""


class _Impossible(Exception):
    """Carries the reason to set a round aside."""


class _CutShort(_Impossible):
    """Cards are missing from its end."""


def night_of(written: Iterable[Written], bet: Money, notes: list[str]) -> Night:
    """`bet` is for the rounds that name none. What the user should know is added to `notes`."""
    night, rounds = Night(), list(limited(written))
    split = _split_over_lines(rounds)
    for each in rounds:
        try:
            if each.line in split:
                raise _Impossible("two hands against the same dealer's hand are a split")
            played = _played(each, bet, notes)
        except _Impossible as error:
            if isinstance(error, _CutShort) and each.may_be_cut_short:
                night.ranks += _as_dealt(each.player.cards, each.dealer.cards)
                notes.append(f"line {each.line}: the verdict leaves out this unfinished round.")
            else:
                night.set_aside.append(SetAside(each.line, error.args[0]))
        else:
            night.rounds.append(played)
            night.ranks += _as_dealt(played.player, played.dealer)
    return night


def _as_dealt(player: Hand, dealer: Hand) -> Hand:
    return player[:1] + dealer[:1] + player[1:2] + dealer[1:2] + player[2:] + dealer[2:]


def _split_over_lines(rounds: Sequence[Written]) -> set[int]:
    """The lines of neighbours that share a number and the dealer's hand."""
    return {
        each.line
        for pair in pairwise(rounds)
        if pair[0].number
        and pair[0].number == pair[1].number
        and pair[1].dealer.cards in (pair[0].dealer.cards, ())
        for each in pair
    }


def _played(written: Written, usual_bet: Money, notes: list[str]) -> Played:
    line, (player, my_marks), (dealer, their_marks) = written[:3]
    marks = my_marks + their_marks + written.marks
    said = {mark.kind: mark for mark in marks} if marks else {}
    if move := said.get("other_move"):
        raise _Impossible(f"these rules have no {_plain_name(move.text)}")
    if wrong := said.get("total"):
        raise _Impossible(f"the cards do not add up to {quoted(wrong.text)}")
    both_written = bool(player and dealer)
    if "blackjack" in said:
        player = _with_blackjack(written.player, dealer)
        dealer = _with_blackjack(written.dealer, written.player.cards)
    _check_both_hands(written, player, dealer)
    if len(dealer) == 1:
        dealer += (UNSEEN,)
    bet, doubled = _bet(line, marks) if "bet" in said else usual_bet, "double" in said
    gain = _gain(player, dealer, doubled)
    if gain is None:
        gain = _gain_as_told(player, doubled, marks)
    if said.keys() - {"bet", "double"}:
        if not doubled and _paid_as_a_double(player, bet, gain, marks):
            doubled, gain = True, 2 * gain
            notes.append(f"line {line}: twice the bet changed hands, so this was read as a double.")
        if sum(mark.kind == "hit" for mark in my_marks + written.marks) > len(player) - 2:
            raise _Impossible("a hit is marked, but its card is not in your hand")
        for mark in marks:
            _check_claim(mark, player, dealer, bet, gain, signed=said.keys().isdisjoint(_SIGNS))
            if mark.kind == "remark" and not doubled and (word := _A_MOVE.search(mark.text)):
                notes.append(f"line {line}: {quoted(word[0])} is in a remark, and was not counted.")
    seen = both_written and UNSEEN not in player + dealer
    return Played(line, player, dealer, doubled, bet, gain, seen)


def _plain_name(move: str) -> str:
    return {"sp": "split", "su": "surrender"}.get(move[:2].lower(), "insurance")


def _with_blackjack(hand: Part, other: Hand) -> Hand:
    """`BJ` may stand for the cards. After a whole round it may speak of either hand."""
    cards = tuple(card for card in hand.cards if card != UNSEEN)
    said = any(mark.kind == "blackjack" for mark in hand.marks)
    if said and len(cards) < 2 and not (cards and is_blackjack(other)):
        for filled in (*cards, "A", "10")[:2], (*cards, "10"):
            if is_blackjack(filled):
                return filled
    return hand.cards


def _bet(line: int, marks: Sequence[Mark]) -> Money:
    bets = {mark.value for mark in marks if mark.kind == "bet"}
    if len(bets) > 1 or 0 in bets:
        raise at_line(
            line,
            "a round needs one bet, more than 0. Give it as it was before any double, and write"
            " a result with its sign, like +25.",
        )
    return bets.pop()


def _check_both_hands(written: Written, player: Hand, dealer: Hand) -> None:
    if not player or not dealer:
        raise _CutShort(f"{'the dealer' if player else 'you'} got no cards here")
    if written.may_be_cut_short and min(len(player), len(dealer)) == 1 and not _is_bust(player):
        raise _CutShort("the deal is unfinished")
    if len(player) == 1:
        raise at_line(
            written.line,
            "this round gives you only one card. Write your whole hand, not its sum, and keep it"
            " within one round, like 10 8 vs K Q.",
        )


def _gain(player: Hand, dealer: Hand, doubled: bool) -> int | None:
    """In half bets, or None if that hangs on an unseen card."""
    if UNSEEN in player[:2] + player[:-1] or dealer[0] == UNSEEN:
        raise _Impossible(
            "a move cannot be judged without your cards and the dealer's face-up card, which comes"
            " first"
        )
    mine, theirs = is_blackjack(player[:2]), is_blackjack(dealer[:2])
    if mine or theirs:
        if len(player + dealer) > 4 or doubled:
            raise _Impossible("nobody draws after a Blackjack")
        if mine and dealer[1] == UNSEEN and hand_score(dealer)[0] >= 10:
            return None
        return 0 if mine and theirs else BLACKJACK_PAYS if mine else -BET
    _check_player(player, doubled)
    if _is_bust(player):
        if len(dealer) > 2:
            raise _Impossible("the dealer drew after your bust; write only the first two cards")
        return -BET
    if player[-1] == UNSEEN and not doubled:
        return None
    total = _dealer_total(dealer)
    if total is None or player[-1] == UNSEEN:
        return None
    lead = 1 if total > TWENTY_ONE else hand_score(player)[0] - total
    return BET * (1 + doubled) * ((lead > 0) - (lead < 0))


@lru_cache(maxsize=2**14)
def _check_player(player: Hand, doubled: bool) -> None:
    if doubled and hand_score(player[:2]) not in DOUBLES:
        raise _Impossible("these rules allow a double only on 10, 11, or an ace and a nine")
    if doubled and len(player) != 3:
        raise _Impossible("a double takes exactly one card")
    if total := _drew_on(player, TWENTY_ONE):
        raise _Impossible(f"you drew on {total}")


@lru_cache(maxsize=2**14)
def _dealer_total(dealer: Hand) -> int | None:
    seen = dealer[: dealer.index(UNSEEN) + 1] if UNSEEN in dealer else dealer
    if total := _drew_on(seen, DEALER_STANDS):
        raise _Impossible(f"the dealer drew on {total}, and under these rules stands on any 17")
    if UNSEEN in dealer:
        return None
    if (final := hand_score(dealer)[0]) < DEALER_STANDS:
        raise _CutShort(f"the dealer stopped on {final}, and must draw to 17")
    return final


def _drew_on(hand: Hand, limit: int) -> str:
    """The first sum of `limit` or more that took another card, if any did."""
    for held in range(2, len(hand)):
        total, soft = hand_score(hand[:held])
        if total >= limit:
            return f"{'soft ' * soft}{total}"
    return ""


def _is_bust(hand: Hand) -> bool:
    return hand_score(hand)[0] > TWENTY_ONE


def _may_be_bust(hand: Hand) -> bool:
    """For a hand that is said to be."""
    total, soft = hand_score(hand)
    return total - 10 * soft + 10 * hand.count(UNSEEN) > TWENTY_ONE


def _gain_as_told(player: Hand, doubled: bool, marks: Sequence[Mark]) -> int:
    kinds = {mark.kind for mark in marks}
    if player[-1] == UNSEEN and not doubled:
        if "bust" in kinds and _may_be_bust(player):
            return -BET
        raise _Impossible("your last card is unseen, so your last move cannot be judged")
    signs = [_SIGNS[mark.kind] for mark in marks if mark.kind in _SIGNS]
    signs += [(m.value > 0) - (m.value < 0) for m in marks if m.kind in ("net", "amount")]
    signs += [1] * bool(kinds & {"bust", "dealer_bust"})
    if not signs or (is_blackjack(player) and signs[0] < 0):
        raise _Impossible("who won hangs on an unseen card; add it, or write win, push or loss")
    if signs[0] == 0 and UNSEEN not in player and hand_score(player)[0] < DEALER_STANDS:
        raise _Impossible("a hand below 17 cannot push")
    return signs[0] * (BLACKJACK_PAYS if is_blackjack(player) else BET * (1 + doubled))


def _paid_as_a_double(player: Hand, bet: Money, gain: int, marks: Sequence[Mark]) -> bool:
    if len(player) != 3 or not gain or hand_score(player[:2]) not in DOUBLES:
        return False
    twice = [add_half_bets(0, stake, bet) for stake in (DOUBLE_BET, -DOUBLE_BET)]
    return any(mark.kind in ("net", "amount") and mark.value in twice for mark in marks)


def _check_claim(
    mark: Mark, player: Hand, dealer: Hand, bet: Money, gain: int, *, signed: bool
) -> None:
    """A result that the cards contradict means a slip of the pen, or other rules."""
    kind = mark.kind
    if kind in _SIGNS:
        holds = _SIGNS[kind] == (gain > 0) - (gain < 0)
    elif kind in ("net", "amount"):
        told = gain if signed or kind == "net" else abs(gain)
        holds = mark.value in (add_half_bets(0, told, bet), told / BET)  # In money, or in bets.
    elif kind == "blackjack":
        holds = is_blackjack(player) or is_blackjack(dealer)
    elif kind in ("bust", "dealer_bust"):
        mine = kind == "bust" and gain < 0 and _may_be_bust(player)
        holds = mine or (gain > 0 and _may_be_bust(dealer))
    else:
        holds = True
    if not holds:
        money = pretty(add_half_bets(0, abs(gain), bet))
        result = f"a {'win' if gain > 0 else 'loss'} of {money}" if gain else "a push"
        raise _Impossible(
            f"it says {quoted(mark.text)}, but at a bet of {pretty(bet)} the cards give {result}"
        )
