"""What a game's text means."""

import pickle

import pytest

from gvgai.engine.vocabulary import VOCABULARY
from gvgai.vgdl import VGDLError, limits, read_game, read_level, read_text
from gvgai.vgdl.description import EOS, TIME

GAME = """\
BasicGame square_size=10
    SpriteSet
        coin > Resource limit=5
        shot > Missile orientation=UP cooldown=2
        foe > RandomNPC speed=0.5
            bat > cons=3
            rat > singleton=True
        avatar > FlakAvatar stype=shot
    LevelMapping
        c > coin
        b > bat coin
    InteractionSet
        avatar wall EOS > stepBack
        foe shot > killBoth scoreChange=2
        coin avatar > collectResource
    TerminationSet
        SpriteCounter stype=foe win=True
"""


def read(text, **more):
    return read_game(text, VOCABULARY, "game.txt", **more)


def edited(old, new, text=GAME):
    assert old in text
    return text.replace(old, new)


def meaning(text):
    """All of a description but where things stand in the file."""
    game = read(text)
    return (
        game.header,
        [(t.name, t.sprite_class, t.values, t.family, t.singleton) for t in game.types],
        game.sprite_order,
        game.mapping,
        [(rule.subjects, rule.effect, rule.values) for rule in game.rules],
        [(termination.name, termination.values) for termination in game.terminations],
    )


def refusal(text):
    with pytest.raises(VGDLError) as caught:
        read(text)
    return caught.value


def types_of(*lines):
    game = read("BasicGame\n SpriteSet\n" + "".join(f"  {line}\n" for line in lines))
    return game, {sprite_type.name: sprite_type for sprite_type in game.types}


def test_a_game_is_read_into_numbers_and_values():
    game = read(GAME)
    assert [t.name for t in game.types] == ["wall", "avatar", "coin", "shot", "foe", "bat", "rat"]
    assert game.sprite_order == (0, 2, 3, 5, 6, 1)
    assert game.mapping == {"w": (0,), "A": (1,), "c": (2,), "b": (5, 2)}
    bat = game.types[5]
    assert (bat.sprite_class, bat.values["speed"], bat.values["cons"]) == ("RandomNPC", 0.5, 3)
    assert [rule.subjects for rule in game.rules] == [((1, 0), (1, EOS)), ((4, 3),), ((2, 1),)]
    assert (game.terminations[0].values["stype"], game.terminations[0].values["win"]) == (4, (True,))
    assert game.warnings == ()


def test_a_family_holds_ancestors_and_descendants():
    game, types = types_of("a > Passive", " b >", "  c >", " d >")
    families = ["".join(game.types[number].name for number in types[name].family) for name in "abcd"]
    assert families == ["abcd", "abc", "abc", "ad"]


def test_the_nearest_ancestor_with_a_class_gives_it():
    _, types = types_of("a > Immovable", " b > Passive", "  c > Missile")
    assert [types[name].sprite_class for name in "abc"] == ["Immovable", "Immovable", "Passive"]


def test_the_last_definition_of_a_name_wins():
    game, types = types_of("a > Passive", " b >", "c > Passive", "a > Missile", "wall > Immovable")
    assert (types["a"].sprite_class, types["a"].family, types["b"].lineage) == ("Missile", (2,), (2, 3))
    assert game.sprite_order == (3, 4, 2, 0, 1)
    assert not types["wall"].values["solid"]


def test_eos_and_time_may_come_first_in_any_case():
    rules = "eos foe shot > killSprite\n        Time foe > killSprite\n        TIME TIME > undoAll"
    game = read(edited("avatar wall EOS > stepBack", rules))
    assert [rule.subjects for rule in game.rules[:3]] == [((4, EOS), (3, EOS)), ((4, TIME),), ((None, TIME),)]


def test_any_character_can_be_mapped():
    game = read(edited("c > coin", "= > coin\n  > > rat\n  ,>bat\n  é > coin\n  🐀 > rat"))
    assert [game.mapping[character] for character in "=>,é🐀"] == [(2,), (6,), (5,), (2,), (6,)]


