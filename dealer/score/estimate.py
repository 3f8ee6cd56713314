"""A mean per game and its error, with shuffles as the samples.

Hands from one deck are not independent, but shuffles are. They hold different numbers of games,
so the mean is a ratio of two sums and its error is that of a ratio estimator.
"""

from math import sqrt

Interval = tuple[float, float]

MIN_SHUFFLES = 30
_Z = 1.959964  # The normal distribution's 97.5% point.


def half_width(error: float, samples: int) -> float:
    """Give half of a 95% interval, by a series for Student's t: within 0.2% from 30 samples on."""
    return (_Z + (_Z**3 + _Z) / (4 * (samples - 1))) * error


class PerGame:
    """Some amount per game, in constant memory."""

    def __init__(self) -> None:
        self.total: float = 0
        self.games = 0
        # The total and the games as they stood at the last shuffle.
        self._total_before: float = 0
        self._games_before = 0
        self._closed = (0, 0.0, 0.0, 0.0)
        """What `_sums` gave at the last shuffle."""

    def add_game(self, amount: float, games: int = 1) -> None:
        self.total += amount
        self.games += games

    def add_shuffle(self) -> None:
        self._closed = self._sums()
        self._total_before = self.total
        self._games_before = self.games

    @property
    def mean(self) -> float:
        return self.total / self.games

    def standard_error(self) -> float | None:
        """Give the mean's standard error, or None if there are too few shuffles to trust one."""
        shuffles, amount_squares, products, game_squares = self._sums()
        if shuffles < MIN_SHUFFLES:
            return None
        residuals = amount_squares - 2 * self.mean * products + self.mean**2 * game_squares
        return sqrt(max(residuals, 0) * shuffles / (shuffles - 1)) / self.games

    def interval(self) -> Interval | None:
        """Give the 95% interval of the mean."""
        error = self.standard_error()
        if error is None:
            return None
        reach = half_width(error, self._sums()[0])
        return self.mean - reach, self.mean + reach

    def _sums(self) -> tuple[int, float, float, float]:
        """Count the shuffles so far, and sum their amount², amount * games and games²."""
        amount = self.total - self._total_before
        games = self.games - self._games_before
        if not games:
            return self._closed
        shuffles, amount_squares, products, game_squares = self._closed
        return (
            shuffles + 1,
            amount_squares + amount * amount,
            products + amount * games,
            game_squares + games * games,
        )
