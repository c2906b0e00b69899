"""One game as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded

from gvgai.envs.display import Display
from gvgai.envs.moves import ACTION_COUNT, SEED_MASK, advance_against_random, bonus_for, next_seed
from gvgai.envs.task import Task, action_mask, checked_action, describe
from gvgai.state import StateObservation


class GameEnv(gymnasium.Env[Any, Any]):
    """Takes the settings of `Task`. In a two-player game the agent has `seat`, against `opponent`."""

    metadata: dict[str, Any] = {"render_modes": ["rgb_array", "human", "ansi"], "render_fps": 10}  # noqa: RUF012

    def __init__(
        self,
        *given: Any,
        render_mode: str | None = None,
        seat: int = 0,
        opponent: str = "random",
        **settings: Any,
    ) -> None:
        self.task = Task(*given, **settings)
        self.game, self.observer = self.task.game, self.task.observer
        self.observation_space = self.observer.space()
        self.action_space = spaces.Discrete(ACTION_COUNT)
        self.render_mode = render_mode
        self.episode_seed: int | None = None
        """With it, `game.start` gives this episode again."""
        self._display = Display(self.task, render_mode, self.metadata)
        self.metadata = self._display.metadata
        self._seat, self._opponent_is_random = seat, self.task.check_sides(seat, opponent)
        self._seeded_by: np.random.Generator | None = None
        self._state: StateObservation | None = None
        self._is_playing, self._level_index, self._score = False, 0, 0.0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """`options={"level": ...}` picks one of the environment's levels instead of drawing it."""
        super().reset(seed=seed)
        if seed is None and self.episode_seed is not None and self._seeded_by is self.np_random:
            seed = next_seed(self.episode_seed)
        self._seeded_by = self.np_random
        self.episode_seed = seed = (
            int(self.np_random.integers(SEED_MASK)) if seed is None else seed
        ) & SEED_MASK
        self._level_index = self.task.level_index(seed, options)
        self._state = state = self.task.start(seed, self._level_index, self._seat)
        self._is_playing, self._score = True, state.score
        if self.render_mode == "human":
            self._display.show(state)
        return self.observer(state), describe(state, self._level_index)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        state = self._state
        if state is None or not self._is_playing:
            raise ResetNeeded("No episode is in play. Call reset.")
        if self._opponent_is_random:
            advance_against_random(state, checked_action(action), self.episode_seed)
        else:
            state.advance(checked_action(action))
        info = describe(state, self._level_index)
        reward, self._score = info["score"] - self._score, info["score"]
        terminated = truncated = False
        if state.is_over or info["tick"] >= self.task.max_ticks:
            terminated, truncated, self._is_playing = state.is_over, not state.is_over, False
            reward += bonus_for(state.outcome, self.task.outcome_bonus)
        if self.render_mode == "human":
            self._display.show(state)
        return self.observer(state), reward, terminated, truncated, info

    def forward_model(self) -> StateObservation:
        """A copy of the present state to plan with. Its random future is not the episode's."""
        return self._present().copy()

    def action_masks(self) -> np.ndarray:
        """`info["action_mask"]`, under the name that MaskablePPO looks for."""
        return action_mask(self._present().available_actions).astype(bool)

    def render(self) -> Any:
        return self._display.render(self._present())

    def close(self) -> None:
        self._display.close()

    def _present(self) -> StateObservation:
        if self._state is None:
            raise ResetNeeded("No episode has started. Call reset.")
        return self._state
