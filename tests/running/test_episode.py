import gc
import random

import numba
import numpy as np
import pytest
from tiny_games import CORRIDOR, LANES, MAZE, RACE, run, scripted, start

from gvgai import Action, Clocks, Controller, Outcome, Timer
from gvgai.episode import Episode
from gvgai.errors import UserError
from gvgai.seats import Reply

RIGHT = Action.RIGHT


class Slow:
    """A seat that walks right, and reports the times that it is given."""

    def __init__(self, construct=0.0, act=0.0, result=0.0, fault=""):
        self.construct_ms, self.act_ms, self.result_ms, self.fault = construct, act, result, fault
        self.calls = []

    def start(self, state, seed):
        self.calls.append("start")
        return Reply(elapsed_ms=self.construct_ms)

    def act(self, state):
        self.calls.append("act")
        return Reply(RIGHT, self.act_ms, self.fault)

    def finish(self, state):
        self.calls.append("finish")
        return Reply(elapsed_ms=self.result_ms)


@pytest.mark.parametrize(
    ("times", "outcome", "score", "ticks", "late"),
    [
        ({"construct": 1000, "act": 40, "result": 100}, Outcome.WIN, 1, 3, 0),
        ({"act": 40.1}, Outcome.LOSS, 0, 9, 9),
        ({"act": 50.9}, Outcome.LOSS, 0, 9, 9),
        ({"act": 51.1}, Outcome.DISQUALIFIED, -1000, 1, 0),
        ({"construct": 1001}, Outcome.DISQUALIFIED, -1000, 0, 0),
        ({"result": 101}, Outcome.DISQUALIFIED, -1000, 3, 0),
    ],
)
def test_clock_rules(times, outcome, score, ticks, late):
    result = Episode(start(MAZE, CORRIDOR, max_ticks=9), [Slow(**times)]).play()
    assert (result.outcome, result.score, result.ticks) == (outcome, score, ticks)
    assert result.players[0].late_ticks == late


def test_unenforced_clocks_forgive_lateness():
    episode = Episode(start(MAZE, CORRIDOR), [Slow(1e6, 1e6, 1e6)], Clocks(enforced=False))
    assert episode.play().outcome is Outcome.WIN


@pytest.mark.parametrize(
    "settings", [{"act_ms": 0}, {"advances": 0}, {"grace_ms": -1}, {"grace_ms": np.inf}, {"act_ms": np.nan}]
)
def test_senseless_clocks_are_refused(settings):
    with pytest.raises(UserError, match=next(iter(settings))):
        Clocks(**settings)


@pytest.mark.parametrize("seat", [Slow(fault="it crashed"), Slow(construct=2000)])
def test_an_opponent_plays_on_after_a_disqualification(seat):
    first, second = Episode(start(RACE, LANES), [seat, Slow()]).play().players
    assert (first.outcome, first.score) == (Outcome.DISQUALIFIED, -1000)
    assert (second.outcome, second.score) == (Outcome.WIN, 5)
    assert seat.calls in (["start"], ["start", "act"])


def test_a_dead_avatar_is_not_asked():
    doomed = Slow()
    result = Episode(start(RACE, LANES.replace("A ", "Ax")), [doomed, Slow()]).play()
    assert doomed.calls == ["start", "act", "finish"]
    assert result.players[0].actions == bytes([RIGHT, 0, 0])


def test_answers_are_filtered_as_in_the_reference():
    result = run(MAZE, CORRIDOR, scripted(None, Action.USE, 4, np.int64(2), Action.ESCAPE))
    assert list(result.players[0].actions) == [0, 0, RIGHT, Action.LEFT, Action.ESCAPE]
    assert result.outcome is Outcome.LOSS


@pytest.mark.parametrize("answer", ["UP", 7, [Action.UP], np.array([1, 2])])
def test_an_answer_that_is_no_action_is_named(answer):
    with pytest.raises(UserError, match="not an Action"):
        run(MAZE, CORRIDOR, scripted(answer))


@pytest.mark.parametrize(
    ("spent", "outcome"), [(500, Outcome.WIN), (501, Outcome.LOSS), (700, Outcome.DISQUALIFIED)]
)
def test_a_budget_counts_compiled_advances(spent, outcome):
    class Spender(Controller):
        def act(self, state, timer):
            state.evaluate(np.zeros((spent, 1), dtype=int))
            assert timer.remaining_ms == pytest.approx(40 * (1 - spent / 500))
            return RIGHT

    assert run(MAZE, CORRIDOR, Spender).outcome is outcome


@numba.njit
def spend_half(state, timer):
    made = 0
    while timer.remaining_ms > timer.limit_ms / 2:
        state.copy().advance(0)
        made += 1
    return made, timer.elapsed_ms


def test_a_timer_runs_down_in_compiled_code():
    state = start(MAZE, CORRIDOR)
    assert spend_half(state, Clocks(advances=80).timer(40)) == (40, 20)
    timer = Timer.start(2)
    _, elapsed_ms = spend_half(state, timer)
    assert 1 <= elapsed_ms <= timer.elapsed_ms


@numba.njit
def compiled_draws():
    return random.random(), np.random.random()


def test_every_generator_is_seeded_but_not_with_the_games_seed():
    draws = []

    class Drawer(scripted()):
        def __init__(self, state, timer):
            draws.append((random.random(), np.random.random(), *compiled_draws()))

    for seed in (1, 1, 2):
        run(MAZE, CORRIDOR, Drawer, seed=seed, max_ticks=1)
    assert draws[0] == draws[1]
    assert len({*draws[0], *draws[2], random.Random(1).random()}) == 9


def test_a_controller_cannot_foresee_or_disturb_the_game():
    game = MAZE.replace("coin > Resource limit=99", "coin > RandomNPC").replace("coin avatar", "#")
    game = game.replace("avatar wall > stepBack", "coin wall > stepBack")
    room = "wwwwwwwwww\nwAwg ccc w\nwww  ccc w\nwwwwwwwwww"
    foreseen, seen = [], []

    def places(state):
        return state.sprites()[["x", "y"]].tolist()

    class Prophet(Controller):
        def act(self, state, timer):
            seen.append(places(state))
            state.advance(Action.NIL)
            foreseen.append(places(state))

    run(game, room, Prophet, seed=3, max_ticks=20)
    real = start(game, room, seed=3)
    for _ in range(19):
        real.advance(Action.NIL)
    assert seen[-1] == places(real)
    assert sum(guess == truth for guess, truth in zip(foreseen, seen[1:], strict=False)) < 3


def test_the_cycle_collector_waits_until_a_call_is_over():
    class Checker(Controller):
        def act(self, state, timer):
            return Action.NIL if gc.isenabled() else RIGHT

    assert run(MAZE, CORRIDOR, Checker).outcome is Outcome.WIN
    assert gc.isenabled()


def test_practice_comes_first_and_is_not_judged():
    calls = []

    class Compiling(Controller):
        def act(self, state, timer):
            if not calls:
                state.evaluate(np.zeros((5000, 1), dtype=int))
            calls.append("real" if state.game else "practice")
            return RIGHT

        def warm_up(self, state, timer):
            calls.append("hook")

    assert run(MAZE, CORRIDOR, Compiling, warm_up=True).outcome is Outcome.WIN
    assert calls == ["practice"] * 6 + ["hook"] + ["real"] * 3
