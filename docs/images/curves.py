"""Plots what the two examples printed, from the CSV files in this folder. It needs Matplotlib."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

import gvgai

HERE = Path(__file__).parent
LEVELS, TICKS = (0, 1, 2), 200  # as the examples train
CURVES = {
    "ppo": ("honeybear", "PPO", "mean of the last 100 episodes"),
    "neuroevolution": ("mower", "Neuroevolution", "mean of the population, on one level"),
}

for name, (game, method, label) in CURVES.items():
    curve = np.genfromtxt(HERE / f"{name}.csv", delimiter=",", names=True)
    at_random = [gvgai.load_game(game).start(level).rollouts(1000, TICKS)["score"] for level in LEVELS]
    figure, axes = plt.subplots(figsize=(6.4, 3.2), layout="constrained")
    axes.plot(curve["seconds"], curve["score"], linewidth=1, label=label)
    axes.axhline(np.mean(at_random), color="grey", linestyle="--", label="random")
    axes.set(
        title=f"{method} on {game}, levels 0 to 2", xlabel="CPU seconds", ylabel=f"Score in {TICKS} ticks"
    )
    axes.legend(frameon=False)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(HERE / f"{name}.png", dpi=100)
