import io
from itertools import combinations

import numpy as np
import pytest
from PIL import Image

import gvgai
from gvgai import Action, Level, bundled
from gvgai.errors import UserError
from gvgai.render import Renderer, to_array, to_png
from gvgai.render.colors import PAINTS
from gvgai.render.looks import choose_looks, image_name
from gvgai.render.motion import Motion
from gvgai.render.tiles import SIDE, tile_set

BUNDLED = sorted(path.stem for path in bundled.GAMES.glob("*.txt"))


def game_text(*sprites, rules=(), header=""):
    """Each sprite is placed by the first letter of its name."""
    mapping = [
        f"{line[0]} > {line.split()[0]}" for line in sprites if not line.startswith(("avatar", "background"))
    ]
    blocks = {
        "SpriteSet": sprites,
        "LevelMapping": mapping,
        "InteractionSet": rules,
        "TerminationSet": ["Timeout limit=99"],
    }
    body = [f"  {name}\n" + "".join(f"    {line}\n" for line in lines) for name, lines in blocks.items()]
    return f"BasicGame square_size=32 {header}\n" + "".join(body)


def start(level, *sprites, **settings):
    return gvgai.parse_game(game_text(*sprites, **settings)).start(Level(level))


def cell(state, column, row=0, **view):
    return to_array(state, SIDE, **view)[row * SIDE : (row + 1) * SIDE, column * SIDE : (column + 1) * SIDE]


def painted(name, color=None, **neighbours):
    tile = tile_set()[name]
    return tile.paint(color or tile.color, **neighbours)


def shows(pixels, figure):
    """Whether this is exactly the figure on the plain floor."""
    return np.array_equal(pixels, np.where(figure[..., 3:] > 0, figure, painted("floor"))[..., :3])


@pytest.mark.parametrize("tile", tile_set().values(), ids=lambda tile: tile.name)
def test_a_tile_is_well_formed_and_takes_a_colour(tile):
    assert set("".join(tile.rows)) <= set(".12345kdgewstnbBrRoyYlLcuUvp")
    red, blue = tile.paint(PAINTS["RED"]), tile.paint(PAINTS["BLUE"])
    assert red.shape == (SIDE, SIDE, 4)
    assert (red != blue).any(axis=2).sum() >= 8
    assert red[..., 3].all() or not tile.fills_cell


def test_no_word_suggests_two_tiles():
    words = [word for tile in tile_set().values() for word in (tile.name, *tile.words)]
    assert len(words) == len(set(words))


def test_a_named_tile_is_drawn_in_its_cell_and_colour():
    state = start("Akr", "key > Immovable img=key", "red > Immovable img=key color=RED")
    assert to_array(state, SIDE).shape == (SIDE, 3 * SIDE, 3)
    assert shows(cell(state, 1), painted("key"))
    assert shows(cell(state, 2), painted("key", PAINTS["RED"]))


@pytest.mark.parametrize(
    ("line", "tile", "color"),
    [
        ("thing > Immovable img=oryx/bat1", "bat", None),
        ("redKey > Immovable", "key", "RED"),
        ("diamonds > Resource", "gem", None),
        ("bigzombie > RandomNPC color=PINK", "zombie", "PINK"),
        ("zzz > Passive", "crate", None),
        ("zzz > Portal stype=zzz color=GREEN", "portal", "GREEN"),
    ],
)
def test_a_type_with_no_tile_gets_one_by_its_words_or_class(line, tile, color):
    look = choose_looks(gvgai.parse_game(game_text(line)).description)[2]
    assert (look.tile.name, look.color) == (tile, PAINTS.get(color, tile_set()[tile].color))


def test_types_that_nothing_describes_are_told_apart():
    names = "bcdefghijklmnopqrstuvxyz"
    state = start("A" + names, *(f"{name} > Passive color=RED" for name in names))
    assert len({cell(state, column).tobytes() for column in range(1, len(names) + 1)}) == len(names)


def test_only_a_floor_looks_like_an_empty_cell():
    state = start("Afpt", "floor > Immovable", "paddle > Passive img=floor2", "trap > Immovable img=floor3")
    assert [shows(cell(state, column), painted("floor")) for column in (1, 2, 3)] == [True, False, False]


def test_walls_join_up_and_open_again_when_one_goes():
    state = start("     \nAwww \n     ", rules=["wall avatar > killSprite"])
    assert shows(cell(state, 2, 1), painted("wall", neighbours=1 | 2))
    state.advance(Action.RIGHT)
    assert shows(cell(state, 2, 1), painted("wall", neighbours=2))


