"""JSON objects whose keys read as attributes, with the types that their classes declare."""

from __future__ import annotations

import copy
import json
from collections.abc import Callable
from functools import cache
from types import UnionType
from typing import TYPE_CHECKING, Any, ClassVar, get_args, get_origin, get_type_hints

from . import _native

if TYPE_CHECKING:
    import pandas as pd

_NOTEBOOK_STYLE = """<style>
.warmath h1, .warmath h2 { font-size: 1em; margin: 0.8em 0 0.3em; }
.warmath .verdict { font-size: 1.3em; font-weight: 600; }
.warmath figure { display: inline-block; margin: 0 1em 0 0; max-width: 100%; vertical-align: top; }
.warmath svg { background: #fff; height: auto; max-width: 100%; }
.warmath table { margin-left: 0; }
.warmath th:not(.number), .warmath td:not(.number) { text-align: left; }
</style>"""


class Record:
    """A key that is declared and left out of the JSON reads as `None`."""

    def __init__(self, data: dict[str, Any]) -> None:
        self._data = data

    def to_dict(self) -> dict[str, Any]:
        """The JSON, as plain data."""
        return copy.deepcopy(self._data)

    def _read(self, key: str) -> Any:
        hints = _hints(type(self))
        if key.startswith("_") or (key not in hints and key not in self._data):
            raise AttributeError(f"{type(self).__name__} has no `{key}`", name=key, obj=self)
        value = self.__dict__[key] = _typed(hints.get(key), self._data.get(key))
        return value

    # Hidden, so that a type checker still finds a misspelt attribute.
    if not TYPE_CHECKING:
        __getattr__ = _read

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._data]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self._data == other._data

    def __repr__(self) -> str:
        fields = ", ".join(f"{key}={self._read(key)!r}" for key in self._data)
        return f"{type(self).__name__}({fields})"


class Fields(Record):
    """A record whose keys depend on the ruleset."""

    def __getattr__(self, key: str) -> Any:
        return self._read(key)

    def __getitem__(self, key: str) -> Any:
        return _typed(_hints(type(self)).get(key), self._data[key])


class Result(Record):
    """An answer. It prints as the command line prints it, and shows its charts in Jupyter."""

    _table: ClassVar[str]
    """The key of the list that `to_frame` gives by default."""

    _arrays: dict[str, Any] | None = None

    def to_json(self) -> str:
        return json.dumps(self._data)

    def to_html(self) -> str:
        """A report with charts, as one page that works offline."""
        return _native.to_html(self._shown(), True)

    def to_frame(self, key: str | None = None) -> pd.DataFrame:
        """A row for each item of the main list, or of the list `key`. Needs pandas.

        Nested keys are joined by dots, and each interval becomes `low` and `high`.
        """
        import pandas as pd

        rows = self._data.get(key or self._table)
        if not _is_table(rows):
            known = ", ".join(key for key, value in self._data.items() if _is_table(value))
            raise _native.Error(f"error: `{key or self._table}` is no table; these are: {known}")
        return pd.json_normalize([_split_intervals(row) for row in rows or []])

    def _shown(self) -> str:
        """The JSON of what reports show."""
        return self.to_json()

    def __repr__(self) -> str:
        return _native.to_text(self._shown()).rstrip()

    def _repr_html_(self) -> str:
        body = _native.to_html(self._shown(), False)
        # MathJax would read the text between two dollar signs in names as a formula.
        return f'{_NOTEBOOK_STYLE}<div class="warmath tex2jax_ignore mathjax_ignore">{body}</div>'


_hints: Callable[[type], dict[str, Any]] = cache(get_type_hints)


def _typed(hint: Any, value: Any) -> Any:
    if isinstance(hint, UnionType):
        hint = get_args(hint)[0]
    origin, inner = get_origin(hint), get_args(hint)
    match value:
        case dict() if origin is dict:
            return {key: _typed(inner[1], item) for key, item in value.items()}
        case dict():
            return (hint if isinstance(hint, type) and issubclass(hint, Record) else Fields)(value)
        case list() if origin is tuple:
            return tuple(map(_typed, inner, value))
        case list():
            return [_typed(inner[0] if inner else None, item) for item in value]
    return value


def _is_table(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(row, dict) for row in value)


def _split_intervals(row: dict[str, Any]) -> dict[str, Any]:
    split: dict[str, Any] = {}
    for key, value in row.items():
        if key == "interval" and isinstance(value, list):
            split["low"], split["high"] = value
        else:
            split[key] = _split_intervals(value) if isinstance(value, dict) else value
    return split
