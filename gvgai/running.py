"""One episode in this process, from names."""

from pathlib import Path

from gvgai import practice
from gvgai.clocks import STANDARD_CLOCKS, Clocks
from gvgai.controller import Controller
from gvgai.episode import Episode
from gvgai.errors import UserError
from gvgai.game import Game, Level, load_game
from gvgai.results import MAX_TICKS, EpisodeResult
from gvgai.seats import LocalSeat, MakeController
from gvgai.specs import ControllerSpec


def run_episode(
    game: Game | str | Path,
    *controllers: str | Path | type[Controller] | MakeController,
    level: int | str | Path | Level = 0,
    seed: int = 0,
    clocks: Clocks = STANDARD_CLOCKS,
    max_ticks: int = MAX_TICKS,
    warm_up: bool = True,
) -> EpisodeResult:
    """Play one episode. Give a name or a class for each seat, or one that takes every seat."""
    game = game if isinstance(game, Game) else load_game(game)
    if len(controllers) not in (1, game.players):
        raise UserError(f"{game.name} has {game.players} player(s), but got {len(controllers)} controllers.")
    state = game.start(level, seed, max_ticks)
    makers = [one if callable(one) else ControllerSpec.parse(str(one)).load() for one in controllers]
    if warm_up:
        for make in makers:
            practice.warm_up(make, clocks, game.players)
    seats = [LocalSeat(make, clocks) for make in makers * (game.players // len(makers))]
    return Episode(state, seats, clocks, controller_seed=seed).play()
