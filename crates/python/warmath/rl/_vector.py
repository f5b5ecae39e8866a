"""A batch behind Gymnasium's interface. One policy commands a whole side of each battle."""

from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from .._native import Error
from .._subject import Word
from ._batch import BatchEnv, Step, Task

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
Info = dict[str, Any]


class VectorBattles(VectorEnv[Floats, NDArray[np.integer], NDArray[Any]]):
    """An observation is by agent, row and feature, and an action has a number for each agent.

    The info holds `action_mask`, by agent and action, and `winner` for a battle that has ended.
    """

    def __init__(
        self,
        subject: tuple[Word, ...],
        num_envs: int,
        autoreset_mode: AutoresetMode | str,
        threads: int | None,
        render_mode: str | None,
        options: Task,
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise Error(f"error: `render_mode` is `rgb_array` or None, not `{render_mode}`")
        self._recipe = (subject, num_envs, autoreset_mode, threads, render_mode, options)
        self.batch = batch = BatchEnv(
            *subject, battles=num_envs, threads=threads, auto_reset=False, **options
        )
        """Has the layout of observations and actions."""
        if len({agent.side for agent in batch.agents}) > 1:
            help = "use `parallel_env` or `BatchEnv` for several"
            raise Error(f"error: a `VectorEnv` has one reward, so only one side can learn: {help}")

        self.num_envs, self.render_mode = batch.battles, render_mode
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {
            "autoreset_mode": self.autoreset_mode,
            "render_modes": ["rgb_array"],
            "render_fps": 10,
        }
        shape = (len(batch.agents), *batch.observation_shape)
        self.single_observation_space = spaces.Box(-np.inf, np.inf, shape, np.float32)
        self.single_action_space = spaces.MultiDiscrete([batch.actions] * len(batch.agents))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._last: Step | None = None

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        """`options["reset_mask"]` chooses the battles to reset; by default it is all of them."""
        if options and "reset_mask" in options:
            step = self._replaced(self._copy_of_last(), options["reset_mask"], seed)
        else:
            step = self.batch.reset(seed)
        super().reset(seed=seed)
        self._last = step
        return step.observations, self._info(step)

    def step(
        self, actions: NDArray[np.integer]
    ) -> tuple[Floats, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        """A masked action counts as `carry_on`."""
        had_ended = _has_ended(self._begun())
        if self.autoreset_mode is not AutoresetMode.NEXT_STEP or not had_ended.any():
            step = self.batch.step(actions)
        else:
            step = self._copy_of_last() if had_ended.all() else self.batch.step(actions)
            step = self._replaced(step, had_ended)
        results = (step.rewards[:, 0].copy(), step.terminated.copy(), step.truncated.copy())
        info, has_ended = self._info(step), _has_ended(step)
        if self.autoreset_mode is AutoresetMode.SAME_STEP and has_ended.any():
            final: NDArray[Any] = np.full(self.num_envs, None, object)
            for battle in np.flatnonzero(has_ended):
                final[battle] = step.observations[battle].copy()
            final_info = {key: info[key] for key in ("winner", "_winner")}
            info |= {"final_obs": final, "_final_obs": has_ended}
            info |= {"final_info": final_info, "_final_info": has_ended}
            step = self._replaced(step, has_ended)
        self._last = step
        return step.observations, *results, info

    def _begun(self) -> Step:
        if self._last is None:
            raise Error("error: no battle is under way: call `reset` first")
        return self._last

    def _copy_of_last(self) -> Step:
        """The caller may have kept the last one's arrays."""
        return Step._make(array.copy() for array in self._begun())

    def _replaced(self, step: Step, which: Flags, seed: int | None = None) -> Step:
        """Resets those battles, and writes their starts over them in `step`."""
        starts = self.batch.reset_some(which, seed)
        arrays: tuple[NDArray[Any], ...] = step[:-1]
        for array, start in zip(arrays, starts[:-1], strict=True):
            array[which] = start
        return step

    def _info(self, step: Step) -> Info:
        info = {"action_mask": step.masks, "_action_mask": np.ones(self.num_envs, bool)}
        if (has_ended := _has_ended(step)).any():
            return {**info, "winner": step.winners.copy(), "_winner": has_ended}
        return info

    def action_masks(self) -> Flags:
        """By battle, agent and action: whether it is legal now."""
        return self._begun().masks

    def state(self) -> Floats:
        """By battle, unit and feature: every unit as it is, for a central critic."""
        return self.batch.state()

    def render(self) -> tuple[Any, ...] | None:
        return tuple(map(self.batch.render, range(self.num_envs))) if self.render_mode else None

    def close_extras(self, **kwargs: Any) -> None:
        self.batch.close()

    def __reduce__(self) -> tuple[Any, tuple[Any, ...]]:
        """As with Gymnasium's own environments, a copy is a new one that must be reset."""
        return type(self), self._recipe


def _has_ended(step: Step) -> Flags:
    return step.terminated | step.truncated
