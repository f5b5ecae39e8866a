"""A function for each of the command line's questions.

A *subject* is a scenario file or dict, an army for each side, or a file of units and then armies.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Unpack

from . import results
from ._asking import ask
from ._native import Error
from ._subject import (
    Changes,
    File,
    Market,
    Scenario,
    Study,
    Word,
    assignments,
    comma_separated,
    listed,
    split,
    subject_of,
)

Side = int | str | None
"""A side's number from 0, or its name. By default the first."""


def sim(
    *subject: Word, outcomes: bool = False, strength: bool = False, **options: Unpack[Study]
) -> results.Sim:
    """Plays many battles: the odds, survivors, losses, duration and damage by unit.

    It plays `battles` of them, or else until the 95% interval is within `error` percentage points.
    `outcomes` keeps every battle as arrays, and `strength` traces the armies over time.
    """
    question = {"sim": {"strength": strength}}
    return ask(results.Sim, subject_of(subject, options, Study), question, outcomes=outcomes)


def fight(
    *subject: Word,
    battle: int = 0,
    seed: int = 1,
    explain: bool = False,
    **options: Unpack[Scenario],
) -> results.Fight:
    """Tells one of `sim`'s battles, blow by blow. `explain` prints the arithmetic too."""
    fighters = {**subject_of(subject, options, Scenario), "seed": seed}
    told = ask(results.Fight, fighters, {"fight": {"battle": battle}})
    told._is_explained = explain
    return told


def hit(
    *subject: Word,
    attacker: str | None = None,
    defender: str | None = None,
    situation: Mapping[str, Any] | None = None,
    **options: Unpack[Scenario],
) -> results.Hit:
    """Explains one attack. `situation` has the ruleset's own options, as in `{"arc": "flank"}`."""
    question = {"attacker": attacker, "defender": defender, "situation": situation or {}}
    return ask(results.Hit, subject_of(subject, options, Scenario), {"hit": question})


def units(*names: Word, **options: Unpack[Scenario]) -> results.Units:
    """The definitions of the units chosen by name or filter, or of all. A file may come first."""
    subject, rest = split(names, options, Scenario)
    return ask(results.Units, subject, {"units": {"names": rest}})


def definitions(section: str, *names: Word, **options: Unpack[Scenario]) -> results.Listing:
    """Those named, or all, of a section such as `"abilities"`. A file may come first."""
    subject, rest = split(names, options, Scenario)
    return ask(results.Listing, subject, {"definitions": {"section": section, "names": rest}})


def check(*subject: Word, **options: Unpack[Scenario]) -> results.Check:
    """Raises `Error` with every mistake in a scenario, map, mob file or sheet."""
    return ask(results.Check, subject_of(subject, options, Scenario), {"check": {}})


def tactics(*subject: Word, **options: Unpack[Study]) -> results.Tactics:
    """The odds under every pairing of tactics."""
    return ask(results.Tactics, subject_of(subject, options, Study), {"tactics": {}})


def matrix(
    *only: Word,
    against: Sequence[str] = (),
    gold: float | None = None,
    lumber: float | None = None,
    food: float | None = None,
    count: int | None = None,
    hero_level: int | None = None,
    **options: Unpack[Study],
) -> results.Matrix:
    """Sets unit against unit for the same `gold`, `food` or `count`: who counters whom.

    Units are chosen by name or by filter, as in `"race=orc"`, after a file if one defines them.
    """
    subject, rest = split(only, options, Study)
    sizes = {"gold": gold, "lumber": lumber, "food": food, "count": count}
    question = {"only": rest, "against": listed(against), "hero_level": hero_level, **sizes}
    return ask(results.Matrix, subject, {"matrix": question})


def prices(
    *only: Word, also: Sequence[str] = (), no_skill: bool = False, **options: Unpack[Market]
) -> results.Prices:
    """Finds what each unit is worth in mixed armies, and the best armies for a budget.

    Units are chosen as for `matrix`. `also` may name `"items"`, `"upgrades"` and `"heroes"`.
    """
    subject, terms = _market(only, options)
    question = {**terms, "also": comma_separated(also), "no_skill": no_skill}
    return ask(results.Prices, subject, {"prices": question})


def balance(
    *only: Word,
    vary: Sequence[str] = (),
    lock: Sequence[str] = (),
    bound: Sequence[str] = (),
    aim: Sequence[str] = (),
    **options: Unpack[Market],
) -> results.Balance:
    """Finds the smallest changes after which no unit is too cheap, too dear or a must-pick.

    It moves prices, or the stats in `vary`. The result's `toml` is a file for `include`.
    """
    subject, terms = _market(only, options)
    limits = {"lock": listed(lock), "bound": listed(bound), "aim": listed(aim)}
    question = {**terms, **limits, "vary": comma_separated(vary)}
    return ask(results.Balance, subject, {"balance": question})


def _market(only: Sequence[Word], options: Market) -> tuple[dict[str, Any], dict[str, Any]]:
    """The subject, and the options that belong to the question."""
    subject, rest = split(only, options, Market)
    own = (Market.__optional_keys__ - Study.__optional_keys__) & subject.keys()
    terms = {key: subject.pop(key) for key in own}
    groups = {key: listed(terms.get(key, ())) for key in ("tier", "faction")}
    return subject, {**terms, **groups, "only": rest}


