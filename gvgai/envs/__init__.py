"""Every VGDL game as a Gymnasium or PettingZoo environment. See docs/learning.md.

Importing this registers `gvgai/Game-v0`, and `gvgai/NAME-v0` for each bundled game.
"""

from importlib import import_module
from typing import Any

from gvgai import bundled

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("gvgai.envs needs Gymnasium: pip install 'gvgai[rl]'") from error

# These load the engine, so they wait until they are used.
_MODULE_OF = {
    "BatchedEnv": "batched",
    "GameEnv": "single",
    "GridObserver": "observers",
    "PixelObserver": "observers",
    "PolicyController": "policy",
    "TextObserver": "text",
    "TwoPlayerEnv": "two_player",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'gvgai.envs' has no attribute {name!r}")
    return getattr(import_module(f"gvgai.envs.{_MODULE_OF[name]}"), name)


def _register(name: str, **kwargs: str) -> None:
    gymnasium.register(
        f"gvgai/{name}-v0",
        entry_point="gvgai.envs.single:GameEnv",
        vector_entry_point="gvgai.envs.batched:BatchedEnv",
        kwargs=kwargs,
    )


_register("Game")
for _path in sorted(bundled.GAMES.glob("*.txt")):
    _register(_path.stem, game=str(_path))
