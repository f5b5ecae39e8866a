// Forms made from a ruleset's JSON Schema, so that every field it gains can be edited at once.

/** @import { Edit, PlacedProblem, Json } from "../shapes.js" */
/** @import { Schema } from "../types.js" */
/** @import { Attributes } from "../dom.js" */
import { isTable, toml, valueAt } from "../document.js";
import { h } from "../dom.js";
import { edit, schemaOf, state, written } from "../state.js";
import { fold, iconButton, prose, select, words } from "../widgets.js";

/** The shapes that a value may have, other than null. @param {Schema | boolean | undefined} schema @returns {Schema[]} */
export function shapes(schema) {
  if (typeof schema !== "object") return [];
  if (schema.$ref) return shapes(schemaOf(state.rules)?.$defs?.[schema.$ref.replace("#/$defs/", "")]);
  const options = schema.allOf ?? schema.anyOf ?? schema.oneOf;
  if (options) return options.flatMap(shapes);
  return [schema.type]
    .flat()
    .filter((type) => type !== "null")
    .map((type) => ({ ...schema, ...(type && { type }) }));
}

/** The fields of the table at `path` in a scenario. `*` stands for any entry. @param {string[]} path */
export function fieldsAt(...path) {
  let found = shapes(schemaOf(state.rules));
  for (const key of path) {
    found = found.flatMap((it) => shapes(key === "*" ? it.additionalProperties || it.items : it.properties?.[key]));
  }
  return found.find((it) => it.properties)?.properties ?? {};
}

/** @param {Json | undefined} value */
const shown = (value) => (value == null ? "" : typeof value === "string" ? value : toml(value));

/** @param {string[]} path */
export function problemsUnder(path) {
  return state.outline?.problems.filter((problem) => `${problem.path}.`.startsWith(`${path.join(".")}.`)) ?? [];
}

/** @param {PlacedProblem[]} problems */
export const inlineProblems = (problems) =>
  problems.map(({ message, help }) => h("p.problem", {}, prose(help ? `${message}: ${help}` : message)));

/** @param {string[]} path @param {Schema[]} options @param {Json | undefined} value @param {Attributes} attributes */
function control(path, options, value, attributes) {
  /** @param {Omit<Edit, "path">} change */
  const set = (change) => edit([{ path, ...change }]);
  /** @param {string[]} types */
  const isOnly = (...types) => options.length > 0 && options.every((it) => types.includes(`${it.type}`));
  const named = options.flatMap((it) => it.enum ?? it.const ?? []).filter((it) => typeof it === "string");
  if (isOnly("boolean")) {
    const checked = value === true;
    return h("input", {
      ...attributes,
      type: "checkbox",
      checked,
      onchange: (event) => set({ value: event.currentTarget.checked }),
    });
  }
  if (isOnly("string") && options.every((it) => it.enum ?? it.const)) {
    const choices = [...new Set([shown(value), ...named])]
      .sort()
      .map((it) => it || /** @type {const} */ (["", "Default"]));
    return select(choices, shown(value), (word) => set({ value: word || null }), attributes);
  }
  if (isOnly("number", "integer")) {
    return h("input", {
      ...attributes,
      type: "number",
      step: isOnly("integer") ? 1 : "any",
      value: shown(value),
      placeholder: "default",
      oninput: ({ currentTarget }) => currentTarget.value && set({ value: currentTarget.valueAsNumber }),
      onchange: ({ currentTarget }) => currentTarget.value || set({ value: null }),
    });
  }
  const isNames =
    isOnly("array") &&
    options.every((it) => shapes(it.items).some((item) => item.type === "string")) &&
    [value ?? []].flat().every((it) => typeof it === "string" && !it.includes(","));
  /** @param {string} text */
  const change = (text) => {
    if (isNames)
      return set({
        value: text
          .split(",")
          .map((it) => it.trim())
          .filter(Boolean),
      });
    return set(!text.trim() ? { value: null } : isOnly("string") ? { value: text } : { typed: text });
  };
  const text = isNames ? [value ?? []].flat().join(", ") : shown(value);
  const isLong = text.includes("\n") || text.length > 40;
  return h(isLong ? "textarea" : "input", {
    ...attributes,
    value: text,
    rows: isLong ? Math.min(12, Math.max(3, text.split("\n").length)) : null,
    class: text.includes("\n") && "grid-text",
    spellcheck: "false",
    placeholder: isNames ? "name, name" : "default",
    onchange: (event) => change(event.currentTarget.value),
  });
}

/** A table whose keys the user chooses, such as skills. @param {string[]} path @param {Schema} inner @param {Json | undefined} value */
function entries(path, inner, value) {
  const keys = Object.keys({ ...(isTable(value) && value), ...Object(written(...path)) });
  const isNumeric = shapes(inner).some((it) => it.type === "number" || it.type === "integer");
  const adder = h("input.adder", {
    placeholder: "Add by name",
    "aria-label": `Add to ${path.at(-1)}`,
    onchange: ({ currentTarget }) => {
      const key = currentTarget.value.trim();
      currentTarget.value = "";
      if (key && !keys.includes(key)) edit([{ path: [...path, key], value: isNumeric ? 1 : {} }]);
    },
  });
  return [...keys.map((key) => field([...path, key], inner, valueAt(value, [key]), key)), adder];
}

/**
 * One value, or a fold of them. `inherited` is what it is unless the scenario says otherwise.
 * @param {string[]} path @param {Schema} schema @param {Json | undefined} inherited
 * @returns {HTMLElement}
 */
export function field(path, schema, inherited, label = words(path.at(-1) ?? "")) {
  const [options, own] = [shapes(schema), written(...path)];
  const usual = inherited ?? schema.default;
  const value = own ?? usual;
  const table = options.find((it) => it.properties ?? it.additionalProperties);
  // Nested tables that stand for dotted keys would be listed beside those keys, so they stay text.
  const isFreeForm = table?.additionalProperties === true && Object.values(own ?? {}).some(isTable);
  const isAwaitingName = value == null && table?.properties && options.some((it) => it.type === "string");
  const isBlank = value == null || (own === undefined && Array.isArray(value) && !value.length);
  if (table && !isFreeForm && !isAwaitingName && (isBlank || isTable(value)) && path.length < 7) {
    const inside = table.properties
      ? fields(path, table.properties, usual)
      : entries(
          path,
          typeof table.additionalProperties === "object" ? table.additionalProperties : { type: "number" },
          usual,
        );
    const element = fold(label, h(".form", {}, inside));
    element.classList.toggle("own", own !== undefined);
    element.classList.toggle("has-problems", problemsUnder(path).length > 0);
    return element;
  }
  const [id, problems] = [path.join("."), problemsUnder(path)];
  const about = schema.description ?? options.find((it) => !it.const)?.description;
  return h(
    ".field",
    { class: own !== undefined && "own", "data-key": id },
    h("label", { for: id, title: about, class: about && "explained" }, label),
    control(path, options, value, { id, "aria-invalid": problems.length > 0, "aria-description": about }),
    own !== undefined && iconButton("undo", `Reset ${label}`, () => edit([{ path, value: null }])),
    inlineProblems(problems),
    about && h("p.about", { "aria-hidden": true }, prose(about)),
  );
}

/** @param {string[]} path @param {Record<string, Schema>} properties @param {Json | undefined} inherited @param {(key: string) => boolean} isShown */
export function fields(path, properties, inherited = null, isShown = () => true) {
  const keys = Object.keys(properties).filter(isShown);
  return keys.map((key) => field([...path, key], properties[key] ?? {}, valueAt(inherited, [key])));
}
