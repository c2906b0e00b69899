"""General Video Game AI: VGDL games, a compiled forward model, and ranked competitions."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gvgai.enums import Action, Category, Outcome

# Numba takes a third of a second to import, so these names load when they are first used.
_MODULE_OF = {
    "Avatar": "gvgai.observations",
    "Clocks": "gvgai.clocks",
    "Controller": "gvgai.controller",
    "EpisodeResult": "gvgai.results",
    "Event": "gvgai.observations",
    "Game": "gvgai.game",
    "Level": "gvgai.game",
    "Observation": "gvgai.observations",
    "StateObservation": "gvgai.state",
    "Timer": "gvgai.clocks",
    "VGDLError": "gvgai.vgdl",
    "game_set": "gvgai.sets",
    "load_controller": "gvgai.specs",
    "load_game": "gvgai.game",
    "parse_game": "gvgai.game",
    "run_episode": "gvgai.running",
}
_SUBMODULES = ("compiled", "debug", "render", "wire")

__all__ = ["Action", "Category", "Outcome"]
__all__ += _MODULE_OF

if TYPE_CHECKING:
    from gvgai.clocks import Clocks as Clocks
    from gvgai.clocks import Timer as Timer
    from gvgai.controller import Controller as Controller
    from gvgai.game import Game as Game
    from gvgai.game import Level as Level
    from gvgai.game import load_game as load_game
    from gvgai.game import parse_game as parse_game
    from gvgai.observations import Avatar as Avatar
    from gvgai.observations import Event as Event
    from gvgai.observations import Observation as Observation
    from gvgai.results import EpisodeResult as EpisodeResult
    from gvgai.running import run_episode as run_episode
    from gvgai.sets import game_set as game_set
    from gvgai.specs import load_controller as load_controller
    from gvgai.state import StateObservation as StateObservation
    from gvgai.vgdl import VGDLError as VGDLError


def __getattr__(name: str) -> Any:
    if name in _SUBMODULES:
        return import_module(f"gvgai.{name}")
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'gvgai' has no attribute {name!r}")
    globals()[name] = getattr(import_module(_MODULE_OF[name]), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, *_SUBMODULES]
