"""The collision search against the slow and obvious one, and states that outgrow their room."""

import random

import pytest
from tiny_games import start

import gvgai

SWARM = """
BasicGame square_size=10
    SpriteSet
        rock > Immovable
        thing >
            gnat > RandomNPC speed=0.7
            whale > RandomNPC speed=1.3 wMult=3.5 hMult=2.2
            spark > Missile orientation=LEFT speed=0.9 timeToLive=6
        vent > SpawnPoint stype=spark prob=0.5
        avatar > MovingAvatar
    LevelMapping
        r > rock
        g > gnat
        W > whale
        v > vent
    InteractionSet
        thing thing > halfSpeed enabled=False
        thing thing rock > spawn stype=rock prob=0
        avatar thing > spawn stype=rock prob=0
"""


def overlapping(a, b):
    return (
        (a["x"] < b["x"] + b["width"])
        & (b["x"] < a["x"] + a["width"])
        & (a["y"] < b["y"] + b["height"])
        & (b["y"] < a["y"] + a["height"])
        & (a["id"] != b["id"])
    )


@pytest.mark.parametrize("side", [6, 16, 40])  # one word of slots, several, and a crowd with summaries
def test_every_overlap_fires_once_in_the_references_order(side):
    chance = random.Random(side)
    cells = ["A", *chance.choices("rgWv ", [3, 5, 0.3, 1, 12], k=side * side - 1)]
    state = start(SWARM, "\n".join("".join(cells[row * side : (row + 1) * side]) for row in range(side)))
    names = state.game.type_names
    for _ in range(25):
        fired = [(f.first.id, f.second.id) for f in gvgai.debug.explain(state, chance.randrange(5))]
        sprites = gvgai.debug.sprites(state)
        things = sprites[[names[type] in ("gnat", "whale", "spark") for type in sprites["type"]]]
        rocks, avatars = (sprites[sprites["type"] == names.index(name)] for name in ("rock", "avatar"))
        expected = [
            (a["id"], b)
            for firsts, seconds in ((things, things), (things, rocks), (avatars, things))
            for a in firsts
            for b in seconds["id"][overlapping(a, seconds)]
        ]
        living = set(sprites["id"].tolist())  # a spark that has just died still collided
        assert [pair for pair in fired if living.issuperset(pair)] == expected


BREEDING = """
BasicGame square_size=10
    SpriteSet
        cell > Passive
        avatar > MovingAvatar
    LevelMapping
        c > cell
    InteractionSet
        cell TIME > cloneSprite timer=1 repeating=True
"""


def test_a_state_grows_without_losing_a_sprite_until_the_cap():
    state, counts = start(BREEDING, "Ac"), []
    for _ in range(16):
        state.advance(0)
        counts.append(len(state.sprites()) - 1)
    assert counts == [min(2**tick, 10_000) for tick in range(1, 17)]
    assert not state.is_over


def test_a_tick_that_would_take_minutes_ends_the_game_instead():
    state = start(BREEDING + "        cell cell > flipDirection", "Ac")
    for _ in range(16):
        state.advance(0)
    assert (state.overloaded, state.is_over, state.outcome) == (True, True, gvgai.Outcome.LOSS)
