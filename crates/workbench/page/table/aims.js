// What the sides fight for: an objective, and the losses at which each withdraws.

/** @import { View } from "../shapes.js" */
/** @import { Pair } from "../types.js" */
import { h } from "../dom.js";
import { button, fold, labelled } from "../widgets.js";
import { act, table } from "./session.js";

/** The objective that the next click places, once it has a side. */
const next = { side: /** @type {number | null} */ (null), radius: 1, until: 10 };

/** @param {number} side @param {string} key @param {unknown} value */
const set = (side, key, value) => act({ do: "set", path: `sides.${side}.${key}`, value });

export const isPlacingObjective = () => next.side !== null;

/** @param {View} view @param {Pair} at */
export function placeObjective({ objective }, at) {
  const { side, radius, until } = next;
  if (side === null) return;
  next.side = null;
  // Only one side can have one.
  if (objective && objective.side !== side) set(objective.side, "objective", null);
  return set(side, "objective", { at, radius, until: objective?.until ?? until });
}

/** @param {View} view */
export function aimsFold({ sides, objective }) {
  /** @param {string} label @param {number} value @param {number} min @param {(value: number) => unknown} change */
  const count = (label, value, min, change) =>
    labelled(
      label,
      h("input", {
        type: "number",
        min,
        required: true,
        value,
        onchange: ({ currentTarget }) => change(currentTarget.valueAsNumber),
      }),
    );
  /** @param {number} until */
  const holdUntil = (until) =>
    objective ? set(objective.side, "objective.until", until) : Object.assign(next, { until });
  const withdrawals = sides.map(({ name, withdraw_at }, side) =>
    labelled(
      `${name} withdraws past (%)`,
      h("input", {
        type: "number",
        min: 0,
        max: 99,
        placeholder: "never",
        value: withdraw_at === null ? "" : Math.round(100 * withdraw_at),
        onchange: ({ currentTarget: { value } }) => set(side, "withdraw_at", value ? `${value}%` : null),
      }),
    ),
  );
  /** @param {number} side */
  const pick = (side) => {
    next.side = next.side === side ? null : side;
    table.redraw();
  };
  return fold(
    "Objective and withdrawal",
    h(
      ".fields",
      {},
      count("Hold until round", objective?.until ?? next.until, 1, holdUntil),
      count("Radius, when next placed", next.radius, 0, (radius) => Object.assign(next, { radius })),
    ),
    h(
      ".actions",
      {},
      sides.map(({ name }, side) =>
        button(`Place for ${name}`, () => pick(side), { "aria-pressed": next.side === side }),
      ),
      objective && button("Remove the objective", () => set(objective.side, "objective", null)),
    ),
    h(".fields", {}, withdrawals),
  );
}