def test_tiles_turn_and_mirror_with_their_sprites():
    state = start(
        "Adl", "dart > Missile orientation=DOWN img=arrow", "left > Missile orientation=LEFT img=fox"
    )
    assert shows(cell(state, 1), painted("arrow")[::-1, ::-1])
    assert shows(cell(state, 2), painted("fox")[:, ::-1])


def test_an_avatar_shows_each_way_that_it_faces():
    state, seen = start("A", "avatar > OrientedAvatar img=hero"), set()
    for action in (Action.UP, Action.LEFT, Action.DOWN, Action.RIGHT):
        state.advance(action)
        seen.add(cell(state, 0).tobytes())
    assert len(seen) == 4


def test_motion_faces_a_walker_its_way_and_glides_between_ticks():
    state = start("  A", "avatar > MovingAvatar img=fox")
    motion = Motion(state)
    state.advance(Action.LEFT)
    motion.follow(state)
    assert motion.at(0.5)["x"].tolist() == [48]
    assert shows(Renderer(state.game).draw(state, motion.at(1))[:, SIDE : 2 * SIDE], painted("fox")[:, ::-1])


def test_later_types_lie_on_top_and_a_background_lies_under_all():
    state = start(
        "Ai ",
        "background > Immovable img=carpet",
        "ice > Immovable img=ice",
        "avatar > MovingAvatar img=coin",
    )
    assert shows(cell(state, 2), painted("carpet"))
    state.advance(Action.RIGHT)
    coin = painted("coin")
    assert shows(cell(state, 1), np.where(coin[..., 3:] > 0, coin, painted("ice")))


def test_a_seat_sees_nothing_that_is_hidden_from_it():
    sprites = ("mine > Immovable hidden=True,False img=mine", "ghost > Immovable invisible=True")
    state = start("AAmg", *sprites, header="no_players=2")
    assert shows(cell(state, 2), painted("mine"))
    assert shows(cell(state, 2, seat=1), painted("mine"))
    assert shows(cell(state, 2, seat=0), painted("floor"))
    assert shows(cell(state, 3), painted("floor"))


def test_gauges_show_health_and_a_seats_resources():
    sprites = ("gem > Resource limit=4", "avatar > MovingAvatar healthPoints=2")
    rules = ["gem avatar > collectResource", "avatar gem > subtractHealthPoints"]
    state = start("Ag", *sprites, rules=rules)
    state.advance(Action.RIGHT)
    seen = cell(state, 1, seat=0)
    assert (seen[-1] == tile_set()["gem"].color).all(axis=1).sum() == SIDE // 4
    assert (seen[0] == (0xE5, 0x48, 0x4D)).all(axis=1).sum() == 6


def test_large_sprites_and_those_off_the_board_are_clipped():
    state = start("Ab  ", "beam > Missile img=ice wMult=9 hMult=9 orientation=LEFT speed=3")
    assert (to_array(state, SIDE)[:, SIDE:, 2] > 200).all()
    for _ in range(4):
        state.advance(Action.NIL)
    assert shows(cell(state, 3), painted("floor"))


def test_shrinkfactor_scales_about_the_centre():
    half, triple = (start("A     \n   i  ", f"ice > Immovable img=ice shrinkfactor={by}") for by in (0.5, 3))
    for state, (left, right) in ((half, (52, 59)), (triple, (32, 79))):
        icy = np.flatnonzero(to_array(state, SIDE)[24, :, 2] > 200)
        assert (icy[0], icy[-1]) == (left, right)


def test_a_frame_is_never_overwritten_and_a_png_holds_the_same_pixels():
    state = start("A ")
    before = to_array(state)
    kept = before.copy()
    state.advance(Action.RIGHT)
    assert np.array_equal(np.asarray(Image.open(io.BytesIO(to_png(state)))), to_array(state))
    assert np.array_equal(before, kept)
    assert not np.array_equal(before, to_array(state))


def test_sizes_beyond_the_limits_are_refused():
    state = start("\n".join(["A" + "w" * 99, *["w" * 100] * 99]))
    with pytest.raises(UserError, match="smaller tiles"):
        to_array(state, 256)
    with pytest.raises(UserError, match="from 1 to 256"):
        to_array(state, -1)


