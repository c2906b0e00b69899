"""The classes that no player controls. A sprite's first passive move is always skipped."""

from words.scene import DIRS, DOWN, LEFT, NONE, RIGHT, UP, Draws, Scene, walk

from gvgai import Category

# The direct way from c to the avatar is walled off.
DETOUR = "wwwww/wcwAw/w.w.w/w...w/wwwww"
ROUND_THE_WALL = walk((10, 10), [DOWN, DOWN, RIGHT, RIGHT, UP, UP])


def test_immovable():
    scene = Scene("aA", "a > Immovable speed=1 orientation=RIGHT")
    assert scene.track("a", "...") == [(0, 0)] * 3
    assert scene.one("a", "category") == Category.IMMOVABLE


def test_door():
    scene = Scene("aA", "a > Door speed=1 orientation=RIGHT")
    assert scene.track("a", "...") == [(0, 0)] * 3
    assert scene.one("a", "category") == Category.PORTAL


def test_portal():
    scene = Scene("Ap..x", "p > Portal stype=x; x > Immovable", "avatar p > teleportToExit")
    assert scene.track("avatar", ">") == [(40, 0)]
    assert scene.one("p", "category") == Category.PORTAL


def test_conveyor():
    scene = Scene(
        "mc/../A.",
        "c > Conveyor orientation=DOWN speed=1; m > Missile orientation=RIGHT",
        "m c > attractGaze",
    )
    assert scene.track("m", "...") == [(0, 0), (10, 0), (10, 10)]
    assert scene.one("c", "x", "y", "category") == (10, 0, Category.IMMOVABLE)


def test_passive():
    scene = Scene("Ap..", "p > Passive", "p avatar > bounceForward")
    assert scene.track("p", ".>.") == [(10, 0), (20, 0), (20, 0)]
    assert scene.one("p", "category") == Category.MOVABLE


def test_sprite_producer():
    assert Scene("pA", "p > SpriteProducer timeToLive=2").census("p", "....") == [1, 1, 0, 0]


def test_resource():
    scene = Scene("Arrr", "r > Resource value=2 limit=3", "r avatar > collectResource")
    assert scene.each_tick(">>>", lambda s: s.holds("r")) == [2, 3, 3]
    assert scene.one("r", "x", "category") == (30, Category.RESOURCE)


def test_resource_pack():
    sprites = "r > Resource limit=5; p > ResourcePack resource_name=r value=3 limit=99"
    scene = Scene("App", sprites, "p avatar > collectResource")
    assert scene.each_tick(">>", lambda s: (s.holds("r"), s.holds("p"))) == [(3, 0), (5, 0)]


def test_missile():
    scene = Scene("m..A", "m > Missile orientation=RIGHT speed=0.59 cooldown=2")
    assert scene.track("m", "....") == [(0, 0), (5, 0), (5, 0), (10, 0)]


def test_erratic_missile():
    scene = Scene("m..A", "m > ErraticMissile orientation=RIGHT")
    assert scene.track("m", "....") == walk((0, 0), [NONE, RIGHT, RIGHT, RIGHT])


def test_random_missile():
    for seed in (0, 5000, 9000):
        way = Draws(seed).pick(DIRS)
        scene = Scene("mA", "m > RandomMissile timeToLive=0", seed=seed)
        assert scene.track("m", "...") == walk((0, 0), [NONE, way, way])


def test_flicker():
    assert Scene("fA", "f > Flicker limit=2").census("f", ".....") == [1, 1, 1, 0, 0]


def test_oriented_flicker():
    scene = Scene("A..", "f > OrientedFlicker; avatar > ShootAvatar stype=f")
    assert scene.play("!").facing("f") == RIGHT
    assert scene.track("f", "..") == [(10, 0), None]


def test_spreader():
    scene = Scene("A../.s./...", "x > Immovable; s > Spreader stype=x spreadprob=0.5", seed=3)
    draws = Draws(3)
    reached = [(10 + 10 * dx, 10 + 10 * dy) for dx, dy in DIRS if draws.double() < 0.5]
    assert 0 < len(reached) < 4
    assert scene.each_tick("...", lambda s: s.at("x")) == [[], reached, reached]
    assert scene.at("s") == []


