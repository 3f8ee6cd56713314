"""Learn when to hit, by Q-learning. Run it with: python train.py

It saves q_table.json, which my_player.py plays from, and learning_curve.html.
"""

import sys

# Import from this folder last, or a dealer.py or random.py of yours would hide the library.
sys.path.append(sys.path.pop(0))

import json
from dataclasses import asdict
from pathlib import Path

import gymnasium
import numpy as np
from rich.progress import track

import dealer
from dealer.learning import curve_page

TARGET = 21
EXACTLY = 42
BUST = -10
SHUFFLE_AT = 21
RULES = dealer.Rules(TARGET, EXACTLY, BUST, SHUFFLE_AT)

TABLES = 512  # This many games are played side by side, so most values below are arrays.
STEPS = 2**14
EXPLORE = 0.3  # The share of moves that are made at random.
HERE = Path(__file__).parent

env = gymnasium.make_vec("dealer.learning:Slackjack-v0", num_envs=TABLES, rules=RULES)
# q[total, soft, action] is the reward to expect. Action 0 stands and action 1 hits.
q = np.zeros((TARGET + 11, 2, 2))
visits = np.zeros(q.shape)


def learned(position: dealer.Position) -> str:
    stand, hit = q[position.total, int(position.soft)]
    return "hit" if hit > stand else "stand"


def train() -> dict[int, float]:
    """Fill in q. Returns the learning curve: the average after so many hands of training."""
    dice = np.random.default_rng()
    (total, soft), _ = env.reset()
    playing = np.ones(TABLES, bool)
    curve = {}
    hands = 0
    for step in track(range(1, STEPS + 1), "Training"):
        best = q[total, soft].argmax(axis=1)
        action = np.where(dice.random(TABLES) < EXPLORE, dice.integers(2, size=TABLES), best)
        (next_total, next_soft), reward, over, _, _ = env.step(action)

        # Move each q that was used towards what followed, so that it is the mean of its outcomes.
        outcome = np.where(over, reward, q[next_total, next_soft].max(axis=1))[playing]
        used = total[playing], soft[playing], action[playing]
        np.add.at(visits, used, 1)
        np.add.at(q, used, (outcome - q[used]) / visits[used])

        # A table whose hand is over spends its next step dealing, which teaches nothing.
        total = next_total
        soft = next_soft
        playing = ~over
        hands += int(over.sum())
        if step.bit_count() == 1 or step == STEPS:  # After 1, 2, 4, 8, ... steps.
            result = dealer.play(learned, seed="practice", rules=RULES)
            curve[hands] = result.total / result.games
    return curve


if __name__ == "__main__":
    curve = train()
    (HERE / "q_table.json").write_text(json.dumps({"rules": asdict(RULES), "q": q.tolist()}))
    (HERE / "learning_curve.html").write_text(curve_page(curve), "utf-8")
    print(f"After {max(curve):,} hands it averages {curve[max(curve)]:.2f} on the practice cards.")
    print("Wrote q_table.json and learning_curve.html. Hand in q_table.json with my_player.py.")
