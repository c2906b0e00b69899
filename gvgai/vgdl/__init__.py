"""VGDL text to a checked, immutable description. Nothing here knows how a game plays."""

from gvgai.vgdl.diagnostics import Diagnostic, VGDLError
from gvgai.vgdl.game import read_game
from gvgai.vgdl.level import read_level
from gvgai.vgdl.text import read_text

__all__ = ["Diagnostic", "VGDLError", "read_game", "read_level", "read_text"]