def saved(tmp_path, files, *sprites, level="Ak", folder="."):
    for name, color in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGBA", (24, 24), color).save(tmp_path / name)
    path = tmp_path / folder / "game.txt"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(game_text(*sprites))
    return gvgai.load_game(path).start(Level(level))


def test_a_users_image_replaces_the_tile_unless_images_are_off(tmp_path):
    state = saved(tmp_path, {"sprites/Key.PNG": "red"}, "key > Immovable img=key")
    assert (cell(state, 1) == (255, 0, 0)).all()
    assert shows(cell(state, 1, images=False), painted("key"))


def test_a_checkouts_images_are_found_and_blended(tmp_path):
    files = {"sprites/set/pane.png": (255, 255, 255, 128)}
    state = saved(tmp_path, files, "key > Immovable img=set/pane.png", folder="examples/gridphysics")
    assert np.abs(cell(state, 1) - (painted("floor")[..., :3] / 2 + 127.5)).max() <= 1.5


def test_numbered_and_oriented_images(tmp_path):
    files = {f"w_{bits}.png": (bits, 0, 0) for bits in range(16)} | {"f_0.png": "red", "f_1.png": "blue"}
    files |= {
        f"o_{side}.png": "lime" if side == "UP" else "black" for side in ("UP", "DOWN", "LEFT", "RIGHT")
    }
    sprites = (
        "kerb > Immovable img=w autotiling=True",
        "flame > Immovable img=f frameRate=1",
        "owl > Missile speed=0 orientation=UP orientedImg=o",
    )
    state = saved(tmp_path, files, *sprites, level="     \nAkkfo\n     ")
    centres = [cell(state, column, 1)[8, 8].tolist() for column in range(1, 5)]
    assert centres == [[2, 0, 0], [1, 0, 0], [255, 0, 0], [0, 255, 0]]
    state.advance(Action.NIL)
    assert cell(state, 3, 1)[8, 8].tolist() == [0, 0, 255]


def test_a_broken_image_is_named(tmp_path):
    (tmp_path / "key.png").write_text("not a picture")
    with pytest.raises(UserError, match=r"key\.png"):
        to_array(saved(tmp_path, {}, "key > Immovable img=key"))


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_game_names_only_tiles_that_exist(name):
    names = {image_name(type_) for type_ in gvgai.load_game(name).description.types if type_.sprite_class}
    assert names - {""} <= tile_set().keys()


def test_every_official_game_is_drawn_with_its_types_told_apart(official):
    for first_level in sorted(official.rglob("*_lvl0.txt")):
        path = first_level.with_name(first_level.name.replace("_lvl0", ""))
        if not path.exists():
            continue
        game = gvgai.load_game(path)
        frame = Renderer(game, 4, images=False).draw(game.start())
        assert (frame != frame[0, 0]).any(), path
        types, looks = game.description.types, choose_looks(game.description)
        for one, other in combinations(looks, 2):
            if looks[one] == looks[other]:
                assert image_name(types[one]) == image_name(types[other]) != "", (path, one, other)


def test_what_a_game_space_hides_follows_the_seed():
    text = game_text("mine > Immovable img=mine hidden=SECRET").replace("BasicGame", "GameSpace")
    game = gvgai.parse_game(text + "  ParameterSet\n    SECRET > values=True:False\n")
    states = [game.start(Level("Am"), seed) for seed in range(8)]
    drawn = [shows(cell(state, 1, seat=0), painted("mine")) for state in states]
    assert drawn == [len(state.sprites()) == 2 for state in states]
    assert set(drawn) == {True, False}


def test_a_state_of_another_game_is_refused():
    with pytest.raises(ValueError, match="not of the renderer's game"):
        Renderer(start("A").game).draw(start("Ak", "key > Passive"))


@pytest.mark.parametrize(
    "setting",
    [
        *(f"shrinkfactor={value}" for value in (0, -3)),
        *(f"img={name}" for name in ("/", "..", "[*", "x" * 400 + "/y", "ü/鍵")),
        "frameRate=1e12 autotiling=True",
        "orientedImg=nothing",
        "wMult=0.01 hMult=50",
        "healthPoints=2000000000",
        "img=arrow physicstype=CONT speed=100000 orientation=UP",
    ],
)
def test_odd_display_settings_still_draw(setting, tmp_path):
    state = saved(tmp_path, {}, f"knob > Missile {setting}", level="kA")
    state.advance(Action.NIL)
    assert shows(cell(state, 1), painted("hero"))
