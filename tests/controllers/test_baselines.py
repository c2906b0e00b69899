import pytest
from tiny_games import LANES, MAZE, RACE, run, scripted, start

import gvgai
from gvgai import Action, Clocks, Outcome
from gvgai.planning import iterations
from gvgai.seats import LocalSeat
from gvgai.specs import ControllerSpec

MCTS_VARIANTS = [
    "mcts:mixmax=0.125",
    "mcts:macro=3",
    "mcts:partial_expansion=true",
    "mcts:roulette=true",
    "mcts:reuse=0.6",
    "mcts:final_move=max",
    "mcts:final_move=max-robust",
    "mcts:final_move=secure",
]
SEARCHERS = ["ga", "rhea", "rs", "mcts", "olets", "astar", "iw", "iw:width=1.5", "iw:width=2", *MCTS_VARIANTS]
PLANNERS = ["onestep", "jinjerry", "qlearner", *SEARCHERS]
EVERYONE = ["donothing", "random", *PLANNERS]


def seated(name, state, seed=0, advances=2000):
    seat = LocalSeat(ControllerSpec.parse(name).load(), Clocks(advances=advances))
    seat.start(state.copy(), seed)
    return seat


@pytest.mark.parametrize("name", PLANNERS)
def test_takes_the_only_move_that_wins(name):
    state = start(MAZE, "wwxww\nwxAxw\nwwgww")
    assert {seated(name, state, seed).act(state.copy()).action for seed in range(5)} == {Action.DOWN}


@pytest.mark.parametrize("name", PLANNERS)
def test_does_not_step_into_the_pit_before_the_goal(name):
    state = start(MAZE, "wwwwww\nw Axgw\nwwwwww")
    seat = seated(name, state, advances=500)
    for _ in range(20):
        state.advance(seat.act(state.copy()).action)
    assert state.avatar.alive


@pytest.mark.parametrize("name", [name for name in SEARCHERS if "macro" not in name])
def test_walks_away_from_the_goal_to_reach_it(name):
    detour = """\
wwwww
wAwgw
w   w
wwwww"""
    assert run(MAZE, detour, name, clocks=Clocks(advances=2000), max_ticks=60).outcome is Outcome.WIN


@pytest.mark.parametrize("name", ["iw", "astar"])
def test_a_pruned_search_finds_the_shortest_way_through_a_maze(name):
    maze = """\
wwwwwwwww
wA  w  gw
www w www
w   w   w
w www w w
w     w w
wwwwwwwww"""
    result = run(MAZE, maze, name, clocks=Clocks(advances=1000))
    assert (result.outcome, result.ticks) == (Outcome.WIN, 18)


def test_only_the_wider_searches_come_back_from_a_lever():
    locked = MAZE.replace(
        "goal avatar > killSprite", "goal avatar > killIfOtherHasMore resource=coin limit=1"
    )
    lever = (
        "avatar coin > changeResource resource=coin value=1\n        coin avatar > transformTo stype=pulled"
    )
    locked = locked.replace("coin avatar > collectResource scoreChange=1", lever)
    locked = locked.replace("pit > Immovable", "pit > Immovable\n        pulled > Immovable")

    def is_direct(name):
        return all(
            run(locked, "wwwwwwww\nwc  A gw\nwwwwwwww", name, seed=seed).ticks == 8 for seed in range(4)
        )

    assert [is_direct(f"iw:width={width}") for width in (1, 1.5, 2)] == [False, True, True]


def test_macro_actions_see_further_and_are_played_out():
    result = run(
        MAZE,
        "w" * 15 + "\nwA           gw\n" + "w" * 15,
        "mcts:macro=4,depth=3",
        clocks=Clocks(advances=2000),
    )
    assert list(result.players[0].actions) == [Action.RIGHT] * 12


def test_tree_reuse_carries_visits_over():
    def visits(name):
        state = start(MAZE, "wwwwww\nwA wgw\nwwwwww")
        seat = seated(name, state, advances=1000)
        state.advance(seat.act(state.copy()).action)
        kept = seat.controller.chosen.visits
        seat.act(state.copy())
        return seat.controller.root.visits, kept

    assert visits("mcts")[0] == 100
    total, kept = visits("mcts:reuse=0.5")
    assert total == 100 + kept / 2


