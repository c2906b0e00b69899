"""The examples of the README and the manual run."""

import re
from pathlib import Path

import pytest

import gvgai

ROOT = Path(__file__).parent.parent


def run_examples(page):
    names = {"__name__": "example"}
    exec("\n".join(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)), names)
    return names


@pytest.mark.parametrize(("page", "controller"), [("README.md", "Lookahead"), ("docs/compiled.md", "Flat")])
def test_an_example_controller_scores(page, controller):
    clocks = gvgai.Clocks(enforced=False)
    result = gvgai.run_episode("honeybear", run_examples(page)[controller], clocks=clocks, max_ticks=60)
    assert result.players[0].score > 0


def test_the_example_of_a_state_runs():
    assert run_examples("docs/states.md")["state"].tick == 1


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
