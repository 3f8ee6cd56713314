"""One table as a Gymnasium environment. An episode is a hand, and the deck carries over."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import Env, spaces
from gymnasium.error import ResetNeeded

from dealer.table import Table
from protocol.cards import FULL_DECK, TEN
from protocol.rules import HIT, LAB_RULES, STAND, Rules


def describe(cards: Sequence[object], total: int, soft: bool, reward: float | None) -> str:
    """Write a hand as a line of text. `reward` is None until the hand is over."""
    ending = "hit or stand?" if reward is None else f"reward {reward:g}"
    return f"{' '.join(map(str, cards))} (sum {total}{', soft' if soft else ''}): {ending}"


class TableEnv(Env[Any, Any]):
    """Action 0 stands and 1 hits.

    It observes (sum, soft), which can index a table. With `sees_deck`, it observes an array of the
    sum, soft, and how many aces, twos, ... tens are left.
    """

    metadata: dict[str, Any] = {"render_modes": ["ansi", "human"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self, sees_deck: bool, rules: Rules = LAB_RULES, render_mode: str | None = None
    ) -> None:
        if not isinstance(rules, Rules):
            raise ValueError(f"rules must be a dealer.Rules, not {rules!r}")
        self.rules = rules
        self.sees_deck = sees_deck
        # An unknown mode is not refused: Stable-Baselines3 asks every environment for pictures.
        self.render_mode = render_mode
        self.action_space = spaces.Discrete(2)
        most = np.array([rules.target + TEN, 1, *FULL_DECK[1:]], np.float32)
        sum_and_soft = spaces.Tuple((spaces.Discrete(rules.target + TEN + 1), spaces.Discrete(2)))
        self.observation_space = (
            spaces.Box(np.zeros_like(most), most) if sees_deck else sum_and_soft
        )
        self.position = rules.after_shuffle
        """The hand being played, or the one just ended. The table is by then on the next."""
        self._table: Table | None = None
        self._reward: float | None = None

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
        self.position = self._table.position
        self._reward = None
        return self._observe(), {}

    def step(self, action: int) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        table = self._table
        if table is None or self._reward is not None:
            raise ResetNeeded("no hand is being played: call reset() to deal one")
        if np.ndim(action) or action not in (0, 1):
            raise ValueError(f"the action must be 0 (stand) or 1 (hit), not {action!r}")
        played = table.played
        paid_before = table.total
        table.play(HIT if action else STAND)
        if table.played == played:
            self.position = table.position
            return self._observe(), 0.0, False, False, {}
        if action:
            self.position = self.position.draw(table.last_hand[-1])
        self._reward = float(table.total - paid_before)
        return self._observe(), self._reward, True, False, {}

    def render(self) -> Any:
        hand, total, soft, _ = self.position
        text = describe([card.rank for card in hand], total, soft, self._reward)
        if self.render_mode == "human":
            print(text)
        return text if self.render_mode == "ansi" else None

    def _observe(self) -> Any:
        if self.render_mode == "human":
            self.render()
        _, total, soft, left = self.position
        return (
            np.array([total, soft, *left[1:]], np.float32) if self.sees_deck else (total, int(soft))
        )
