"""The effects that kill, make, transform and count. `test_movement_effects.py` has the rest."""

from words.scene import DOWN, LEFT, RIGHT, UP, Draws, Scene

THINGS = "x > Immovable; y > Immovable; z > Immovable; r > Resource limit=3"
COLLECT = "r avatar > collectResource; "


def meet(level, rules, actions=">", sprites=THINGS, **more):
    return Scene(level, sprites, rules, **more).play(actions)


def holding(amount, rule):
    """The avatar gathers `amount` of r, and then steps on an x at (40, 0)."""
    return meet("A" + ("r" * amount).ljust(3, ".") + "x", COLLECT + rule + " scoreChange=1", ">>>>")


def survives(first, second, effect, level="a.b/A.."):
    """Whether a outlives meeting b, and the score that this pays."""
    scene = meet(level, f"a b > {effect} scoreChange=1", "..", f"a > {first}; b > {second}")
    return bool(scene.at("a")), scene.state.score


def test_kill_sprite():
    scene = meet("Axx", "x avatar > killSprite scoreChange=2")
    assert (scene.at("x"), scene.at("avatar"), scene.state.score) == ([(20, 0)], [(10, 0)], 2)


def test_kill_both():
    scene = meet("Axx", "x avatar > killBoth")
    assert (scene.at("x"), scene.at("avatar")) == ([(20, 0)], [])


def test_kill_all():
    scene = meet("Axyyz", "avatar x > killAll stype=y")
    assert (scene.at("y"), scene.at("z")) == ([], [(40, 0)])


def test_kill_if_has_less():
    scenes = [holding(n, "avatar x > killIfHasLess resource=r limit=1") for n in range(3)]
    assert [(len(s.at("avatar")), s.state.score) for s in scenes] == [(0, 1), (0, 1), (1, 0)]


def test_kill_if_has_more():
    scenes = [holding(n, "avatar x > killIfHasMore resource=r limit=1") for n in range(3)]
    assert [(len(s.at("avatar")), s.state.score) for s in scenes] == [(1, 0), (0, 1), (0, 1)]


def test_kill_if_other_has_more():
    scenes = [holding(n, "x avatar > killIfOtherHasMore resource=r limit=2 subtract=True") for n in (1, 3)]
    assert [(len(s.at("x")), s.holds("r"), s.state.score) for s in scenes] == [(1, 1, 0), (0, 1, 1)]


def test_kill_if_from_above():
    assert survives("Passive", "Missile orientation=DOWN", "killIfFromAbove", "b/a/A") == (False, 1)
    assert survives("Passive", "Missile orientation=UP", "killIfFromAbove", "a/b/A") == (True, 0)


EAST, WEST = "Missile orientation=RIGHT", "Missile orientation=LEFT"


def test_kill_if_frontal():
    assert survives(EAST, WEST, "killIfFrontal") == (False, 1)
    assert survives(EAST, "Passive", "killIfFrontal", "abA") == (True, 0)
    assert survives("Passive", WEST, "killIfFrontal", "abA") == (False, 1)


def test_kill_if_not_frontal():
    assert survives(EAST, WEST, "killIfNotFrontal") == (True, 0)
    assert survives(EAST, "Passive", "killIfNotFrontal", "abA") == (False, 1)
    assert survives("Passive", WEST, "killIfNotFrontal", "abA") == (False, 1)


def test_kill_if_alive():
    assert meet("Ax", "avatar x > killIfAlive").at("avatar") == []
    scene = meet("Ax", "x avatar > killSprite; avatar x > killIfAlive scoreChange=1")
    assert (scene.at("avatar"), scene.state.score) == ([(10, 0)], 1)


def test_kill_if_fast():
    assert survives(EAST, "Immovable", "killIfFast limspeed=0.9", "abA") == (False, 1)
    assert survives(EAST, "Immovable", "killIfFast limspeed=1", "abA") == (True, 1)
    assert survives(EAST, WEST, "killIfFast limspeed=1.9") == (False, 1)


def test_kill_if_slow():
    assert survives(EAST, "Immovable", "killIfSlow limspeed=1.1", "abA") == (False, 1)
    assert survives(EAST, "Immovable", "killIfSlow limspeed=1", "abA") == (True, 1)


def test_kill_if_not_upright():
    fates = [
        survives(f"Passive rotation={turn}", WEST, "killIfNotUpright", "abA")[0]
        for turn in (0, -1.57, 4.9, 5)
    ]
    assert fates == [False, True, True, False]


