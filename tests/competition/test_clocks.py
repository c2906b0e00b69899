import os
import subprocess
import sys

import psutil
import pytest

from gvgai import Action, Outcome
from gvgai.clocks import Clocks
from gvgai.competition.rules import Offence

ROOMY = Clocks(act_ms=20, grace_ms=60)


def test_a_late_answer_becomes_nil_and_a_later_one_disqualifies(arena):
    late = arena.play(arena.enter("burn(30 * (state.tick == 1))"), clocks=ROOMY)
    assert (late.outcome, late.late_ticks, late.actions[1]) == (Outcome.WIN, 1, Action.NIL)
    assert 30 <= late.slowest_ms < 80
    assert arena.play(arena.enter("burn(85)"), clocks=ROOMY).offence == Offence.TIME


def test_all_threads_are_billed(arena):
    code = "helper = threading.Thread(target=burn, args=[90]); helper.start(); helper.join()"
    assert arena.play(arena.enter(code), clocks=ROOMY).offence == Offence.TIME


def test_stopping_ones_own_clock_does_not_help(arena):
    entry = arena.enter("burn(30)", top="import gvgai.clocks; gvgai.clocks.Timer.elapsed_ms = 0.0")
    assert arena.play(entry, clocks=ROOMY, max_ticks=3).late_ticks == 3


def test_there_is_no_thinking_between_ticks(arena):
    thinker = arena.enter(
        "print(time.process_time())",
        construct="sys.setswitchinterval(1e-4); threading.Thread(target=burn, args=[10**4]).start()",
    )
    played = arena.play(thinker, arena.enter("burn(150)"), clocks=Clocks(act_ms=200))
    first, second = map(float, played.log.split())
    assert second - first < 0.05


def test_waiting_is_not_billed_as_thinking(arena):
    played = arena.run("time.sleep(0.07)")
    assert (played.outcome, played.late_ticks) == (Outcome.WIN, 0)


def test_waiting_for_a_busy_core_is_neither_billed_nor_taken_for_sleep(arena):
    arena.play(entry := arena.enter("burn(30)"), sleep_ms=1)  # loads it
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as rival:
        try:
            for process in (
                psutil.Process(rival.pid),
                host := arena.referee._hosts[entry.name, 1].process._process,
            ):
                process.cpu_affinity([min(os.sched_getaffinity(0))])
            host.nice(3)
            played = arena.play(entry, sleep_ms=1)
        finally:
            rival.kill()
    assert (played.outcome, played.late_ticks) == (Outcome.WIN, 0)


def test_short_naps_add_up(arena):
    entry = arena.enter("time.sleep(0.09); return Action.NIL")
    assert arena.play(entry, sleep_ms=200, max_ticks=100).offence == Offence.SLEEP


def test_compiling_happens_off_the_clocks(arena):
    top = """
        import numba

        @numba.njit(cache=True)
        def best(values):
            return values.argmax()

        Controller.warm_up = lambda *_: best(np.ones(2))
    """
    entry = arena.enter("return best(np.arange(5.0))", top=top)
    played = arena.play(entry, clocks=Clocks(construct_ms=20, act_ms=10, grace_ms=40), practice_seconds=0.05)
    assert (played.outcome, played.offence) == (Outcome.WIN, "")


@pytest.mark.parametrize(
    ("advances", "late", "offence"), [(100, 0, ""), (110, 3, ""), (200, 0, Offence.TIME)]
)
def test_a_budget_counts_advances_and_not_time(arena, advances, late, offence):
    entry = arena.enter(f"burn(55)\nfor _ in range({advances}): state.copy().advance(Action.NIL)")
    played = arena.play(entry, clocks=Clocks(advances=100), max_ticks=3)
    assert (played.late_ticks, played.offence) == (late, offence)


def test_a_budget_repeats_exactly(arena):
    code = """
        while timer.remaining_ms > 1:
            (future := state.copy()).advance(random.choice(state.available_actions))
        print(future.key(), np.random.random(), hash("text"), AT_IMPORT)
        return random.choice(state.available_actions)
    """
    entries = [arena.enter(code, top="AT_IMPORT = random.random()") for _ in range(2)]
    first, second = (arena.play(entry, clocks=Clocks(advances=50)) for entry in entries)
    assert first.log and first == second
