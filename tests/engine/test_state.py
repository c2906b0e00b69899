"""The forward model and the queries, on pictured levels. A cell is 10 pixels."""

import copy
import pickle

import numpy as np
import pytest
from tiny_games import CORRIDOR, LANES, MAZE, RACE, start

import gvgai
from gvgai import Action, Category, Event, Outcome, wire

NIL, UP, LEFT, DOWN, RIGHT, USE, ESCAPE = Action

ZOO = """
BasicGame square_size=10
    SpriteSet
        trap > Immovable hidden=True
        coin > Resource limit=3
        exit > Door
        crate > Passive
        dart > Missile speed=0.5 orientation=RIGHT
        fly > RandomNPC
        statue > Chaser stype=exit cooldown=9999
        avatar > ShootAvatar stype=dart rotateInPlace=False healthPoints=4
    LevelMapping
        t > trap
        c > coin
        e > exit
        o > crate
        d > dart
        f > fly
        s > statue
    InteractionSet
        avatar wall > stepBack
        coin avatar > collectResource scoreChange=2
        crate avatar > bounceForward
        avatar trap > subtractHealthPoints
        crate dart > killBoth
        exit avatar > killSprite
    TerminationSet
        SpriteCounter stype=exit win=True
"""
WALL, AVATAR, TRAP, COIN, EXIT, CRATE, DART, FLY, STATUE = range(9)
MEADOW = "e        \n         \n    f    \n         \nA        "


def after(state, *actions):
    for action in actions:
        state.advance(action)
    return state


def test_a_game_is_played_to_its_end_and_no_further():
    state = after(start(MAZE, CORRIDOR), RIGHT, RIGHT)
    assert (state.tick, state.is_over, state.outcome) == (2, False, Outcome.UNDECIDED)
    assert state.available_actions == (LEFT, RIGHT, DOWN, UP)
    after(state, RIGHT, LEFT, LEFT)
    assert (state.tick, state.is_over, state.outcome, state.available_actions) == (3, True, Outcome.WIN, ())


def test_the_tick_limit_is_a_loss():
    assert after(start(MAZE, CORRIDOR), *[NIL] * 3000).tick == 2001
    state = after(start(MAZE, CORRIDOR, max_ticks=2), NIL, NIL)
    assert (state.is_over, state.outcome) == (True, Outcome.LOSS)


@pytest.mark.parametrize("action", [USE, 17, -5, 2**40])
def test_an_action_that_the_avatar_lacks_is_nil(action):
    state = after(start(MAZE, CORRIDOR), RIGHT, action)
    assert state.avatar.last_action is NIL
    assert state.avatar.position == (2 * state.block_size, state.block_size)


def test_resigning_loses_and_leaves_an_opponent_to_play_on():
    alone = after(start(MAZE, CORRIDOR), ESCAPE)
    assert (alone.is_over, alone.outcome) == (True, Outcome.LOSS)
    state = start(RACE, LANES)
    state.advance(ESCAPE, NIL)
    assert not state.is_over
    for _ in range(3):
        state.advance(RIGHT, RIGHT)
    assert [(a.outcome, a.score) for a in state.avatars] == [(Outcome.LOSS, 0), (Outcome.WIN, 5)]


def test_one_action_is_the_observers():
    state = after(start(RACE, LANES).observed_by(1, seed=0), RIGHT, RIGHT, RIGHT)
    assert (state.player, state.score, state.outcome) == (1, 5, Outcome.WIN)
    assert [avatar.last_action for avatar in state.avatars] == [NIL, RIGHT]
    with pytest.raises(ValueError, match="one player"):
        start(MAZE, CORRIDOR).advance(UP, UP)


def test_successive_copies_differ_reproducibly_and_leave_the_original_alone():
    def futures(state):
        return [after(state.copy(), *[NIL] * 20).key() for _ in range(5)]

    state = start(ZOO, MEADOW, seed=4)
    first = futures(state)
    assert len(set(first)) > 2
    assert first == futures(start(ZOO, MEADOW, seed=4))
    untouched = start(ZOO, MEADOW, seed=4)
    assert state.key() == untouched.key()
    assert after(copy.deepcopy(state), *[NIL] * 20).key() == after(untouched, *[NIL] * 20).key()


