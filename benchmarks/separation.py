"""How well the bundled games tell players apart: each controller's share of wins, game by game.

    python benchmarks/separation.py
    python benchmarks/separation.py --games training mower --controllers random olets --repetitions 5

Controllers think on a budget of `advance` calls, so the table is the same on every machine.
In a two-player game the controller takes the first seat, and `random` the second.
"""

import argparse
from collections.abc import Sequence
from itertools import product
from statistics import fmean

import gvgai
from gvgai.clocks import Clocks
from gvgai.episode import Episode
from gvgai.game import Game
from gvgai.seats import LocalSeat, MakeController
from gvgai.sets import game_set, set_names
from gvgai.specs import ControllerSpec


def wins_by_level(
    game: Game, players: Sequence[MakeController], clocks: Clocks, repetitions: int
) -> list[int]:
    """How often the first of `players` wins each level."""
    wins = [0] * game.level_count
    for seed, (level, _) in enumerate(product(range(game.level_count), range(repetitions))):
        seats = [LocalSeat(make, clocks) for make in players[: game.players]]
        result = Episode(game.start(level, seed), seats, clocks, controller_seed=seed).play()
        wins[level] += result.outcome == gvgai.Outcome.WIN
    return wins


def print_row(cells: Sequence[str]) -> None:
    print("|", " | ".join(f"{cell:18}" for cell in cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--games", nargs="+", default=["training", "validation", "test"], help="or sets")
    parser.add_argument("--controllers", nargs="+", default=["random", "onestep", "mcts"])
    parser.add_argument("--advances", type=int, default=500, help="the budget for one tick")
    parser.add_argument("--repetitions", type=int, default=1, help="episodes for each level")
    options = parser.parse_args()

    names = [game for name in options.games for game in (game_set(name) if name in set_names() else [name])]
    clocks = Clocks(advances=options.advances)
    opponent = ControllerSpec.parse("random").load()
    controllers = {name: ControllerSpec.parse(name).load() for name in options.controllers}
    shares: dict[str, list[float]] = {name: [] for name in controllers}

    print(f"Share of wins (and wins on each level, of {options.repetitions}), at {clocks}.\n")
    print_row(["game", *controllers])
    print_row(["---"] * (1 + len(controllers)))
    for game in map(gvgai.load_game, names):
        cells = [game.name]
        for name, make in controllers.items():
            wins = wins_by_level(game, [make, opponent], clocks, options.repetitions)
            shares[name].append(fmean(wins) / options.repetitions)
            cells.append(f"{shares[name][-1]:4.0%} ({' '.join(map(str, wins))})")
        print_row(cells)
    print_row(["all", *(f"{fmean(column):5.1%}" for column in shares.values())])


if __name__ == "__main__":
    main()
