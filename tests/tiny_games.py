"""Pictured positions whose best move is known."""

import gvgai

MAZE = """
BasicGame
    SpriteSet
        goal > Door
        pit > Immovable
        coin > Resource limit=99
        avatar > MovingAvatar
    LevelMapping
        g > goal
        x > pit
        c > coin
    InteractionSet
        avatar wall > stepBack
        avatar pit > killSprite
        goal avatar > killSprite
        coin avatar > collectResource scoreChange=1
    TerminationSet
        SpriteCounter stype=goal win=True
        SpriteCounter stype=avatar win=False
"""

RACE = """
BasicGame no_players=2
    SpriteSet
        goal > Door
            left >
            right >
        pit > Immovable
        avatar > MovingAvatar
            first >
            second >
    LevelMapping
        a > left
        b > right
        x > pit
        A > first
        B > second
    InteractionSet
        avatar wall > stepBack
        avatar pit > killSprite
        left first > killSprite scoreChange=3,0
        right second > killSprite scoreChange=0,5
    TerminationSet
        SpriteCounter stype=left win=True,False
        SpriteCounter stype=right win=False,True
"""

CORRIDOR = "wwwwww\nwA  gw\nwwwwww"
LANES = "wwwwww\nwA  aw\nwwwwww\nwB  bw\nwwwwww"


def start(game, picture, **settings):
    return gvgai.parse_game(game).start(gvgai.Level(picture), **settings)


def scripted(*actions):
    """A controller that plays these actions, then NIL."""

    class Scripted(gvgai.Controller):
        def act(self, state, timer):
            return actions[state.tick] if state.tick < len(actions) else gvgai.Action.NIL

    return Scripted


def run(game, picture, *controllers, **settings):
    settings = {"warm_up": False, "clocks": gvgai.Clocks(advances=500), "max_ticks": 30} | settings
    return gvgai.run_episode(gvgai.parse_game(game), *controllers, level=gvgai.Level(picture), **settings)
