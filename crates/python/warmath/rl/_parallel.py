"""A batch of one battle behind PettingZoo's interface."""

from collections import Counter
from typing import Any, TypeVar, Unpack

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from .._native import Error
from .._subject import Word
from ._batch import BatchEnv, Step, Task

Observation = dict[str, NDArray[Any]]
Value = TypeVar("Value")
ByAgent = dict[str, Value]


class ParallelBattle(ParallelEnv[str, Observation, int]):
    """Agents are named as in `side0_footman_2`. The fallen stay to the end, to share the reward."""

    def __init__(
        self, *subject: Word, render_mode: str | None = None, **options: Unpack[Task]
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise Error(f"error: `render_mode` is `rgb_array` or None, not `{render_mode}`")
        self.render_mode = render_mode
        self.metadata = {"name": "warmath_v0", "render_modes": ["rgb_array"], "render_fps": 10}
        self._recipe = (subject, render_mode, options)
        self._env = env = BatchEnv(*subject, battles=1, auto_reset=False, **options)
        self.first_enemy, self.first_cast = env.first_enemy, env.first_cast
        self.kinds = env.kinds

        self.agents, self.possible_agents = [], []
        seen: Counter[str] = Counter()
        for side, unit in env.agents:
            kind = f"side{side}_{'_'.join(unit.lower().split())}"
            self.possible_agents.append(f"{kind}_{seen[kind]}")
            seen[kind] += 1

        def view() -> spaces.Space[Any]:
            rows = spaces.Box(-np.inf, np.inf, env.observation_shape, np.float32)
            mask = spaces.Box(0, 1, (env.actions,), np.int8)
            return spaces.Dict({"observation": rows, "action_mask": mask})

        def choice() -> spaces.Space[Any]:
            return spaces.Discrete(env.actions)

        self.observation_spaces = {agent: view() for agent in self.possible_agents}
        self.action_spaces = {agent: choice() for agent in self.possible_agents}
        self.state_space = spaces.Box(-np.inf, np.inf, env.state_shape, np.float32)
        self.spells = dict(zip(self.possible_agents, env.spells, strict=True))

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent[Observation], ByAgent[dict[str, Any]]]:
        step = self._env.reset(seed)
        self.agents = list(self.possible_agents)
        return self._observe(step), {agent: {} for agent in self.agents}

    def step(
        self, actions: ByAgent[int]
    ) -> tuple[
        ByAgent[Observation], ByAgent[float], ByAgent[bool], ByAgent[bool], ByAgent[dict[str, Any]]
    ]:
        """An agent that is given no action carries on. The last infos name the `winner`."""
        agents = self.possible_agents
        if unknown := actions.keys() - set(agents):
            raise Error(f"error: there is no agent `{unknown.pop()}`")
        step = self._env.step([[actions.get(agent, 0) for agent in agents]])
        terminated, truncated = bool(step.terminated[0]), bool(step.truncated[0])
        info = {}
        if terminated or truncated:
            self.agents = []
            info["winner"] = None if step.winners[0] < 0 else int(step.winners[0])
        return (
            self._observe(step),
            dict(zip(agents, step.rewards[0].tolist(), strict=True)),
            dict.fromkeys(agents, terminated),
            dict.fromkeys(agents, truncated),
            {agent: dict(info) for agent in agents},
        )

    def _observe(self, step: Step) -> ByAgent[Observation]:
        masks = step.masks[0].view(np.int8)
        views = zip(self.possible_agents, step.observations[0], masks, strict=True)
        return {agent: {"observation": rows, "action_mask": mask} for agent, rows, mask in views}

    def state(self) -> NDArray[np.float32]:
        """A row for every unit, whatever the agents can see, for a central critic."""
        state: NDArray[np.float32] = self._env.state()[0]
        return state

    def close(self) -> None:
        self._env.close()

    def render(self) -> NDArray[np.uint8] | None:
        return self._env.render() if self.render_mode else None

    def __reduce__(self) -> tuple[Any, tuple[Any, ...]]:
        """As with PettingZoo's own environments, a copy is a new one that must be reset."""
        return _rebuild, self._recipe


def _rebuild(subject: tuple[Word, ...], render_mode: str | None, options: Task) -> ParallelBattle:
    return ParallelBattle(*subject, render_mode=render_mode, **options)
