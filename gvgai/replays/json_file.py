"""Our replay file: a small JSON document that identifies its game and level by digest."""

import hashlib
import os
import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

from gvgai import bundled
from gvgai.enums import Outcome
from gvgai.errors import UserError
from gvgai.game import Game, Level, load_game, parse_game
from gvgai.library import game_folders
from gvgai.replays.replay import Replay
from gvgai.results import EpisodeResult, PlayerResult

FORMAT_VERSION = 1

_LETTERS = b".ULDRSX"  # one for each Action, in order; S is USE and X is ESCAPE
_TO_LETTERS = bytes.maketrans(bytes(range(len(_LETTERS))), _LETTERS)
_FROM_LETTERS = bytes.maketrans(_LETTERS, bytes(range(len(_LETTERS))))


class _Stamp(BaseModel):
    format: Literal["gvgai-replay"]
    version: int


class _Text(BaseModel):
    """A game or a level: where to find it, or the text itself if it has no file."""

    name: str = ""
    number: int | None = None
    path: str | None = None
    text: str | None = None
    digest: str


class _Player(BaseModel):
    controller: str = ""
    outcome: Literal["UNDECIDED", "WIN", "LOSS", "DISQUALIFIED"]
    score: float
    disqualification: str = ""
    late_ticks: int = 0
    actions: Annotated[str, Field(pattern=r"^[.ULDRSX]*$")]


class _File(_Stamp):
    game: _Text
    level: _Text
    parameters: dict[str, bool | int | float] = {}
    seed: int
    max_ticks: int
    ticks: int
    players: list[_Player]


def game_digest(text: str) -> str:
    """Identifies a game's words and their nesting, whatever its comments, spacing and line endings."""
    lines = []
    open_indents: list[int] = []
    for line in text.removeprefix("\ufeff").expandtabs(4).splitlines():
        code = line.partition("#")[0]
        if words := re.findall(r"[>=,]|[^\s>=,]+", code):
            indent = len(code) - len(code.lstrip())
            open_indents = [*(outer for outer in open_indents if outer < indent), indent]
            lines.append(f"{len(open_indents)} {' '.join(words)}")
    return _digest("\n".join(lines))


def level_digest(text: str) -> str:
    """Identifies a level's rows, whatever its line endings and the empty lines round it."""
    rows = "\n".join(row.rstrip("\t") for row in text.removeprefix("\ufeff").splitlines()).strip("\n")
    return _digest("\n".join(row.rstrip(" ") for row in rows.split("\n")))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def to_json(replay: Replay, folder: Path = Path()) -> str:
    """The file's text. Paths in it are relative to `folder`, so that the files can move together."""
    names = replay.controllers or ("",) * len(replay.result.players)
    file = _File(
        format="gvgai-replay",
        version=FORMAT_VERSION,
        game=_describe_game(replay.game, folder),
        level=_describe_level(replay.game, replay.level, folder),
        parameters=replay.game.parameters,
        seed=replay.seed,
        max_ticks=replay.max_ticks,
        ticks=replay.result.ticks,
        players=[
            _Player.model_validate(
                vars(player)
                | {"controller": name, "outcome": player.outcome.name}
                | {"actions": player.actions.translate(_TO_LETTERS).decode()}
            )
            for name, player in zip(names, replay.result.players, strict=True)
        ],
    )
    return file.model_dump_json(indent=2, exclude_defaults=True) + "\n"


def from_json(
    text: str,
    game: Game | str | Path | None = None,
    level: int | str | Path | Level | None = None,
    where: str = "The replay",
    folder: Path = Path(),
) -> Replay:
    file = _validate(text, where)
    game = _find_game(file, game, folder)
    if game_digest(game.text) != file.game.digest:
        raise UserError(f"{where} was recorded on another version of the game {file.game.name}.")
    level = game.level(_find_level(file.level, folder) if level is None else level)
    if level_digest(level.text) != file.level.digest:
        which = file.level.path or file.level.number or 0
        raise UserError(f"{where} was recorded on another version of level {which} of {file.game.name}.")
    if len(file.players) != game.players or any(len(one.actions) != file.ticks for one in file.players):
        raise UserError(f"{where} is damaged: it should have {file.ticks} actions for each player.")
    players = tuple(
        PlayerResult(
            Outcome[player.outcome],
            player.score,
            player.actions.encode().translate(_FROM_LETTERS),
            player.disqualification,
            player.late_ticks,
        )
        for player in file.players
    )
    names = tuple(player.controller for player in file.players)
    result = EpisodeResult(players, file.ticks)
    return Replay(game, level, file.seed, result, file.max_ticks, names if any(names) else ())


def _validate(text: str, where: str) -> _File:
    try:
        version = _Stamp.model_validate_json(text).version
        if version > FORMAT_VERSION:
            raise UserError(f"{where} has format version {version}, which needs a later release of gvgai.")
        return _File.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        field = "".join(f"{part}: " for part in first["loc"])
        raise UserError(f"{where} is not a valid replay file: {field}{first['msg']}.") from None


def _describe_game(game: Game, folder: Path) -> _Text:
    digest = game_digest(game.text)
    if game.path is None:
        return _Text(name=game.name, text=game.text, digest=digest)
    path = game.path.resolve()
    for library in (bundled.GAMES, *game_folders()):
        if path.suffix == ".txt" and path.is_relative_to(library.resolve()):
            return _Text(name=path.relative_to(library.resolve()).with_suffix("").as_posix(), digest=digest)
    return _Text(name=game.name, path=_relative(path, folder), digest=digest)


def _describe_level(game: Game, level: Level, folder: Path) -> _Text:
    digest = level_digest(level.text)
    if level.path is None:
        return _Text(text=level.text, digest=digest)
    for number in range(game.level_count):
        if game.level(number).path == level.path:
            return _Text(number=number, digest=digest)
    return _Text(path=_relative(level.path.resolve(), folder), digest=digest)


def _relative(path: Path, folder: Path) -> str:
    folder = folder.resolve()
    return (Path(os.path.relpath(path, folder)) if path.drive == folder.drive else path).as_posix()


def _find_game(file: _File, given: Game | str | Path | None, folder: Path) -> Game:
    if isinstance(given, Game):
        if given.parameters == file.parameters:
            return given
        if given.path is None:
            return parse_game(given.text, given.name, file.parameters)
        given = given.path
    if given is None and file.game.text is not None:
        return parse_game(file.game.text, file.game.name, file.parameters)
    return load_game(
        given or (folder / file.game.path if file.game.path else file.game.name), file.parameters
    )


def _find_level(level: _Text, folder: Path) -> Level | Path | int:
    if level.text is not None:
        return Level(level.text)
    return folder / level.path if level.path else level.number or 0
