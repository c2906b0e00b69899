import random
from collections import Counter

import numpy as np
import pytest
from tiny_games import CORRIDOR, MAZE, start

from gvgai import Action, Outcome, Timer, search
from gvgai.compiled import advances_made

BATS = MAZE.replace("pit > Immovable", "pit > RandomNPC cons=0")
HIDDEN = MAZE.replace("pit > Immovable", "pit > RandomNPC cons=0 hidden=True")
FOREVER = 1e9


def timer():
    return Timer.start(FOREVER, ms_per_advance=1)


def plan(*actions):
    return np.array(actions, np.uint8)


def nothing(state):
    return np.zeros(state.type_count, bool)


def test_a_table_counts_like_a_counter():
    table, expected, dice = search.new_table(4096), Counter(), random.Random(1)
    keys = [dice.getrandbits(64) - 2**63 for _ in range(300)] + list(range(300))
    for key in dice.choices(keys, k=5000):
        assert search.tally(table, key, 1) == expected[key]
        expected[key] += 1


def test_a_cleared_table_is_empty_however_often_it_is_cleared():
    table = search.new_table(1024)
    for era in range(600):
        assert [search.tally(table, key, 1) for key in (era % 255, -1, -1)] == [0, 0, 1]
        search.clear(table)


def test_a_crowded_table_forgets_but_never_invents():
    table = search.new_table(8)
    assert not any(search.tally(table, key, 1) for key in range(5000))


def test_counts_stop_at_their_limit():
    table = search.new_table(8)
    search.tally(table, 5, 10**6)
    assert search.tally(table, 5, 0) == 0xFFFF


def test_distances_go_round_obstacles():
    picture = np.array([list("g#.#."), list(".#.##"), list(".....")])
    far = search.UNREACHABLE
    assert search.path_distances(picture == "g", picture == "#").tolist() == [
        [0, far, 6, far, far],
        [1, far, 5, far, far],
        [2, 3, 4, 5, 6],
    ]


def test_a_layout_changes_with_the_world_and_not_with_a_walk():
    state = start(MAZE, "wwwwww\nwA cgw\nwwwwww")
    summaries = []
    for _ in range(3):
        summaries.append(search.summarize(state, nothing(state)))
        state.advance(Action.RIGHT)
    first, walked, paid = summaries
    assert (first.layout, first.kit) == (walked.layout, walked.kit) and first.x < walked.x
    assert paid.layout != walked.layout and paid.kit != walked.kit and paid.wealth == 1


def test_summaries_do_not_show_hidden_sprites():
    one, other = (start(HIDDEN, f"wwwwwww\nwA{row}gw\nwwwwwww") for row in ("x  ", " xx"))
    assert search.summarize(one, nothing(one)) == search.summarize(other, nothing(other))
    assert search.list_atoms(other, nothing(other), np.empty(9, np.int64)) == 1


@pytest.mark.parametrize(("game", "is_deterministic"), [(MAZE, True), (BATS, False)])
def test_probes_notice_chance_and_what_moves(game, is_deterministic):
    state = start(game, "wwwwwwwww\nwA     xw\nwg      w\nwwwwwwwww")
    assert search.probe(state, timer(), FOREVER) == (is_deterministic, state.block_size, False)
    restless = search.restless_types(state, timer(), FOREVER)
    assert [state.game.type_names[type] for type in restless.nonzero()[0]] == ["pit"] * (not is_deterministic)


def test_a_trial_stops_at_the_end_of_the_game():
    state = start(MAZE, "wwwww\nwAcgw\nwwwww")
    assert search.try_plan(state, plan(*[Action.RIGHT] * 9), timer(), FOREVER) == (Outcome.WIN, 2, 1)
    assert state.tick == 0


def test_risk_is_the_chance_of_losing():
    state = start(MAZE, "wwwwww\nwxA gw\nwwwwww")
    assert [search.risk(state, plan(move), 5, 10, timer(), FOREVER) for move in (2, 4)] == [1, 0]
    state = start(BATS, "wwwww\nw g w\nwAx w\nw   w\nwwwww")
    assert search.risk(state, plan(Action.NIL), 400, 0, timer(), FOREVER) == pytest.approx(0.25, abs=0.05)


def test_risk_sees_a_trap_before_it_closes():
    game = MAZE.replace("pit > Immovable", "pit > Missile orientation=RIGHT")
    state = start(game, "wwwwwwwww\nwwwwgwwww\nw xxA  ww\nwwwwwwwww")
    risks = [search.risk(state, plan(move), 5, 10, timer(), FOREVER) for move in (Action.UP, Action.RIGHT)]
    assert risks[0] == 0 and risks[1] > 0.4


def test_a_search_can_be_paused_and_resumed():
    state, explorer, clock = (
        start(MAZE, "w" * 32 + "\nwA" + " " * 28 + "gw\n" + "w" * 32),
        search.Explorer(),
        timer(),
    )
    explorer.start(state, nothing(state), search.Style(horizon=40))
    pauses = 0
    while not explorer.run(clock, clock.elapsed_ms + 20):
        pauses += 1
    assert pauses > 3 and explorer.won and explorer.plan.tolist() == [Action.RIGHT] * 29


def test_forgotten_states_are_replayed():
    picture = "\n".join(["w" * 14, "wA" + " " * 11 + "w", *["w" + " " * 12 + "w"] * 9, "w" * 12 + "gw"])
    state, plans = start(MAZE, picture), []
    for state_mb in (0, 8):
        explorer = search.Explorer(state_mb=state_mb)
        explorer.start(state, nothing(state))
        assert explorer.run(timer(), FOREVER) and explorer.won
        plans.append(explorer.plan.tolist())
    assert plans[0] == plans[1]


def test_a_search_begins_with_one_of_its_openings():
    state, explorer = start(MAZE, "wwwwww\nw A gw\nwwwwww"), search.Explorer()
    explorer.start(state, nothing(state), openings=[Action.LEFT])
    explorer.run(timer(), FOREVER)
    assert explorer.won and explorer.plan[0] == Action.LEFT


def test_a_trail_shortens_the_next_search():
    picture = "\n".join(["w" * 22, "wA" + " " * 19 + "w", *["w" + " " * 20 + "w"] * 18, "w" * 20 + "gw"])
    state, explorer, costs = start(MAZE, picture), search.Explorer(), []
    for _ in range(2):
        first = advances_made()
        explorer.start(state, nothing(state))
        assert explorer.run(timer(), FOREVER) and explorer.won
        costs.append(advances_made() - first)
        explorer.lay_trail(state, nothing(state), explorer.plan, timer(), FOREVER)
    assert costs[1] < costs[0] / 5


def test_settings_that_cannot_work_are_refused():
    state = start(MAZE, CORRIDOR)
    with pytest.raises(ValueError, match="flag for each type"):
        search.Explorer().start(state, np.zeros(1, bool))
    with pytest.raises(ValueError, match="start"):
        search.Explorer().run(timer(), FOREVER)
    with pytest.raises(ValueError, match="flag for each type"):
        search.summarize(state, np.zeros(1, bool))
    with pytest.raises(ValueError, match="an action"):
        search.risk(state, plan(), 5, 10, timer(), FOREVER)
