import pytest
from tiny_games import CORRIDOR, MAZE, start

import gvgai
from gvgai import Action, Outcome
from gvgai.search import solve

WALLED_OFF = "wwwwww\nwA wgw\nwwwwww"


def outcome_of(state, actions):
    for action in actions:
        state.advance(action)
    return state.outcome


@pytest.mark.parametrize("name", ["curling", "flipflop", "honeybear", "hailstorm"])
def test_a_solution_wins_in_the_states_own_future(name):
    state = gvgai.load_game(name).start(0, seed=3)
    solution = solve(state)
    assert state.tick == 0 and not solution.exhausted and not solution.exhaustive
    assert outcome_of(state, solution.actions) is Outcome.WIN


def test_a_win_that_takes_only_waiting_is_found():
    state = start(MAZE + "        Timeout limit=500 win=True\n", WALLED_OFF)
    assert outcome_of(state, solve(state).actions) is Outcome.WIN


def test_running_out_of_positions_is_not_called_a_proof():
    solution = solve(start(MAZE, WALLED_OFF))
    assert (solution.won, solution.exhausted, solution.exhaustive) == (False, True, False)


def test_a_proof_is_given_when_every_sequence_was_played():
    solution = solve(start(MAZE, WALLED_OFF, max_ticks=3))
    assert (solution.won, solution.exhaustive) == (False, True)


@pytest.mark.parametrize("budget", [1, 50, 2000])
def test_the_budget_is_kept(budget):
    solution = solve(gvgai.load_game("curling").start(4), budget)
    assert solution.advances <= budget + len(Action)
    assert not (solution.won or solution.exhausted or solution.exhaustive)


def test_a_finished_game_needs_no_search():
    state = start(MAZE, CORRIDOR)
    outcome_of(state, [Action.RIGHT] * 3)
    assert solve(state).actions == ()