def test_a_controllers_view_says_nothing_of_the_real_future():
    one, other = (start(ZOO, MEADOW, seed=seed) for seed in (1, 2))
    other.copy()
    assert one.observed_by(0, seed=7)._data == other.observed_by(0, seed=7)._data
    with pytest.raises(PermissionError):
        gvgai.debug.sprites(pickle.loads(pickle.dumps(one.observed_by(0, 7, sealed=True).copy())))


def test_evaluate_plays_each_plan_from_a_copy():
    state = start(MAZE, "wwwwww\nwxAcgw\nwwwwww")
    results = state.evaluate([[RIGHT, RIGHT, LEFT], [LEFT, RIGHT, RIGHT], [RIGHT, UP, UP]])
    assert results.tolist() == [(1, Outcome.WIN, 2), (0, Outcome.LOSS, 1), (1, Outcome.UNDECIDED, 3)]
    assert state.tick == 0
    with pytest.raises(ValueError, match="shape"):
        state.evaluate([RIGHT, LEFT])


def test_an_opponent_plays_at_random_unless_its_actions_are_given():
    state, idle = start(RACE, LANES), np.zeros((300, 12), int)
    assert set(state.evaluate(idle)["outcome"]) == {Outcome.UNDECIDED, Outcome.LOSS}
    assert set(state.evaluate(idle, idle)["outcome"]) == {Outcome.UNDECIDED}
    assert set(state.evaluate(idle, idle + RIGHT)["ticks"]) == {3}


def test_rollouts_choose_uniformly():
    outcomes = start(MAZE, "wxw\ngAw\nwww").rollouts(8000, 1)["outcome"]
    assert np.bincount(outcomes) / 8000 == pytest.approx([0.5, 0.25, 0.25], abs=0.02)


def test_rollouts_do_not_depend_on_how_much_room_the_state_had():
    roomy, cramped = start(ZOO, MEADOW), start(ZOO, MEADOW)
    roomy.rollouts(50, 200)
    roomy.reseed(0)
    assert len(roomy._data) > len(cramped._data)
    assert roomy.rollouts(50, 200).tolist() == cramped.rollouts(50, 200).tolist()


def test_the_key_is_of_the_position_alone():
    room = "e    \n  o  \n A   \n     "
    state = start(ZOO, room)
    there_and_back = after(state.copy(), LEFT, RIGHT, NIL)
    assert there_and_back.key() == state.key()
    assert after(state.copy(), LEFT).key() != state.key()
    pushed = after(state.copy(), UP, RIGHT, LEFT, LEFT, DOWN, RIGHT)
    assert pushed.avatar.position == state.avatar.position
    assert pushed.key() != state.key()


def test_the_avatar_is_described():
    avatar = after(start(ZOO, "Act e"), RIGHT, RIGHT).avatar
    assert avatar[:5] == (2, Outcome.UNDECIDED, 3, 4, 1000)
    assert (avatar.position, avatar.orientation, avatar.speed) == ((20, 0), (1, 0), 1)
    assert (avatar.alive, avatar.type, avatar.resources) == (True, AVATAR, {"coin": 1})


def test_sprites_are_listed_by_category_and_distance():
    state = start(ZOO, "s t sA  s e")
    assert [s.x for s in state.positions(Category.NPC)[STATUE]] == [0, 40, 80]
    by_distance = state.positions(Category.NPC, near=(60, 0))[STATUE]
    assert [(s.x, s.sq_distance) for s in by_distance] == [(40, 400), (80, 400), (0, 3600)]
    assert state.positions(Category.IMMOVABLE) == {}
    assert state.sprites()["type"].tolist() == [AVATAR, EXIT, STATUE, STATUE, STATUE]
    assert state.nearest().position == (40, 0)
    assert state.nearest(type=STATUE, near=(99, 0)).x == 80
    assert state.nearest(Category.PORTAL).sq_distance == 2500
    assert state.nearest(type=TRAP) is None


def test_a_long_list_is_sorted_stably():
    found = start(ZOO, "\n".join(["A" + "c" * 19, *["c" * 20] * 18, "e" * 20])).sprites(near=(95, 95))
    keys = [(row["sq_distance"], row["type"], row["id"]) for row in found]
    assert len(keys) == 400
    assert keys == sorted(keys)


