"""Many tables at once, as arrays. They take their rules from `Rules`, and shuffle with NumPy."""

from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from dealer.learning.single import TableEnv, describe
from protocol.cards import DECK, FULL_DECK, RANKS, TEN
from protocol.rules import LAB_RULES, Rules

Flags = NDArray[np.bool_]

_VALUES = np.array([card.value for card in DECK])


class TablesEnv(VectorEnv[Any, Any, Any]):
    """Action 0 stands and 1 hits. The step after a hand's last ignores its action, and deals."""

    metadata: dict[str, Any] = {  # noqa: RUF012
        "render_modes": ["ansi"],
        "render_fps": 4,
        "autoreset_mode": AutoresetMode.NEXT_STEP,
    }

    def __init__(
        self,
        sees_deck: bool,
        num_envs: int = 1,
        rules: Rules = LAB_RULES,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        disable_env_checker: bool | None = None,
    ) -> None:
        """The last two are options of `gymnasium.make`, which `make_vec` leaves to us."""
        # To Gymnasium, -1 also means no limit.
        self._most_steps = None if max_episode_steps == -1 else max_episode_steps
        for name, number in ("num_envs", num_envs), ("max_episode_steps", self._most_steps):
            if number is not None and (not isinstance(number, int | np.integer) or number < 1):
                raise ValueError(f"{name} must be a whole number of at least 1, not {number!r}")
        one = TableEnv(sees_deck, rules)
        self.num_envs = num_envs
        self.rules = rules
        self.render_mode = render_mode
        self.single_action_space = one.action_space
        self.single_observation_space = one.observation_space
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)

        # A hand is numbered 2 * sum + soft, and a card of value 0 stands for no card.
        sums = range(rules.target + TEN + 1)
        self._rewards = np.repeat([float(rules.reward(total)) for total in sums], 2)
        self._after_draw = np.zeros((self._rewards.size, TEN + 1), np.int64)
        for (total, soft), hands in rules.after_draw.items():
            self._after_draw[2 * total + soft] = np.array(hands) @ (2, 1)
        self._after_draw[:, 0] = np.arange(self._rewards.size)

        self._cards = np.zeros((num_envs, len(DECK)), np.int8)
        # A hand is the slice first:next of all the tables' cards laid end to end.
        self._first, self._next, self._hands, self._sum_left = np.zeros((4, num_envs), np.int64)
        self._over = np.ones(num_envs, np.bool_)
        self._cut_short = np.zeros(num_envs, np.bool_)
        self._started = False
        self._sees_deck = sees_deck
        self._seen = np.zeros((num_envs, 1 + len(FULL_DECK)), np.float32)
        self._before_aces = np.arange(num_envs) * self._seen.shape[1] + 1

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Deal a new hand at every table, or at those that `options["reset_mask"]` marks."""
        chosen = self._tables_to_reset((options or {}).get("reset_mask"))
        super().reset(seed=seed)
        if seed is not None:
            self._sum_left[chosen] = 0
        self._started = True
        self._over = self._over & ~chosen
        self._cut_short = self._cut_short & ~chosen
        return self._deal(starting=chosen, drawing=chosen), {}

    def step(self, actions: Any) -> tuple[Any, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        if not self._started:
            raise ResetNeeded("no hand is being played: call reset() to deal one")
        actions = np.asarray(actions)
        hits = actions == 1
        if actions.shape != (self.num_envs,) or not (hits | (actions == 0)).all():
            raise ValueError(
                f"there must be {self.num_envs} actions, each 0 (stand) or 1 (hit), not {actions!r}"
            )
        starting = self._over | self._cut_short
        drawing = hits | starting
        seen = self._deal(starting, drawing)
        self._over = ~drawing | (self._hands >> 1 > self.rules.target)
        if self._most_steps:  # Each step but a stand has added a card to the hand's first.
            self._cut_short = self._next - self._first - drawing >= self._most_steps
        rewards = np.where(self._over, self._rewards.take(self._hands), 0.0)
        return seen, rewards, self._over.copy(), self._cut_short.copy(), {}

    def render(self) -> Any:
        """Write a line for each table. J, Q and K show as 10, since only values are dealt."""
        return tuple(map(self._line, range(self.num_envs))) if self.render_mode == "ansi" else None

    def _line(self, table: int) -> str:
        values = self._cards.flat[self._first[table] : self._next[table]]
        hand = self._hands[table]
        reward = self._rewards[hand] if self._over[table] else None
        return describe([RANKS[value - 1] for value in values], hand >> 1, hand & 1, reward)

    def _tables_to_reset(self, mask: object) -> Flags:
        if mask is None:
            return np.ones(self.num_envs, np.bool_)
        chosen = np.asarray(mask)
        if chosen.shape != (self.num_envs,) or chosen.dtype != np.bool_:
            raise ValueError(f"reset_mask must be {self.num_envs} booleans, not {mask!r}")
        if not (self._started or chosen.all()):
            raise ResetNeeded("the first reset must deal at every table: leave out reset_mask")
        return chosen

    def _deal(self, starting: Flags, drawing: Flags) -> Any:
        """Clear the `starting` tables, give a card to the `drawing` ones, and observe them all."""
        spent = np.flatnonzero(starting & (self._sum_left <= self.rules.shuffle_at))
        if spent.size:
            self._shuffle(spent)
        self._first = np.where(starting, self._next, self._first)

        drawn = self._cards.take(self._next) * drawing
        self._next += drawing
        self._sum_left -= drawn
        self._hands = self._after_draw.take(self._hands * ~starting * (TEN + 1) + drawn)
        totals = self._hands >> 1
        soft = self._hands & 1
        if not self._sees_deck:
            return totals, soft
        # Where no card was drawn this lowers `soft`, which is written next.
        self._seen.reshape(-1)[self._before_aces + drawn] -= 1
        self._seen[:, 0] = totals
        self._seen[:, 1] = soft
        return self._seen.copy()

    def _shuffle(self, tables: NDArray[np.intp]) -> None:
        self._cards[tables] = self.np_random.permuted(np.tile(_VALUES, (tables.size, 1)), axis=1)
        self._next[tables] = tables * len(DECK)
        self._sum_left[tables] = _VALUES.sum()
        self._seen[tables, 1:] = FULL_DECK
