import pytest

from gvgai import bundled
from gvgai.competition.config import CompetitionFile
from gvgai.competition.event import Event
from gvgai.competition.organiser import compete
from gvgai.errors import UserError
from gvgai.sets import missing_games, set_members, set_names

BASE = "games: walk.txt\ncontrollers: [random]\n"

MISTAKES = [
    (BASE + "repetitons: 2", "cup.yaml:3: repetitons: There is no such key. Did you mean 'repetitions'?"),
    ("games: walk.txt\nentries: [random]", "entries: There is no such key. Did you mean 'controllers'?"),
    (BASE + "clocks:\n  act: 5", "cup.yaml:4: clocks.act: There is no such key. Did you mean 'act_ms'?"),
    (BASE + "act_ms: 5", "belongs under `clocks:`"),
    (BASE + "jobs: 4", "as --jobs"),
    (BASE + "clocks: 40", "as in `clocks: {act_ms: 40}`"),
    (BASE + "clocks: {act_ms: 40ms}", "with no unit"),
    (BASE + "repetitions: 0", "repetitions: This should be greater than 0, not 0"),
    (BASE + "repetitions: yes", "repetitions: This cannot be true"),
    (BASE + "repetitions: 99999999999", "the limit is 5,000,000"),
    (BASE + "levels:", "levels: This is empty"),
    (BASE + "levels: [0, 0]", "Level 0 is listed twice"),
    (BASE + "levels: [-1]", "A level is a number from 0"),
    (BASE + "levels: [3]", "cup.yaml:3: levels: "),
    (BASE + "levels: 0-4", "[0, 1, 2]"),
    (BASE + "seed: lucky", "seed: This should be a whole number"),
    (BASE + "games: race.txt", "cup.yaml:3: games: This key is also on line 1"),
    (BASE + "readable: [nowhere]", "readable: "),
    (BASE + "phases: {test: walk.txt}", "each phase names its own games"),
    ("controllers: [random]\nphases: {tests: walk.txt}", "Did you mean 'test'?"),
    ("controllers: [random]", "Add, for example, `games: training`"),
    ("games: walk.txt", "The key controllers is missing"),
    ("games: trainig\ncontrollers: [random]", "Did you mean the set 'training'?"),
    ("games: [walk.txt, ./walk.txt]\ncontrollers: [random]", "Two games are named 'walk'"),
    ("games: race.txt\ncontrollers: [random]", "at least two controllers"),
    (
        "games: walk.txt\ncontrollers:\n- random\n- mtcs",
        "cup.yaml:4: controllers: There is no controller 'mtcs'",
    ),
    ("games: walk.txt\ncontrollers: random, mcts", "in square brackets"),
    ("games: walk.txt\ncontrollers: [random, random]", "Two entries are named 'random'"),
    ("games: walk.txt\ncontrollers: [{controller: mcts, depth: 3}]", "`options: {depth: 3}`"),
    ("games: walk.txt\ncontrollers: [mcts:dept=3]", "Did you mean 'depth'?"),
    ("games: walk.txt\ncontrollers:\n\t- random", "cup.yaml:3: This is not valid YAML"),
    ("name: x\ngames:\xa0walk.txt\ncontrollers: random", "no-break spaces"),
    ("games: !!python/name:os.getcwd", "not valid YAML"),
    ("games: &loop [*loop]", "not valid YAML"),
    ("", "should be lines of `key: value`"),
]


@pytest.mark.parametrize(("text", "message"), MISTAKES)
def test_a_mistake_is_named_before_anything_is_played(course, text, message):
    with pytest.raises(UserError) as refusal:
        compete(course.write("cup.yaml", text), course.out)
    assert message in str(refusal.value)
    assert not course.out.exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows(course, encoding):
    course.file.write_text("name: Coupe d'été\n" + BASE, encoding=encoding, newline="\r\n")
    assert Event(CompetitionFile(course.file)).name == "Coupe d'été"


def test_the_ways_to_give_a_controller_its_options(course):
    text = """
        games: walk.txt
        controllers:
          - mcts:depth=1
          - mcts: {depth: 2}
          - {controller: mcts, options: {depth: 3}}
          - {controller: "mcts:depth=4", name: 2027}
    """
    event = Event(CompetitionFile(course.write("cup.yaml", text)))
    names = [(one.name, one.spec.options["depth"]) for one in event.submissions]
    assert names == [("mcts:depth=1", 1), ("mcts:depth=2", 2), ("mcts:depth=3", 3), ("2027", 4)]


def test_games_come_from_a_folder_and_later_phases_are_secret_unless_told_otherwise(course):
    text = """
        controllers: [random, donothing]
        repetitions: 2
        phases:
          test: {games: ./, repetitions: 3}
          validation: {games: walk, secret: false}
          training: [{game: walk.txt, name: stroll, levels: walk_lvl0.txt}]
    """
    phases = Event(CompetitionFile(course.write("cup.yaml", text))).phases
    assert [(one.name, [game.name for game in one.games], one.repetitions, one.secret) for one in phases] == [
        ("training", ["stroll"], 2, False),
        ("validation", ["walk"], 2, False),
        ("test", ["race", "walk"], 3, True),
    ]


def test_a_folder_of_games_is_not_mistaken_for_the_set_of_its_name(course):
    course.write("training/walk.txt", (course.folder / "walk.txt").read_text())
    with pytest.raises(UserError, match=r"Write \./training"):
        Event(CompetitionFile(course.write("cup.yaml", "games: training\ncontrollers: random")))


@pytest.mark.parametrize("path", sorted(bundled.COMPETITIONS.glob("*.yaml")), ids=lambda path: path.stem)
def test_the_bundled_competitions_are_valid(path, request):
    file = CompetitionFile(path)
    listed = [item.game for item in file.settings.games or ()]
    if missing_games(
        [game for name in listed for game in (set_members(name) if name in set_names() else [name])]
    ):
        request.getfixturevalue("official")
    assert Event(file).name == path.stem


def test_an_option_with_an_exponent_is_a_number(course):
    text = "games: walk.txt\ncontrollers:\n- mcts: {a: 1e-3, b: 2.5E3, c: '1e3', d: 1e3x}"
    (item,) = CompetitionFile(course.write("cup.yaml", text)).settings.controllers
    assert item.options == {"a": 0.001, "b": 2500, "c": "1e3", "d": "1e3x"}


def test_a_faulty_game_in_a_folder_is_refused_rather_than_left_out(course):
    course.write("race.txt", (course.folder / "race.txt").read_text().replace("SpriteSet", "SpritSet"))
    with pytest.raises(UserError, match=r"race\.txt"):
        Event(CompetitionFile(course.write("cup.yaml", "games: ./\ncontrollers: [random, donothing]")))
