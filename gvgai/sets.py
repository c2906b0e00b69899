"""Named sets of games, from `competition/sets/<name>.yaml`."""

import yaml

from gvgai import bundled
from gvgai.errors import UserError
from gvgai.library import HOW_TO_GET_OFFICIAL_GAMES, game_file
from gvgai.vgdl.diagnostics import suggestion

SETS = bundled.COMPETITIONS / "sets"


def set_names() -> list[str]:
    return sorted(path.stem for path in SETS.glob("*.yaml"))


def set_members(name: str) -> list[str]:
    """The names of a set's games, whether or not they are installed."""
    if name not in set_names():
        known = set_names()
        raise UserError(f"There is no set {name!r}.{suggestion(name, known)} The sets: {', '.join(known)}.")
    content = yaml.safe_load((SETS / f"{name}.yaml").read_bytes())
    included = [game for part in content.get("sets", []) for game in set_members(part)]
    return included + content.get("games", [])


def game_set(name: str) -> list[str]:
    """The names of a set's games, each ready for `load_game`."""
    games = set_members(name)
    if missing := missing_games(games):
        raise UserError(
            f"The set {name} needs {missing[0]}, which was not found. {HOW_TO_GET_OFFICIAL_GAMES}"
        )
    return games


def missing_games(names: list[str]) -> list[str]:
    return [name for name in names if game_file(name) is None]
