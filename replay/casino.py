"""The rules of a table as one value, the words of its sign, and the moves that it allows."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from protocol.cards import ACE, FULL_DECK, TWENTY_ONE
from replay.errors import ReplayError, checked_text, quoted
from replay.rules import DEALER_STANDS, DOUBLES, score, values_of

Move = Literal["stand", "hit", "double", "split", "surrender"]

TENTHS = 10
"""One bet. A round's gain is counted in tenths of a bet, so that 6:5 and a half are whole."""
HALF_BET = TENTHS // 2
THREE_TO_TWO, SIX_TO_FIVE = 15, 12
MOST_HANDS = 4
_ANY_TWO_CARDS = frozenset((total, soft) for total in range(4, 21) for soft in (False, True))


class CasinoTable(NamedTuple):
    """Each default is what holds where the table's sign says nothing."""

    decks: int = 6
    """0 stands for an endless shoe."""
    hits_soft_17: bool = False
    doubles: frozenset[tuple[int, bool]] = _ANY_TWO_CARDS
    """The first two cards that may be doubled, as `score` gives them."""
    double_after_split: bool = True
    most_hands: int = MOST_HANDS
    resplit_aces: bool = False
    surrender: bool = False
    blackjack_pays: int = THREE_TO_TWO
    """In tenths of a bet."""

    @property
    def shoe(self) -> tuple[int, ...]:
        """How many cards of each value a full shoe holds, from the aces to the tens."""
        return tuple(self.decks * each for each in FULL_DECK[ACE:])

    def holds(self, ranks: Sequence[str]) -> bool:
        """Tell whether the shoe has enough cards of each value for these."""
        if not self.decks or len(ranks) <= self.decks * FULL_DECK[ACE]:
            return True
        values = values_of(ranks)
        return all(values.count(value) <= self.decks * FULL_DECK[value] for value in values)

    def dealer_draws(self, total: int, soft: bool) -> bool:
        return total < DEALER_STANDS or (total == DEALER_STANDS and soft and self.hits_soft_17)

    def moves(self, hand: Sequence[int], hands: int = 1) -> list[Move]:
        """List the legal moves on these card values, for a player who holds `hands` hands."""
        total, soft = score(hand)
        if total >= TWENTY_ONE:
            return ["stand"]
        moves: list[Move] = ["stand"]
        first_move, is_split = len(hand) == 2, hands > 1
        if not (is_split and hand[0] == ACE):
            moves.append("hit")
            may_double = self.double_after_split or not is_split
            if first_move and may_double and (total, soft) in self.doubles:
                moves.append("double")
        if first_move and hand[0] == hand[1] and hands < self.most_hands_from(hand[0]):
            moves.append("split")
        if first_move and self.surrender and not is_split:
            moves.append("surrender")
        return moves

    def most_hands_from(self, value: int) -> int:
        """Count the hands that a pair of this value may become."""
        if value == ACE and not self.resplit_aces:
            return min(2, self.most_hands)
        return self.most_hands

    def with_words(self, words: Iterable[str]) -> "CasinoTable":
        return self._replace(**dict(_WORDS[word] for word in words))

    def sign(self, *, in_full: bool = True) -> str:
        """Put the table in words. The short form has the decks and whatever is not the default."""
        usual = CasinoTable()
        return ", ".join(
            word
            for word, (rule, value) in _WORDS.items()
            if getattr(self, rule) == value
            and (in_full or rule == "decks" or getattr(usual, rule) != value)
        )


PUZZLE = CasinoTable(decks=0, doubles=DOUBLES, most_hands=1)
"""The rules of the most money. They have no insurance either."""

_WORDS: dict[str, tuple[str, Any]] = {
    "1 deck": ("decks", 1),
    **{f"{decks} decks": ("decks", decks) for decks in range(2, 9)},
    "S17": ("hits_soft_17", False),
    "H17": ("hits_soft_17", True),
    "double any": ("doubles", _ANY_TWO_CARDS),
    "double 9-11": ("doubles", frozenset({(9, False), (10, False), (11, False)})),
    "double 10-11": ("doubles", frozenset({(10, False), (11, False)})),
    "DAS": ("double_after_split", True),
    "no DAS": ("double_after_split", False),
    **{f"split to {hands}": ("most_hands", hands) for hands in range(2, MOST_HANDS + 1)},
    "RSA": ("resplit_aces", True),
    "no RSA": ("resplit_aces", False),
    "surrender": ("surrender", True),
    "no surrender": ("surrender", False),
    "3:2": ("blackjack_pays", THREE_TO_TWO),
    "6:5": ("blackjack_pays", SIX_TO_FIVE),
}
_SPELLINGS = {
    **{word: word for word in _WORDS},
    **{f"{decks} deck": f"{decks} decks" for decks in range(2, 9)},
    "1 decks": "1 deck",
    "single deck": "1 deck",
    "double deck": "2 decks",
    "NDAS": "no DAS",
    "late surrender": "surrender",
    "3 to 2": "3:2",
    "6 to 5": "6:5",
}
_THE_LIST = (
    "1 deck to 8 decks; S17 or H17; double any, double 9-11 or double 10-11; DAS or no DAS;"
    " split to 2, 3 or 4; RSA; surrender; 3:2 or 6:5; or puzzle alone"
)


def read_table(sign: str | None) -> CasinoTable:
    """Read words such as `6 decks, H17, 6:5`, in any order and case, or the one word `puzzle`."""
    return CasinoTable() if sign is None else _table_of(checked_text(sign, "the table"))


@lru_cache(maxsize=100)  # A program may ask for the odds of many hands at one table.
def _table_of(sign: str) -> CasinoTable:
    if _squeezed(sign) == "puzzle":
        return PUZZLE
    known = {_squeezed(spelling): word for spelling, word in _SPELLINGS.items()}
    # The longest come first, so that "6 decks" is not "6 deck" and a stray "s".
    one_word = "|".join(sorted(known, key=len, reverse=True))
    said: dict[str, str] = {}
    for piece in re.split("[,;]", sign):
        found = re.findall(f"({one_word})(?=(?:{one_word})*$)", _squeezed(piece))
        if "".join(found) != _squeezed(piece):
            raise ReplayError(
                f"{quoted(piece.strip())} is not a rule of a table. The words are: {_THE_LIST}."
            )
        for word in (known[each] for each in found):
            earlier = said.setdefault(_WORDS[word][0], word)
            if earlier != word:
                raise ReplayError(f"a table cannot be both {earlier} and {word}")
    return CasinoTable().with_words(said.values())


def _squeezed(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower())
