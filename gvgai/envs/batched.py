"""Many episodes of one game, stepped and observed in one compiled call."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from gvgai.envs import kernel
from gvgai.envs.display import Display
from gvgai.envs.kernel import OBSERVE, RESTART, SKIP, Report
from gvgai.envs.moves import ACTION_COUNT, SEED_MASK, next_seed
from gvgai.envs.observers import PixelObserver
from gvgai.envs.task import Task, at_least_one, not_an_action
from gvgai.envs.text import TextObserver
from gvgai.errors import UserError
from gvgai.state import StateObservation

Info = dict[str, Any]
_UNSEEDED = -1


class BatchedEnv(VectorEnv[Any, Any, Any]):
    """Plays just as `num_envs` of `GameEnv` would, and takes the same settings."""

    metadata: dict[str, Any] = {  # noqa: RUF012
        "render_modes": ["rgb_array", "ansi"],
        "autoreset_mode": AutoresetMode.NEXT_STEP,
    }

    def __init__(
        self,
        *given: Any,
        num_envs: int = 1,
        num_threads: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        seat: int = 0,
        opponent: str = "random",
        **settings: Any,
    ) -> None:
        self.task = task = Task(*given, **settings)
        self.game, self.observer = task.game, task.observer
        self.num_envs = count = at_least_one("num_envs", num_envs)
        self.single_observation_space = self.observer.space()
        self.single_action_space = spaces.Discrete(ACTION_COUNT)
        self.observation_space = batch_space(self.single_observation_space, count)
        self.action_space = batch_space(self.single_action_space, count)
        self.render_mode, self.autoreset_mode = render_mode, AutoresetMode(autoreset_mode)
        self._display = Display(task, render_mode, self.metadata)
        self.metadata = {**self._display.metadata, "autoreset_mode": self.autoreset_mode}

        limit = task.max_ticks
        if max_episode_steps is not None:
            limit = min(limit, at_least_one("max_episode_steps", max_episode_steps))
        centred = getattr(self.observer, "centred", False)
        self._terms = (limit, task.outcome_bonus, task.check_sides(seat, opponent), centred)
        self._seat = seat
        self._shape = self.single_observation_space.shape or (0, 0, 0)
        self._paints = (
            self.observer.paints(seat, task.openings) if isinstance(self.observer, PixelObserver) else None
        )

        self.episode_seeds = np.full(count, _UNSEEDED)
        """With its seed, `game.start` gives an episode again."""
        self._level_indices = np.zeros(count, np.int64)
        self._has_ended = np.zeros(count, bool)
        self._states = kernel.as_list(task.openings[:1], count)

        # Each thread restarts from its own openings, or all would contend for their reference counts.
        threads = min(at_least_one("num_threads", num_threads), count)
        openings = [task.start(0, index, seat) for index in range(len(task.levels))]
        self._shares = [
            (first, end, self._states, kernel.as_list(openings), self.episode_seeds, self._level_indices)
            for first, end in pairwise(count * thread // threads for thread in range(threads + 1))
        ]
        self._kernel: Callable[..., None] | None = None
        self._pool = ThreadPoolExecutor(threads)  # it starts none until it is given work

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, Info]:
        """One seed stands for `seed, seed + 1, ...`. The options are `level` and `reset_mask`."""
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seed = range(seed, seed + self.num_envs)
        seeds = [None] * self.num_envs if seed is None else seed
        chosen = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if len(seeds) != self.num_envs:
            raise UserError(f"There are {len(seeds)} seeds for {self.num_envs} environments.")
        if chosen.shape != (self.num_envs,) or chosen.dtype != bool:
            raise UserError(f"reset_mask must be an array of {self.num_envs} booleans.")
        if not chosen.all():
            self._check_started()
        for index in np.flatnonzero(chosen).tolist():
            self._start(index, seeds[index], options)
        report = self._carry_out(np.full(self.num_envs, OBSERVE), Report.empty(self.num_envs, self._shape))
        return self._observations(report), self._info(report, chosen)

    def step(self, actions: Any) -> tuple[Any, np.ndarray, np.ndarray, np.ndarray, Info]:
        self._check_started()
        orders = self._checked(actions)
        if self.autoreset_mode is AutoresetMode.DISABLED and self._has_ended.any():
            raise ResetNeeded(
                "An episode has ended, and autoreset is disabled. Call reset with a reset_mask."
            )
        self._order_restarts(orders)
        report = self._carry_out(orders, Report.empty(self.num_envs, self._shape))
        rewards, terminations, truncations = report[1:4]
        finals: Info = {}
        if self.autoreset_mode is AutoresetMode.SAME_STEP and self._has_ended.any():
            rewards, terminations, truncations = rewards.copy(), terminations.copy(), truncations.copy()
            finals = self._finals(report)
            orders[:] = SKIP
            self._order_restarts(orders)
            self._carry_out(orders, report)
        info = self._info(report, np.ones(self.num_envs, bool)) | finals
        return self._observations(report), rewards, terminations, truncations, info

    def forward_model(self, index: int) -> StateObservation:
        """A copy of one game's present state to plan with. Its random future is not the episode's."""
        self._check_started()
        return kernel.fork(self._states, range(self.num_envs)[index])

    def render(self) -> tuple[Any, ...]:
        return tuple(self._display.render(self.forward_model(index)) for index in range(self.num_envs))

    def close_extras(self, **kwargs: Any) -> None:
        self._pool.shutdown()

    def _check_started(self) -> None:
        if self.episode_seeds[-1] == _UNSEEDED:
            raise ResetNeeded("No episodes have started. Call reset.")

    def _checked(self, actions: Any) -> np.ndarray:
        given = np.asarray(actions)
        if given.shape != (self.num_envs,):
            raise UserError(f"step takes {self.num_envs} actions, not an array of shape {given.shape}.")
        if given.dtype.kind not in "iu":
            raise not_an_action(given.tolist()[0])
        orders = given.astype(np.int64)
        if orders.view(np.uint64).max() >= ACTION_COUNT:  # unsigned, a negative one is large too
            raise not_an_action(int(given[orders.view(np.uint64).argmax()]))
        return orders

    def _start(self, index: int, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is None:
            last = self.episode_seeds[index]
            seed = int(self.np_random.integers(SEED_MASK)) if last == _UNSEEDED else next_seed(last)
        seed = int(seed) & SEED_MASK
        level_index = self.task.level_index(seed, options)
        kernel.put(self._states, index, self.task.start(seed, level_index, self._seat))
        self.episode_seeds[index], self._level_indices[index] = seed, level_index

    def _order_restarts(self, orders: np.ndarray) -> None:
        orders[self._has_ended] = RESTART
        if self.task.draws_parameters:  # they change the tables, which only Python can build
            orders[self._has_ended] = OBSERVE
            for index in np.flatnonzero(self._has_ended).tolist():
                self._start(index)

    def _carry_out(self, orders: np.ndarray, report: Report) -> Report:
        calls = [(orders, share, self._terms, self._paints, tuple(report)) for share in self._shares]
        self._kernel = self._kernel or kernel.entry_for(*calls[0])
        others = [self._pool.submit(self._kernel, *arguments) for arguments in calls[1:]]
        self._kernel(*calls[0])
        for other in others:
            other.result()
        self._has_ended = report.terminations | report.truncations
        return report

    def _observations(self, report: Report) -> Any:
        if isinstance(self.observer, TextObserver):
            return tuple(self.observer(self.forward_model(index)) for index in range(self.num_envs))
        return report.observations

    def _info(self, report: Report, concerned: np.ndarray) -> Info:
        """As Gymnasium has it, `_key` marks the games for which `key` holds."""
        info = {
            "outcome": report.outcomes,
            "score": report.scores,
            "tick": report.ticks,
            "level_index": self._level_indices.copy(),
            "action_mask": report.action_masks,
        }
        return info | {f"_{key}": concerned.copy() for key in info}

    def _finals(self, report: Report) -> Info:
        """The last observations and infos of the episodes that are about to be replaced."""
        ended, observations = self._has_ended, np.full(self.num_envs, None)
        for index in np.flatnonzero(ended).tolist():
            is_text = isinstance(self.observer, TextObserver)
            observations[index] = (
                self.observer(self.forward_model(index)) if is_text else report.observations[index].copy()
            )
        info = {key: column.copy() for key, column in self._info(report, ended).items()}
        return {
            "final_obs": observations,
            "_final_obs": ended.copy(),
            "final_info": info,
            "_final_info": ended.copy(),
        }
