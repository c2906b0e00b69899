"""A two-player game under PettingZoo's parallel API."""

import random
from typing import Any

from gymnasium import spaces
from gymnasium.error import ResetNeeded
from pettingzoo import ParallelEnv

from gvgai.envs.display import Display
from gvgai.envs.moves import ACTION_COUNT, SEED_MASK, bonus_for, next_seed
from gvgai.envs.task import Task, check_choice, checked_action, describe
from gvgai.errors import UserError
from gvgai.state import StateObservation

ByAgent = dict[str, Any]


class TwoPlayerEnv(ParallelEnv):
    """Takes the settings of `Task`. Both agents stay to the game's end, which decides their outcomes."""

    metadata: dict[str, Any] = {  # noqa: RUF012
        "name": "gvgai_v0",
        "render_modes": ["rgb_array", "human", "ansi"],
        "is_parallelizable": True,
    }

    def __init__(self, *given: Any, render_mode: str | None = None, **settings: Any) -> None:
        self.task = Task(*given, **settings)
        self.game, self.observer = self.task.game, self.task.observer
        if self.game.players != 2:
            raise UserError(f"{self.game.name} has one player. Use gymnasium.make('gvgai/Game-v0', ...).")
        self.possible_agents = ["player_0", "player_1"]
        self.agents: list[str] = []
        self.observation_spaces = {agent: self.observer.space() for agent in self.possible_agents}
        self.action_spaces = {agent: spaces.Discrete(ACTION_COUNT) for agent in self.possible_agents}
        self.render_mode = render_mode
        self.episode_seed: int | None = None
        """With it, `game.start` gives this episode again."""
        self._display = Display(self.task, render_mode, self.metadata)
        self.metadata = self._display.metadata
        self._state: StateObservation | None = None
        self._futures = random.Random()
        self._level_index = 0

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        """`options={"level": ...}` picks one of the environment's levels instead of drawing it."""
        if seed is None:
            seed = (
                self._futures.getrandbits(63) if self.episode_seed is None else next_seed(self.episode_seed)
            )
        self.episode_seed = seed = int(seed) & SEED_MASK
        self._futures.seed(seed)
        self._level_index = self.task.level_index(seed, options)
        self._state = self.task.start(seed, self._level_index)
        self.agents = self.possible_agents.copy()
        return self._observe(self._state)

    def step(self, actions: ByAgent) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        state, agents = self._state, self.agents
        if state is None or not agents:
            raise ResetNeeded("No episode is in play. Call reset.")
        if actions.keys() != set(agents):
            raise UserError(f"step takes an action for each of {agents}, but got them for {list(actions)}.")
        earlier = [avatar.score for avatar in state.avatars]
        state.advance(*(checked_action(actions[agent]) for agent in agents))
        observations, infos = self._observe(state)
        rewards = {
            agent: info["score"] - score + bonus_for(info["outcome"], self.task.outcome_bonus)
            for (agent, info), score in zip(infos.items(), earlier, strict=True)
        }
        truncated = state.tick >= self.task.max_ticks and not state.is_over
        if state.is_over or truncated:
            self.agents = []
        return (
            observations,
            rewards,
            dict.fromkeys(agents, state.is_over),
            dict.fromkeys(agents, truncated),
            infos,
        )

    def forward_model(self, agent: str) -> StateObservation:
        """The present state as an agent sees it, to plan with. Its random future is not the episode's."""
        check_choice("agent", agent, self.possible_agents)
        return self._present().observed_by(self.possible_agents.index(agent), self._futures.getrandbits(63))

    def render(self) -> Any:
        return self._display.render(self._present())

    def close(self) -> None:
        self._display.close()

    def _observe(self, state: StateObservation) -> tuple[ByAgent, ByAgent]:
        if self.render_mode == "human":
            self._display.show(state)
        views = dict(zip(self.possible_agents, (state, state.observed_by(1, 0)), strict=True))
        observations = {agent: self.observer(view) for agent, view in views.items()}
        return observations, {agent: describe(view, self._level_index) for agent, view in views.items()}

    def _present(self) -> StateObservation:
        if self._state is None:
            raise ResetNeeded("No episode has started. Call reset.")
        return self._state
