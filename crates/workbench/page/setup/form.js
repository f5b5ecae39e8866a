// Forms made from the model's parameters and the rules' schema, so that every field that a ruleset gains can be edited at once.

/** @import { PlacedProblem, Json } from "../shapes.js" */
/** @import { Schema } from "../types.js" */
/** @import { Attributes, Child } from "../dom.js" */
import { isTable, toml } from "../document.js";
import { h } from "../dom.js";
import { changed, edit, mistakes, state, written } from "../state.js";
import { figure, iconButton, prose, select, words } from "../widgets.js";
import { isPickable, levelsOf, namedBy, picker } from "./names.js";
import { allows, partOf, schemaAt, shapes } from "./schema.js";
import { inForce, keysInForce, nameOf, parameterAt, set } from "./values.js";

const DEEPEST = 7;
const MOST_FOUND = 60;

/** @param {Json | undefined} value */
const shown = (value) => (value == null ? "" : typeof value === "string" ? value : toml(value));

/** @param {string[]} path */
export const problemsUnder = (path) =>
  mistakes().filter((problem) => `${problem.path}.`.startsWith(`${path.join(".")}.`));

/** @param {PlacedProblem[]} problems */
export const inlineProblems = (problems) =>
  problems.map(({ message, help }) => h("p.problem", {}, prose(help ? `${message}: ${help}` : message)));

/** @param {string[]} path @param {Schema} schema @param {Json | undefined} value @param {Attributes} attributes */
function control(path, schema, value, attributes) {
  // Where the schema is silent, a number might as well be dice or a formula, and is typed as TOML.
  const isSwitch = parameterAt(path)?.kind === "switch" && !shapes(schema).some((it) => it.type);
  const options = isSwitch ? shapes({ type: "boolean" }) : shapes(schema);
  /** @param {string[]} types */
  const isOnly = (...types) => options.length > 0 && options.every((it) => types.includes(`${it.type}`));
  const named = options.flatMap((it) => it.enum ?? it.const ?? []).filter((it) => typeof it === "string");
  // A value of the wrong type is shown as it is written, so that it can be mended.
  const isA = (/** @type {string} */ type) => value == null || typeof value === type;
  if (isOnly("boolean") && isA("boolean") && schema.type?.includes("null")) {
    const choose = (/** @type {string} */ word) => set(path, word ? word === "true" : null);
    return select(
      [
        ["", "Default"],
        ["true", "Yes"],
        ["false", "No"],
      ],
      shown(value),
      choose,
      attributes,
    );
  }
  if (isOnly("boolean") && isA("boolean")) {
    const checked = (value ?? schema.default) === true;
    return h("input", {
      ...attributes,
      type: "checkbox",
      checked,
      onchange: (event) => set(path, event.currentTarget.checked),
    });
  }
  if (isOnly("string") && options.every((it) => it.enum ?? it.const)) {
    const choices = [...new Set([shown(value), ...named])]
      .sort()
      .map((it) => it || /** @type {const} */ (["", "Default"]));
    return select(choices, shown(value), (word) => set(path, word || null), attributes);
  }
  if (isOnly("number", "integer") && isA("number")) {
    return h("input", {
      ...attributes,
      type: "number",
      step: isOnly("integer") ? 1 : "any",
      value: shown(value),
      placeholder: "default",
      oninput: ({ currentTarget: box }) => box.value && box.validity.valid && set(path, box.valueAsNumber),
      onchange: ({ currentTarget }) => currentTarget.value || set(path, null),
    });
  }
  const isWords =
    isOnly("array") &&
    options.every((it) => allows(it.items, "string")) &&
    [value ?? []].flat().every((it) => typeof it === "string" && !it.includes(","));
  /** @param {string} text */
  const change = (text) => {
    if (isWords)
      return set(
        path,
        text
          .split(",")
          .map((it) => it.trim())
          .filter(Boolean),
      );
    if (!text.trim()) return set(path, null);
    return isOnly("string") ? set(path, text) : edit([{ path, typed: text }]);
  };
  const text = isWords ? [value ?? []].flat().join(", ") : shown(value);
  const isLong = text.includes("\n") || text.length > 40;
  return h(isLong ? "textarea" : "input", {
    ...attributes,
    value: text,
    rows: isLong ? Math.min(12, Math.max(3, text.split("\n").length)) : null,
    class: text.includes("\n") && "grid-text",
    spellcheck: "false",
    placeholder: isWords ? "word, word" : "default",
    onchange: (event) => change(event.currentTarget.value),
  });
}

