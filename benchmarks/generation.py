"""How many levels `gvgai generate` finds for each game, and in how much CPU time.

python benchmarks/generation.py [--games SET|NAME ...] [--from-rules] [--sheet levels.png]
"""

import argparse
import time
from statistics import median

import gvgai
from gvgai.design.generation import generate_levels
from gvgai.design.generation.generator import SECONDS
from gvgai.render import to_array
from gvgai.sets import game_set, set_names

COUNT, LIMIT_S = 5, 60


def save_sheet(rows: list[list[gvgai.StateObservation]], path: str) -> None:
    """A row of pictures for each game."""
    from PIL import Image, ImageOps

    width, height = 360, 220
    sheet = Image.new("RGB", (COUNT * width, len(rows) * height), "white")
    for y, states in enumerate(rows):
        for x, state in enumerate(states):
            picture = ImageOps.contain(Image.fromarray(to_array(state, 16)), (width - 8, height - 8))
            sheet.paste(picture, (x * width + 4, y * height + 4))
    sheet.save(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", nargs="+", default=["training", "validation", "test"])
    parser.add_argument("--from-rules", action="store_true", help="hide each game's own levels")
    parser.add_argument("--seconds", type=float, default=SECONDS, help="for each level")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sheet", help="save pictures of the levels in this file")
    options = parser.parse_args()
    names = [name for each in options.games for name in (game_set(each) if each in set_names() else [each])]
    next(generate_levels(gvgai.load_game("honeybear"), 1, seed=0))  # loads the compiled code

    print(
        "| game | levels | CPU s | ticks of each win | random wins | most likeness |\n" + "| --- " * 6 + "|"
    )
    times, in_time, rows = [], 0, []
    for name in names:
        game = gvgai.load_game(name)
        game = gvgai.parse_game(game.text, name) if options.from_rules else game
        start = time.process_time()
        levels = list(generate_levels(game, COUNT, options.seed, options.seconds))
        times.append(time.process_time() - start)
        in_time += len(levels) == COUNT and times[-1] <= LIMIT_S
        for level in levels:
            level.replay.verify()
        ticks = " ".join(str(level.replay.result.ticks) for level in levels)
        wins = " ".join(str(level.random_wins) for level in levels)
        likeness = max((level.likeness for level in levels), default=0)
        print(f"| {name} | {len(levels)} | {times[-1]:.1f} | {ticks} | {wins} | {likeness:.2f} |", flush=True)
        rows.append([level.replay.start() for level in levels])
    print(f"\n{COUNT} levels within {LIMIT_S} s for {in_time} of {len(names)} games.")
    print(f"CPU time for a game: median {median(times):.1f} s, most {max(times):.1f} s.")
    if options.sheet:
        save_sheet(rows, options.sheet)


if __name__ == "__main__":
    main()
