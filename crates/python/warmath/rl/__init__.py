"""Real-time battles as environments for learning agents.

`BatchEnv` needs only NumPy. `vector_env` needs Gymnasium, and `parallel_env` PettingZoo too:
`pip install "warmath[rl]"`.
"""

from typing import TYPE_CHECKING, Unpack

from .._subject import Word
from ._batch import (
    FEATURES,
    FIRST_ATTACK,
    PLAIN_ACTIONS,
    STATE_FEATURES,
    Agent,
    BatchEnv,
    Step,
    Task,
)

if TYPE_CHECKING:
    from gymnasium.vector import AutoresetMode

    from ._parallel import ParallelBattle
    from ._vector import VectorBattles

__all__ = [
    "FEATURES",
    "FIRST_ATTACK",
    "PLAIN_ACTIONS",
    "STATE_FEATURES",
    "Agent",
    "BatchEnv",
    "Step",
    "Task",
    "parallel_env",
    "vector_env",
]


def parallel_env(
    *subject: Word, render_mode: str | None = None, **options: Unpack[Task]
) -> "ParallelBattle":
    """One battle as a PettingZoo `ParallelEnv`. It takes the options of `BatchEnv`."""
    from ._parallel import ParallelBattle

    return ParallelBattle(*subject, render_mode=render_mode, **options)


def vector_env(
    *subject: Word,
    num_envs: int = 1024,
    autoreset_mode: "AutoresetMode | str" = "NextStep",
    threads: int | None = None,
    render_mode: str | None = None,
    **options: Unpack[Task],
) -> "VectorBattles":
    """Many battles as a Gymnasium `VectorEnv`. It takes the options of `BatchEnv`."""
    from ._vector import VectorBattles

    return VectorBattles(subject, num_envs, autoreset_mode, threads, render_mode, options)
