"""Tiny games for testing one word at a time. A cell is 10 pixels."""

from textwrap import dedent, indent

import gvgai
from gvgai import Action

UP, LEFT, DOWN, RIGHT, NONE = (0, -1), (-1, 0), (0, 1), (1, 0), (0, 0)
DIRS = [UP, LEFT, DOWN, RIGHT]

ACTIONS = {
    ".": Action.NIL,
    "^": Action.UP,
    "<": Action.LEFT,
    "v": Action.DOWN,
    ">": Action.RIGHT,
    "!": Action.USE,
}


def _block(text):
    return indent(dedent(text.replace("; ", "\n")).strip("\n"), " " * 8)


class Scene:
    """A game in play. `; ` parts the lines of a block, and `/` the rows of the level.

    A type with a one-letter name is placed by that letter, `A` is the avatar, `w` a wall and `.` nothing.
    `cells` maps further characters.
    """

    def __init__(self, level, sprites="", rules="", ends="", cells="", header="", seed=0):
        names = [line.split()[0] for line in _block(sprites).splitlines()]
        letters = "".join(f"{name} > {name}; " for name in names if len(name) == 1)
        game = gvgai.parse_game(
            f"BasicGame square_size=10 {header}\n"
            f"    SpriteSet\n{_block(sprites)}\n"
            f"    LevelMapping\n{_block(letters + cells)}\n"
            f"    InteractionSet\n{_block(rules)}\n"
            f"    TerminationSet\n{_block(ends)}\n"
        )
        self.names = list(game.type_names)
        self.state = game.start(level=gvgai.Level(level.replace("/", "\n").replace(".", " ")), seed=seed)

    def play(self, actions):
        """One tick for each character, as in `ACTIONS`. A second player does nothing."""
        for action in actions:
            self.state.advance(ACTIONS[action])
        return self

    def each_tick(self, actions, observe):
        return [observe(self.play(action)) for action in actions]

    def track(self, name, actions):
        """Where the oldest sprite of a type is after each tick; None while there is none."""
        return self.each_tick(actions, lambda scene: next(iter(scene.at(name)), None))

    def census(self, name, actions):
        return self.each_tick(actions, lambda scene: len(scene.at(name)))

    def scores(self, actions):
        return self.each_tick(actions, lambda scene: scene.state.score)

    def all(self, name, *fields):
        """Some fields of each sprite of exactly this type, oldest first."""
        sprites = gvgai.debug.sprites(self.state)
        found = sprites[sprites["type"] == self.names.index(name)]
        return found[list(fields) if len(fields) > 1 else fields[0]].tolist()

    def one(self, name, *fields):
        (found,) = self.all(name, *fields)
        return found

    def at(self, name):
        return self.all(name, "x", "y")

    def facing(self, name):
        return self.one(name, "orientation_x", "orientation_y")

    def velocity(self, name):
        return tuple(component * self.one(name, "speed") for component in self.facing(name))

    def holds(self, resource):
        return self.state.avatar.resources.get(resource, 0)

    def actions(self):
        symbols = {action: symbol for symbol, action in ACTIONS.items()}
        return "".join(symbols[action] for action in self.state.available_actions)

    def outcomes(self):
        return [avatar.outcome.name for avatar in self.state.avatars]


class Draws:
    """The documented algorithm of java.util.Random, to say what a seed must give."""

    def __init__(self, seed):
        self.state = seed ^ 0x5DEECE66D

    def bits(self, count):
        self.state = (self.state * 0x5DEECE66D + 11) % 2**48
        return self.state >> (48 - count)

    def pick(self, options):
        size = len(options)
        return options[size * self.bits(31) >> 31 if size.bit_count() == 1 else self.bits(31) % size]

    def single(self):
        return self.bits(24) / 2**24

    def double(self):
        return (self.bits(26) * 2**27 + self.bits(27)) / 2**53


def walk(start, directions):
    """The positions that whole-cell steps lead through."""
    x, y = start
    return [(x := x + 10 * dx, y := y + 10 * dy) for dx, dy in directions]
