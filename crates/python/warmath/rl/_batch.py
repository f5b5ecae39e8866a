"""Many battles at once, as NumPy arrays."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _native
from .._asking import warn
from .._subject import Scenario, Word, natural, subject_of, to_json
from ..results import Participants

FEATURES = tuple(_native.FEATURES)
"""The columns of an observation."""

PLAIN_ACTIONS = tuple(_native.PLAIN_ACTIONS)
"""The actions that come before the attacks, by number."""

FIRST_ATTACK = len(PLAIN_ACTIONS)
"""Action `FIRST_ATTACK + k` attacks the unit in row `first_enemy + k`."""


class Task(Scenario, total=False):
    """How a scenario becomes a learning task."""

    sides: Sequence[int] | None
    """Those whose units are agents: by default the first. The others follow their tactics."""
    self_play: bool | None
    """Every side's units are agents."""
    step_seconds: float | None
    max_steps: int | None
    sight: float | None
    win_reward: float | None


class Agent(NamedTuple):
    side: int
    unit: str


class Step(NamedTuple):
    """Where a battle has just ended, the observations and masks are those of the next one."""

    observations: NDArray[np.float32]
    """By battle, agent, row and feature."""
    masks: NDArray[np.bool_]
    """By battle, agent and action: whether it is legal."""
    rewards: NDArray[np.float32]
    """By battle and agent."""
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    winners: NDArray[np.int16]
    """By battle: the side that won in this step, or -1."""
    last_observations: NDArray[np.float32]
    """Those of the battles that were truncated and replaced, in order, for bootstrapping."""


class BatchEnv:
    """Steps `battles` battles of a real-time scenario together, and replaces each as it ends."""

    def __init__(
        self,
        *subject: Word,
        battles: int = 1024,
        threads: int | None = None,
        auto_reset: bool = True,
        **options: Unpack[Task],
    ) -> None:
        fighters = subject_of(subject, options, Task)
        task: dict[str, Any] = {"battles": battles, "threads": threads, "auto_reset": auto_reset}
        own = Task.__optional_keys__ - Scenario.__optional_keys__
        task |= {key: fighters.pop(key) for key in own if key in fighters}
        if task.pop("self_play", False):
            if "sides" in task:
                raise _native.Error("error: give only one of `sides` and `self_play`")
            task["sides"] = None
        self._batch = _native.Batch(to_json(fighters), to_json(task))
        warn(self._batch.warnings, stacklevel=2)

        self.battles = int(battles)
        self.cast = Participants(json.loads(self._batch.cast))
        self.agents = [Agent(*agent) for agent in self._batch.agents()]
        rows, self.first_enemy, self.actions = self._batch.shape()
        self.observation_shape = (rows, len(FEATURES))

    def reset(self, seed: int | None = None) -> Step:
        """Starts the first battles of `seed` or, without one, those that come next."""
        return Step._make(self._batch.reset(None if seed is None else natural("seed", seed)))

    def step(self, actions: ArrayLike) -> Step:
        """Takes whole numbers, by battle and agent. A masked action counts as `carry_on`."""
        array = np.asarray(actions)
        if array.ndim != 2 or array.dtype.kind not in "iu":
            wanted = f"whole numbers of shape {(self.battles, len(self.agents))}"
            raise _native.Error(f"error: actions are {wanted}, not {array.dtype} {array.shape}")
        return Step._make(self._batch.step(np.ascontiguousarray(array, np.int64)))

    def render(self, battle: int = 0) -> NDArray[np.uint8]:
        """One of the battles from above, as RGB pixels."""
        return self._batch.picture(natural("battle", battle))
