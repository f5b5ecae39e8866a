// A War Law battle, a line of its log at a time.

/** @import { HexReplay } from "../shapes.js" */
/** @import { FightOf, Picker, Stage } from "../types.js" */
import { h, s } from "../dom.js";
import { arrow, counter, HexMap, moraleKey, objectiveMarks, trail } from "../hexmap.js";
import { team } from "../widgets.js";

const SECONDS_A_LINE = 0.5;

/** @param {FightOf<HexReplay>} told @param {Picker} pick @returns {Stage} */
export function hexStage({ replay: { map, objective, units, frames, events }, log }, pick) {
  const board = new HexMap();
  const toldBy = (/** @type {number} */ now) => Math.min(log.length, Math.floor(now / SECONDS_A_LINE + 1e-6));
  let drawn = "";

  /** @param {string} name */
  function follow(name) {
    const unit = units.findIndex((it) => it.name === name);
    pick.unit(
      name,
      events.flatMap((it, line) => (it.unit === unit || it.target === unit ? line : [])),
    );
  }

  const kinds = units.flatMap((label, index) => {
    const marker = frames[0]?.units[index];
    if (!marker || units.findIndex((it) => it.side === label.side && it.id === label.id) < index) return [];
    const name = label.name.replace(/\s*\d+$/, "");
    const sign = counter({ ...label, ...marker, name, at: [0, 0], facing: "east", morale_state: "normal" });
    return { name, sign: s("svg", { viewBox: "-20 -20 52 40", "aria-hidden": true }, sign) };
  });

  /** @param {number} told @param {number | null} selected */
  function draw(told, selected) {
    const frame = frames.findLast((it) => it.lines <= told);
    const next = frames.find((it) => it.lines >= told);
    if (!frame || !next) return;
    // Frames come once a phase. Within one, those that have moved are already where it leaves them.
    const start = frames.findLast((it) => it.lines < told)?.lines ?? 0;
    const phase = events.slice(start, told);
    const moved = new Set(phase.filter((it) => it.path || next.after !== "combat").map((it) => it.unit));
    const pieces = units.flatMap((label, index) => {
      const marker = (moved.has(index) ? next : frame).units[index];
      return marker ? { ...label, ...marker } : [];
    });
    const before = frames.findLast((it) => it.lines < told)?.units ?? [];
    const marks = phase.map(({ unit, target, casualties, path }, offset) => {
      const [actor, victim] = [pieces[unit ?? -1], pieces[target ?? -1]];
      const [line, from] = [start + offset, before[unit ?? -1]?.at];
      const isCurrent = line === (selected ?? told - 1);
      if (actor && path && from) return { below: trail(`trail.${team(actor.side)}`, [from, ...path]) };
      const attributes = { class: isCurrent && "current", onclick: () => pick.line(line) };
      return {
        above:
          actor &&
          victim &&
          arrow(
            actor.at,
            victim.at,
            actor.side,
            isCurrent && casualties !== undefined ? `−${casualties}` : "",
            attributes,
          ),
      };
    });
    board.draw(
      map,
      objectiveMarks(objective),
      marks.map((it) => it.below),
      pieces.map((unit) => unit.status === "present" && counter(unit, { onclick: () => follow(unit.name) })),
      marks.map((it) => it.above),
    );
  }

  return {
    element: h(".stage", {}, board.element, moraleKey()),
    length: log.length * SECONDS_A_LINE,
    when: (line) => (line + 1) * SECONDS_A_LINE,
    moment: (round) => (frames.findLast((it) => it.round <= round)?.lines ?? 0) * SECONDS_A_LINE,
    kinds,
    follow,
    clock: (now) => `Round ${log[toldBy(now) - 1]?.time ?? 0}`,
    draw(now, selected) {
      const key = `${toldBy(now)} ${selected}`;
      if (key !== drawn) draw(toldBy(now), selected);
      drawn = key;
    },
  };
}