/** The keys of the table at a path: the schema's, the model's and the scenario's own. @param {string[]} path */
export function keysAt(...path) {
  const [listed, own] = [shapes(schemaAt(...path)).find((it) => it.properties)?.properties, written(...path)];
  return [...new Set([...Object.keys(listed ?? {}), ...keysInForce(path), ...Object.keys(isTable(own) ? own : {})])];
}

/** Whether a value is shown as a fold of others. @param {string[]} path @param {Schema} schema */
function hasParts(path, schema) {
  const own = written(...path);
  const value = own ?? inForce(path);
  const table = shapes(schema).find((it) => it.properties ?? it.additionalProperties);
  if (path.length >= DEEPEST || (namedBy(path, schema) && isPickable(schema, value))) return false;
  // Nested tables that stand for dotted keys would be listed beside those keys, so they stay text.
  const isDotted = [...keysInForce(path), ...Object.keys(own ?? {})].some((key) => key.includes("."));
  if (isDotted && Object.values(own ?? {}).some(isTable)) return false;
  if (isTable(value) || !table) return isTable(value);
  if (Array.isArray(value)) return own === undefined && !allows(schema, "array");
  return value == null && !(table.properties && allows(schema, "string"));
}

/** Adds to a table whose keys the user chooses, such as skills. @param {string[]} path @param {Schema} schema */
function adder(path, schema) {
  if (shapes(schema).some((it) => it.properties) && !shapes(schema).some((it) => it.additionalProperties)) return null;
  const inner = partOf(schema, "");
  const first = allows(inner, "number", "integer") || !shapes(inner).length ? 1 : allows(inner, "object") ? {} : "";
  return h("input.adder", {
    placeholder: "Add by name",
    "aria-label": `Add to ${path.at(-1)}`,
    onchange: ({ currentTarget }) => {
      const key = currentTarget.value.trim();
      currentTarget.value = "";
      if (key && !keysAt(...path).includes(key)) set([...path, key], first);
    },
  });
}

/** The folds that the user has opened or closed. @type {Map<string, boolean>} */
const toggled = new Map();

/** A fold whose content is made only while it is open. @param {string} key @param {string} title @param {() => Child} content */
export function lazyFold(key, title, content, { isOpen = false, classes = "" } = {}) {
  const name = `${state.opened} ${key}`;
  // One that opens by itself stays open when the reason has gone.
  if (isOpen && !toggled.has(name)) toggled.set(name, true);
  const open = toggled.get(name) ?? false;
  /** @param {Event} event */
  const onclick = (event) => {
    event.preventDefault();
    toggled.set(name, !open);
    changed();
  };
  const attributes = { "data-key": key, "data-lazy": true, class: classes || null, open };
  return h("details", attributes, h("summary", { onclick }, title), open && h(".form", {}, content()));
}

/** A key that the rules do not list is the user's own, and stays as it is spelt. @param {string[]} path */
function labelOf(path) {
  const [key = "", parent] = [path.at(-1), shapes(schemaAt(...path.slice(0, -1)))];
  const isListed = parent.some((it) => Object.hasOwn(it.properties ?? {}, key));
  return isListed || !parent.some((it) => it.additionalProperties) ? words(key) : key;
}

