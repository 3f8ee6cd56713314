"""One table as a Gymnasium environment. An episode is a hand, and the deck carries over."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import Env, Space, spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from dealer.table import Table
from protocol.cards import FULL_DECK, TEN
from protocol.rules import HIT, LAB_RULES, STAND, Position, Rules


def checked(rules: object) -> Rules:
    if not isinstance(rules, Rules):
        raise ValueError(f"rules must be a dealer.Rules, not {rules!r}")
    return rules


def describe(cards: Sequence[object], total: int, soft: bool, reward: float | None) -> str:
    """A hand as a line of text. `reward` is None until the hand is over."""
    ending = "hit or stand?" if reward is None else f"reward {reward:g}"
    return f"{' '.join(map(str, cards))} (sum {total}{', soft' if soft else ''}): {ending}"


class _TableEnv(Env[Any, Any]):
    """Action 0 stands and 1 hits. A subclass says what is observed."""

    metadata: dict[str, Any] = {"render_modes": ["ansi", "human"], "render_fps": 4}  # noqa: RUF012

    def __init__(self, rules: Rules = LAB_RULES, render_mode: str | None = None) -> None:
        self.rules = checked(rules)
        # An unknown mode is not refused: Stable-Baselines3 asks every environment for pictures.
        self.render_mode = render_mode
        self.action_space = spaces.Discrete(2)
        self.observation_space = self.space(rules)
        self.position = rules.after_shuffle
        """The hand being played, or the one just ended. The table is by then on the next."""
        self._table: Table | None = None
        self._reward: float | None = None

    @staticmethod
    def space(rules: Rules) -> Space[Any]:
        raise NotImplementedError

    @staticmethod
    def observe(position: Position) -> Any:
        raise NotImplementedError

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None or self._table is None:
            run = self.np_random.bytes(16).hex() if seed is None else str(seed)
            self._table = Table(run, sys.maxsize, self.rules)
            self._table.start()
        elif self._reward is None:
            self._table.play(STAND)  # The unfinished hand is put aside.
        self.position, self._reward = self._table.position, None
        return self._show(), {}

    def step(self, action: int) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        table = self._table
        if table is None or self._reward is not None:
            raise ResetNeeded("no hand is being played: call reset() to deal one")
        if np.ndim(action) or action not in (0, 1):
            raise ValueError(f"the action must be 0 (stand) or 1 (hit), not {action!r}")
        played, paid_before = table.played, table.total
        table.play(HIT if action else STAND)
        if table.played == played:
            self.position = table.position
            return self._show(), 0.0, False, False, {}
        if action:
            self.position = self.position.draw(table.last_hand[-1])
        self._reward = float(table.total - paid_before)
        return self._show(), self._reward, True, False, {}

    def render(self) -> Any:
        hand, total, soft, _ = self.position
        text = describe([card.rank for card in hand], total, soft, self._reward)
        if self.render_mode == "human":
            print(text)
        return text if self.render_mode == "ansi" else None

    def _show(self) -> Any:
        if self.render_mode == "human":
            self.render()
        return self.observe(self.position)


class SumEnv(_TableEnv):
    """Observes (sum, soft), which can index a table."""

    @staticmethod
    def space(rules: Rules) -> Space[Any]:
        return spaces.Tuple((spaces.Discrete(rules.target + TEN + 1), spaces.Discrete(2)))

    @staticmethod
    def observe(position: Position) -> tuple[int, int]:
        return position.total, int(position.soft)


class DeckEnv(_TableEnv):
    """Observes the sum, soft, and how many aces, twos, ... tens are left."""

    @staticmethod
    def space(rules: Rules) -> Space[Any]:
        most = np.array([rules.target + TEN, 1, *FULL_DECK[1:]], np.float32)
        return spaces.Box(np.zeros_like(most), most)

    @staticmethod
    def observe(position: Position) -> NDArray[np.float32]:
        return np.array([position.total, position.soft, *position.left[1:]], np.float32)
