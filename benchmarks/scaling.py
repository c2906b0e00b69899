"""How the engine's costs grow: with area, movers and history; and what loading and starting cost.

python benchmarks/scaling.py        (loading is timed on the games under GVGAI_GAMES too)
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import gvgai
from gvgai import bundled, timing
from gvgai.library import game_folders

FIELD = """
BasicGame square_size=10 no_players={players}
    SpriteSet
        floor > Immovable
        beetle > RandomNPC
        avatar > MovingAvatar
    LevelMapping
        . > floor
        b > floor beetle
        A > floor avatar
    InteractionSet
        avatar wall EOS > stepBack
        beetle wall beetle EOS > stepBack
        avatar beetle > stepBack
"""


def field(side: int, movers: int, players: int = 1) -> gvgai.StateObservation:
    cells = [*"A" * players, *"b" * movers, *"w" * (side * side // 10)]
    cells += "." * (side * side - len(cells))
    random.Random(1).shuffle(cells)
    text = "\n".join("".join(cells[row * side : (row + 1) * side]) for row in range(side))
    return gvgai.parse_game(FIELD.format(players=players)).start(gvgai.Level(text))


def best_seconds(work: Callable[[], object], repeats: int = 1) -> float:
    def once() -> float:
        began = time.process_time()
        for _ in range(repeats):
            work()
        return (time.process_time() - began) / repeats

    return min(once() for _ in range(5))


def growth() -> None:
    print("side  movers  players   µs a tick: rollouts()  Python loop    KiB a state")
    for side, movers, players in [
        *((side, 20, 1) for side in (20, 63, 200)),
        *((200, movers, 1) for movers in (200, 2000)),
        (20, 20, 2),
    ]:
        state = field(side, movers, players)
        rates = timing.advance_rates([state], 0.2)
        compiled, python = 1e6 / rates["rollouts()"], 1e6 / rates["Python loop"]
        size = sys.getsizeof(state) / 1024
        print(f"{side:4} {movers:7} {players:8} {compiled:23.2f} {python:12.2f} {size:14.1f}")


def history() -> None:
    state = field(8, 20)
    early = best_seconds(state.copy, 20_000)
    while state.tick < 1900:
        state.advance(random.choice(state.available_actions))
    late = best_seconds(state.copy, 20_000)
    print(f"copy(): {early * 1e9:.0f} ns at tick 0, {late * 1e9:.0f} at 1,900 ({len(state.events):,} events)")


def loading() -> None:
    groups = {"bundled": sorted(bundled.GAMES.glob("*.txt"))}
    for folder in game_folders():
        groups[folder.name] = [
            path for path in folder.glob("*/*.txt") if path.with_stem(f"{path.stem}_lvl0").exists()
        ]
    for group, paths in groups.items():
        if paths:
            ms = [1e3 * load_seconds(path) for path in paths]
            print(f"loading {len(paths)} {group} games: median {median(ms):.1f} ms, worst {max(ms):.1f}")


def load_seconds(path: Path) -> float:
    began = time.process_time()
    gvgai.load_game(path).start()
    return time.process_time() - began


def start_up() -> None:
    def wall_seconds(*arguments: str, **environment: str) -> float:
        began = time.perf_counter()
        command = [sys.executable, "-m", "gvgai", *arguments]
        subprocess.run(command, env=os.environ | environment, check=True, capture_output=True)
        return time.perf_counter() - began

    one_tick = ("run", "honeybear", "--controller", "random", "--max-ticks", "1")
    print(f"gvgai --help: {median(wall_seconds('--help') for _ in range(5)):.2f} s")
    print(f"gvgai run, one tick and exit: {median(wall_seconds(*one_tick) for _ in range(5)):.2f} s")
    with tempfile.TemporaryDirectory() as empty:
        print(f"the same with the one-off compile: {wall_seconds(*one_tick, GVGAI_CACHE=empty):.0f} s")


if __name__ == "__main__":
    for part in (growth, history, loading, start_up):
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            part()