def blocks_reversed(text):
    header, *blocks = text.replace("\n    ", "\n@").replace("@    ", " " * 8).split("@")
    return header + "".join(f"    {block}" for block in reversed(blocks))


TYPED = {
    "CRLF": GAME.replace("\n", "\r\n"),
    "CR": GAME.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + GAME,
    "tabs": GAME.replace("    ", "\t").replace(" > ", "\t>\t"),
    "tabs of 4 among spaces": edited(" " * 12 + "rat", "\t\t\trat", edited(" " * 8 + "shot >", "\t\tshot >")),
    "tabs of 8 among spaces": edited(" " * 12 + "rat", "\t    rat", edited(" " * 8 + "shot >", "\tshot >")),
    "no-break spaces": GAME.replace(" ", "\xa0"),
    "empty lines": "\n\n" + GAME.replace("\n", "\n \n") + "\n\n",
    "trailing spaces": GAME.replace("\n", "  \n"),
    "no final newline": GAME.rstrip(),
    "banner": "#####\n# Fledermäuse 🦇\n#####\n" + GAME.replace("\n", " # > x=1\n"),
    "tight arrows": GAME.replace(" > ", ">"),
    "loose equals": GAME.replace("=", " = "),
    "blocks in any order": blocks_reversed(GAME),
    "blocks in the margin": GAME.replace("\n    ", "\n"),
    "block in lower case": edited("SpriteSet", "spriteset"),
    "rule indented further": edited("coin avatar", "  coin avatar"),
    "effect after parameters": edited("killBoth scoreChange=2", "scoreChange=2 killBoth"),
    "lower-case direction": edited("UP", "up"),
    "whole real": edited("cooldown=2", "cooldown=2.0"),
    "Java real": edited("0.5", ".5f"),
    "truth as 1": GAME.replace("True", "1"),
    "list with a last comma": edited("scoreChange=2", "scoreChange=2,"),
}


@pytest.mark.parametrize("form", TYPED)
def test_a_game_as_people_type_it_means_the_same(form):
    assert meaning(TYPED[form]) == meaning(GAME)


