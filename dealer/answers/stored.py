"""The answers for a practice seed, as `assign` packs them into the student kit.

Whatever a player did before, a position within a shuffle is only a run of cards from one place to
another, so a seed has about 114,000 of them. A file lists their answers in the order in which
`_Cards` finds them. It holds no positions, since the kit finds those again in the same way.
"""

import json
import struct
import zlib
from collections.abc import Mapping
from dataclasses import asdict
from functools import cache
from itertools import count

from dealer import home
from dealer.answers import DECIMALS, PRACTICE_SEEDS, Answers, Hit, NoAnswer
from dealer.deck import shuffled_deck
from dealer.faults import Ending
from dealer.lab.questions import positions_behind, questions_of
from dealer.record import Record
from protocol.cards import FULL_DECK, sum_of
from protocol.expectation import gain
from protocol.rules import NO_CARDS, Position, Rules

_UNIT: int = 10**DECIMALS
_Key = tuple[int, bool, tuple[int, ...]]  # A hand's sum, whether it is soft, and the cards left.


def file_of(seed: str) -> str:
    """Name the file in which the kit keeps a practice seed's answers."""
    return f"dealer/answers/{seed}.bin"


class _Cards:
    """All the positions and decks that some player could meet in a run, or in its questions."""

    def __init__(self, rules: Rules, seed: str, games: int) -> None:
        self.positions: dict[_Key, int] = {}
        """Each one's number, in the order found."""
        for number in count(1):
            games -= self._add_shuffle(rules, [card.value for card in shuffled_deck(seed, number)])
            if games <= 0:
                break
        questions = questions_of(seed, rules, advanced=True)
        self.asked = dict.fromkeys(each[1:] for each in positions_behind(questions, rules))
        for key in self.asked:
            self.positions.setdefault(key, len(self.positions))
        decks = (*(left for _, _, left in self.positions), *(each.left for each in questions))
        self.decks = {left: number for number, left in enumerate(dict.fromkeys(decks))}

    def _add_shuffle(self, rules: Rules, values: list[int]) -> int:
        """Add a shuffle's positions, and return the fewest games in which it can be used up."""
        decks = [FULL_DECK]
        left = list(FULL_DECK)
        for value in values:
            left[value] -= 1
            decks.append(tuple(left))
        starts = next(at for at in count() if rules.needs_shuffle(sum_of(decks[at])))
        fewest = [0] * len(decks)  # From a hand that starts at each place until the shuffle.
        positions = self.positions
        after_draw = rules.after_draw
        for start in reversed(range(starts)):
            hand = NO_CARDS
            for end in count(start + 1):
                hand = after_draw[hand][values[end - 1]]
                if hand[0] > rules.target:
                    break
                positions.setdefault((*hand, decks[end]), len(positions))
            fewest[start] = 1 + min(fewest[start + 1 : end + 1])
        return fewest[0]


class StoredAnswers(Answers):
    """The answers that `packed` wrote for one seed. They raise NoAnswer for other positions."""

    def __init__(self, data: bytes) -> None:
        head, _, body = zlib.decompress(data).partition(b"\n")
        about = json.loads(head)
        self.rules = Rules(**about["rules"])
        self.most_games = about["games"]
        self.seed = about["seed"]
        self.average = about["average"]
        self._runs: dict[str, str] = about["runs"]
        self._cards = _Cards(self.rules, self.seed, about["games"])
        self.known_skills = {
            (name, self.seed, about["games"]): skill for name, skill in about["skills"].items()
        }
        numbers = _unpacked(body)
        size = len(self._cards.positions)
        self._leads = numbers[:size]
        self._rewards = numbers[size : 2 * size]
        self._searches = numbers[2 * size : 3 * size]
        self._deck_values = numbers[3 * size :]

    def hit(self, position: Position) -> Hit:
        number = self._number(position)
        return Hit(self._leads[number] / _UNIT, self._rewards[number] / _UNIT)

    def deck_value(self, left: tuple[int, ...]) -> float:
        if self.rules.needs_shuffle(sum_of(left)):  # Those that a bust leaves are not stored.
            return 0
        if (number := self._cards.decks.get(left)) is None:
            raise NoAnswer
        return self._deck_values[number] / _UNIT

    def search(self, position: Position) -> float:
        if not _has_search(position, self._cards):
            raise NoAnswer
        return self._searches[self._number(position)] / _UNIT

    def run_of(self, name: str, seed: str, games: int) -> Record:
        if seed != self.seed or games > self.most_games or name not in self._runs:
            raise NoAnswer
        hits = bytes.fromhex(self._runs[name])
        return Record.of_moves(self.rules, seed, games, hits, Ending("ok"))

    def _number(self, position: Position) -> int:
        if (number := self._cards.positions.get(position[1:])) is None:
            raise NoAnswer
        return number


def from_the_kit(rules: Rules, seed: str | None, games: int) -> StoredAnswers | None:
    """Open the kit's answers for a run, if it has them."""
    if seed not in PRACTICE_SEEDS:
        return None
    answers = _opened(seed)
    return answers if answers.rules == rules and games <= answers.most_games else None


@cache
def _opened(seed: str) -> StoredAnswers:
    return StoredAnswers(home.read(file_of(seed)))


def packed(
    answers: Answers, rules: Rules, seed: str, games: int, skills: Mapping[str, float]
) -> bytes:
    """Store the answers for a run, with the moves of each built-in whose skill in it is given."""
    cards = _Cards(rules, seed, games)
    positions = [rules.position_class((), *key) for key in cards.positions]
    hits = [answers.hit(position) for position in positions]
    numbers = [
        *(hit.lead for hit in hits),
        *(hit.reward for hit in hits),
        *(answers.search(each) if _has_search(each, cards) else 0 for each in positions),
        *map(answers.deck_value, cards.decks),
    ]
    about = {
        "rules": asdict(rules),
        "seed": seed,
        "games": games,
        "average": answers.average,
        "skills": skills,
        "runs": {name: answers.run_of(name, seed, games).hits.hex() for name in skills},
    }
    return zlib.compress(json.dumps(about).encode() + b"\n" + _packed(numbers))


def _has_search(position: Position, cards: _Cards) -> bool:
    return gain(position) <= 0 or position[1:] in cards.asked


def _packed(numbers: list[float]) -> bytes:
    """Write all the lowest bytes first, then all the next ones. That compresses a fifth better."""
    whole = struct.pack(f"<{len(numbers)}i", *(round(number * _UNIT) for number in numbers))
    return b"".join(whole[place::4] for place in range(4))


def _unpacked(data: bytes) -> tuple[int, ...]:
    size = len(data) // 4
    whole = bytearray(len(data))
    for place in range(4):
        whole[place::4] = data[place * size : (place + 1) * size]
    return struct.unpack(f"<{size}i", whole)
