"""From a written round to its boxes: which hand each move is of, and what each box bet.

A word beside a hand is of that hand. A word after the dealer's cards is of the whole round.
"""

from collections.abc import Sequence

from replay.casino import MOST_BOXES
from replay.errors import Unclear, quoted
from replay.money import Money, in_cents, share
from replay.rounds import BETS, Box, Hand, Kind, Part, PlayedRound, Stakes, Word, WrittenRound
from replay.rules import DEALER_STANDS, UNSEEN, Ranks, hand_score, is_blackjack


def as_played(written: WrittenRound, stakes: Stakes | None) -> PlayedRound:
    """Work out the hands and the bets, or raise Unclear. The money is still to be settled."""
    if len(written.boxes) > MOST_BOXES:
        problem = f"a round can have {MOST_BOXES} boxes at most"
        raise Unclear(problem, "Write only your own, and each round by itself.")
    doubled = _made_by(written, "double", cards=3)
    surrendered = _made_by(written, "surrender", cards=2)
    hands = [
        Hand(_with_blackjack(hand), at in doubled, at in surrendered)
        for at, hand in enumerate(written.hands)
    ]
    if len(written.boxes) > 1 and written.dealer.says("insurance", "even_money"):
        raise Unclear("which box was insured is not written", "Write the word after its cards.")
    boxes = []
    for parts in written.boxes:
        of_the_box = tuple(hands[: len(parts)])
        del hands[: len(parts)]
        words = [word for part in parts for word in part.words]
        kinds = {word.kind for word in (*words, *written.dealer.words)}
        even_money = "even_money" in kinds
        bet = _bet(written, words, of_the_box, stakes)
        boxes.append(Box(of_the_box, bet, even_money or "insurance" in kinds, even_money))
    return PlayedRound(written, tuple(boxes), _dealers_cards(written))


def _dealers_cards(written: WrittenRound) -> Ranks:
    """Add an unseen card wherever the dealer must have had one."""
    cards = written.dealer.cards
    # After the whole round, a BJ may be of either side.
    if written.dealer.says("blackjack") and not any(is_blackjack(h.cards) for h in written.hands):
        cards = _with_blackjack(written.dealer)
    if len(cards) < 2:
        return cards + (UNSEEN,) * (2 - len(cards))
    must_draw = UNSEEN not in cards and hand_score(cards)[0] < DEALER_STANDS
    return (*cards, UNSEEN) if must_draw else cards


def _with_blackjack(hand: Part) -> Ranks:
    """Fill in any cards that a `BJ` stands for."""
    if not hand.says("blackjack"):
        return hand.cards
    seen = tuple(card for card in hand.cards if card != UNSEEN)
    if not seen:
        return "A", "10"
    completed = [(*seen, missing) for missing in ("A", "10")]
    return next(filter(is_blackjack, completed), hand.cards)


def _made_by(written: WrittenRound, move: Kind, cards: int) -> list[int]:
    """Find the hands that made a move. If it is beside none, only one may have so many cards."""
    if not written.says(move):
        return []
    hands = written.hands
    beside = [at for at, hand in enumerate(hands) if hand.says(move)]
    fitting = [at for at, hand in enumerate(hands) if len(hands) == 1 or len(hand.cards) == cards]
    return beside or (fitting if len(fitting) == 1 else [])


def _bet(
    written: WrittenRound, words: Sequence[Word], hands: Sequence[Hand], stakes: Stakes | None
) -> Money:
    """Find the first bet of a box that has these hands, and these words beside them."""
    own = [word for word in words if word.kind in BETS]
    of_the_round = written.dealer.said(*BETS)
    bets_placed = sum(hand.stake for hand in hands)
    if len(written.boxes) == 1:
        said = own + of_the_round
    elif own:
        said = own
    else:
        _check_that_no_bet_is_for_all(written)
        said = of_the_round
        bets_placed = len(written.hands) + len(written.said("double"))
    if firsts := [word.value for word in said if word.kind == "bet"]:
        # In "bet 10 6 5 9 double $20", the second amount only repeats the first.
        repeats = (firsts[0], share(firsts[0], bets_placed, 1))
        said = [word for word in said if word.kind == "bet" or word.value not in repeats]
    totals = [word for word in said if word.kind == "staked" or stakes == "total"]
    if len(totals) > 1 and len(hands) > 1:
        raise Unclear("a split has several total stakes", "Write all that it staked just once.")
    bets = {_divided(word, bets_placed) if word in totals else word.value for word in said}
    bet = bets.pop() if bets else written.usual_bet
    if bet is None:
        raise Unclear("there is no bet", "Give your usual one, as in --bet 10.")
    if bets or not bet:
        raise Unclear(
            "a box needs one bet, more than 0",
            "Give it as it was before any double, and write a result with its sign, like +25.",
        )
    return bet


def _check_that_no_bet_is_for_all(written: WrittenRound) -> None:
    """Refuse a bet beside one box when another has none, since it may be meant for both."""
    beside_hands = {word.value for hand in written.hands for word in hand.said(*BETS)}
    if beside_hands - {written.usual_bet} and not written.dealer.says(*BETS):
        raise Unclear(
            "only some of the boxes have a bet",
            "Write a bet after each box, or one for all of them after the dealer's cards.",
        )


def _divided(staked: Word, bets: int) -> Money:
    bet = in_cents([(staked.value, 1 / bets)])
    if share(bet, bets, 1) != staked.value:
        example = f"{quoted(staked.text)} for {bets} bets"
        raise Unclear("the total stake is not a number of equal bets", "Correct it.", example)
    return bet
