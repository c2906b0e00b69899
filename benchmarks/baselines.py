"""Win rates of controllers on game sets, in one process: python benchmarks/baselines.py mcts olets"""

import argparse
import time

import gvgai
from gvgai.practice import warm_up
from gvgai.specs import ControllerSpec


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("controllers", nargs="+")
    parser.add_argument(
        "--sets", nargs="+", default=["cig2014-training", "cig2014-validation", "cig2014-test"]
    )
    parser.add_argument("--advances", type=int, default=500, help="a tick; 0 for the CPU clock")
    parser.add_argument("--act-ms", type=float, default=40)
    parser.add_argument("--repetitions", type=int, default=1)
    arguments = parser.parse_args()
    clocks = gvgai.Clocks(act_ms=arguments.act_ms, advances=arguments.advances or None)
    for name in arguments.controllers:
        make = ControllerSpec.parse(name).load()
        warm_up(make, clocks)
        for set_name in arguments.sets:
            started = time.process_time()
            by_game = {
                game.name: [
                    gvgai.run_episode(
                        game, make, level=level, seed=seed, clocks=clocks, warm_up=False
                    ).players[0]
                    for seed, level in enumerate(list(range(game.level_count)) * arguments.repetitions)
                ]
                for game in map(gvgai.load_game, gvgai.game_set(set_name))
            }
            plays = [play for plays in by_game.values() for play in plays]
            print(
                f"{name} on {set_name} ({clocks}): {wins(plays)} wins of {len(plays)}, "
                f"{sum(bool(play.disqualification) for play in plays)} disqualified, "
                f"{sum(play.late_ticks for play in plays)} late ticks, {time.process_time() - started:.0f} s"
            )
            print("   ", ", ".join(f"{game.split('/')[-1]} {wins(plays)}" for game, plays in by_game.items()))


def wins(plays: list) -> int:
    return sum(play.outcome is gvgai.Outcome.WIN for play in plays)


if __name__ == "__main__":
    main()
