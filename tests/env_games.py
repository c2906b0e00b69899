"""Small games for the environments' tests."""

import gymnasium
from tiny_games import CORRIDOR, MAZE

import gvgai
import gvgai.envs
from gvgai import bundled

BUNDLED = sorted(path.stem for path in bundled.GAMES.glob("*.txt"))

SECRETS = """
BasicGame no_players=2
    SpriteSet
        trap > Immovable hidden=True,False color=RED
        avatar > MovingAvatar
            first >
            second >
    LevelMapping
        t > trap
        A > first
        B > second
    InteractionSet
        avatar wall > stepBack
    TerminationSet
        Timeout limit=50 win=False,False
"""

# The avatar gains a weapon, and the spawner outgrows any first buffer.
CHANGING = """
BasicGame
    SpriteSet
        nest > SpawnPoint stype=bat prob=0.9
        bat > RandomNPC
        dart > Missile
        bow > Immovable
        avatar >
            walker > HorizontalAvatar
            archer > ShootAvatar stype=dart
    LevelMapping
        n > nest
        b > bow
        A > walker
    InteractionSet
        avatar wall > stepBack
        bat wall > stepBack
        dart wall > killSprite
        bat dart > killBoth scoreChange=1
        walker bow > transformTo stype=archer
    TerminationSet
        Timeout limit=60 win=True
"""
CAVE = "wwwwwww\nwAb  nw\nw    nw\nwwwwwww"

SPACE = """
GameSpace
    SpriteSet
        coin > Immovable
        avatar > MovingAvatar
    LevelMapping
        c > coin
    InteractionSet
        avatar wall > stepBack
        coin avatar > killSprite scoreChange=WORTH
    TerminationSet
        SpriteCounter stype=coin win=True
    ParameterSet
        WORTH > values=1:1:9 string=Worth
"""


def pictured(text=MAZE, *pictures, **settings):
    levels = [gvgai.Level(picture) for picture in pictures or [CORRIDOR]]
    return {"game": gvgai.parse_game(text), "level": levels, **settings}


def make(*given, **settings):
    return gymnasium.make("gvgai/Game-v0", **pictured(*given, **settings)).unwrapped
