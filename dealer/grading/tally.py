"""The running count of a run's games, rewards and shuffles."""

from collections import defaultdict

from dealer.grading.estimate import PerGame


class Tally(PerGame):
    total: int

    def __init__(self) -> None:
        super().__init__()
        self.shuffles = 0
        self.rewards: defaultdict[float, int] = defaultdict(int)
        """How many games paid each reward."""

    def add_game(self, amount: float) -> None:
        PerGame.add_game(self, amount)
        self.rewards[amount] += 1

    def add_shuffle(self) -> None:
        super().add_shuffle()
        self.shuffles += 1
