import json

from typer.testing import CliRunner

from gvgai.cli import app


def test_bench_times_every_interface_and_query():
    result = CliRunner().invoke(app, ["bench", "curling", "snowfight", "--ms", "1", "--json"])
    figures = json.loads(result.stdout)
    for game in ("curling", "snowfight"):
        assert list(figures["advances_per_second"][game]) == [
            "Python loop",
            "rollouts()",
            "evaluate()",
            "@njit loop",
        ]
        assert min(figures["microseconds"][game].values()) > 0
    assert "geometric" in CliRunner().invoke(app, ["bench", "curling", "mower", "--ms", "1"]).stdout
