// What the model says: the values in force, and which definition a name means. Drawing asks, and is redrawn on the answer.

/** @import { Form, Identity, Json, Mention, Parameter } from "../shapes.js" */
import { Task } from "../api.js";
import { keysOf, valueAt } from "../document.js";
import { changed, draft, edit, fightKey, isRead, state, written } from "../state.js";

/** @typedef {{ parameter?: Parameter, parts: Map<string, Branch> }} Branch */
/** @typedef {{ definition: Mention, entry: string[] | null }} Focus */

/** @type {Task<Form>} */
const task = new Task(() => {});
const nothingKnown = () => ({
  opened: state.opened,
  asked: "",
  form: /** @type {Form | null} */ (null),
  tree: /** @type {Branch} */ ({ parts: new Map() }),
  mentions: /** @type {Map<string, Mention>} */ (new Map()),
});
let known = nothingKnown();

function current() {
  if (known.opened !== state.opened) known = nothingKnown();
  return known;
}

/** @param {Branch} tree @param {string[]} path @param {Parameter} parameter */
function plant(tree, path, parameter) {
  let branch = tree;
  for (const key of path) {
    const part = branch.parts.get(key) ?? { parts: new Map() };
    branch.parts.set(key, part);
    branch = part;
  }
  branch.parameter = parameter;
}

/** Asks for whatever the forms that were just drawn lacked. @param {Focus | null} focus */
export async function askForValues(focus) {
  const asker = current();
  const key = JSON.stringify([fightKey(), focus, asker.mentions.size]);
  if (key === asker.asked || !isRead() || state.waiting.length) return;
  asker.asked = key;
  const form = await task.start("form", {
    draft: draft(),
    definition: focus?.definition ?? null,
    entry: focus?.entry ? [Number(focus.entry[1]), Number(focus.entry[3])] : null,
    mentions: [...asker.mentions.values()],
  });
  // Where the files cannot even be read, what was last known stays.
  if (!form) return;
  Object.assign(asker, { form, tree: { parts: new Map() } });
  for (const parameter of form.parameters) plant(asker.tree, keysOf(parameter.path), parameter);
  if (focus && form.definition) {
    const table = [focus.definition.section, form.definition.identity.key];
    for (const it of form.definition.parameters) plant(asker.tree, [...table, ...keysOf(it.field)], it);
  }
  changed();
}

/** @param {string[]} path */
const branchAt = (path) =>
  path.reduce((/** @type {Branch | undefined} */ branch, key) => branch?.parts.get(key), current().tree);

/** @param {string[]} path */
export const parameterAt = (path) => branchAt(path)?.parameter;

/** The keys of the parameters right below a path. @param {string[]} path */
export const keysInForce = (path) => [...(branchAt(path)?.parts.keys() ?? [])];

/** The value that is played, whoever wrote it. @param {string[]} path @returns {Json | undefined} */
export function inForce(path) {
  const keys = keysInForce(path);
  if (!keys.length) return parameterAt(path)?.value;
  const values = keys.map((key) => inForce([...path, key]) ?? null);
  const isList = keys.every((key, index) => key === `${index}`);
  return isList ? values : Object.fromEntries(keys.map((key, index) => [key, values[index] ?? null]));
}

export const definitionForm = () => current().form?.definition;

/** @param {string} section @param {string} word */
export function identify(section, word) {
  current().mentions.set(`${section} ${word}`, { section, word });
  return /** @type {Identity | undefined} */ (valueAt(current().form?.identities, [section, word]));
}

/** @param {string} section @param {string} word */
export const nameOf = (section, word) => identify(section, word)?.name ?? word;

/** Sets a value, or with null removes it. A side that was named after a unit gives the name up with the unit. @param {string[]} path @param {Json} value */
export function set(path, value) {
  const [isEntry, name] = [/^sides\.\d+\.army\.\d+(\.unit)?$/.test(path.join(".")), [...path.slice(0, 2), "name"]];
  const leaving = isEntry && written(...path.slice(0, 4), "unit");
  const isNamesake = leaving && written(...name) === nameOf("units", `${leaving}`);
  return edit([{ path, value }, ...(isNamesake ? [{ path: name, value: null }] : [])]);
}
