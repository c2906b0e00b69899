"""States as text, arrays and pictures, and episodes as data for a web page. None of these needs a display."""

import os

from gvgai.render.clip import to_clip
from gvgai.render.renderer import Renderer, to_array, to_png
from gvgai.render.text import to_text, type_symbols

__all__ = ["Renderer", "to_array", "to_clip", "to_png", "to_text", "type_symbols"]

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # pygame would print its version on import
