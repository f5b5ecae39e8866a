// The controls of values that name definitions: one name, a list of them, or a level for each.

/** @import { Fields, Json } from "../shapes.js" */
/** @import { Schema } from "../types.js" */
import { isTable, toml } from "../document.js";
import { h } from "../dom.js";
import { settle } from "../pending.js";
import { draft, state, written } from "../state.js";
import { button, iconButton } from "../widgets.js";
import { editDefinition } from "./focus.js";
import { chooseDefinition } from "./roster.js";
import { allows, shapes } from "./schema.js";
import { nameOf, set } from "./values.js";

/** @typedef {{ section: string, having: string | null }} Named */

/** @param {Schema} schema */
const takesLevels = (schema) => shapes(schema).some((it) => allows(it.additionalProperties, "integer"));

/**
 * The section whose definitions a value names, if any: that of its `x-names`, or else the one that its key is called after.
 * @param {string[]} path @param {Schema} schema @returns {Named | null}
 */
export function namedBy(path, schema) {
  const [sections, key] = [state.rules?.sections ?? [], path.length > 1 ? path.at(-1) : ""];
  const isWord = (/** @type {Schema} */ shape) => !shape.type || shape.type === "string";
  const isWords = shapes(schema).some(
    (it) => isWord(it) || (it.type === "array" && shapes(it.items ?? {}).some(isWord)),
  );
  const isChoice = shapes(schema).some((it) => it.enum ?? it.const);
  const usual = key === "base" ? path[0] : sections.find((it) => it === key || it === `${key}s`);
  const [section, having = null] = (schema["x-names"] ?? (isWords && !isChoice ? usual : undefined))?.split(".") ?? [];
  return section && sections.includes(section) ? { section, having } : null;
}

/** Whether a picker can show this value. A definition written in place has a form instead. @param {Schema} schema @param {Json | undefined} value */
export const isPickable = (schema, value) => !isTable(value) || takesLevels(schema);

/** Names with their levels, however they are written. @param {Json | undefined} value @returns {Fields} */
export function levelsOf(value) {
  if (isTable(value)) return value;
  const mentions = (Array.isArray(value) ? value : `${value ?? ""}`.split(",")).map((it) => `${it}`.trim());
  return Object.fromEntries(
    mentions.filter(Boolean).map((name) => [name, mentions.filter((it) => it === name).length]),
  );
}

/** The units whose own lists suggest what to choose at a path. @param {string[]} path */
function unitsAround([section, key = "", , entry]) {
  if (section !== "sides") return [];
  const army = written("sides", key, "army");
  const units = Array.isArray(army)
    ? army.map((_, index) => `${written("sides", key, "army", `${index}`, "unit")}`)
    : [];
  return entry === undefined ? units : units.slice(Number(entry), Number(entry) + 1);
}

/** @param {string[]} path @param {Schema} schema @param {Json | undefined} value @param {Named} named @param {string} label */
export function picker(path, schema, value, { section, having }, label) {
  /** @param {(word: string) => unknown} take */
  const pick = (take) => async () => {
    await settle();
    const suggested_by = { units: unitsAround(path), key: path.at(-1) ?? "" };
    const chosen = await chooseDefinition(label, { ...draft(), section, having, suggested_by });
    if (chosen) take(chosen.word);
  };
  /** @param {Json} item @param {() => unknown} remove @param {HTMLElement} [level] */
  const row = (item, remove, level) => {
    const name = typeof item === "object" ? toml(item) : nameOf(section, `${item}`);
    const open = () => editDefinition(section, `${item}`);
    const shown = typeof item === "object" ? h("code", {}, name) : button(name, open, { "aria-label": `Edit ${name}` });
    return h("li", {}, shown, level, iconButton("close", `Remove ${name}`, remove));
  };
  /** @param {(word: string) => unknown} add @param {HTMLElement[]} rows */
  const list = (add, rows) => [
    button("Add", pick(add), { id: path.join("."), class: "quiet", "aria-label": `Add to ${label}` }),
    rows.length > 0 && h("ul.names", {}, rows),
  ];
  if (takesLevels(schema)) {
    const levels = levelsOf(value);
    /** @param {string} word @param {Json} level */
    const setLevel = (word, level) => set(path, { ...levels, [word]: level });
    const box = (/** @type {string} */ word) =>
      h("input", {
        type: "number",
        min: 0,
        required: true,
        value: `${levels[word]}`,
        "aria-label": `Level of ${nameOf(section, word)}`,
        oninput: ({ currentTarget: box }) => box.validity.valid && setLevel(word, box.valueAsNumber),
      });
    /** @param {string} word */
    const add = (word) => {
      const known = Object.keys(levels).find((it) => nameOf(section, it) === word) ?? word;
      return setLevel(known, Number(levels[known] ?? 0) + 1);
    };
    return list(
      add,
      Object.keys(levels).map((word) => row(word, () => setLevel(word, null), box(word))),
    );
  }
  const isOne = shapes(schema).some((it) => it.type) ? allows(schema, "string") : path.at(-1) !== section;
  if (Array.isArray(value) || !isOne) {
    const items = Array.isArray(value) ? value : [];
    const rows = items.map((item, index) => row(item, () => set(path, items.toSpliced(index, 1))));
    return list((word) => set(path, [...items, word]), rows);
  }
  const name = value ? nameOf(section, `${value}`) : "";
  return [
    button(
      name || "Choose",
      pick((word) => set(path, word)),
      { id: path.join("."), class: name ? "chosen" : "quiet" },
    ),
    !name && allows(schema, "object") && button("Or describe one here", () => set(path, {}), { class: "aside" }),
  ];
}