def test_a_type_with_shots_among_its_sprites_is_listed_whole_under_both_categories():
    state = after(start(ZOO, "A     e\nd      "), USE)
    for category in (Category.FROM_AVATAR, Category.MOVABLE):
        assert [s.category for s in state.positions(category)[DART]] == [
            Category.MOVABLE,
            Category.FROM_AVATAR,
        ]
    assert len(state.sprites(Category.FROM_AVATAR)) == 1


def test_a_sprite_between_cells_is_in_both_and_a_hidden_one_in_none():
    state = after(start(ZOO, "Atd e"), NIL, NIL)
    assert [[s.type for s in column[0]] for column in state.observation_grid()] == [
        [AVATAR], [], [DART], [DART], [EXIT]
    ]  # fmt: skip
    assert state.grid()[DART].tolist() == [[0, 0, 1, 1, 0]]
    assert not state.grid()[TRAP].any()


def test_each_player_has_a_view_of_its_own():
    state = start(RACE.replace("left >", "left > hidden=False,True"), LANES)
    assert [len(state.observed_by(seat, 0).sprites(Category.PORTAL)) for seat in (0, 1)] == [2, 1]


def test_events_are_kept_in_order_with_one_for_each_pair_of_types():
    game = ZOO.replace("t > trap", "t > trap trap coin")
    state = after(start(game, "At o e"), RIGHT, USE, NIL)
    assert state.events[:2] == [
        Event(0, False, AVATAR, TRAP, 0, 1, 10, 0),
        Event(0, False, AVATAR, COIN, 0, 3, 10, 0),
    ]
    assert [(e.from_avatar, e.passive_type) for e in state.last_events] == [(True, CRATE), (False, TRAP)]
    assert state.event_array().tolist() == state.events
    assert after(state.copy(), LEFT).events[: len(state.events)] == state.events


def test_a_stream_of_states_arrives_whole_and_repeats_nothing():
    state, sender, receiver, sizes = start(MAZE, CORRIDOR), wire.Sender(), wire.Receiver(), []
    for _ in range(50):
        state.advance(LEFT)
        message = sender.encode(state.observed_by(0, 1, sealed=True))
        assert receiver.decode(message).events == state.events
        sizes.append(len(message))
    assert sizes[0] > sizes[1] == sizes[-1]


def test_explain_names_the_rules_that_fired():
    state = start(ZOO, "Ac e")
    (firing,) = gvgai.debug.explain(state, RIGHT)
    assert (firing.rule.effect, firing.rule.line) == ("collectResource", 22)
    assert (firing.first.type, firing.second.type, state.score) == (COIN, AVATAR, 2)


@pytest.mark.parametrize(
    ("sprite", "distinct"),
    [
        ("Missile orientation=UP", 6),
        ("SpawnPoint stype=wall cooldown=5 prob=0 lastmove=9", 5),
        ("Passive", 1),
    ],
)
def test_the_key_tells_apart_the_moments_whose_futures_differ(sprite, distinct):
    state, keys = start(ZOO.replace("crate > Passive", f"crate > {sprite}"), "Aoe"), set()
    for _ in range(6):
        keys.add(state.key())
        state.advance(NIL)
    assert len(keys) == distinct


def test_the_key_includes_the_scenery():
    assert start(ZOO, "Aw e").key() != start(ZOO, "A we").key()


def test_odd_arguments_are_read_as_advance_reads_them_or_refused():
    state = start(MAZE, CORRIDOR)
    assert set(state.evaluate([[262], [-250], [6.7]])["outcome"]) == {Outcome.UNDECIDED}
    assert state.rollouts(3, 2**63 - 1)["ticks"].min() >= 3
    state.reseed(np.int32(5))
    for mistake in (
        lambda: state.advance([UP, UP]),
        lambda: state.nearest(near=state.nearest()),
        lambda: state.sprites(type="3"),
        lambda: state.evaluate([[UP]], [[UP]]),
    ):
        with pytest.raises((TypeError, ValueError)):
            mistake()


def test_a_gap_in_the_numbers_of_levels_is_not_passed_over(tmp_path):
    (tmp_path / "maze.txt").write_text(MAZE)
    for number in (0, 2):
        (tmp_path / f"maze_lvl{number}.txt").write_text(CORRIDOR)
    (stranded,) = gvgai.load_game(tmp_path / "maze.txt").stranded_levels()
    assert "maze_lvl2.txt" in str(stranded) and "level 1 is missing" in str(stranded)