def test_spaces_in_a_list_are_ignored():
    game = read(edited("scoreChange=2", "scoreChange=2, -1 counter=1, count=False"))
    assert [game.rules[1].values[key] for key in ("scoreChange", "counter", "count")] == [
        (2, -1),
        (1,),
        False,
    ]


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("BasicGame", "BasicGam", 1, "Did you mean 'BasicGame'?"),
        ("BasicGame square_size=10", "", 2, "must start with"),
        ("square_size=10", "no_players=3", 1, "limits of 1 to 2"),
        ("square_size=10", "square_size=0", 1, "limits of 1 to 1,000"),
        ("square_size=10", "obs=wal", 1, "Did you mean 'wall'?"),
        ("    SpriteSet\n", "    x > Passive\n    SpriteSet\n", 2, "in no block"),
        ("InteractionSet", "InteractonSet", 12, "Did you mean 'InteractionSet'?"),
        ("Missile", "Misile", 4, "Did you mean 'Missile'?"),
        ("RandomNPC", "RandomNpc", 5, "Did you mean 'RandomNPC'?"),
        ("RandomNPC", "PathChaser stype=avatar", 6, "obs=wall"),
        ("coin > Resource", "coin Resource", 3, "'name > Class"),
        ("=UP", "=UPP", 4, "Did you mean 'UP'?"),
        ("cooldown=2", "cooldown=2.5", 4, "not a whole number"),
        ("cooldown=2", "cooldown=3e9", 4, "limit of 2,147,483,647"),
        ("cooldown=2", "cooldown 2", 4, "cooldown=value"),
        ("cooldown=2", "cooldown=", 4, "key=value"),
        ("cooldown=2", "color=GREN", 4, "Did you mean 'GREEN'?"),
        ("cooldown=2", "is_avatar=True", 4, "Only its class"),
        ("cooldown=2", "is_resource=True", 4, "Only the classes"),
        ("0.5", "fast", 5, "'fast' is not a number"),
        ("0.5", "0,5", 5, "'0,5' is not a number"),
        ("0.5", "NaN", 5, "not a number"),
        ("0.5", "1e999", 5, "too large"),
        ("stype=shot", "stype=shoot", 8, "Did you mean 'shot'?"),
        ("stype=shot", "", 8, "needs 'stype'"),
        ("Missile orientation=UP cooldown=2", "", 8, "'shot' has no class"),
        ("c > coin", "c coin", 10, "'character > type"),
        ("foe shot >", "foe shoot >", 14, "Did you mean 'shot'?"),
        ("foe shot >", "foe shot", 14, "A rule is written"),
        ("foe shot >", "foe >", 14, "A rule is written"),
        ("foe shot >", "foe EOS >", 14, "needs a second sprite"),
        ("killBoth", "killboth", 14, "Did you mean 'killBoth'?"),
        ("killBoth", "transformTo", 14, "needs the parameter 'stype'"),
        ("killBoth", "addTimer ftype=addTimer", 14, "another addTimer"),
        ("killBoth", "addTimer ftype=killSprite", 14, "with no sprites"),
        ("killBoth", "addTimer ftype=undoAl", 14, "Did you mean 'undoAll'?"),
        ("killBoth", "addTimer ftype=undoAll repeating=True", 14, "timer=1 or more"),
        ("killBoth", "killBoth repeat=2000", 14, "limit of 2,000 rules"),
        ("shot > killBoth", "TIME > killSprite timer=0 repeating=True", 14, "timer=1 or more"),
        ("shot > killBoth", "shot TIME > killSprite", 14, "one sprite type"),
        ("foe shot > killBoth", "TIME TIME > killSprite", 14, "needs a sprite"),
        ("scoreChange=2", "scoreChange=0.5", 14, "not a whole number"),
        ("SpriteCounter", "SpriteCount", 17, "Did you mean 'SpriteCounter'?"),
        ("SpriteCounter stype=foe", "Timeout use_counter=True compare=True", 17, "no counters"),
        ("win=True", "win=Ture", 17, "Did you mean 'True'?"),
    ],
)
def test_a_fault_is_named_with_its_line(old, new, line, words):
    text = edited(old, new)
    error = refusal(text)
    assert error.line == line
    assert words in error.diagnostics[0].message
    assert str(error).startswith(f"game.txt:{line}: ")
    assert text.split("\n")[line - 1].strip() in str(error)


def test_all_faults_are_reported_at_once_and_survive_pickling():
    error = refusal(edited("killBoth", "kill", edited("Missile", "Misile", edited("=foe", "=fo"))))
    assert [fault.line for fault in error.diagnostics] == [4, 14, 17]
    assert pickle.loads(pickle.dumps(error)).diagnostics == error.diagnostics


def test_a_message_carries_no_control_codes():
    assert "\x1b" not in str(refusal(edited("killBoth", "\x1b[2J")))


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("square_size", "squaresize", 1, "Did you mean 'square_size'?"),
        ("speed=0.5", "sped=0.5", 5, "Did you mean 'speed'?"),
        ("cons=3", "Missile", 6, "overrides Missile"),
        ("cons=3", "cons=3 cons=4", 6, "given twice"),
        ("    rat >", "  rat >", 7, "not aligned"),
        ("rat > singleton=True", "bat >", 7, "also defined on line 6"),
        ("    LevelMapping", "        spare > Misile\n    LevelMapping", 9, "never made"),
        ("c > coin", "c > coins", 10, "Did you mean 'coin'?"),
        ("c > coin", "cc > coin", 10, "maps 'c'"),
        ("b > bat", "c > bat", 11, "also mapped on line 10"),
        ("scoreChange", "changeScore", 14, "Did you mean 'scoreChange'?"),
        ("scoreChange=2", "counter=1", 14, "no_counters=0"),
        ("shot > killBoth", "TIME > killSprite timer=9", 14, "fires in tick 0"),
        ("scoreChange=2", "prob=0.5", 14, "always happens"),
        ("scoreChange=2", "inBatch=True", 14, "no batch form"),
        ("stepBack", "stepBack repeat=2", 13, "ignored with EOS"),
        ("b > bat", "b > foe", 5, "never updated"),
        ("coin avatar", "  coin avatar", 15, "indented below"),
        ("win=True", "win=Flase", 17, "read as False"),
    ],
)
def test_a_surprise_gets_one_warning(old, new, line, words):
    (warning,) = read(edited(old, new)).warnings
    assert warning.line == line
    assert words in warning.message


