"""`gvgai check`"""

from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gvgai.cli.options import GameName, Parameters, check_outputs, level_from, parameters_from
from gvgai.errors import printable

if TYPE_CHECKING:
    from gvgai.design.playtest import Playtest
    from gvgai.replays import Replay


def _playtesting(text: str, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, help=text, rich_help_panel="Playtest", **settings)


def check(
    game_name: GameName,
    levels: Annotated[
        list[str] | None,
        typer.Option("--level", "-l", help="A level's number or file. Repeatable.", show_default="all"),
    ] = None,
    parameters: Parameters = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit with 1 on a warning or design fault.")
    ] = False,
    playtests: Annotated[
        bool,
        _playtesting("Search each level for a win, and compare idle, random and strong play.", "--playtest"),
    ] = False,
    controller: Annotated[str, _playtesting("The strong player.", "--controller", "-c")] = "champion",
    budget: Annotated[int, _playtesting("Advances for the search of each level.", min=1)] = 3_000_000,
    seed: Annotated[int, _playtesting("The game's seed.", "--seed", "-s")] = 0,
    out: Annotated[Path | None, _playtesting("The folder for the proofs.", show_default="playtests")] = None,
) -> None:
    """Diagnose a game and its levels. The status is 0 if it can be played, and 2 if not."""
    from gvgai.design.diagnosis import diagnose

    found = diagnose(game_name, [level_from(text) for text in levels or ()], parameters_from(parameters))
    kinds = {"error": found.errors, "warning": found.warnings, "design fault": found.faults}
    for kind, diagnostics in kinds.items():
        for diagnostic in diagnostics:
            typer.echo(f"{kind}: {diagnostic}", err=kind == "error")
    tally = ", ".join(_number(len(diagnostics), kind) for kind, diagnostics in kinds.items() if diagnostics)
    if found.errors or not found.game:
        typer.echo(printable(f"{game_name} cannot be played: {tally}."), err=True)
        raise typer.Exit(2)
    print(
        printable(
            f"{game_name} can be played: {_number(len(found.levels), 'level')}, {tally or 'no faults found'}."
        )
    )
    if playtests:
        from gvgai.design.playtest import playtest

        folder = out or Path("playtests")
        check_outputs(folder / "proof.replay", overwrite=True)
        for label, level in zip(levels or range(len(found.levels)), found.levels, strict=True):
            result = playtest(found.game, level, controller, budget, seed)
            print("\n" + printable(f"Level {label}: {result.verdict}."))
            if result.proof:
                stem = f"{Path(found.game.name).name}-{Path(str(label)).stem}"
                print(printable(f"  Proof: {_keep(result.proof, folder, stem)}"))
            print(_comparison(result, printable(controller)), flush=True)
    if strict and tally:
        raise typer.Exit(1)


def _number(amount: int, noun: str) -> str:
    return f"{amount} {noun}{'s' * (amount != 1)}"


def _keep(proof: "Replay", folder: Path, stem: str) -> Path:
    """Save a proof under a name that is free, unless an earlier playtest saved the very same."""
    from gvgai.replays import save_replay, to_json

    text = to_json(proof, folder).encode()
    names = (folder / f"{stem}{f'-{copy}' * (copy > 1)}.replay" for copy in count(1))
    path = next(path for path in names if not path.exists() or (path.is_file() and path.read_bytes() == text))
    if not path.exists():
        save_replay(proof, path)
    return path


def _comparison(result: "Playtest", strong: str) -> str:
    width = max(len(strong), len("random"))
    lines = [f"  {'':{width}}  {'wins':>7}  {'score':>8}  {'ticks':>5}"]
    for name, record in (("idle", result.idle), ("random", result.random), (strong, result.strong)):
        wins = f"{record.wins}/{record.plays}"
        lines.append(f"  {name:{width}}  {wins:>7}  {record.score:8.1f}  {record.ticks:5.0f}")
    return "\n".join([*lines, f"  {result.remark}"]).rstrip()
