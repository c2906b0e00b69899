import base64
import io
import json
import sys

import numpy as np
import pytest
from PIL import Image, ImageSequence

import gvgai
from gvgai.cli import main
from gvgai.render import Renderer, to_array, to_clip
from gvgai.render.export import save_gif
from gvgai.render.gif import write_gif
from gvgai.render.motion import Motion
from gvgai.render.scene import BAR_HEIGHT
from gvgai.replays import load_replay


@pytest.fixture
def replay_command(monkeypatch, capsys):
    """Runs `gvgai replay` with no display, and gives its status and all that it printed."""
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"):
        monkeypatch.delenv(name, raising=False)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["gvgai", "replay", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, "".join(capsys.readouterr())

    return run


def test_replay_verifies_and_prints_the_result(record, replay_command):
    status, output = replay_command(record())
    assert status == 0
    assert output.splitlines()[:2] == ["errand, level 0, seed 7", "dawdler: WIN, score 5, 4 ticks"]


def test_replay_refuses_a_changed_game_by_name(errand, record, replay_command):
    path = record()
    errand.write_text(errand.read_text().replace("scoreChange=5", "scoreChange=6"))
    status, output = replay_command(path)
    assert status == 2
    assert "errand" in output and "changed" in output


def test_replay_reads_an_action_log_and_says_when_it_does_not_reproduce(errand, replay_command):
    log = errand.with_name("log.txt")
    log.write_text("3 1 1.0 0\nACTION_RIGHT\n")
    assert replay_command(log, "--game", errand, "--level", 1)[0] == 0
    status, output = replay_command(log, "--game", errand)
    assert status == 2
    assert "does not reproduce" in output
    assert replay_command(log, "--game", errand, "--no-verify")[0] == 0


def test_replay_exports_the_ticks_asked_for(record, replay_command, tmp_path):
    path, gif, png = record(), tmp_path / "out/a.gif", tmp_path / "a.png"
    assert replay_command(path, "--gif", gif, "--png", png, "--from", 1, "--to", 3, "--speed", 20)[0] == 0
    frames = [np.asarray(frame.convert("RGB")) for frame in ImageSequence.Iterator(Image.open(gif))]
    assert len(frames) == 3
    *_, state = (state.copy() for state in load_replay(path).states() if state.tick <= 3)
    corridor = to_array(state, 32)[:96]
    assert np.array_equal(np.asarray(Image.open(png))[BAR_HEIGHT:][:96], corridor)
    assert np.abs(frames[-1][BAR_HEIGHT:][:96].astype(int) - corridor).mean() < 1


def test_replay_keeps_existing_files_and_refuses_ticks_that_it_lacks(record, replay_command, tmp_path):
    path, png = record(), tmp_path / "a.png"
    png.write_text("mine")
    assert replay_command(path, "--png", png)[0] == 2
    assert "0 to 4" in replay_command(path, "--png", png, "--overwrite", "--to", 5)[1]
    assert png.read_text() == "mine"
    assert replay_command(path, "--png", png, "--overwrite")[0] == 0
    assert Image.open(png).size == (7 * 32, 5 * 32 + BAR_HEIGHT)


def test_a_gif_gives_back_its_frames_and_their_times():
    random = np.random.default_rng(0)
    colors = random.integers(256, size=(200, 3), dtype=np.uint8)
    first = colors[random.integers(200, size=(20, 30))]
    second = first.copy()
    second[5:9, 11:13] = colors[0]
    frames = [(first, 50), (second, 100), (second, 20), (first, 1500)]
    write_gif(file := io.BytesIO(), frames)
    gif = Image.open(file)
    assert (gif.n_frames, gif.info["loop"]) == (4, 0)
    for (pixels, milliseconds), frame in zip(frames, ImageSequence.Iterator(gif), strict=True):
        assert np.array_equal(np.asarray(frame.convert("RGB")), pixels)
        assert frame.info["duration"] == milliseconds


def play_clip(clip):
    """The frames of a clip, by its documented rules alone."""
    ground, atlas = (
        Image.open(io.BytesIO(base64.b64decode(clip[name].split(",")[1]))) for name in ("ground", "atlas")
    )
    strokes, tile = {}, clip["tile"]
    for tick in clip["ticks"]:
        strokes |= {key: rest for key, *rest in np.reshape(tick.get("set", []), (-1, 7)).tolist()}
        for key, dx, dy in np.reshape(tick.get("move", []), (-1, 3)).tolist():
            strokes[key][2] += dx
            strokes[key][3] += dy
        for key in tick.get("drop", []):
            del strokes[key]
        frame = ground.copy()
        for key in sorted(strokes, key=lambda key: (strokes[key][0], key)):
            _, picture, x, y, width, height = strokes[key]
            patch = atlas.crop((0, picture * tile, tile, (picture + 1) * tile)).resize((width, height), 0)
            frame.paste(patch, (x, y), patch)
        yield np.asarray(frame)


@pytest.mark.parametrize("name", ["hailstorm", "honeybear", "snowfight"])
def test_a_clip_plays_the_frames_that_the_renderer_draws(name):
    game = gvgai.load_game(name)
    states = [game.start(1, seed=1)]
    for actions in np.random.default_rng(1).integers(6, size=(40, game.players)).tolist():
        states.append(states[-1].copy(same_future=True))
        states[-1].advance(*actions)
    clip = json.loads(json.dumps(to_clip(states)))
    assert clip["ticks"][0]["scores"] == [0] * game.players
    renderer, motion = Renderer(game), Motion(states[0])
    for state, frame in zip(states, play_clip(clip), strict=True):
        motion.follow(state)
        assert np.abs(frame.astype(int) - renderer.draw(state, motion.sprites)).max() <= 2


@pytest.mark.parametrize("speed", [10, 25, 200])
def test_a_gif_keeps_the_speed_asked_for(record, speed):
    save_gif(load_replay(record(wait=16)), file := io.BytesIO(), tile_size=4, speed=speed)
    *times, _ = (frame.info["duration"] for frame in ImageSequence.Iterator(Image.open(file)))
    assert sum(times) == 20 * 1000 / speed
