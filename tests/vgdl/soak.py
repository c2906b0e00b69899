"""Plays 2,000 random ticks on every level of every official game, starting again when a game ends.

NUMBA_BOUNDSCHECK=1 python tests/vgdl/soak.py path/to/GVGAI/examples
"""

import sys
from pathlib import Path
from random import Random

import gvgai

FOLDERS = ("gridphysics", "contphysics", "2player", "gameDesign")
TICKS = 2_000


def soak(game, level):
    random = Random(level)
    state = game.start(level, seed=level)
    for _ in range(TICKS):
        if state.is_over:
            state = game.start(level, seed=random.getrandbits(32))
        state.advance(*(random.choice([gvgai.Action.NIL, *a.available_actions]) for a in state.avatars))


def main(examples):
    first_levels = sorted(path for folder in FOLDERS for path in (examples / folder).glob("*_lvl0.txt"))
    if not first_levels:
        sys.exit(f"No official games are in {examples}.")
    levels = 0
    for first_level in first_levels:
        game = gvgai.load_game(first_level.with_name(first_level.name.replace("_lvl0", "")))
        for level in range(game.level_count):
            try:
                soak(game, level)
            except Exception as error:
                error.add_note(f"in {game.path}, level {level}")
                raise
        levels += game.level_count
    print(f"{len(first_levels)} games, {levels} levels, {levels * TICKS:,} ticks")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
