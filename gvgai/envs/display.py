"""The render modes."""

from typing import TYPE_CHECKING, Any

from gvgai.envs.observers import PixelObserver
from gvgai.envs.task import Task, check_choice
from gvgai.render import to_text
from gvgai.render.about import natural_speed
from gvgai.render.renderer import fitting_tile_size
from gvgai.state import StateObservation

if TYPE_CHECKING:
    from gvgai.render.window import Window


class Display:
    """Its frames have one size on every level, as a video needs."""

    def __init__(self, task: Task, mode: str | None, metadata: dict[str, Any]) -> None:
        if mode is not None:
            check_choice("render_mode", mode, metadata["render_modes"])
        self.mode = mode
        self.metadata = {**metadata, "render_fps": natural_speed(task.game)}
        tile, (rows, columns) = min(map(fitting_tile_size, task.openings)), task.largest
        shape = (rows * tile, columns * tile, 3)
        self._camera = PixelObserver(task.game, shape, tile) if mode == "rgb_array" else None
        self._window: Window | None = None

    def render(self, state: StateObservation) -> Any:
        if self._camera:
            return self._camera(state)
        if self.mode == "ansi":
            return to_text(state)
        return None  # a window is drawn as the game is played

    def show(self, state: StateObservation) -> None:
        """Draw in the window. Once a person has closed that, play goes on without it."""
        from gvgai.render.scene import Scene
        from gvgai.render.window import Window

        self._window = self._window or Window(Scene(state))
        if self._window.is_open:
            self._window.show(state)
            if not self._window.is_open:
                self._window.close()

    def close(self) -> None:
        if self._window:
            self._window.close()
            self._window = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_window": None}
