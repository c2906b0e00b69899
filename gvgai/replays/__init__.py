"""Recorded episodes: our replay files, and the reference's action logs."""

from pathlib import Path

from gvgai.errors import UserError
from gvgai.game import Game, Level, load_game
from gvgai.replays.action_log import from_action_log, to_action_log
from gvgai.replays.json_file import from_json, game_digest, level_digest, to_json
from gvgai.replays.replay import Replay, ReplayMismatch

__all__ = [
    "Replay",
    "ReplayMismatch",
    "from_action_log",
    "from_json",
    "game_digest",
    "level_digest",
    "load_replay",
    "save_replay",
    "to_action_log",
    "to_json",
]

MAX_FILE_BYTES = 64 * 2**20


def load_replay(
    path: str | Path, game: Game | str | Path | None = None, level: int | str | Path | Level | None = None
) -> Replay:
    """Read a replay file or an action log.

    A log names neither game nor level, so it needs `game`, and `level` unless that is 0.
    For a replay file they say where to find a game or level that has moved.
    """
    path = Path(path)
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UserError(f"{path} is too large for a replay: the limit is {MAX_FILE_BYTES >> 20} MB.")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text, as replays and action logs are.") from None
    if text.lstrip().startswith("{"):
        return from_json(text, game, level, where=str(path), folder=path.parent)
    if game is None:
        raise UserError(f"{path} is no replay file. If it is an action log, name its game and level too.")
    game = game if isinstance(game, Game) else load_game(game)
    return from_action_log(text, game, game.level(level or 0), where=str(path))


def save_replay(replay: Replay, path: str | Path, *, as_log: bool = False, overwrite: bool = False) -> None:
    """Write a replay file, or with `as_log` the reference's action log."""
    path = Path(path)
    text = to_action_log(replay) if as_log else to_json(replay, folder=path.parent)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w" if overwrite else "x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from None
