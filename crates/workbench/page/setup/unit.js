// The form of one unit: its place in an army, and every stat of its definition.

/** @import { Sheet, Unit } from "../shapes.js" */
import { Task } from "../api.js";
import { h } from "../dom.js";
import { changed, draft, state, written } from "../state.js";
import { figure, iconButton, problemList, words } from "../widgets.js";
import { fields, fieldsAt } from "./form.js";

/** The stats that are changed most come first. */
const FIRST = ["hp", "max_hp", "level", "class", "armor", "defense", "weapon", "gold", "cost", "speed"];

/** @type {{ name: string, entry: string[], opened: number, text: string, unit: Unit | null } | null} */
let editing = null;
let filter = "";
/** @type {Task<Unit>} */
const task = new Task(() => {});

/** @param {string} name @param {string[]} entry */
export function editUnit(name, entry) {
  [editing, filter] = [{ name, entry, opened: state.opened, text: "", unit: null }, ""];
  changed();
  document.querySelector(".unit-form")?.querySelector("button")?.focus();
}

function close() {
  editing = null;
  changed();
}

/** @param {Sheet} sheet */
function derived(sheet) {
  const facts = Object.entries(sheet.derived).filter(
    ([, value]) => value && typeof value !== "boolean" && typeof value !== "object",
  );
  const fact = (/** @type {(typeof facts)[0]} */ [key, value]) =>
    h("div", {}, h("dt", {}, words(key)), h("dd", {}, typeof value === "number" ? figure(value) : `${value}`));
  return h("dl.facts", {}, facts.map(fact));
}

/** Nothing if no unit is being edited. */
export function unitForm() {
  if (editing?.opened !== state.opened) return null;
  const current = editing;
  if (current.text !== state.outline?.text) {
    current.text = state.outline?.text ?? "";
    const name = String(written(...current.entry, "unit") ?? current.name);
    if (name !== current.name) Object.assign(current, { name, unit: null });
    // While a value is at problem the server has no definition, so the last one stays.
    task.start("unit", { draft: draft(), name: current.unit?.key ?? current.name }).then((unit) => {
      current.unit = unit ?? current.unit;
      changed();
    });
  }
  const { unit, entry } = current;
  const properties = fieldsAt("units", "*");
  const ordered = Object.fromEntries(
    [...FIRST, ...Object.keys(properties)].flatMap((key) => (properties[key] ? [[key, properties[key]]] : [])),
  );
  /** @param {string} key */
  const matches = (key) =>
    [key, ...Object.keys(fieldsAt("units", "*", key))].some((it) => words(it).toLowerCase().includes(filter));
  /** @param {string} text */
  const find = (text) => {
    filter = text.trim().toLowerCase();
    changed();
  };
  const inArmy = fields(entry, fieldsAt("sides", "*", "army", "*"), null, (key) => key !== "count");
  const unsimulated = unit?.sheet.unsimulated.map((it) => it.name).join(", ");
  return h(
    "section.card.unit-form",
    { "data-key": "unit" },
    h(
      "header",
      {},
      iconButton("back", "Back to the sides", close),
      h("h2", {}, unit?.sheet.name ?? current.name),
      unit && h("code", {}, unit.sheet.id),
    ),
    unit ? derived(unit.sheet) : problemList(task.problems),
    unsimulated && h("p.unsimulated", {}, `Not simulated: ${unsimulated}.`),
    h("details", { open: !unit && task.problems.length > 0 }, h("summary", {}, "In this army"), h(".form", {}, inArmy)),
    h("input", {
      type: "search",
      placeholder: "Find a stat",
      "aria-label": "Find a stat",
      oninput: (event) => find(event.currentTarget.value),
    }),
    unit && h(".form", {}, fields(["units", unit.key], ordered, unit.sheet, matches)),
  );
}
