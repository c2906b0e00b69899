"""Evolve a one-layer network that plays mower, in plain NumPy, on the batched environment.

    python examples/neuroevolution.py > curve.csv

The method is an evolution strategy: try mirrored random changes to the weights, and move towards those
that ranked well. Each member of the population plays in its own game of the batch.
"""

import time

import gymnasium
import numpy as np
from against_random import compare

from gvgai.envs import PolicyController

GAME, SEEN, UNSEEN = "mower", [0, 1, 2], [3, 4]
VIEW, TICKS = 5, 200
POPULATION, GENERATIONS = 256, 300
NOISE, LEARNING_RATE = 0.5, 2.0

dice = np.random.default_rng(0)


def choose(weights: np.ndarray, observations: np.ndarray) -> np.ndarray:
    """An action for each member, drawn from the softmax of its network's outputs."""
    outputs = (observations.reshape(len(observations), 1, -1).astype(np.float32) @ weights)[:, 0]
    return (outputs + dice.gumbel(size=outputs.shape)).argmax(axis=1)


def play(envs: gymnasium.vector.VectorEnv, population: np.ndarray) -> np.ndarray:
    """Each member's score. All get one seed, so that they are ranked on the same level and luck."""
    observations, _ = envs.reset(seed=[dice.integers(2**31)] * POPULATION)
    scores, playing = np.zeros(POPULATION), np.ones(POPULATION, bool)
    while playing.any():
        observations, rewards, terminated, truncated, _ = envs.step(choose(population, observations))
        scores += rewards * playing
        playing &= ~(terminated | truncated)
    return scores


def evolve(envs: gymnasium.vector.VectorEnv) -> np.ndarray:
    weights = np.zeros((np.prod(envs.single_observation_space.shape), envs.single_action_space.n), np.float32)
    start = time.process_time()
    print("generation,seconds,score")
    for generation in range(GENERATIONS):
        changes = dice.standard_normal((POPULATION // 2, *weights.shape), np.float32)
        changes = np.concatenate([changes, -changes])
        scores = play(envs, weights + NOISE * changes)
        ranks = scores.argsort().argsort() / (POPULATION - 1) - 0.5
        weights += LEARNING_RATE / (NOISE * POPULATION) * np.tensordot(ranks, changes, 1)
        print(f"{generation},{time.process_time() - start:.2f},{scores.mean():.2f}", flush=True)
    return weights


def main() -> None:
    envs = gymnasium.make_vec("gvgai/Game-v0", POPULATION, game=GAME, level=SEEN, view=VIEW, max_ticks=TICKS)
    weights = evolve(envs)

    class Evolved(PolicyController):
        observer = envs.observer

        def choose(self, observation: np.ndarray, action_mask: np.ndarray) -> int:
            return choose(weights, observation[None])[0]

    compare(GAME, Evolved, SEEN, UNSEEN)


if __name__ == "__main__":
    main()
