// The fields of a study's form, which hold their text at the scenario's desk.

/** @import { Attributes } from "../dom.js" */
/** @import { Choice } from "../widgets.js" */
import { h } from "../dom.js";
import { checkbox, labelled, select } from "../widgets.js";
import { desk, redraw } from "./desk.js";

export const NUMBER = { type: "number", step: "any" };

/** @param {string} name */
export const given = (name) => desk().given[name] ?? "";

/** @param {Record<string, string>} values */
export function give(values) {
  Object.assign(desk().given, values);
  redraw();
}

/** @param {string} name */
export const number = (name) => (given(name) ? Number(given(name)) : undefined);

/** The parts of a field between semicolons. @param {string} name */
export const parts = (name) =>
  given(name)
    .split(";")
    .map((part) => part.trim())
    .filter(Boolean);

/** Commas part names, and the values of one filter, as in `race=orc,undead level=1..3`. @param {string} name */
export const terms = (name) =>
  given(name)
    .split(/[;,]?\s+(?=[\w.]+=)|;/)
    .flatMap((part) => (part.includes("=") ? part : part.split(",")))
    .map((term) => term.trim())
    .filter(Boolean);

/** @param {string} name @param {string} label @param {Attributes} attributes */
export const text = (name, label, attributes = {}) =>
  labelled(
    label,
    h("input", {
      "data-key": name,
      value: given(name),
      oninput: (event) => give({ [name]: event.currentTarget.value }),
      ...attributes,
    }),
  );

/** @param {string} name @param {string} label @param {string} placeholder @param {Attributes} attributes */
export const amount = (name, label, placeholder, attributes = {}) =>
  text(name, label, { ...NUMBER, min: 0, placeholder, ...attributes });

/** @param {string} name @param {string} label @param {string} placeholder */
export const long = (name, label, placeholder) => text(name, label, { class: "long", placeholder });

/** It starts on the first choice. @param {string} name @param {string} label @param {readonly Choice[]} choices */
export function choice(name, label, choices, classes = "") {
  const values = choices.map((it) => (typeof it === "string" ? it : it[0]));
  if (!values.includes(desk().given[name] ?? "?")) desk().given[name] = values[0] ?? "";
  const attributes = { "data-key": name, class: classes || null };
  return labelled(
    label,
    select(choices, given(name), (value) => give({ [name]: value }), attributes),
  );
}

/** @param {string} name @param {string} label */
export const tick = (name, label) =>
  checkbox(label, Boolean(given(name)), (isOn) => give({ [name]: isOn ? "on" : "" }));
