"""Many battles at once, as NumPy arrays."""

import json
import secrets
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _native
from .._asking import warn
from .._subject import Scenario, Word, natural, subject_of, to_json
from ..results import Participants

FEATURES = tuple(_native.FEATURES)
"""The columns of an observation."""

STATE_FEATURES = tuple(_native.STATE_FEATURES)
"""The columns of a state."""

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
    opponent: str | None
    """The tactics of every side that does not learn, such as `micro` or `search`."""
    casts: bool | None
    """Agents cast spells as actions, and no longer by the built-in rules."""
    step_seconds: float | None
    max_steps: int | None
    sight: float | None
    win_reward: float | None


class Agent(NamedTuple):
    side: int
    unit: str


class Step(NamedTuple):
    """Where a battle has just been replaced, the observations and masks are the next one's."""

    observations: NDArray[np.float32]
    """By battle, agent, row and feature."""
    masks: NDArray[np.bool_]
    """By battle, agent and action: whether it is legal."""
    rewards: NDArray[np.float32]
    """By battle and agent."""
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    winners: NDArray[np.int16]
    """By battle: the side that won, or -1."""
    last_observations: NDArray[np.float32]
    """Those of the battles that were truncated and replaced, in order, for bootstrapping."""


class BatchEnv:
    """Steps `battles` battles of a real-time scenario together, and replaces each as it ends.

    With `auto_reset=False`, a battle that has ended idles: it pays nothing, and keeps its last
    observations, flags and winner. A pickled copy is a new environment that must be reset.
    """

    seed: int | None = None
    """That of the battles in play, also if it was drawn."""

    def __init__(
        self,
        *subject: Word,
        battles: int = 1024,
        threads: int | None = None,
        auto_reset: bool = True,
        **options: Unpack[Task],
    ) -> None:
        sizes = {"battles": battles, "threads": threads, "auto_reset": auto_reset}
        self._recipe = partial(type(self), *subject, **sizes, **options)  # type: ignore[arg-type]
        fighters = subject_of(subject, options, Task)
        task: dict[str, Any] = dict(sizes)
        own = Task.__optional_keys__ - Scenario.__optional_keys__
        task |= {key: fighters.pop(key) for key in own if key in fighters}
        if task.pop("self_play", False):
            if "sides" in task:
                raise _native.Error("error: give only one of `sides` and `self_play`")
            task["sides"] = None
        opponent = task.pop("opponent", None)
        self._open: _native.Batch | None = _native.Batch(to_json(fighters), to_json(task), opponent)
        warn(self._batch.warnings, stacklevel=2)

        self.battles = int(battles)
        self.cast = Participants(json.loads(self._batch.cast))
        self.agents = [Agent(*agent) for agent in self._batch.agents()]
        self.spells = self._batch.spells()
        """By agent: the names of the spells that are its actions."""
        self.kinds = self._batch.kinds()
        """The names of the kinds of unit. The feature `kind` counts them from 1."""
        rows, self.first_enemy, self.actions, self.first_cast, units = self._batch.shape()
        self.observation_shape = (rows, len(FEATURES))
        self.state_shape = (units, len(STATE_FEATURES))

    @property
    def _batch(self) -> _native.Batch:
        if self._open is None:
            raise _native.Error("error: the environment is closed")
        return self._open

    def reset(self, seed: int | None = None) -> Step:
        """Starts the first battles of `seed` or, without one, those that come next.

        If it has never had a seed, it draws one.
        """
        if seed is None and self.seed is None:
            seed = secrets.randbits(63)
        step = Step._make(self._batch.reset(None if seed is None else natural("seed", seed)))
        self.seed = self.seed if seed is None else seed
        return step

    def reset_some(self, which: ArrayLike, seed: int | None = None) -> Step:
        """As `reset` for the battles where `which` is true. The `Step` holds those alone."""
        mask = np.asarray(which)
        if mask.dtype.kind != "b" or mask.shape != (self.battles,):
            wanted = f"a boolean for each of {self.battles} battles"
            raise _native.Error(f"error: give {wanted}, not {mask.dtype} {mask.shape}")
        seed = None if seed is None else natural("seed", seed)
        return Step._make(self._batch.reset_some(np.flatnonzero(mask).tolist(), seed))

    def state(self) -> NDArray[np.float32]:
        """By battle, unit and feature: every unit as it is, whatever the agents can see."""
        return self._batch.state()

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

    def close(self) -> None:
        """Releases the battles."""
        self._open = None

    def __reduce__(self) -> tuple[Any, tuple[()]]:
        return self._recipe, ()
