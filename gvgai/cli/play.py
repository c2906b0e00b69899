"""`gvgai play`"""

from functools import partial
from typing import Annotated

import typer

from gvgai.cli.options import GameName, LevelName, MaxTicks, Parameters, level_from, parameters_from
from gvgai.cli.replay import Images, Speed, summary
from gvgai.clocks import Clocks
from gvgai.results import MAX_TICKS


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

    load = partial(load_game, game_name, parameters_from(parameters))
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
