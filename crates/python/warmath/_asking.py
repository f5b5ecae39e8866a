"""Waiting for an answer, with a progress bar and Ctrl-C."""

from __future__ import annotations

import json
import sys
import warnings
from collections.abc import Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from . import _native
from ._cluster import Cluster
from ._record import Result
from ._subject import to_json

Answer = TypeVar("Answer", bound=Result)

_SAMPLING = ("seed", "battles", "error", "exact")
_QUIET_SECONDS = 0.4


class ScenarioWarning(UserWarning):
    """Something in a scenario is legal but probably not meant."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a study. `result` holds what was known by then, if anything was."""

    result: Result | None = None


def warn(messages: Iterable[str], stacklevel: int) -> None:
    for message in messages:
        warnings.warn(message.removeprefix("warning: "), ScenarioWarning, stacklevel + 1)


def ask(
    kind: type[Answer],
    subject: Mapping[str, Any],
    question: Mapping[str, Any],
    *,
    outcomes: bool = False,
) -> Answer:
    """`subject` still holds the options about sampling and running."""
    subject = dict(subject)
    sampling = {key: subject.pop(key) for key in _SAMPLING if key in subject}
    threads, client, progress = (subject.pop(it, None) for it in ("threads", "client", "progress"))
    if len([key for key in ("battles", "error", "exact") if sampling.get(key)]) > 1:
        raise _native.Error("error: give only one of `battles`, `error` and `exact`")
    task = _native.Task(to_json({"subject": subject, "sampling": sampling, "ask": question}))

    def answer() -> tuple[Answer, list[str]]:
        cluster = None if client is None else Cluster(client)
        text, messages, arrays = task.answer(threads, cluster, outcomes)
        result = kind(json.loads(text))
        result._arrays = arrays
        return result, messages

    # Only the main thread hears Ctrl-C, so the work is done on another.
    pool = ThreadPoolExecutor(1, "warmath")
    try:
        future = pool.submit(answer)
        try:
            _follow(task, future, progress)
        except KeyboardInterrupt:
            task.stop()
            interrupted = Interrupted()
            interrupted.result = None if future.exception() else future.result()[0]
            raise interrupted from None
    finally:
        task.stop()
        pool.shutdown(wait=False)
    result, messages = future.result()
    warn(messages, stacklevel=3)
    return result


def _follow(task: _native.Task, future: Future[Any], progress: bool | None) -> None:
    if wait([future], _QUIET_SECONDS).done:
        return
    from tqdm import tqdm

    if progress is None:
        progress = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
    layout = "{bar:30} {percentage:3.0f}%  {elapsed}  {desc}"
    with tqdm(total=1, bar_format=layout, leave=False, disable=not progress) as bar:
        while not wait([future], 0.1).done:
            bar.n, played, so_far = task.progress()
            bar.set_description_str(f"{played:,} battles  {so_far}".rstrip())
