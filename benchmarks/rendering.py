"""Frames a second of `Renderer.draw` on one core, over random play.

python benchmarks/rendering.py [SET] [--tile-size 8]
"""

import argparse
import random
import statistics
import time

import gvgai
from gvgai.render import Renderer
from gvgai.sets import game_set


def frames_a_second(name: str, tile_size: int) -> float:
    game = gvgai.load_game(name)
    renderer = Renderer(game, tile_size, seat=0, images=False)
    moves, states = random.Random(0), [game.start()]
    for _ in range(300):
        state = game.start() if states[-1].is_over else states[-1].copy()
        state.advance(moves.choice(state.available_actions))
        states.append(state)
    renderer.draw(states[0])
    frames, start = 0, time.process_time()
    while (elapsed := time.process_time() - start) < 0.3:
        for state in states:
            renderer.draw(state)
        frames += len(states)
    return frames / elapsed


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", nargs="?", default="training")
    parser.add_argument("--tile-size", type=int, default=8)
    arguments = parser.parse_args()
    rates = {name: frames_a_second(name, arguments.tile_size) for name in game_set(arguments.set)}
    for name, rate in (rates | {"geometric mean": statistics.geometric_mean(rates.values())}).items():
        print(f"{name:32}{rate:10,.0f}")
