// The form of one definition: a unit's figures and its place in an army, and every field of it.

/** @import { DefinitionForm } from "../shapes.js" */
/** @import { Focus } from "./focus.js" */
import { h } from "../dom.js";
import { written } from "../state.js";
import { figure, iconButton, words } from "../widgets.js";
import { isNested, leaveDefinition } from "./focus.js";
import { fields, foundFields, inlineProblems, keysAt, lazyFold, ownValues, problemsUnder, searchBox } from "./form.js";
import { definitionForm, identify } from "./values.js";

/** @param {DefinitionForm["figures"]} figures */
function card(figures) {
  const facts = Object.entries(figures).filter(
    ([, value]) => value && typeof value !== "boolean" && typeof value !== "object",
  );
  const fact = (/** @type {(typeof facts)[0]} */ [key, value]) =>
    h("div", {}, h("dt", {}, words(key)), h("dd", {}, typeof value === "number" ? figure(value) : `${value}`));
  return facts.length > 0 && h("dl.facts", {}, facts.map(fact));
}

/** Follows an army's entry to another unit. A definition that is renamed stays the one being edited. @param {Focus} focus */
function follow(focus) {
  const fielded = focus.entry && written(...focus.entry, "unit");
  if (fielded && fielded !== focus.word) Object.assign(focus, { word: `${fielded}`, identity: undefined });
  focus.identity = identify(focus.section, focus.word) ?? focus.identity;
}

/** @param {Focus} focus */
export function definitionEditor(focus) {
  follow(focus);
  const { section, word, entry, identity, query } = focus;
  const told = definitionForm();
  const form = told?.identity.id === identity?.id ? told : null;
  const key = form?.identity.key ?? identity?.key ?? (written(section, word) === undefined ? null : word);
  const gaps = (form?.unsimulated ?? []).map((it) => (it.is_trigger ? `the map's triggers on ${it.name}` : it.name));
  const unsimulated = gaps.join(", ");
  /** @param {string[]} entry */
  const inArmy = (entry) => {
    const isOpen =
      Boolean(form?.figures.hero) || problemsUnder(entry).length + ownValues(entry, ["unit", "count"]).length > 0;
    const keys = keysAt(...entry).filter((it) => it !== "count");
    return lazyFold(`${entry} ${identity?.id}`, "In this army", () => fields(entry, keys), { isOpen });
  };
  /** @param {string[]} path */
  const stats = (path) => [
    entry && h("h4", {}, "Wherever it is fielded"),
    searchBox(section === "units" ? "Find a stat" : "Find a value", query, (text) => {
      focus.query = text;
    }),
    inlineProblems(problemsUnder(path).filter((it) => it.path === path.join("."))),
    h(".form", {}, foundFields(path, keysAt(...path), query)),
  ];
  return h(
    "section.card.unit-form",
    { "data-key": "unit" },
    h(
      "header",
      {},
      iconButton("back", isNested() ? "Back" : "Back to the sides", leaveDefinition),
      h("h2", {}, form?.identity.name ?? identity?.name ?? word),
      identity && h("code", {}, identity.id),
    ),
    form && card(form.figures),
    unsimulated && h("p.unsimulated", {}, `Not simulated: ${unsimulated}.`),
    entry && written(...entry) !== undefined && inArmy(entry),
    key !== null && stats([section, key]),
  );
}
