"""The question of `--odds`: a hand that is still in play, or a sum, and the face-up card."""

import re
from contextlib import suppress

from protocol.cards import TWENTY_ONE, VALUE_OF_RANK
from replay.casino import CasinoTable
from replay.errors import ReplayError, Unclear, checked_text, quoted
from replay.odds import Position, WrittenPosition, two_card_hands
from replay.reading.words import read_part
from replay.rules import UNSEEN, Ranks, hand_score, values_of

_SUM = re.compile(r"\s*(?:(?P<soft>soft)|hard)?\s*(?P<total>[0-9]{1,2})\s*", re.IGNORECASE)


def read_position(hand: str, dealer: str, table: CasinoTable) -> WrittenPosition:
    shown = _ranks(checked_text(dealer, "the dealer's card"))
    if len(shown) != 1:
        raise ReplayError("give only the dealer's face-up card, as in 8 8 vs 10")
    upcard = VALUE_OF_RANK[shown[0]]
    if written_sum := _SUM.fullmatch(checked_text(hand, "the hand")):
        total = int(written_sum["total"])
        hands = two_card_hands(total, soft=bool(written_sum["soft"]))
        if not hands or total == TWENTY_ONE:
            raise ReplayError(
                f"{quoted(hand)} is no sum to move on. Give 4 to 20, soft 12 to soft 20, or cards"
                " with spaces between them."
            )
        return WrittenPosition(Position(hands, upcard), None, shown[0])
    cards = _ranks(hand)
    if len(cards) < 2:
        raise ReplayError("give two cards or more for the hand, or their sum: 8 8 vs 10, 16 vs 10")
    if hand_score(cards)[0] > TWENTY_ONE:
        raise ReplayError(f"{' '.join(cards)} is bust, so it has no move")
    if not table.holds(cards + shown):
        raise ReplayError("the shoe does not hold so many cards of one value")
    return WrittenPosition(Position([tuple(values_of(cards))], upcard), cards, shown[0])


def _ranks(text: str) -> Ranks:
    with suppress(Unclear):
        cards, words = read_part(text)
        if not words and UNSEEN not in cards:
            return cards
    raise ReplayError(f"{quoted(text)} is not clearly cards. Write them like 10 6 or A K.")
