// What came of a cast, a heal or a buff in a real-time battle, as figures to show under its line.

/** @import { Mark, RealTimeReplay, Step } from "../shapes.js" */
import { between } from "./keyframes.js";

/** @param {RealTimeReplay} replay @param {number | null} unit */
const nameOf = (replay, unit) => replay.units[unit ?? -1]?.name;

/** When the buff that a mark gives or takes began and ended. @param {RealTimeReplay} replay @param {Mark} mark */
function spanOf({ units, duration }, { target, ability, time, kind }) {
  const buffs = units[target ?? -1]?.buffs ?? [];
  const [, from = time, until] = buffs.find((it) => it[0] === ability && it[kind === "buff" ? 1 : 2] === time) ?? [];
  return { from, lasted: (until ?? duration) - from };
}

/** A heal or a summons does not name its spell, so only those of the cast's own moment count. @param {RealTimeReplay} replay @param {Mark} cast */
function ofCast(replay, cast) {
  const later = replay.marks.slice(replay.marks.indexOf(cast) + 1).filter((it) => it.unit === cast.unit);
  const again = later.findIndex((it) => it.kind === "cast" && it.ability === cast.ability);
  const own = later.slice(0, again < 0 ? undefined : again);
  /** @type {Map<string, number>} */
  const sums = new Map();
  for (const mark of own.filter((it) => (it.ability ? it.ability === cast.ability : it.time === cast.time))) {
    const [name, target] = [nameOf(replay, mark.target), replay.units[mark.target ?? -1]];
    /** @type {Record<string, [label: string, value: number] | false>} */
    const effects = {
      hit: Boolean(mark.ability) && [`damage to ${name}`, mark.amount ?? 0],
      heal: [`healing of ${name}`, mark.amount ?? 0],
      buff: [`seconds on ${name}`, spanOf(replay, mark).lasted],
      summon: [`seconds that ${name} stayed`, (target?.leaves ?? replay.duration) - mark.time],
    };
    const [label, value = 0] = effects[mark.kind] || [];
    if (label) sums.set(label, (sums.get(label) ?? 0) + value);
  }
  const steps = [...sums].map(([label, value]) => ({ label, value }));
  return steps.length ? steps : [{ label: "hits, heals, buffs and summons under its name", value: 0 }];
}

/** @param {RealTimeReplay} replay @param {Mark} mark */
function ofHeal(replay, { unit, target, time, amount }) {
  const [, life = 0] = between(replay.units[target ?? -1]?.life ?? [], time);
  return [
    { label: `restored by ${nameOf(replay, unit)}`, value: amount ?? 0 },
    { label: `life of ${nameOf(replay, target)} after that moment`, value: life },
    { label: "its full life", value: replay.units[target ?? -1]?.max_life ?? 0 },
  ];
}

/** @param {RealTimeReplay} replay @param {Mark} mark */
function ofBuff(replay, mark) {
  const { from, lasted } = spanOf(replay, mark);
  return [
    { label: `given by ${nameOf(replay, mark.unit)}, at second`, value: from },
    { label: "seconds that it lasted", value: lasted },
  ];
}

/** By the kind of mark. @type {Record<string, (replay: RealTimeReplay, mark: Mark) => Step[]>} */
export const EXPLANATIONS = { cast: ofCast, heal: ofHeal, buff: ofBuff, fade: ofBuff };
