"""What refereeing costs, whether clocks are fair on a busy machine, and how a large event scales. Linux only.

python benchmarks/competition.py cost | busy | scale
"""

import argparse
import csv
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import psutil

import gvgai
from gvgai.competition.config import ControllerItem
from gvgai.competition.entries import submissions, take_copy
from gvgai.competition.jobs import Board, Job
from gvgai.competition.pools import available_cores
from gvgai.competition.referee import Referee, Venue
from gvgai.competition.rules import Rules
from gvgai.competition.store import Store
from gvgai.sets import game_set

WANDERER = """
import random
from gvgai import Controller

class Wanderer(Controller):
    def act(self, state, timer):
        return random.choice(state.available_actions)
"""

PUNCTUAL = """
from gvgai import Action, Controller

class Punctual(Controller):
    def act(self, state, timer):
        while timer.remaining_ms > 3:
            state.copy().advance(Action.UP)
        return Action.NIL
"""


def family_cpu_seconds(pid: int | None = None) -> float:
    """Of a process and all below it, living or dead."""
    head = psutil.Process(pid)
    return sum(sum(process.cpu_times()[:4]) for process in (head, *head.children(recursive=True)))


def cost(folder: Path) -> None:
    """A confined entrant that does not think, on the training games. Both sides of the line are counted."""
    (folder / "wanderer.py").write_text(WANDERER)
    (found,) = submissions(ControllerItem(controller="wanderer.py"), folder, [])
    entry = take_copy(found, folder, 0, ())
    games = map(gvgai.load_game, game_set("training"))
    boards = [Board(game.name, game.text, game.level(0).text) for game in games]
    with closing(Referee(Venue(folder))) as referee, Store(folder, writing=True) as store:

        def play(max_ticks: int, repetitions: int) -> tuple[int, int, float, float]:
            jobs = [
                Job(board, seed, seed, (entry,), Rules(max_ticks=max_ticks))
                for board in boards
                for seed in range(repetitions)
            ]
            ticks, cpu, wall = 0, family_cpu_seconds(), time.perf_counter()
            for job in jobs:
                store.add(job, played := referee.play(job))
                ticks += played.result.ticks
            return len(jobs), ticks, family_cpu_seconds() - cpu, time.perf_counter() - wall

        play(2, 1)
        episodes, _, *short = play(1, 20)
        long_episodes, ticks, *long = play(2001, 10)
    for clock, brief, whole in zip(("CPU", "wall"), short, long, strict=True):
        per_episode = brief / episodes
        per_tick = (whole - per_episode * long_episodes) / (ticks - long_episodes)
        print(f"{clock}: {per_episode * 1000:.1f} ms an episode, {per_tick * 1000:.3f} ms a tick")


def busy(folder: Path) -> None:
    """Twice as many jobs as cores, under the standard clocks, with controllers that use them to the full."""
    (folder / "punctual.py").write_text(PUNCTUAL)
    (folder / "cup.yaml").write_text(
        "games: training\nlevels: [0]\nmax_ticks: 50\ncontrollers: [punctual.py, mcts, olets, rhea]"
    )
    seconds, _, _ = compete(folder, 2 * available_cores())
    rows = episodes_in(folder)
    ticks, late = (sum(int(row[column]) for row in rows) for column in ("ticks", "late_ticks"))
    disqualified = sum(row["outcome"] == "DISQUALIFIED" for row in rows)
    slowest = max(float(row["slowest_ms"]) for row in rows)
    print(f"{2 * available_cores()} jobs, {len(rows)} episodes, {ticks:,} ticks in {seconds:.0f} s:")
    print(f"{disqualified} disqualified, {late} late ticks, the slowest {slowest:.1f} ms")


def scale(folder: Path) -> None:
    """100 entries and 10,000 episodes of up to 20 ticks, killed halfway, resumed and reported."""
    (folder / "entries").mkdir()
    for number in range(100):
        (folder / "entries" / f"entry{number:02}.py").write_text(f"{WANDERER}\n# {number}")
    (folder / "cup.yaml").write_text("games: training\nrepetitions: 2\nmax_ticks: 20\ncontrollers: entries/")

    def recorded() -> int:
        with suppress(sqlite3.Error), closing(sqlite3.connect(f"file:{record}?mode=ro", uri=True)) as opened:
            return opened.execute("SELECT count(*) FROM episodes").fetchone()[0]
        return 0

    record = folder / "out" / "results.sqlite"
    for stage, stop in (("killed", lambda: recorded() >= 5000), ("resumed", None), ("report only", None)):
        seconds, cpu, megabytes = compete(folder, available_cores(), stop)
        print(f"{stage}: {seconds:.0f} s, CPU {cpu:.0f} s, peak {megabytes:.0f} MB, {recorded():,} recorded")
    rows = episodes_in(folder)
    distinct = {(row["controller"], row["game"], row["level"], row["repetition"]) for row in rows}
    disqualified = sum(row["outcome"] == "DISQUALIFIED" for row in rows)
    print(f"{len(rows):,} rows, {len(distinct):,} distinct, {disqualified} disqualified")
    for path in (record, folder / "out" / "report.html"):
        print(f"{path.name}: {path.stat().st_size / 2**20:.1f} MB")


def compete(
    folder: Path, jobs: int, kill_when: Callable[[], bool] | None = None
) -> tuple[float, float, float]:
    """The seconds taken, and the CPU time and peak memory (proportional set size) of all its processes."""
    command = [sys.executable, "-m", "gvgai", "compete", "cup.yaml", "--out", "out", "--jobs", str(jobs)]
    started, cpu, peak = time.perf_counter(), 0.0, 0
    with psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = (process, *process.children(recursive=True))
                peak = max(peak, sum(one.memory_full_info().pss for one in family))
                cpu = max(cpu, family_cpu_seconds(process.pid))
            if kill_when and kill_when():
                process.kill()
            time.sleep(0.5)
    return time.perf_counter() - started, cpu, peak / 2**20


def episodes_in(folder: Path) -> list[dict[str, str]]:
    with (folder / "out" / "episodes.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


if __name__ == "__main__":
    measurements = {function.__name__: function for function in (cost, busy, scale)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measurement", choices=measurements)
    with tempfile.TemporaryDirectory() as temporary:
        measurements[parser.parse_args().measurement](Path(temporary))