SPACE = edited("BasicGame", "GameSpace", edited("cooldown=2", "cooldown=WAIT speed=FAST solid=HARD")) + (
    "    ParameterSet\n"
    "        WAIT > values=2:3:9 string=Wait\n"
    "        FAST > values=0.5:0.25:1 value=0.75\n"
    "        HARD > values=True:False\n"
)


def test_a_game_space_takes_the_chosen_points():
    def shot(**more):
        return [read(SPACE, **more).types[3].values[key] for key in ("cooldown", "speed", "solid")]

    assert read(SPACE).space == {"WAIT": (2, 5, 8), "FAST": (0.75,), "HARD": (False, True)}
    assert shot() == [2, 0.75, False]
    assert shot(choose=lambda name, points: points[-1]) == [8, 0.75, True]


@pytest.mark.parametrize("values", ["2:0:9", "9:1:2", "2:9", "a:b:c", "0:1:2000000000", "0:1e-320:1.0"])
def test_a_bad_range_is_refused(values):
    assert [fault.line for fault in refusal(edited("2:3:9", values, SPACE)).diagnostics] == [19]


@pytest.mark.parametrize(
    "body",
    [
        " SpriteSet\n" + "".join(f"  t{n} > Passive\n" for n in range(limits.TYPES - 1)),
        " SpriteSet\n" + "".join(f"{' ' * n}  t{n} > Passive\n" for n in range(limits.NESTING + 1)),
        " InteractionSet\n" + "  avatar wall EOS > stepBack\n" * (limits.RULE_ENTRIES // 2 + 1),
        " SpriteSet\n" + "".join(f"  t{n} > Resource\n" for n in range(limits.RESOURCES + 1)),
        " SpriteSet\n  t > SpawnPointMultiSprite stypes=" + "t," * (limits.LIST_ITEMS + 1),
        " TerminationSet\n" + "  Timeout\n" * (limits.TERMINATIONS + 1),
        " LevelMapping\n" + "  w > wall\n" * limits.LINES,
        " LevelMapping\n  w >" + " wall" * limits.LINE_LENGTH,
        "#" * limits.FILE_BYTES,
    ],
    ids=["types", "nesting", "rules", "resources", "list", "terminations", "lines", "line length", "size"],
)
def test_a_game_beyond_a_limit_is_refused(body):
    assert "limit of" in str(refusal("BasicGame\n" + body))


def test_a_flood_of_errors_is_cut_short():
    error = refusal("BasicGame\n InteractionSet\n" + "  avatar wall > nothing\n" * 1000)
    assert len(error.diagnostics) == limits.MESSAGES + 1


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_a_file_that_is_not_utf8_is_refused(tmp_path, encoding):
    (tmp_path / "game.txt").write_text(GAME + "# é", encoding=encoding)
    with pytest.raises(VGDLError, match="not UTF-8"):
        read(read_text(tmp_path / "game.txt"))


def test_a_file_is_not_read_past_the_limit(tmp_path):
    (tmp_path / "game.txt").write_bytes(b" " * (limits.FILE_BYTES + 1))
    with pytest.raises(VGDLError, match="larger than the limit"):
        read_text(tmp_path / "game.txt")


def test_every_official_game_and_level_is_read(official):
    levels = sorted(path for path in official.glob("*/*_lvl[0-4].txt") if path.parent.name != "logs")
    assert len(levels) >= 194 * 5
    for level in levels:
        game = read(read_text(level.with_name(level.name.rpartition("_lvl")[0] + ".txt")))
        assert read_level(read_text(level), game).rows
