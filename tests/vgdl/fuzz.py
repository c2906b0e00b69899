"""Plays invented and damaged games. Each must play soundly, or be refused with a VGDLError.

The tests run a few hundred cases. For a long run, with every array access checked:

    NUMBA_BOUNDSCHECK=1 PYTHONPATH=tests python -m vgdl.fuzz --seconds 240
"""

import argparse
import itertools
import time
from collections import Counter
from pathlib import Path
from random import Random

from vgdl.inventor import Inventor, damage

import gvgai
from gvgai import Action, Level, VGDLError

REPOSITORY = Path(__file__).parents[2]
BUNDLED = sorted((REPOSITORY / "games").glob("*.txt"))
MOVES = [action for action in Action if action != Action.ESCAPE]
TICKS = 60
CROWD = 400  # sprites on one cell all collide, so a game that has bred this many is slow to go on with


def invented(random, wildness=0.0):
    inventor = Inventor(random, wildness)
    return inventor.game(), inventor.level()


def extreme(random):
    return invented(random, wildness=random.choice([0.05, 0.3]))


def damaged(random):
    path = random.choice(BUNDLED)
    bundled = path.read_text("utf-8"), (REPOSITORY / "levels" / path.stem / "0.txt").read_text("utf-8")
    game, level = random.choice([bundled, invented(random)])
    return (damage(game, random), level) if random.random() < 0.8 else (game, damage(level, random))


KINDS = (invented, extreme, damaged)


def play_case(kind, seed):
    """The number of ticks played, or None if the case was refused."""
    random = Random(seed)
    game, level = kind(random)
    try:
        state = gvgai.parse_game(game).start(Level(level), seed=seed)
    except VGDLError as error:
        assert str(error) and error.line <= game.count("\n") + game.count("\r") + level.count("\n") + 1
        return None
    most = len(gvgai.debug.sprites(state)) + CROWD
    twin, tables = state.copy(same_future=True), bytes(state._tables)
    for tick in range(TICKS):
        actions = random.choices(MOVES, k=state.players)
        state.advance(*actions)
        twin = twin.copy(same_future=True) if tick % 8 == 0 else twin
        twin.advance(*actions)
        if state.is_over or len(gvgai.debug.sprites(state)) > most:
            break
    assert bytes(state._tables) == tables, "play wrote to what all states share"
    check(state, twin)
    return state.tick


def check(state, twin):
    """A copy has played the same game, and every observation can be made."""
    sprites = gvgai.debug.sprites(state)
    assert state.key() == twin.key()
    assert repr(sprites.tolist()) == repr(gvgai.debug.sprites(twin).tolist())  # a speed may be NaN
    assert len(set(sprites["id"])) == len(sprites)
    assert state.grid().shape == (state.type_count, state.rows, state.columns)
    assert len(state.observation_grid()) == state.columns
    assert len(state.sprites(near=(0, 0))) <= len(sprites) + 100 * state.players
    assert len(state.events) == len(twin.events)
    assert all(amount >= 0 for avatar in state.avatars for amount in avatar.resources.values())


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seconds", type=float, default=60, help="of CPU time")
    parser.add_argument("--first-seed", type=int, default=0)
    arguments = parser.parse_args()
    play_case(invented, 0)  # compiles
    deadline = time.process_time() + arguments.seconds
    total = Counter()
    for seed in itertools.count(arguments.first_seed):
        for kind in KINDS:
            try:
                ticks = play_case(kind, seed)
            except Exception as error:
                print(f"FAILED play_case({kind.__name__}, {seed}): {error!r}", flush=True)
                total["failed"] += 1
            else:
                total.update({"refused": 1} if ticks is None else {"played": 1, "ticks": ticks})
        if time.process_time() > deadline:
            break
    print(", ".join(f"{total[key]:,} {key}" for key in ("played", "refused", "failed", "ticks")))
    raise SystemExit(bool(total["failed"]))


if __name__ == "__main__":
    main()
