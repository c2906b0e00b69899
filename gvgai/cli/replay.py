"""`gvgai replay`"""

import io
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gvgai.cli.options import check_outputs, level_from, report
from gvgai.errors import UserError, printable

if TYPE_CHECKING:
    from gvgai.replays import Replay

Speed = Annotated[
    int | None,
    typer.Option(min=1, max=1000, help="Ticks a second.", show_default="10; 25 with continuous physics"),
]
Images = Annotated[bool, typer.Option(help="Use image files where they exist, instead of the tile set.")]


def _export(text: str, *names: str, **limits: Any) -> Any:
    return typer.Option(*names, help=text, rich_help_panel="Export", **limits)


def replay(
    file: Annotated[Path, typer.Argument(help="A replay file, or an action log of the Java framework.")],
    game: Annotated[
        str | None, typer.Option("--game", "-g", help="The game of an action log, or one that has moved.")
    ] = None,
    level: Annotated[
        str | None, typer.Option("--level", "-l", help="Likewise its level: a number or a file.")
    ] = None,
    window: Annotated[
        bool | None,
        typer.Option(help="Open a window.", show_default="from a terminal with a display, unless exporting"),
    ] = None,
    verify: Annotated[
        bool, typer.Option(help="Refuse a recording that does not give its own result.")
    ] = True,
    speed: Speed = None,
    images: Images = True,
    gif: Annotated[Path | None, _export("Write an animation.")] = None,
    png: Annotated[Path | None, _export("Write a picture of the last tick, or of --to.")] = None,
    first: Annotated[int, _export("The first tick of the animation, or of the window.", "--from", min=0)] = 0,
    last: Annotated[int | None, _export("The last tick.", "--to", "--tick", min=0)] = None,
    tile_size: Annotated[int | None, _export("Pixels for each cell.", min=1, show_default="32")] = None,
    overwrite: Annotated[bool, _export("Replace those files if they exist.", "--overwrite")] = False,
) -> None:
    """Check a recorded episode and print its result; watch it, or export it as a GIF or a PNG."""
    from gvgai.replays import load_replay

    check_outputs(gif, png, overwrite=overwrite)
    recording = load_replay(file, game, None if level is None else level_from(level))
    if verify:
        recording.verify()
    print(summary(recording))
    print(
        "The actions reproduce this result." if verify else "This is the recorded result, unchecked.",
        flush=True,
    )

    *_, end = recording.states()
    last = end.tick if last is None else last
    if not first <= last <= end.tick:
        raise UserError(
            f"--from and --to must be in order, and within this episode's ticks: 0 to {end.tick}."
        )
    if gif or png:
        from gvgai.render.export import save_gif, save_png

        if gif:
            save_gif(recording, content := io.BytesIO(), range(first, last + 1), tile_size, speed, images)
            _write(gif, content)
        if png:
            save_png(recording, content := io.BytesIO(), last, tile_size, images)
            _write(png, content)
    if window or (window is None and not (gif or png) and sys.stdout.isatty()):
        from gvgai.render.replay_window import ReplayWindow
        from gvgai.render.window import has_display

        if window or has_display():
            viewer = ReplayWindow(recording, speed, images)
            viewer.seek(first)
            viewer.run()


def summary(recording: "Replay") -> str:
    from gvgai.render.about import level_name

    result = recording.result
    names = [*recording.controllers, "", ""]
    names = [name or f"player {seat + 1}" for seat, name in enumerate(names[: len(result.players)])]
    heading = [recording.game.name, level_name(recording.game, recording.level), f"seed {recording.seed}"]
    return f"{printable(', '.join(filter(None, heading)))}\n{report(tuple(names), result)}"


def _write(path: Path, content: io.BytesIO) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.getbuffer())
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from None
    print(f"Wrote {path}")
