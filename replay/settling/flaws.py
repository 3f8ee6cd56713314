"""Why a round's cards and words cannot be those of a whole round."""

from collections.abc import Iterator
from functools import lru_cache

from protocol.cards import TWENTY_ONE
from replay.casino import CasinoTable
from replay.errors import Unclear, quoted
from replay.money import Money, share
from replay.rounds import Box, Hand, PlayedRound, Word
from replay.rules import DEALER_STANDS, UNSEEN, hand_score, is_blackjack, values_of

_MOST_HANDS_WITH_UNSEEN_CARDS = 2  # The endings to go through multiply with each.
_CORRECT_IT = "Correct it, with ? for a card that you missed."
_OR_TRUST = "Or write the money won or lost, like +20 or -20, and give --amounts won."


def check_that_it_can_be_a_round(played: PlayedRound, table: CasinoTable) -> None:
    """Raise Unclear for the first flaw."""
    for flaw in _in_words(played):
        raise flaw
    for box in played.boxes:
        if problem := _in_hands(box.hands):
            raise _flaw(*problem)
    for flaw in _in_the_whole(played, table):
        raise flaw


def _flaw(problem: str, advice: str = _CORRECT_IT, example: str = "") -> Unclear:
    return Unclear(problem, f"{advice} {_OR_TRUST}", example)


def _in_words(played: PlayedRound) -> Iterator[Unclear]:
    """Go through the words that do not fit the cards."""
    written = played.written
    if not written.words:
        return
    for word in written.said("wrong_sum"):
        yield _flaw("the cards do not add up to their sum", example=quoted(word.text))
    if written.says("split") and len(played.hands) == len(played.boxes):
        yield _flaw("the split's hands are not written out", "Write them like 8 3 10 and 8 K.")
    if written.says("insurance", "even_money") and played.dealer[0] not in ("A", UNSEEN):
        yield _flaw("insurance needs an ace face up", "Write the dealer's face-up card first.")
    if any(box.took_even_money and not box.has_blackjack for box in played.boxes):
        yield _flaw("even money needs a Blackjack")
    for word in written.said("insurance", "double"):
        if not any(abs(word.value) in _fitting_amounts(word, box) for box in played.boxes):
            cost = "half the bet" if word.kind == "insurance" else "a whole bet"
            yield _flaw(f"the {word.kind} should cost {cost}", "Correct it.", quoted(word.text))
    if len(written.said("hit")) > sum(len(hand.cards[2:]) for hand in played.hands):
        yield _flaw("the card of a hit is not in your hand")
    if len(played.hands) > 1:
        after_the_round = len(written.dealer.said("double", "surrender"))
        placed = sum(hand.doubled or hand.surrendered for hand in played.hands)
        may_be_another = any(len(hand.cards) == 3 and not hand.doubled for hand in played.hands)
        if after_the_round > placed and (may_be_another or not placed):
            yield _flaw("a double or surrender must follow its own hand", "Move the word there.")


def _fitting_amounts(word: Word, box: Box) -> tuple[Money, ...]:
    """A column of insurance or of doubles may hold a count, the stake, or what it won."""
    if word.kind == "insurance":
        return 0, 1, share(box.bet, 1, 2), box.bet
    return 0, 1, 2, box.bet, share(box.bet, 2, 1)


@lru_cache(maxsize=2**14)  # A night holds the same few hands many times over.
def _in_hands(hands: tuple[Hand, ...]) -> tuple[str, str] | None:
    """Give the problem and the advice for a box whose hands cannot have been played."""
    if any(len(hand.cards) < 2 for hand in hands):
        return "a hand of yours needs two cards or more", "Write cards, not sums: 10 8 and not 18."
    if len(set(values_of([hand.cards[0] for hand in hands]))) > 1:
        return (
            "the hands do not begin with a pair",
            "Begin each hand of a split with its card of the pair, or put / between boxes.",
        )
    for hand in hands:
        if len(hands) == 1 and is_blackjack(hand.cards[:2]) and hand != Hand(hand.cards[:2]):
            return "you have no move after a Blackjack", _CORRECT_IT
        if hand.doubled and (len(hand.cards) != 3 or hand.surrendered):
            return "a double takes exactly one card", "Write it in your hand: 6 5 9 double."
        if UNSEEN not in hand.cards and hand_score(hand.cards[:-1])[0] > TWENTY_ONE:
            return "you drew after a bust", "Put and between split hands, and / between boxes."
    return None


def _in_the_whole(played: PlayedRound, table: CasinoTable) -> Iterator[Unclear]:
    if sum(UNSEEN in hand.cards for hand in played.hands) > _MOST_HANDS_WITH_UNSEEN_CARDS:
        yield _flaw("too many of your cards are unseen", "Fill some in.")
    dealer = played.dealer
    for held in range(2, len(dealer)):
        points, soft = hand_score(dealer[:held])
        may_hit_soft_17 = soft and points == DEALER_STANDS
        if UNSEEN not in dealer[:held] and points >= DEALER_STANDS and not may_hit_soft_17:
            example = f"{'soft ' if soft else ''}{points}"
            yield _flaw("the dealer drew on a hand that must stand", example=example)
    if table.hole_card and is_blackjack(dealer) and any(map(_changed_its_stake, played.boxes)):
        yield _flaw(
            "with a hole card, the dealer's Blackjack would have come before this move",
            "If it took every stake, make no hole card one of the table's words. If it took only"
            " your first bet, write only your first two cards.",
        )


def _changed_its_stake(box: Box) -> bool:
    return box.hands != (Hand(box.hands[0].cards),)
