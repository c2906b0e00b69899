"""Steps a second of the environments, in CPU time, with random actions and resets included.

    python benchmarks/environments.py [batched] [single] [rgb] [text] [threads] [--games NAME ...]

With no --games it takes official games, so GVGAI_GAMES must be set. `threads` alone counts wall time.
"""

import argparse
import os
import statistics
import time
from collections.abc import Callable
from functools import partial

import gymnasium
import numpy as np

import gvgai
import gvgai.envs

SIX = [
    f"gridphysics/{name}" for name in ("aliens", "zelda", "sokoban", "boulderdash", "butterflies", "chase")
]
SECONDS, REPEATS = 0.25, 3


def rate(play: Callable[[], int], clock: Callable[[], float] = time.process_time) -> float:
    """The median of a few timings, after a call that loads the compiled code."""
    play()
    rates = []
    for _ in range(REPEATS):
        start, steps = clock(), 0
        while clock() - start < SECONDS:
            steps += play()
        rates.append(steps / (clock() - start))
    return statistics.median(rates)


def batched(game: str, count: int = 256, clock: Callable[[], float] = time.process_time, **settings) -> float:
    """The steps that only restart a game are not counted."""
    envs = gymnasium.make_vec("gvgai/Game-v0", count, game=game, **settings)
    envs.reset(seed=0)
    dice = np.random.default_rng(0)

    def play() -> int:
        return sum(
            np.count_nonzero(envs.step(actions)[4]["tick"]) for actions in dice.integers(6, size=(50, count))
        )

    return rate(play, clock)


def single(game: str, **settings) -> float:
    env = gymnasium.make("gvgai/Game-v0", game=game, **settings).unwrapped
    env.reset(seed=0)
    dice = np.random.default_rng(0)

    def play() -> int:
        for action in dice.integers(6, size=500).tolist():
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        return 500

    return rate(play)


on_the_wall_clock = partial(batched, count=2048, clock=time.perf_counter)
TABLES = {
    "batched": {"256 games": batched, "256 games, view=7": partial(batched, view=7)},
    "single": {"one game": single, "one game, view=7": partial(single, view=7)},
    "rgb": {"one game": partial(single, obs_type="rgb"), "256 games": partial(batched, obs_type="rgb")},
    "text": {"one game": partial(single, obs_type="text")},
    "threads": {
        f"2048 games, num_threads={threads}": partial(on_the_wall_clock, num_threads=threads)
        for threads in sorted({1, 2, os.cpu_count() or 1})
    },
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tables", nargs="*", choices=[*TABLES, []], default=[])
    parser.add_argument("--games", nargs="+")
    arguments = parser.parse_args()
    for table in arguments.tables or TABLES:
        games = arguments.games or (gvgai.game_set("cig2014-training") if table == "rgb" else SIX)
        print(f"\n| {table} |", " | ".join(game.rpartition("/")[2] for game in games), "| Geometric mean |")
        print("| --- " * (len(games) + 2) + "|")
        for label, measure in TABLES[table].items():
            rates = [measure(game) for game in games]
            cells = (f"{float(f'{each:.3g}'):,.0f}" for each in (*rates, statistics.geometric_mean(rates)))
            print(f"| {label} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
