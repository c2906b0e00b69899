"""What the windows do, on SDL's dummy screen and with time passed by hand."""

import pygame
import pytest

import gvgai
from gvgai import Action, Outcome
from gvgai.errors import UserError
from gvgai.render.keyboard import RIGHT_HAND, KeyboardSeat
from gvgai.render.play_window import PlayWindow, Setup
from gvgai.render.replay_window import ReplayWindow
from gvgai.render.scene import Scene
from gvgai.render.window import Window
from gvgai.replays import load_replay


@pytest.fixture(autouse=True)
def dummy_screen(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    yield
    pygame.display.quit()


def opened(game, **setup):
    return PlayWindow(Setup(lambda: gvgai.load_game(game), **setup))


def tap(window, *keys):
    for key in keys:
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            window.handle(pygame.Event(kind, key=key, unicode=chr(key) if key < 128 else ""))


def test_a_tap_is_one_action_and_a_held_key_repeats():
    tapped, held = KeyboardSeat(RIGHT_HAND, repeat_after=60), KeyboardSeat(RIGHT_HAND, repeat_after=0)
    for seat in (tapped, held):
        seat.press(pygame.K_LEFT)
        seat.press(pygame.K_RETURN)
        seat.release(pygame.K_RETURN)
    assert [tapped.act(None).action for _ in range(3)] == [Action.LEFT, Action.USE, Action.NIL]
    assert [held.act(None).action for _ in range(3)] == [Action.LEFT, Action.USE, Action.LEFT]


def test_the_game_waits_for_the_first_move_then_keeps_its_speed(errand):
    window = opened(errand)
    window.frame(0.1)
    assert window.scene.state.tick == 0
    tap(window, pygame.K_UP)
    window.frame(0.01)
    assert window.scene.state.tick == 1
    for _ in range(20):
        window.frame(0.05)
    assert window.scene.state.tick == 11


def test_a_paused_game_is_played_turn_by_turn(errand):
    window = opened(errand)
    tap(window, pygame.K_p, pygame.K_d, pygame.K_PERIOD, pygame.K_RIGHT)
    window.frame(0.1)
    assert (window.scene.state.tick, window.scene.state.score) == (3, 5)


def test_two_people_have_their_own_keys_and_one_may_face_a_controller():
    window = opened("turfwar")
    tap(window, pygame.K_s, pygame.K_UP)
    window.step()
    assert [avatar.last_action for avatar in window.scene.state.avatars] == [Action.DOWN, Action.UP]
    window = opened("turfwar", controllers=["donothing"])
    tap(window, pygame.K_s)
    window.step()
    assert [avatar.last_action for avatar in window.scene.state.avatars] == [Action.NIL, Action.DOWN]
    with pytest.raises(UserError, match="2 seat"):
        opened("turfwar", controllers=["human"] * 3)


def test_a_controller_plays_unprompted(errand):
    ended = []
    window = opened(errand, controllers=["random"], seed=1, on_end=ended.append)
    tap(window, pygame.K_n)
    while not window.scene.state.is_over:
        window.frame(0.1)
    [replay] = ended
    replay.verify()
    assert (replay.result.outcome, replay.controllers) == (Outcome.WIN, ("random",))


@pytest.mark.parametrize("content", [b"wwww\nw fw\nwwww\n", b"\xff\xfe", None])
def test_a_broken_level_is_shown_until_it_is_mended(errand, content):
    window, level = opened(errand), errand.with_name("errand_lvl0.txt")
    level.write_bytes(content) if content else level.unlink()
    window.frame(0.1)
    assert window.status() == "error"
    tap(window, pygame.K_RIGHT, pygame.K_PERIOD)
    level.write_text("Acf")
    window.frame(0.1)
    assert (window.status(), window.scene.state.columns) == ("ready", 3)


def test_a_level_reached_while_broken_is_watched_too(errand):
    level = errand.with_name("errand_lvl1.txt")
    level.write_bytes(b"\xff\xfe")
    window = opened(errand)
    tap(window, pygame.K_n)
    assert "errand_lvl1.txt" in window.error
    level.write_text("Acf")
    window.frame(0.1)
    assert window.title() == "gvgai: errand, level 1, ready at tick 0"


def test_seeking_reaches_the_state_that_playing_does(record):
    replay = load_replay(record(wait=1100))
    keys = [state.key() for state in replay.states()]
    window = ReplayWindow(replay)
    for tick in (1104, 3, 500, 1001, 499):
        window.seek(tick)
        assert window.scene.state.key() == keys[tick]
    tap(window, pygame.K_UP, pygame.K_LEFT)
    window.frame(0.1)
    assert window.scene.state.key() == keys[548]


def test_a_plain_window_shows_the_states_that_it_is_given(errand):
    state = gvgai.load_game(errand).start()
    window = Window(Scene(state), speed=1000)
    window.show(state)
    before = pygame.image.tobytes(window.surface, "RGB")
    state.advance(Action.RIGHT)
    window.show(state)
    assert pygame.image.tobytes(window.surface, "RGB") != before
    window.handle(pygame.Event(pygame.QUIT))
    window.show(state)
    assert not window.is_open


@pytest.mark.parametrize("size", [(1, 1), (60, 900), (300, 90)])
def test_a_window_of_any_size_draws(record, size):
    window = ReplayWindow(load_replay(record()))
    window.surface = pygame.Surface(size)
    window.seek(window.last_tick)
    window.paint()
    assert pygame.transform.average_color(window.surface)[:3] != (0, 0, 0)