def sweep(
    *subject: Word,
    vary: Sequence[str] | Mapping[str, Iterable[Any]],
    metric: str | None = None,
    side: Side = None,
    **options: Unpack[Study],
) -> results.Sweep:
    """Follows a figure over one value, or two.

    `vary` is as in `"units.footman.hp=300..600"` or `{"units.footman.hp": range(300, 601, 50)}`.
    """
    if isinstance(vary, Mapping):
        vary = [f"{path}={','.join(map(_word, listed(values)))}" for path, values in vary.items()]
    question = {"vary": listed(vary), "metric": metric, "side": _side(side)}
    return ask(results.Sweep, subject_of(subject, options, Study), {"sweep": question})


def solve(
    *subject: Word,
    vary: str,
    target: float = 0.5,
    metric: str | None = None,
    side: Side = None,
    **options: Unpack[Study],
) -> results.Solve:
    """Finds the value that reaches a target. `vary` is as in `"units.footman.hp=300..600"`."""
    question = {"vary": vary, "target": target, "metric": metric, "side": _side(side)}
    return ask(results.Solve, subject_of(subject, options, Study), {"solve": question})


def weights(
    *subject: Word,
    side: Side = None,
    unit: str | None = None,
    stats: Sequence[str] = (),
    **options: Unpack[Study],
) -> results.Weights:
    """Measures what a point of each stat is worth, in win rate and in gold."""
    question = {"side": _side(side), "unit": unit, "stats": comma_separated(stats)}
    return ask(results.Weights, subject_of(subject, options, Study), {"weights": question})


def waves(
    *only: Word,
    wave: Sequence[str | int] | int = (),
    count: int | None = None,
    every: float | None = None,
    leaks: int | None = None,
    gold: Sequence[float] | float = (),
    lumber: float | None = None,
    length: float | None = None,
    room: int | None = None,
    **options: Unpack[Study],
) -> results.Waves:
    """Sets towers against waves: the gold that holds each, and each tower's damage per gold.

    Towers are chosen by name or by filter, after the map or scenario. Each `wave` is an army, or
    numbers of the subject's own, as in `"1..10"`. `gold` is one sum, or one for each wave.
    """
    subject, rest = split(only, options, Study)
    question = {
        "only": rest,
        "wave": [str(it) for it in listed([wave] if isinstance(wave, int) else wave)],
        "gold": list(gold) if isinstance(gold, Iterable) else [gold],
        **{"count": count, "every": every, "leaks": leaks},
        **{"lumber": lumber, "length": length, "room": room},
    }
    return ask(results.Waves, subject, {"waves": question})


def diff(
    *subject: Word,
    after: Word | None = None,
    change: Changes = (),
    against: Sequence[str] = (),
    unpaired: bool = False,
    **options: Unpack[Study],
) -> results.Diff:
    """Compares the subject with a later version: the file or dict `after`, a `change`, or both."""
    if after is None and not change:
        raise Error("error: there is no second version to compare with: give `after` or `change`")
    before = subject_of(subject, options, Study)
    later = {key: before[key] for key in before if key not in _HOW_TO_PLAY}
    if after is not None:
        later |= {"file": None, "document": None}
        later["document" if isinstance(after, Mapping) else "file"] = after
    later["set"] = [*before.get("set", []), *assignments(change)]
    question = {"after": later, "against": listed(against), "unpaired": unpaired}
    return ask(results.Diff, before, {"diff": question})


def zone(
    *mobs: Word,
    player: str | None = None,
    levels: str | Iterable[int] | None = None,
    metric: str | None = None,
    **options: Unpack[Study],
) -> results.Zone:
    """Sets a player of each level against each mob. A file or folder of mobs may come first.

    `player` may be a party, as in `"1 knight, 1 mage"`, and `levels` is as in `"1..10"` or a list.
    """
    subject, rest = split(mobs, options, Study)
    if not (levels is None or isinstance(levels, str)):
        levels = ",".join(map(str, levels))
    question = {"mobs": rest, "player": player, "levels": levels, "metric": metric}
    return ask(results.Zone, subject, {"zone": question})


def apply(
    source: File,
    *,
    out: File | None = None,
    in_place: bool = False,
    force: bool = False,
    **options: Unpack[Scenario],
) -> results.Apply:
    """Writes `set` and `include` changes into a copy of a map, mob file, sheet or scenario.

    With neither `out` nor `in_place`, it only lists them. `force` lets `out` replace a file.
    """
    subject = {**subject_of([], options, Scenario), "file": source}
    question = {"out": out, "in_place": in_place, "force": force}
    return ask(results.Apply, subject, {"apply": question})


def test(*scenarios: File | Mapping[str, Any], **options: Unpack[Study]) -> results.Test:
    """Checks the `expect` tables of one dict, or of files and folders."""
    documents = [it for it in scenarios[:1] if isinstance(it, Mapping)]
    if documents and scenarios[1:]:
        raise Error("error: test one dict at a time")
    files = [] if documents else scenarios or ["."]
    return ask(results.Test, subject_of(documents, options, Study), {"test": {"files": files}})


# Pytest would collect it from a module that imports it.
test.__test__ = False  # type: ignore[attr-defined]

_HOW_TO_PLAY = Study.__optional_keys__ - Scenario.__optional_keys__


def _side(side: Side) -> str | None:
    return None if side is None else str(side)


def _word(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
