"""The command line. Each command imports what is heavy only when it runs, so that help answers at once."""

import io
import sys

import typer

from gvgai.cli.bench import bench
from gvgai.cli.check import check
from gvgai.cli.compete import check_entry, compete, results
from gvgai.cli.generate import generate
from gvgai.cli.listing import list_command
from gvgai.cli.new import new
from gvgai.cli.play import play
from gvgai.cli.replay import replay
from gvgai.cli.run import run
from gvgai.cli.why import why
from gvgai.errors import UserError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def gvgai() -> None:
    """General Video Game AI: play VGDL games, write controllers, and rank them."""


app.command()(run)
app.command()(play)
app.command()(replay)
app.command()(compete)
app.command()(results)
app.command()(check_entry)
app.command()(bench)
app.command("list")(list_command)
app.command()(check)
app.command()(why)
app.command()(generate)
app.add_typer(new, name="new")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name need not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="gvgai")
    except UserError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
