"""Train PPO from Stable-Baselines3 to play honeybear.

pip install stable-baselines3
python examples/ppo.py > curve.csv
"""

import time

import gymnasium
import numpy as np
import torch
from against_random import compare
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

from gvgai.envs import PolicyController

GAME, SEEN, UNSEEN = "honeybear", [0, 1, 2], [3, 4]
VIEW, TICKS = 9, 200
ROUNDS, GAMES_AT_ONCE, STEPS_A_ROUND = 120, 64, 64


def make_env() -> gymnasium.Env:
    return gymnasium.make("gvgai/Game-v0", game=GAME, level=SEEN, view=VIEW, max_ticks=TICKS)


def train() -> PPO:
    envs = make_vec_env(make_env, GAMES_AT_ONCE, seed=0)
    model = PPO(
        "MlpPolicy",
        envs,
        learning_rate=1e-3,
        n_steps=STEPS_A_ROUND,
        batch_size=512,
        n_epochs=4,
        ent_coef=0.01,
        seed=0,
    )
    start = time.process_time()
    print("steps,seconds,score")
    for _ in range(ROUNDS):
        model.learn(GAMES_AT_ONCE * STEPS_A_ROUND, reset_num_timesteps=False)
        if scores := [episode["r"] for episode in model.ep_info_buffer]:
            print(
                f"{model.num_timesteps},{time.process_time() - start:.2f},{np.mean(scores):.2f}", flush=True
            )
    return model


def main() -> None:
    torch.set_num_threads(1)
    model = train()

    class Trained(PolicyController):
        observer = make_env().unwrapped.observer

        def choose(self, observation: np.ndarray, action_mask: np.ndarray) -> int:
            return model.predict(observation)[0]

    compare(GAME, Trained, SEEN, UNSEEN)


if __name__ == "__main__":
    main()
