"""Python's arguments as the library's requests."""

from __future__ import annotations

import json
import operator
import os
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any, TypedDict

from . import _native
from ._record import Record

if TYPE_CHECKING:
    from distributed import Client

File = str | os.PathLike[str]
Word = File | Mapping[str, Any]
"""A scenario file, a scenario as a dict, an army, or a unit's name."""

Changes = Mapping[str, Any] | Sequence[str]
"""As in `{"units.footman.hp": 500}` or `["units.footman.hp=500"]`."""


class Scenario(TypedDict, total=False):
    """The command line's options about what fights."""

    rules: str | None
    include: File | Sequence[File] | None
    patch: str | None
    game: File | None
    map: File | None
    data_set: str | None
    tactics: Sequence[str] | None
    research: str | None
    budget: float | str | Mapping[str, float] | None
    set: Changes | None


class Study(Scenario, total=False):
    """With the options about how many battles are played, and where."""

    seed: int | None
    battles: int | None
    error: float | None
    exact: bool | None
    threads: int | None
    client: Client | None
    progress: bool | None


class Market(Study, total=False):
    """With the options that `prices` and `balance` share."""

    lumber: float | None
    tier: Sequence[str] | None
    tier_gap: float | None
    faction: Sequence[str] | None
    mixed: bool | None
    tolerance: float | None
    no_search: bool | None


def split(
    words: Sequence[Word], options: Mapping[str, Any], kind: Any
) -> tuple[dict[str, Any], list[Word]]:
    """The subject without armies, and the words that are not its file or document.

    `kind` is the `TypedDict` that names the options allowed.
    """
    for key in options.keys() - kind.__optional_keys__:
        matches = get_close_matches(key, kind.__optional_keys__, n=1)
        near = f": did you mean `{matches[0]}`?" if matches else ""
        raise TypeError(f"there is no option `{key}`{near}")
    for index, word in enumerate(words):
        if not isinstance(word, str if index else str | os.PathLike | Mapping):
            wanted = "one file or dict, then a string for each army or name"
            raise TypeError(f"argument {index + 1} is a {type(word).__name__}: give {wanted}")

    subject = {key: value for key, value in options.items() if value is not None}
    if "include" in subject:
        subject["include"] = listed(subject["include"])
    if "tactics" in subject:
        subject["tactics"] = comma_separated(subject["tactics"])
    if "set" in subject:
        subject["set"] = assignments(subject["set"])
    match words:
        case [Mapping() as document, *rest]:
            return {**subject, "document": document}, rest
        case [file, *rest] if not isinstance(file, str) or _native.is_file_name(file):
            return {**subject, "file": file}, rest
    return subject, list(words)


def subject_of(words: Sequence[Word], options: Mapping[str, Any], kind: Any) -> dict[str, Any]:
    subject, armies = split(words, options, kind)
    return {**subject, "armies": armies}


def listed(values: File | Iterable[Any]) -> list[Any]:
    """One text or path stands for a list of one."""
    return [values] if isinstance(values, str | os.PathLike) else list(values)


def comma_separated(words: Sequence[str]) -> list[str]:
    return words.split(",") if isinstance(words, str) else list(words)


def natural(name: str, number: int) -> int:
    """For a seed or an index that goes straight to the native module."""
    if not 0 <= operator.index(number) < 2**64:
        raise _native.Error(f"error: `{name}` cannot be {number}")
    return number


def assignments(changes: Changes) -> list[str]:
    if isinstance(changes, Mapping):
        return [f"{path}={_toml(json.loads(to_json(value)))}" for path, value in changes.items()]
    return listed(changes)


def _toml(value: object) -> str:
    match value:
        case dict():
            return "{" + ", ".join(f"{_toml(key)} = {_toml(it)}" for key, it in value.items()) + "}"
        case list():
            return "[" + ", ".join(map(_toml, value)) + "]"
    return to_json(value)


def to_json(value: object) -> str:
    try:
        return json.dumps(value, default=_plain, allow_nan=False, ensure_ascii=False)
    except ValueError as error:
        raise _native.Error(f"error: {error}") from None


def _plain(value: Any) -> object:
    match value:
        case os.PathLike():
            return os.fspath(value)
        case Mapping():
            return dict(value)
        case Record():
            return value.to_dict()
        case range():
            return list(value)
        case _ if hasattr(value, "tolist"):
            return value.tolist()
    raise TypeError(f"warmath cannot read a {type(value).__name__}")