def test_kill_if_score_negative():
    rules = "x avatar > killSprite scoreChange=-1; y avatar > killSprite scoreChange=1"
    scene = Scene("Ayxx", THINGS, rules + "; avatar x > killIfScoreNegative")
    assert scene.census("avatar", ">>>") == [1, 1, 0]


def test_clone_sprite():
    assert Scene("Ax", THINGS, "x avatar > cloneSprite").census("x", ">..") == [2, 4, 8]


def test_spawn():
    draws = Draws(1)
    spawned = sum(draws.double() < 0.5 for _ in range(10))
    scene = meet("Ax", "x avatar > spawn stype=y prob=0.5 scoreChange=1", ">" + "." * 9, seed=1)
    assert (scene.at("y"), scene.state.score) == ([(10, 0)] * spawned, 10)


def test_spawn_if_has_more():
    scenes = [holding(n, "avatar x > spawnIfHasMore stype=y resource=r limit=2 spend=1") for n in (1, 2)]
    assert [(s.at("y"), s.holds("r"), s.state.score) for s in scenes] == [([], 1, 0), ([(40, 0)], 1, 1)]


def test_spawn_if_has_less():
    scenes = [holding(n, "avatar x > spawnIfHasLess stype=y resource=r limit=1") for n in (1, 2)]
    assert [(s.at("y"), s.state.score) for s in scenes] == [([(40, 0)], 1), ([], 0)]


def test_spawn_behind():
    assert meet("Ax", "x avatar > spawnBehind stype=y", ">.").at("y") == [(0, 0)]


def assert_spawns_beside(effect, side):
    dx, dy = side
    assert meet("Ax", f"x avatar > {effect} stype=y").at("y") == [(10 + 10 * dx, 10 * dy)]
    assert meet("Ax", f"x avatar > {effect} stype=y stepBack=True", ">.").at("y") == [(10 * dx, 10 * dy)]


def test_spawn_above():
    assert_spawns_beside("spawnAbove", UP)


def test_spawn_below():
    assert_spawns_beside("spawnBelow", DOWN)


def test_spawn_left():
    assert_spawns_beside("spawnLeft", LEFT)


def test_spawn_right():
    assert_spawns_beside("spawnRight", RIGHT)


FAMILY = "x > Immovable; y > Immovable; z > Immovable; kin > Immovable;   a >;   b >"


def test_spawn_if_counter_sub_types():
    # The number of kinds present is halved before it is compared.
    rule = "x avatar > spawnIfCounterSubTypes stype=y estype=z scoreChange=1"
    rule += " stypeCount=kin limit=2 subTypesNum=1"
    scenes = [meet(level, rule, sprites=FAMILY) for level in ("Axab", "Axaa", "Axabb")]
    assert [(len(s.at("y")), len(s.at("z")), s.state.score) for s in scenes] == [
        (1, 0, 1),
        (0, 1, 0),
        (0, 1, 0),
    ]


def test_update_spawn_type():
    sprites = THINGS + "; s > SpawnPoint stype=y"
    scene = meet("Axs", "avatar x > updateSpawnType spawnPoint=s stype=z", ">..", sprites)
    assert (len(scene.at("y")), len(scene.at("z"))) == (1, 2)


def test_transform_to():
    sprites = THINGS + "; avatar > OrientedAvatar healthPoints=4; hero > OngoingAvatar orientation=UP"
    rule = "avatar x > transformTo stype=hero killSecond=True forceOrientation=True scoreChange=2"
    scene = meet("Arx", COLLECT + rule, ">>", sprites)
    assert (scene.at("avatar"), scene.at("x"), scene.at("hero")) == ([], [], [(20, 0)])
    assert (scene.facing("hero"), scene.holds("r"), scene.state.avatar.health) == (RIGHT, 1, 4)
    assert scene.state.score == 2


def test_transform_to_all():
    scene = meet("Axyy", "avatar x > transformToAll stype=y stypeTo=z")
    assert (scene.at("y"), scene.at("z")) == ([], [(20, 0), (30, 0)])


def test_transform_to_random_child():
    for seed in (0, 5000):
        child = Draws(seed).pick("ab")
        scene = meet("Ax", "x avatar > transformToRandomChild stype=kin", sprites=FAMILY, seed=seed)
        assert (scene.at("x"), scene.at(child)) == ([], [(10, 0)])


