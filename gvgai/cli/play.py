"""`gvgai play`"""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from gvgai.cli.options import GameName, LevelName, MaxTicks, Parameters, level_from, parameters_from
from gvgai.cli.replay import Images, Speed, summary
from gvgai.clocks import Clocks
from gvgai.results import MAX_TICKS

if TYPE_CHECKING:
    from gvgai.game import Game


def play(
    game_name: GameName,
    level_name: LevelName = "0",
    controllers: Annotated[
        list[str] | None,
        typer.Option(
            "--controller",
            "-c",
            help="Who takes the next seat: a controller, or 'human'. People take the seats left over.",
        ),
    ] = None,
    seed: Annotated[
        int | None, typer.Option("--seed", "-s", help="The game's seed.", show_default="new each attempt")
    ] = None,
    speed: Speed = None,
    act_ms: Annotated[float, typer.Option(help="A controller's thinking time for a tick.")] = Clocks.act_ms,
    max_ticks: MaxTicks = MAX_TICKS,
    parameters: Parameters = None,
    images: Images = True,
) -> None:
    """Play a game in a window, or watch a controller. Saving the game or level file reloads it."""
    from gvgai.game import load_game
    from gvgai.render.play_window import PlayWindow, Setup

    def load() -> "Game":
        game = load_game(game_name, parameters_from(parameters))
        for warning in game.warnings:
            print(warning, file=sys.stderr)
        return game

    clocks = Clocks(act_ms=act_ms, enforced=False)
    setup = Setup(
        load,
        controllers or (),
        seed,
        clocks,
        max_ticks,
        images,
        lambda played: print(summary(played), flush=True),
    )
    PlayWindow(setup, level_from(level_name), speed).run()
