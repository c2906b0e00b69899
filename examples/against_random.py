"""How the examples judge what they have learned: as a controller, beside `random`, on whole episodes."""

import statistics
import sys
from collections.abc import Sequence

import gvgai

EPISODES_A_LEVEL = 20


def compare(game: str, learned: type[gvgai.Controller], seen: Sequence[int], unseen: Sequence[int]) -> None:
    """Print mean scores, with their standard errors, and wins."""
    for name, controller in (("random", "random"), ("learned", learned)):
        for levels in (seen, unseen):
            players = [
                gvgai.run_episode(game, controller, level=level, seed=seed, warm_up=not seed).players[0]
                for level in levels
                for seed in range(EPISODES_A_LEVEL)
            ]
            scores = [player.score for player in players]
            wins = sum(player.outcome is gvgai.Outcome.WIN for player in players)
            mean, error = statistics.mean(scores), statistics.stdev(scores) / len(scores) ** 0.5
            print(
                f"{name}, levels {levels}: {mean:.1f} +- {error:.1f}, won {wins} of {len(scores)}",
                file=sys.stderr,
            )
