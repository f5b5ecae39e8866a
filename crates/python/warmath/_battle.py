"""One battle that takes orders."""

import json
from collections.abc import Mapping
from typing import Any, Self, Unpack

from . import _native
from ._asking import warn
from ._subject import Scenario, Word, natural, subject_of, to_json
from .results import Fields, Outcome, Participants


class Battle:
    """Battle number `battle` of `sim`, under any rules. Left alone, it ends as `sim` counts it.

    It clones and pickles. A real-time battle runs faster with `events=False`.
    """

    _units: list[Fields] | None = None
    """Kept until the battle changes, so that `units[i]` in a loop reads them only once."""

    def __init__(
        self,
        *subject: Word,
        seed: int = 1,
        battle: int = 0,
        events: bool = True,
        **options: Unpack[Scenario],
    ) -> None:
        fighters = subject_of(subject, options, Scenario)
        which = {"seed": natural("seed", seed), "index": natural("battle", battle)}
        self._live, messages = _native.Battle.start(to_json(fighters), to_json(which), events)
        warn(messages, stacklevel=2)

    def order(
        self, unit: int, order: str | Mapping[str, Any] | None = None, /, **keys: Any
    ) -> None:
        """Orders the unit at this position of `units`: `order(0, "hold")`, `order(0, attack=3)`.

        An order that is refused raises `Error` and changes nothing.
        """
        if order is not None and keys:
            raise TypeError("give an order as one value or as keywords, not both")
        self._changing().order(unit, to_json(keys if order is None else order))

    def spawn(self, side: int, unit: str, **entry: Any) -> list[int]:
        """Brings units into a real-time battle: `spawn(1, "grunt", at=(0, 300), count=2)`.

        The keywords are those of an army's entry. Returns their positions in `units`.
        """
        before = len(self.units)
        self._changing().act(to_json({"do": "spawn", "side": side, "unit": unit, **entry}))
        return list(range(before, len(self.units)))

    def step(self, duration: float | None = None) -> None:
        """Plays on for some seconds, or rounds in War Law, or until the battle ends.

        By default it plays a second, or in War Law up to the next decision.
        """
        self._changing().step(duration)

    def _changing(self) -> _native.Battle:
        self._units = None
        return self._live

    def finish(self) -> Outcome:
        """Plays to the end."""
        while (outcome := self.outcome) is None:
            self.step(10)
        return outcome

    @property
    def time(self) -> float:
        """Seconds since the start, or the round in War Law."""
        return self._live.time()

    @property
    def outcome(self) -> Outcome | None:
        """`None` until the battle is over."""
        outcome = self._live.outcome()
        return None if outcome is None else Outcome(json.loads(outcome))

    @property
    def cast(self) -> Participants:
        return Participants(json.loads(self._live.cast()))

    @property
    def units(self) -> list[Fields]:
        """Every unit so far, dead or alive, as it is now."""
        if self._units is None:
            self._units = [Fields(unit) for unit in json.loads(self._live.units())]
        return self._units.copy()

    def take_events(self) -> list[Fields]:
        """What has happened since the last call. Each has a `time` and a `kind`."""
        return [Fields(event) for event in json.loads(self._live.take_events())]

    @property
    def referee(self) -> "Referee":
        """War Law's referee, for typed dice, odds, undo and the rest."""
        return Referee(self)

    def hash(self) -> int:
        """Of the whole state; the same on every machine."""
        return self._live.hash()

    def save(self) -> bytes:
        """The battle with its scenario, so that it opens without the game's files."""
        return self._live.save()

    @classmethod
    def restore(cls, saved: bytes, *subject: Word, **options: Unpack[Scenario]) -> Self:
        """With its subject, it can again take units, abilities and items that it has not used."""
        stock = to_json(subject_of(subject, options, Scenario)) if subject or options else None
        return cls._of(_native.Battle.restore(saved, stock))

    def clone(self) -> Self:
        return self._of(self._live.copy())

    @classmethod
    def _of(cls, live: _native.Battle) -> Self:
        battle = cls.__new__(cls)
        battle._live = live
        return battle

    def __copy__(self) -> Self:
        return self.clone()

    def __deepcopy__(self, memo: object) -> Self:
        return self.clone()

    def __reduce__(self) -> tuple[Any, tuple[bytes]]:
        return type(self).restore, (self.save(),)

    def __repr__(self) -> str:
        cast = self.cast
        sides = " against ".join(side.name for side in cast.sides)
        return f"<Battle {sides}, {'over ' if self.outcome else ''}at {self.time:g} {cast.clock}>"


class Referee:
    """The referee of a War Law battle. `docs/referee.md` describes its actions and answers."""

    def __init__(self, battle: Battle) -> None:
        self._battle = battle

    def act(self, do: str | Mapping[str, Any], **keys: Any) -> None:
        """As in `act({"do": "die", "face": 17})`, or `act("die", face=17)` for short."""
        action = do if isinstance(do, Mapping) else {"do": do}
        self._battle._changing().act(to_json({**action, **keys}))

    def view(self) -> Fields:
        """The round, the phase, whose turn it is, the map, the units and the log."""
        return Fields(self._ask("view"))

    def moves(self, unit: int) -> Fields:
        """Every hex that the unit can reach, with the odds of each attack from there."""
        return Fields(self._ask({"moves": unit}))

    def orders(self, unit: int) -> Fields:
        """The unit's legal attacks with their odds, and what the commander would order."""
        return Fields(self._ask({"orders": unit}))

    def preview(self, unit: int, move: Mapping[str, Any] | None = None, **orders: Any) -> Fields:
        """The odds of these orders, after the move if there is one, and of the enemy's replies."""
        return Fields(self._ask({"preview": {"unit": unit, "move": move, "orders": orders}}))

    def _ask(self, question: object) -> Any:
        return json.loads(self._battle._live.query(to_json(question)))
