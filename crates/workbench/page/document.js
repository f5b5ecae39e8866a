// A scenario as plain data, and the paths into it.

/** @import { Edit, Fields, Json } from "./shapes.js" */

/** @param {Json | undefined} value @returns {value is Fields} */
export const isTable = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** @param {Json | undefined} root @param {string[]} path @returns {Json | undefined} */
export function valueAt(root, path) {
  /** @param {Json | undefined} value @param {string} key */
  const step = (value, key) =>
    typeof value === "object" && value && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined;
  return path.reduce(step, root);
}

/** A copy with another value at `path`, or with null none. @param {Json | undefined} root @param {string[]} path @param {Json} value @returns {Json} */
function withValue(root, [key, ...rest], value) {
  if (key === undefined) return value;
  const inner = withValue(valueAt(root, [key]), rest, value);
  const kept = inner === null ? [] : [inner];
  if (Array.isArray(root) || (!isTable(root) && key === "0")) {
    return (Array.isArray(root) ? root : []).toSpliced(Number(key), 1, ...kept);
  }
  const table = { ...(isTable(root) && root), [key]: inner };
  if (inner === null) delete table[key];
  return table;
}

/** What the server will make of a document, near enough to show. @param {Json | undefined} root @param {Edit[]} edits */
export const withEdits = (root, edits) =>
  edits.reduce((document, { path, value, typed }) => withValue(document, path, typed ?? value ?? null), root);

/** A value as it would be typed. @param {Json | undefined} value @returns {string} */
export function toml(value) {
  if (Array.isArray(value)) return `[${value.map(toml).join(", ")}]`;
  if (!isTable(value)) return JSON.stringify(value);
  const fields = Object.entries(value).filter(([, it]) => it != null);
  return `{ ${fields.map(([key, it]) => `${/^[\w-]+$/.test(key) ? key : toml(key)} = ${toml(it)}`).join(", ")} }`;
}

/** The keys of a parameter's path, in which one with a dot is quoted. @param {string} dotted */
export const keysOf = (dotted) =>
  dotted.split('"').flatMap((part, index) => (index % 2 ? part : part.split(".").filter(Boolean)));

/** @param {string} name */
const isAbsolute = (name) => /^([/\\]|\w:)/.test(name);

/** The steps from the served folder to `name`, which the scenario `file` holds. @param {string} file @param {string} name */
function stepsTo(file, name) {
  /** @type {string[]} */
  const steps = [];
  for (const step of [...file.split("/").slice(0, -1), ...name.split(/[/\\]/)]) {
    if (step === ".." && steps.length && steps.at(-1) !== "..") steps.pop();
    else if (step && step !== ".") steps.push(step);
  }
  return steps;
}

/** What the scenario `to` must call the file that the scenario `from` calls `name`. @param {string} name @param {string} from @param {string} to */
export function renamedFor(name, from, to) {
  if (isAbsolute(name)) return name;
  const [folders, steps] = [stepsTo(to, ""), stepsTo(from, name)];
  while (folders.length && folders[0] === steps[0]) for (const it of [folders, steps]) it.shift();
  return [...folders.map(() => ".."), ...steps].join("/") || ".";
}
