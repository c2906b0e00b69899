"""`gvgai bench`."""

import json
import sys
from statistics import geometric_mean, median
from typing import Annotated

import typer

from gvgai.cli.options import LevelName, level_from
from gvgai.errors import printable


def bench(
    games: Annotated[
        list[str] | None, typer.Argument(help="Games, or sets of games. The default is the training set.")
    ] = None,
    level: LevelName = "0",
    ms: Annotated[int, typer.Option(min=1, help="Milliseconds of CPU time for each interface.")] = 200,
    as_json: Annotated[bool, typer.Option("--json", help="Print every figure as JSON.")] = False,
) -> None:
    """Time the forward model and the queries on this machine."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    from gvgai.game import load_game
    from gvgai.sets import game_set, set_names

    names = [
        name for each in games or ["training"] for name in (game_set(each) if each in set_names() else [each])
    ]
    starts = {name: load_game(name).start(level_from(level), seed=1) for name in names}

    from gvgai import timing

    samples = {name: timing.sample_states(start) for name, start in starts.items()}
    rates = {name: timing.advance_rates(states, ms / 1000) for name, states in samples.items()}
    costs = {name: timing.query_costs(states, ms / 20_000) for name, states in samples.items()}
    sizes = {name: int(median(map(sys.getsizeof, states))) for name, states in samples.items()}
    if as_json:
        print(json.dumps({"advances_per_second": rates, "microseconds": costs, "state_bytes": sizes}))
        return

    interfaces = list(rates[names[0]])
    headings = (Column(heading, justify="right") for heading in (*interfaces, "State"))
    speeds = Table(Column("Game", overflow="fold"), *headings, title="Advances a second, copies included")
    for name, row in rates.items():
        speeds.add_row(
            Text(printable(name)), *(f"{rate:,.0f}" for rate in row.values()), f"{sizes[name] / 1024:.1f} KiB"
        )
    if len(rates) > 1:
        speeds.add_section()
        means = (geometric_mean(row[interface] for row in rates.values()) for interface in interfaces)
        speeds.add_row("geometric mean", *(f"{mean:,.0f}" for mean in means))
    queries = Table(
        "Query", Column("Median", justify="right"), Column("Worst", justify="right"), title="µs a call"
    )
    for query in timing.QUERIES:
        each = [row[query] for row in costs.values()]
        queries.add_row(query, f"{median(each):,.2f}", f"{max(each):,.2f}")
    Console().print(speeds, queries)
