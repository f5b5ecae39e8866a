// The values of the scenario that a sweep or a solve could vary, each with a range to start from.

/** @import { Knob } from "./shapes.js" */
import { call } from "./api.js";
import { choose } from "./choose.js";
import { settle } from "./pending.js";
import { draft, fightKey, state } from "./state.js";
import { attempt } from "./widgets.js";

/** @type {ReturnType<typeof choice>[]} */
let choices = [];
let asked = "";

/** @param {Knob} knob */
function choice({ parameter: { path, label, range }, now }) {
  const [least = -Infinity, most = Infinity] = range ?? [];
  const round = (/** @type {number} */ value) =>
    Number.isInteger(now) ? Math.round(value) : Number(value.toPrecision(2));
  const ends = now === 0 ? [0, 5] : [round(now / 2), round(now * 1.5)];
  const [low, high] = [Math.max(least, Math.min(...ends)), Math.min(most, Math.max(...ends))];
  return { path, label: `${label}, now ${now}`, low, high };
}

/** Those known now. `more` is called when this fight's arrive. @param {() => void} more */
export function knobs(more) {
  if (!state.outline?.cast) return [];
  if (asked !== fightKey()) {
    asked = fightKey();
    attempt(async () => {
      choices = (await call("knobs", draft())).map(choice);
      more();
    });
  }
  return choices;
}

/** Resolves to the value that the user chooses. @param {string} title */
export async function chooseKnob(title) {
  await settle();
  const all = (await call("knobs", draft())).map(choice);
  return choose({ title, label: "Search the values" }, all, ({ label, path }) => ({ name: label, about: path }));
}
