"""What each command's result adds to its generated attributes."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from .._native import Error
from . import _generated
from ._generated import Participants, Sheet

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Row `k` of each array is battle `k`."""

    cast: Participants
    winner: "NDArray[np.int16]"
    """A side, or -1 for a draw."""
    duration: "NDArray[np.float64]"
    stratum: "NDArray[np.uint32]"
    """An index into `cast.strata`, if there are any."""
    survivors: "NDArray[np.int32]"
    """A column for each of `cast.groups`, as in the next three."""
    health: "NDArray[np.float64]"
    damage_dealt: "NDArray[np.float64]"
    kills: "NDArray[np.int32]"
    metrics: "NDArray[np.float64]"
    """A column for each of `cast.metrics`; NaN where a battle does not define it."""

    def to_frame(self) -> "pd.DataFrame":
        """A row for each battle. `kills.2` is column 2 of `kills`. Needs pandas."""
        import pandas as pd

        columns = {key: getattr(self, key) for key in ("winner", "duration", "stratum")}
        for key in ("survivors", "health", "damage_dealt", "kills", "metrics"):
            columns |= {f"{key}.{index}": it for index, it in enumerate(getattr(self, key).T)}
        return pd.DataFrame(columns).rename_axis("battle")


class Sim(_generated.SimAnswer):
    _table = "sides"

    @cached_property
    def outcomes(self) -> Outcomes:
        if self._arrays is None:
            raise Error("error: the battles were not kept: call `sim` with `outcomes=True`")
        return Outcomes(**{**self._arrays, "cast": Participants(json.loads(self._arrays["cast"]))})


class Fight(_generated.FightAnswer):
    _table = "log"
    _is_explained = False

    def _shown(self) -> str:
        log = [it if self._is_explained else {**it, "steps": []} for it in self._data["log"]]
        return json.dumps({**self._data, "log": log})


class Hit(_generated.HitAnswer):
    _table = "steps"


class Listing(_generated.DefinitionsAnswer):
    _table = "definitions"


class Units(_generated.UnitsAnswer):
    """Reads as the list of its units."""

    _table = "units"

    def __len__(self) -> int:
        return len(self.units)

    def __getitem__(self, index: int) -> Sheet:
        return self.units[index]

    def __iter__(self) -> Iterator[Sheet]:
        return iter(self.units)


class Check(_generated.CheckAnswer):
    _table = "warnings"


class Tactics(_generated.TacticsAnswer):
    _table = "pairings"


class Matrix(_generated.MatrixAnswer):
    _table = "units"


class Prices(_generated.PricesAnswer):
    _table = "units"


class Balance(_generated.BalanceAnswer):
    _table = "changes"


class Sweep(_generated.SweepAnswer):
    _table = "points"

    def to_frame(self, key: str | None = None) -> "pd.DataFrame":
        """The points have a column for each axis, named by its path."""
        frame = super().to_frame(key)
        if "at" in frame:
            for index, axis in enumerate(self.axes):
                frame.insert(index, axis.path, [at[index] for at in frame["at"]])
            del frame["at"]
        return frame


class Solve(_generated.SolveAnswer):
    _table = "probes"


class Weights(_generated.WeightsAnswer):
    _table = "weights"


class Waves(_generated.WavesAnswer):
    _table = "waves"


class Diff(_generated.DiffAnswer):
    _table = "outcomes"


class Test(_generated.TestAnswer):
    __test__ = False
    _table = "tests"


class Zone(_generated.ZoneAnswer):
    _table = "encounters"


class Apply(_generated.ApplyAnswer):
    _table = "fields"