def test_spreader_spreads_its_own_type_by_default():
    scene = Scene("A../.s./...", "s > Spreader").play("...")
    assert scene.at("s") == [(10, 0), (0, 10), (10, 20), (20, 10)]


def test_spawn_point():
    scene = Scene("sA", "s > SpawnPoint stype=x cooldown=3 total=2; x > Immovable")
    assert scene.census("x", ".......") == [1, 1, 1, 2, 2, 2, 2]
    assert scene.at("s") == []


def test_spawn_point_draws_on_every_tick():
    draws = Draws(1)
    spawned = [draws.single() < 0.5 and tick % 2 == 0 for tick in range(20)]
    scene = Scene("sA", "s > SpawnPoint stype=x cooldown=2 prob=0.5; x > Immovable", seed=1)
    assert scene.census("x", "." * 20) == [sum(spawned[: tick + 1]) for tick in range(20)]


def test_spawn_point_of_its_own_type_doubles_once_a_tick():
    assert Scene("sA", "s > SpawnPoint stype=s").census("s", "...") == [2, 4, 8]


def test_spawn_point_multi_sprite():
    sprites = "s > SpawnPointMultiSprite stypes=x,y total=3; x > Passive; y > Passive orientation=UP"
    scene = Scene("sA", sprites).play(".")
    assert (scene.facing("x"), scene.facing("y")) == (RIGHT, UP)
    assert scene.census("y", "..") == [2, 2]


def test_bomber():
    scene = Scene("b...A", "b > Bomber stype=x speed=1 spawnorientation=DOWN; x > Immovable").play("...")
    assert scene.all("x", "x", "orientation_y") == [(0, 1), (0, 1), (10, 1)]
    assert scene.at("b") == [(20, 0)]


def test_random_bomber():
    draws = Draws(2)
    steps = [(draws.pick(DIRS), draws.single())[0] for _ in range(6)]
    scene = Scene("bA", "b > RandomBomber stype=x; x > Immovable", seed=2).play("......")
    assert scene.at("x") == walk((0, 0), steps)


def test_bomber_random_missile():
    draws = Draws(4)
    picks = [(draws.pick("xyz"), draws.single())[0] for _ in range(12)]
    sprites = "b > BomberRandomMissile stypeMissile=x,y,z; x > Immovable; y > Immovable; z > Immovable"
    scene = Scene("bA", sprites, seed=4).play("." * 12)
    for name in "xyz":
        assert scene.all(name, "id") == [2 + tick for tick, pick in enumerate(picks) if pick == name]


def test_random_npc():
    draws = Draws(5)
    first, second = draws.pick(DIRS), draws.pick(DIRS)
    scene = Scene("nA", "n > RandomNPC cons=2", seed=5)
    assert scene.track("n", "." * 8) == walk((0, 0), [NONE] * 2 + [first] * 3 + [second] * 3)
    assert scene.one("n", "category") == Category.NPC


def test_random_inertial():
    draws = Draws(0)
    assert [draws.pick(DIRS) for _ in range(2)] == [DOWN, RIGHT]
    scene = Scene("nA", "n > RandomInertial mass=0.25").play(".")
    assert scene.velocity("n") == (0, 4)
    assert scene.track("n", ".") == [(0, 4)]
    assert scene.velocity("n") == (4, 4)


def test_chaser():
    scene = Scene("A..c....t/........t", "c > Chaser stype=t; t > Immovable", cells="t > t")
    assert scene.track("c", "..") == [(40, 0), (50, 0)]


def test_chaser_wanders_while_its_target_is_too_far():
    scene = Scene("c....A", "c > Chaser stype=avatar maxDistance=40 cons=99")
    assert scene.track("c", ".<.") == [(0, 0), (10, 0), (20, 0)]


def test_fleeing():
    draws = Draws(0)
    first = draws.pick([UP, DOWN, RIGHT])
    assert first == UP
    scene = Scene("A.f", "f > Fleeing stype=avatar")
    assert scene.track("f", "..") == walk((20, 0), [first, draws.pick([UP, RIGHT])])


