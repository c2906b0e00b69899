"""What must hold of every game, over seeded random play."""

import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import gvgai
from gvgai import bundled

GAMES = sorted(path.stem for path in bundled.GAMES.glob("*.txt"))


@pytest.fixture(params=GAMES)
def game(request):
    return gvgai.load_game(request.param)


def random_moves(game, seed, count=120):
    chance = random.Random(seed)
    return [[chance.randrange(6) for _ in range(game.players)] for _ in range(count)]


def picture(state):
    return state.tick, state.key(), state.avatars, state.events, gvgai.debug.sprites(state).tolist()


def played(state, moves):
    for move in moves:
        state.advance(*move)
    return picture(state)


def test_the_same_seed_gives_the_same_game(game):
    moves = random_moves(game, 1)
    again = gvgai.load_game(game.name)
    assert played(game.start(2, seed=5), moves) == played(again.start(2, seed=5), moves)


def test_nothing_done_to_a_copy_shows_in_another_state(game):
    moves = random_moves(game, 2)
    undisturbed, state = game.start(3, seed=9), game.start(3, seed=9)
    tables = bytes(state._tables)
    for tick, move in enumerate(moves):
        if tick % 10 == 0:
            before, sibling = picture(state), state.copy()
            played(state.copy(same_future=tick % 20 == 0), random_moves(game, tick, 30))
            state.rollouts(3, 30)
            assert picture(state) == picture(sibling) == before
        state.advance(*move)
    assert picture(state) == played(undisturbed, moves)
    assert bytes(state._tables) == tables


def test_a_pickled_state_plays_on_identically(game):
    state = game.start(1, seed=3)
    played(state, random_moves(game, 3, 15))
    revived, moves = pickle.loads(pickle.dumps(state)), random_moves(game, 4)
    assert played(revived.copy(), moves) == played(state.copy(), moves)
    assert played(revived, moves) == played(state, moves)


def test_copies_have_different_futures_where_chance_plays_a_part(game):
    moves = random_moves(game, 5)
    by_seed = {repr(played(game.start(4, seed=seed), moves)) for seed in range(8)}
    start = game.start(4, seed=0)
    by_copy = {repr(played(start.copy(), moves)) for _ in range(8)}
    kept = {repr(played(start.copy(same_future=True), moves)) for _ in range(3)}
    assert len(kept) == 1
    assert len(by_copy) > 1 or len(by_seed) <= 2


def test_the_three_views_of_the_sprites_agree(game):
    state = game.start(2, seed=1)
    played(state, random_moves(game, 6, 25))
    expected = np.zeros_like(state.grid())
    in_cells = set()
    for x, column in enumerate(state.observation_grid()):
        for y, cell in enumerate(column):
            for sprite in cell:
                expected[sprite.type, y, x] = 1
                in_cells.add(sprite.id)
    assert np.array_equal(state.grid(), expected)
    width, height = state.world_size
    on_screen = {s["id"] for s in state.sprites() if 0 <= s["x"] < width and 0 <= s["y"] < height}
    assert on_screen <= in_cells


def test_threads_that_play_copies_do_not_disturb_each_other():
    game = gvgai.load_game("honeybear")
    start, moves = game.start(3), random_moves(game, 7)
    with ThreadPoolExecutor(4) as pool:
        ends = list(pool.map(lambda _: played(start.copy(same_future=True), moves), range(16)))
    assert ends == [played(start, moves)] * 16
