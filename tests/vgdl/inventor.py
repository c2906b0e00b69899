"""Random games and levels, drawn from the declared vocabulary, and random damage to any text."""

import re

from gvgai.engine.vocabulary import VOCABULARY
from gvgai.vgdl.vocabulary import Kind

CLASSES = [word for word in VOCABULARY.sprite_classes.values() if not word.is_avatar]
AVATARS = [word for word in VOCABULARY.sprite_classes.values() if word.is_avatar]
EFFECTS = list(VOCABULARY.effects.values())
TERMINATIONS = list(VOCABULARY.terminations.values())

PLAIN = {
    Kind.INT: ["0", "1", "1", "2", "3", "5", "12"],
    Kind.REAL: ["0", "0.1", "0.3", "0.5", "0.5", "1", "1", "1.5", "2", "4"],
    Kind.BOOL: ["True", "False"],
    Kind.COLOR: ["RED", "RANDOM"],
    Kind.DIRECTION: ["UP", "DOWN", "LEFT", "RIGHT", "NONE", "NIL"],
    Kind.PHYSICS: ["GRID", "CONT"],
    Kind.INTS: ["1,0", "-1,2", "3,3", "0,-2"],
    Kind.BOOLS: ["True", "False", "True,False", "False,True", "True,True"],
}
EXTREME = {
    Kind.INT: ["-1", "-7", "1000", "32768", "65536", "2147483647", "-2147483647"],
    Kind.REAL: ["-1", "-0.5", "1e-320", "1e-50", "0.001", "100", "30000", "3e9", "1e308", "-1e308"],
    Kind.INTS: ["2147483647", "-2147483647,2147483647", "1,2,3,4,5"],
}
# Values that set a type apart from its class, and so are refused.
REFUSED = {"is_avatar", "is_resource"}
FAVOURITES = [
    "speed",
    "orientation",
    "cooldown",
    "physicstype",
    "scoreChange",
    "healthPoints",
    "solid",
    "win",
]