def searched(name, *children, untried=()):
    """An MCTS whose root has children of the given action, visits, mean and best value, on a scale of 1."""
    mcts = seated(name, start(MAZE, "Ag")).controller
    root = mcts.root
    root.lowest, root.highest, root.untried = 0, 1, list(untried)
    for action, visits, mean, highest in children:
        child = type(root)(action)
        child.visits, child.total, child.highest = visits, visits * mean, highest
        root.children.append(child)
        root.visits += visits
    return mcts


@pytest.mark.parametrize(("mixmax", "action"), [(0, Action.LEFT), (0.25, Action.RIGHT)])
def test_mixmax_follows_one_good_line_among_deadly_ones(mixmax, action):
    mcts = searched(f"mcts:mixmax={mixmax}", (Action.LEFT, 50, 0.5, 0.5), (Action.RIGHT, 50, 0.4, 1))
    assert mcts.select(mcts.root, None).action is action


@pytest.mark.parametrize(
    ("is_partial", "mean", "action"),
    [(False, 0.9, Action.UP), (True, 0.9, Action.LEFT), (True, 0.1, Action.UP)],
)
def test_partial_expansion_stays_with_a_good_child(is_partial, mean, action):
    mcts = searched(f"mcts:partial_expansion={is_partial}", (Action.LEFT, 2, mean, 1), untried=[Action.UP])
    assert mcts.select(mcts.root, None).action is action


def test_roulette_favours_the_action_that_pays():
    state = start(MAZE, "wwwwwwwwww\nwAcccccwgw\nwwwwwwwwww")
    seat = seated("mcts:roulette=true", state)
    seat.act(state.copy())
    assert max(seat.controller.weights, key=seat.controller.weights.get) is Action.RIGHT


@pytest.mark.parametrize(
    ("rule", "action"), [("robust", Action.UP), ("max", Action.LEFT), ("secure", Action.DOWN)]
)
def test_final_move_rules(rule, action):
    children = (Action.UP, 100, 0.5, 1), (Action.LEFT, 1, 0.9, 1), (Action.DOWN, 64, 0.7, 1)
    assert searched(f"mcts:final_move={rule}", *children).final_child().action is action


def test_jinjerry_learns_what_kills():
    state = start(MAZE, "wwwww\nwAxgw\nwwwww")
    seat = seated("jinjerry", state)
    seat.act(state.copy())
    assert "pit" in {state.game.type_names[kind] for kind in seat.controller.hostile}


@pytest.mark.parametrize("name", PLANNERS)
@pytest.mark.parametrize("seat", [0, 1])
def test_wins_a_race_from_either_seat(name, seat):
    controllers = [scripted(), scripted()]
    controllers[seat] = name
    assert (
        run(RACE, LANES.replace("  ", " ").replace("wwwwww", "wwwww"), *controllers).players[seat].outcome
        is Outcome.WIN
    )


@pytest.mark.parametrize("name", EVERYONE)
@pytest.mark.parametrize("advances", [1, 7, 100])
def test_keeps_to_any_budget(name, advances):
    for game in ("hailstorm", "snowfight"):
        result = gvgai.run_episode(game, name, clocks=Clocks(advances=advances), max_ticks=25, warm_up=False)
        assert [(player.late_ticks, player.disqualification) for player in result.players] == [(0, "")] * len(
            result.players
        )


@pytest.mark.parametrize("name", EVERYONE)
def test_a_budget_makes_play_repeatable(name):
    def play():
        return gvgai.run_episode(
            "honeybear", name, seed=5, clocks=Clocks(advances=60), max_ticks=15, warm_up=False
        )

    assert play() == play()


@pytest.mark.parametrize("name", EVERYONE)
def test_copes_with_an_avatar_that_cannot_act(name):
    assert run(MAZE.replace("MovingAvatar", "NullAvatar"), "Ag", name, max_ticks=3).ticks == 3


@pytest.mark.parametrize("limit_ms", [2, 40, 1000])
def test_the_guard_scales_with_the_clock(limit_ms):
    class Ticking:
        ms_per_advance = 0
        remaining_ms = limit_ms

    timer = Ticking()
    timer.limit_ms = limit_ms
    for _ in iterations(timer):
        timer.remaining_ms -= limit_ms / 100
    assert 0.12 < timer.remaining_ms / limit_ms < 0.15
