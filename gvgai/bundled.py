"""Where the bundled games, levels, controllers and competitions are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries these folders inside the package; a checkout has them beside it.
_ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent

GAMES = _ROOT / "games"
LEVELS = _ROOT / "levels"
CONTROLLERS = _ROOT / "controllers"
COMPETITIONS = _ROOT / "competition"