class Inventor:
    """`wildness` is the share of numbers that are extreme."""

    def __init__(self, random, wildness=0.0):
        self.random = random
        self.wildness = wildness
        self.players = random.choice([1, 1, 2])
        self.leaves = list("abcdefgh"[: random.randint(2, 8)])
        self.groups = []

    def game(self):
        choice, randint = self.random.choice, self.random.randint
        size = choice(["1", "2", "1000"] if self.random.random() < self.wildness else ["7", "10", "16", "49"])
        header = f"no_players={self.players} no_counters={randint(0, 2)} square_size={size} obs=wall"
        stacks = [f"{digit} > {choice(self.leaves)} {choice(self.leaves)}" for digit in "123"]
        blocks = {
            "SpriteSet": self.sprite_types(),
            "LevelMapping": ["A > one", "B > two", *(f"{name} > {name}" for name in self.leaves), *stacks],
            "InteractionSet": [self.rule() for _ in range(randint(1, 12))],
            "TerminationSet": [self.termination() for _ in range(randint(0, 2))],
        }
        lines = [f"BasicGame {header}"]
        for name, block in blocks.items():
            lines += [f"  {name}", *(f"    {line}" for line in block)]
        return "\n".join(lines) + "\n"

    def sprite_types(self):
        choice = self.random.choice
        lines = ["gold > Resource limit=5"]
        indent = ""
        for name in self.leaves:
            if self.random.random() < 0.25:
                self.groups.append(f"group_{name}")
                lines.append(f"{self.groups[-1]} >")
                indent = "  "
            lines.append(f"{indent}{name} > {self.phrase(choice(CLASSES))}")
            indent = choice([indent, ""])
        return [
            *lines,
            "avatar >",
            *(f"  {name} > {self.phrase(choice(AVATARS))}" for name in ("one", "two")),
        ]

    def rule(self):
        choice = self.random.choice
        effect = choice(EFFECTS)
        names = [*self.leaves, *self.groups, "avatar", "avatar", "one", "wall"]
        partner = choice(names if effect.needs_second else [*names, "EOS", "EOS", "TIME"])
        text = f"{choice(names)} {partner} > {self.phrase(effect)}"
        if effect.name == "addTimer":
            text += " ftype=" + self.phrase(choice([word for word in EFFECTS if not word.needs_first]))
        if partner == "TIME" or effect.name == "addTimer":
            text += f" timer={self.random.randint(1, 9)} repeating={choice(PLAIN[Kind.BOOL])}"
            text += choice(["", " nextExecution=1"]) if partner == "TIME" else ""
        return text

    def termination(self):
        return self.phrase(self.random.choice(TERMINATIONS))

    def phrase(self, word):
        """A word with what it needs, many of its own parameters, and a few of those that all have."""
        common = VOCABULARY.sprite_parameters if word.name[0].isupper() else VOCABULARY.effect_parameters
        settings = [word.name]
        for key, parameter in word.parameters.items():
            chance = 0.3 if key in FAVOURITES else 0.03 if key in common else 0.5
            wanted = parameter.required or parameter.kind is Kind.TYPE or self.random.random() < chance
            if wanted and key not in REFUSED and (value := self.value(key, parameter)):
                settings.append(f"{key}={value}")
        return " ".join(settings)

    def value(self, key, parameter):
        choice, kind = self.random.choice, parameter.kind
        if kind in (Kind.TYPE, Kind.TYPES):
            if "resource" in key.lower() or key == "ammo":
                return "gold"
            names = [*self.leaves * 4, "gold", "gold", "one", "two"]
            if key in ("stypeCount", "notStype"):
                names += self.groups * 4
            return ",".join(choice(names) for _ in range(1 if kind is Kind.TYPE else choice([1, 1, 2, 6])))
        if kind is Kind.EFFECT:
            return choice(["killSprite", "stepBack", "transformTo", "killBoth"])
        values = (
            EXTREME[kind] if kind in EXTREME and self.random.random() < self.wildness else PLAIN.get(kind)
        )
        if values and parameter.bounds and kind in (Kind.INT, Kind.REAL):
            low, high = parameter.bounds
            values = [value for value in values if low <= float(value) <= high] or [str(low), str(high)]
        return values and choice(values)

    def level(self):
        width, height = self.random.randint(2, 9), self.random.randint(1, 7)
        characters = [*self.leaves, *"123www", *" " * self.random.randint(0, 40)]
        cells = self.random.choices(characters, k=width * height)
        for avatar, place in zip("AB", self.random.sample(range(len(cells)), self.players), strict=False):
            cells[place] = avatar
        cells[width - 1] = cells[width - 1].strip() or "w"
        return "".join("".join(cells[row * width : (row + 1) * width]) + "\n" for row in range(height))


JUNK = [
    *">=,#:\t\r\n \0\x1b\ufeff\u2028é😀wA",
    *["EOS", "TIME", "avatar", "wall", "SpriteSet", "InteractionSet", "ParameterSet", "GameSpace", "NaN"],
    *["singleton=True", "repeating=True", "repeat=99", "no_players=2", "X > values=0:1:3", "9" * 30],
    *EXTREME[Kind.INT],
    *EXTREME[Kind.REAL],
]
WORDS = [word.name for word in (*CLASSES, *AVATARS, *EFFECTS, *TERMINATIONS)]


def damage(text, random):
    """The text after a few slips: pieces or lines lost, repeated, swapped or replaced."""
    for _ in range(random.randint(1, 3)):
        pieces = re.findall(random.choice([r"[\w.-]+|\W", r".*\n?"]), text) or [""]
        solid = [index for index, piece in enumerate(pieces) if piece.strip()] or [0]
        here, there = random.choice(solid), random.choice(solid)
        match random.randrange(6):
            case 0:
                pieces[here] = ""
            case 1:
                pieces[here] = pieces[there]
            case 2:
                pieces[here], pieces[there] = pieces[there], pieces[here]
            case 3:
                pieces[here] = random.choice(["  ", pieces[there]]) + pieces[here]
            case 4:
                pieces[here] = random.choice(JUNK)
            case 5:
                named = [index for index, piece in enumerate(pieces) if piece in WORDS] or [here]
                pieces[random.choice(named)] = random.choice(WORDS)
        text = "".join(pieces)
    return text
