import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def official():
    """The folder of the official games."""
    if not os.environ.get("GVGAI_GAMES"):
        pytest.skip("needs the official games: set GVGAI_GAMES to a GVGAI checkout's examples folder")
    return Path(os.environ["GVGAI_GAMES"].split(os.pathsep)[0])