def test_transform_if_count():
    rule = (
        "x avatar > transformIfCount stype=y estype=z stypeCount=kin geq=2 leq=2 counter=1,0 counterElse=0,1"
    )
    scenes = [meet(level, rule, sprites=FAMILY, header="no_counters=2") for level in ("Axa", "Axab", "Axabb")]
    results = [(len(s.at("y")), len(s.at("z")), *s.state.counters) for s in scenes]
    assert results == [(0, 1, 0, 1), (1, 0, 1, 0), (0, 1, 0, 1)]


def test_transform_to_singleton():
    rule = "x avatar > transformToSingleton stype=y stype_other=z takeOrientation=True"
    scene = meet("Axy", rule, sprites=THINGS + "; avatar > OrientedAvatar")
    assert (scene.at("x"), scene.at("y"), scene.at("z")) == ([], [(10, 0)], [(20, 0)])
    assert scene.facing("y") == LEFT


def test_change_resource():
    scene = meet("Axx", "avatar x > changeResource resource=r value=2 killResource=True scoreChange=1", ">>")
    assert (scene.holds("r"), scene.at("x"), scene.state.score) == (2, [(20, 0)], 1)
    assert holding(1, "avatar x > changeResource resource=r value=-5").holds("r") == 0


def test_collect_resource():
    scene = Scene("Ar", THINGS, "r avatar > collectResource killResource=False scoreChange=1")
    assert scene.scores(">...") == [1, 2, 3, 3]
    assert (scene.holds("r"), scene.at("r")) == (3, [(10, 0)])


def test_collect_resource_if_held():
    rules = COLLECT + "g avatar > collectResourceIfHeld heldResource=r scoreChange=1"
    scene = meet("Agrgg", rules, ">>>>", "r > Resource; g > Resource limit=1")
    assert (scene.at("g"), scene.holds("g"), scene.holds("r"), scene.state.score) == ([(10, 0)], 1, 1, 1)


def healths(rule, actions):
    scene = Scene("Ax", "x > Immovable; avatar > MovingAvatar healthPoints=4 limitHealthPoints=8", rule)
    return scene.each_tick(actions, lambda s: (s.state.avatar.health, s.state.score, len(s.at("avatar"))))


def test_add_health_points():
    assert healths("avatar x > addHealthPoints value=2 scoreChange=1", ">.") == [(6, 1, 1), (6, 1, 1)]


def test_add_health_points_to_max():
    assert healths("avatar x > addHealthPointsToMax value=3 scoreChange=1", ">.") == [(7, 1, 1), (8, 2, 1)]


def test_subtract_health_points():
    rule = "avatar x > subtractHealthPoints value=2 scoreChange=1 scoreChangeIfKilled=10"
    assert healths(rule, ">.") == [(2, 1, 1), (0, 11, 0)]
    assert healths("x avatar > subtractHealthPoints stype=avatar limit=2", ">.") == [(3, 0, 1), (2, 0, 0)]


def test_remove_score():
    rules = "x avatar > killSprite scoreChange=5; avatar y > removeScore killSecond=True scoreChange=1"
    scene = Scene("Axy", THINGS, rules)
    assert (scene.scores(">>"), scene.at("y")) == ([5, 1], [])


def test_add_timer():
    rules = "avatar x > addTimer timer=2 ftype=killAll stype=y scoreChange=1; x avatar > killSprite"
    scene = Scene("Axy", THINGS, rules)
    assert scene.each_tick(">...", lambda s: (len(s.at("y")), s.state.score)) == [
        (1, 1),
        (1, 1),
        (0, 2),
        (0, 2),
    ]


def test_time_rules_start_in_tick_0_unless_told_to_wait():
    rule = "x TIME > spawn stype=y timer=3 repeating=True"
    assert Scene("Ax", THINGS, rule).census("y", ".......") == [1, 1, 1, 2, 2, 2, 3]
    assert Scene("Ax", THINGS, rule + " nextExecution=1").census("y", ".......") == [0, 0, 0, 1, 1, 1, 2]


def test_shield_from():
    rules = "avatar y > shieldFrom stype=x ftype=killSprite; avatar x > killSprite"
    assert Scene("A1x", THINGS, rules, cells="1 > x y").census("avatar", ">>") == [1, 0]
