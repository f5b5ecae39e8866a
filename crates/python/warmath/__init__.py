"""A deterministic combat engine and balance lab: who wins, how surely, why, and what to change.

>>> import warmath
>>> warmath.sim("12 footmen", "2 grunts", battles=100).sides[0].win_rate
1.0

The learning environments are in `warmath.rl`.
"""

from . import results
from ._asking import Interrupted, ScenarioWarning
from ._battle import Battle, Referee
from ._commands import (
    apply,
    balance,
    check,
    definitions,
    diff,
    fight,
    hit,
    matrix,
    prices,
    sim,
    solve,
    sweep,
    tactics,
    test,
    units,
    waves,
    weights,
    zone,
)
from ._native import VERSION, Error

__version__ = VERSION

__all__ = [
    "Battle",
    "Error",
    "Interrupted",
    "Referee",
    "ScenarioWarning",
    "apply",
    "balance",
    "check",
    "definitions",
    "diff",
    "fight",
    "hit",
    "matrix",
    "prices",
    "results",
    "sim",
    "solve",
    "sweep",
    "tactics",
    "test",
    "units",
    "waves",
    "weights",
    "zone",
]
