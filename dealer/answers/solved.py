"""The answers for any position, from the solved game. The student kit leaves this file out."""

from collections.abc import Iterator
from functools import cache, lru_cache

from dealer import built_ins
from dealer.answers import DECIMALS, Answers, Hit
from dealer.faults import INTERRUPTED
from dealer.loop import play
from dealer.record import Game, Record, games_at
from dealer.seats.local import StrategySeat
from dealer.table import Table
from protocol.rules import HIT, Move, Position, Rules

_ROUNDING = 10**-DECIMALS


class SolvedAnswers(Answers):
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._solution = built_ins.solution(rules)
        self.average = self._solution.average
        # The review and the check ask in turn about the moves of each game.
        self._after_hit = lru_cache(maxsize=32)(self._solution.after_hit)
        self._search = lru_cache(maxsize=32)(built_ins.search_of_a_hand())

    def hit(self, position: Position) -> Hit:
        solution = self._solution
        reward, deck = self._after_hit(position)
        standing = self._rules.reward(position.total) + solution.deck_value(position.left)
        lead = reward + deck - standing
        # Where the two are within rounding of each other, neither move is a mistake.
        if abs(lead) < _ROUNDING or (lead > 0) != (solution.best_move(position) == HIT):
            lead = 0
        return Hit(round(lead, DECIMALS), round(reward, DECIMALS))

    def cost(self, position: Position, move: Move) -> float:
        # The best move is one look-up, and `hit` is a search.
        return 0 if move == self._solution.best_move(position) else super().cost(position, move)

    def deck_value(self, left: tuple[int, ...]) -> float:
        return round(self._solution.deck_value(left), DECIMALS)

    def search(self, position: Position) -> float:
        return round(self._search(position), DECIMALS)

    def run_of(self, name: str, seed: str, games: int) -> Record:
        record = play(Table(seed, games, self._rules), StrategySeat(built_ins.strategy(name)))
        if record.ending == INTERRUPTED:
            raise KeyboardInterrupt
        return record

    def games_of(self, name: str, seed: str, games: int) -> Iterator[Game]:
        # Playing them at first hand halves the time of placing a lab's marks.
        table = Table(seed, games, self._rules)
        table.start()
        return games_at(table, built_ins.strategy(name))


def solved_answers(rules: Rules, progress: built_ins.Progress = built_ins.quietly) -> Answers:
    """Give the answers under these rules, and solve the game first if need be."""
    built_ins.solution(rules, progress)
    return _answers_under(rules)


_answers_under = cache(SolvedAnswers)  # One object for each, so that scores can be cached by it.