/** One value, or a fold of them. @param {string[]} path @returns {HTMLElement} */
export function field(path, label = labelOf(path)) {
  const [schema, own, id, problems] = [schemaAt(...path), written(...path), path.join("."), problemsUnder(path)];
  const named = namedBy(path, schema);
  const isNeeded = shapes(schemaAt(...path.slice(0, -1))).some((it) => it.required?.includes(path.at(-1) ?? ""));
  const reset = own !== undefined && !isNeeded && iconButton("undo", `Reset ${label}`, () => set(path, null));
  if (hasParts(path, schema)) {
    const classes = `${own === undefined ? "" : "own"} ${problems.length ? "has-problems" : ""}`.trim();
    const content = () => [
      fields(path),
      adder(path, schema),
      inlineProblems(problems.filter((it) => it.path === id)),
      reset && h(".field", {}, h("span.muted", {}, "Reset all of it"), reset),
    ];
    return lazyFold(id, label, content, { isOpen: problems.length > 0, classes });
  }
  const value = own ?? inForce(path);
  const [least, most] = parameterAt(path)?.range ?? [];
  const description = schema.description ?? shapes(schema).find((it) => !it.const)?.description;
  const range = least !== undefined && most !== undefined && `From ${figure(least)} to ${figure(most)}.`;
  const about = [description, range].filter(Boolean).join(" ") || null;
  return h(
    ".field",
    { class: own !== undefined && "own", "data-key": id },
    h("label", { for: id, title: about, class: about && "explained" }, label),
    named && isPickable(schema, value)
      ? picker(path, schema, value, named, label)
      : control(path, schema, value, { id, "aria-invalid": problems.length > 0, "aria-description": about }),
    reset,
    inlineProblems(problems),
    about && h("p.about", { "aria-hidden": true }, prose(about)),
  );
}

/** Those of a table. @param {string[]} path @param {string[]} keys @returns {HTMLElement[]} */
export const fields = (path, keys = keysAt(...path)) => keys.map((key) => field([...path, key]));

/** The same, or with a query those at any depth whose names hold its words. @param {string[]} path @param {string[]} keys @param {string} query */
export function foundFields(path, keys, query) {
  const wanted = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (!wanted.length) return fields(path, keys);
  /** @param {string[]} at @returns {string[][]} */
  const leaves = (at) => {
    // A table that is absent may have parts that have parts, without end.
    const isThere = at.length <= path.length + 1 || (written(...at) ?? inForce(at)) != null;
    return hasParts(at, schemaAt(...at)) ? (isThere ? keysAt(...at) : []).flatMap((key) => leaves([...at, key])) : [at];
  };
  const label = (/** @type {string[]} */ at) =>
    words(
      at
        .slice(path.length)
        .join(" ")
        .replace(/^settings /, ""),
    );
  const matches = (/** @type {string[]} */ at) => wanted.every((word) => label(at).toLowerCase().includes(word));
  const found = keys.flatMap((key) => leaves([...path, key])).filter(matches);
  const more = found.length - MOST_FOUND;
  const note = more > 0 ? `and ${more} more` : !found.length && "Nothing matches that.";
  return [found.slice(0, MOST_FOUND).map((at) => field(at, label(at))), note && h("p.muted", {}, note)];
}

/** @param {string} label @param {string} query @param {(query: string) => void} take */
export const searchBox = (label, query, take) =>
  h("input", {
    type: "search",
    value: query,
    placeholder: label,
    "aria-label": label,
    "data-key": "search",
    oninput: ({ currentTarget }) => {
      take(currentTarget.value);
      changed();
    },
  });

/** What the scenario's own text says in a table, in a few words for each value. @param {string[]} path @param {string[]} apartFrom @returns {string[]} */
export function ownValues(path, apartFrom = [], depth = path.length) {
  const table = written(...path);
  return Object.entries(isTable(table) ? table : {}).flatMap(([key, value]) => {
    const at = [...path, key];
    const [schema, label] = [schemaAt(...at), words(at.slice(depth).join(" "))];
    const named = isPickable(schema, value) && namedBy(at, schema);
    if (apartFrom.includes(key)) return [];
    if (named && [value].flat().every((it) => typeof it === "string" || it === value)) {
      const names = Object.entries(levelsOf(value)).map(([word, level]) => {
        const count = isTable(value) ? ` ${level}` : level === 1 ? "" : ` ×${level}`;
        return nameOf(named.section, word) + count;
      });
      return `${label}: ${names.join(", ") || "none"}`;
    }
    if (isTable(value)) return ownValues(at, [], depth);
    return value === true ? label : `${label} ${shown(value).replace(/(?<=^.{20}).+/su, "…")}`;
  });
}