def test_los_chaser():
    # It wanders down with this seed, and from then on sees only what is straight below it.
    draws = Draws(0)
    assert [draws.pick(DIRS) for _ in range(2)] == [DOWN, RIGHT]
    seen = Scene("c./../../A.", "c > LOSChaser stype=avatar")
    assert seen.track("c", "..") == walk((0, 0), [DOWN, DOWN])
    unseen = Scene("c./../../.A", "c > LOSChaser stype=avatar")
    assert unseen.track("c", "..") == walk((0, 0), [DOWN, RIGHT])


def test_path_chaser():
    scene = Scene(DETOUR, "c > PathChaser stype=avatar", header="obs=wall")
    assert scene.track("c", ".......") == [*ROUND_THE_WALL, (30, 10)]


def test_alternate_chaser():
    # It has no use for stype2, nor does it flee.
    scene = Scene("x.c..A", "x > Immovable; c > AlternateChaser stype1=avatar stype2=x fleeing=True")
    assert scene.track("c", "...") == walk((20, 0), [RIGHT] * 3)


def test_alternate_chaser_roams_without_a_target():
    draws = Draws(6)
    scene = Scene("cA", "x > Immovable; c > AlternateChaser stype1=x cons=5", seed=6)
    assert scene.track("c", "....") == walk((0, 0), [draws.pick(DIRS) for _ in range(4)])


def test_alternate_chaser_chooses_among_its_types_by_the_seed():
    def first_step(seed):
        sprites = "x > Immovable; c > AlternateChaser stype1=x,avatar"
        return Scene("x.c.A", sprites, seed=seed * 7919).track("c", ".")[0]

    steps = [first_step(seed) for seed in range(12)]
    assert set(steps) == {(10, 0), (30, 0)}
    assert steps == [first_step(seed) for seed in range(12)]


def test_random_alt_chaser():
    scene = Scene("c..A", "c > RandomAltChaser stype1=avatar")
    assert scene.track("c", "...") == walk((0, 0), [RIGHT] * 3)
    assert_roams("RandomAltChaser")


def assert_roams(chaser):
    draws = Draws(7)
    steps = [(draws.double(), draws.pick(DIRS))[1] for _ in range(5)]
    scene = Scene(DETOUR, f"c > {chaser} stype1=avatar epsilon=1", header="obs=wall", seed=7)
    assert scene.track("c", ".....") == walk((10, 10), steps)


def test_path_alt_chaser():
    scene = Scene(DETOUR, "c > PathAltChaser stype1=avatar", header="obs=wall")
    assert scene.track("c", "......") == ROUND_THE_WALL


def test_path_alt_chaser_pursues_a_quarry_that_is_gone():
    scene = Scene("x..c.A", "x > Flicker limit=0; c > PathAltChaser stype1=x", header="obs=wall")
    assert scene.track("c", "...") == walk((30, 0), [LEFT] * 3)
    assert scene.at("x") == []


def test_random_path_alt_chaser():
    scene = Scene(DETOUR, "c > RandomPathAltChaser stype1=avatar", header="obs=wall")
    assert scene.track("c", "......") == ROUND_THE_WALL
    assert_roams("RandomPathAltChaser")


def test_walker():
    way = Draws(0).pick([-1, 1])
    scene = Scene("kA", "k > Walker physicstype=CONT max_speed=3")
    assert scene.track("k", "...") == [(0, 0), (3 * way, 0), (6 * way, 0)]


def test_walker_jumper():
    def heights(probability):
        sprites = "k > WalkerJumper physicstype=CONT orientation=DOWN gravity=1 jump_strength=9"
        sprites += f" probability={probability}"
        scene = Scene("kA/../w.", sprites, "k wall > wallStop")
        return [y for _, y in scene.track("k", "." * 20)]

    resting, jumping = heights(0), heights(1)
    landing = resting.index(10)
    assert resting[landing:] == [10] * (20 - landing)
    assert jumping[: landing + 1] == resting[: landing + 1]
    assert min(jumping[landing:]) < 0
