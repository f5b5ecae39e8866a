// The scenario being worked on. Its text is the truth; the server reads it into an outline for the forms.

/** @import { Ask, Edit, Fields, Json, Outline, Rules, Sampling } from "./shapes.js" */
/** @import { Schema, Work } from "./types.js" */
import { call } from "./api.js";
import { attempt } from "./widgets.js";

const KEPT = "warmath work 1";
/** Changes to one field that come faster than this, in milliseconds, are undone together. */
const ONE_GESTURE = 1000;

export const state = {
  folder: "",
  ruleNames: /** @type {string[]} */ ([]),
  work: /** @type {Work} */ ({ file: "", text: "", revision: null, saved: "" }),
  seed: 1,
  view: "odds",
  outline: /** @type {Outline | null} */ (null),
  rules: /** @type {Rules | null} */ (null),
  past: /** @type {Work[]} */ ([]),
  future: /** @type {Work[]} */ ([]),
  /** Counts the other scenarios that have been opened. */
  opened: 0,
};

/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export const onChange = (listener) => listeners.push(listener);

export function changed() {
  const { folder, work, seed, view } = state;
  sessionStorage.setItem(KEPT, JSON.stringify({ folder, work, seed, view }));
  for (const listener of listeners) listener();
}

/** What this tab was doing before it was reloaded. @returns {Pick<typeof state, "work" | "seed" | "view"> | null} */
export function kept() {
  const kept = JSON.parse(sessionStorage.getItem(KEPT) ?? "null");
  return kept?.folder === state.folder ? kept : null;
}

export const draft = () => ({ file: state.work.file, text: state.work.text });
export const isDirty = () => state.work.text !== state.work.saved;
export const isPlayable = () => Boolean(state.outline?.cast);

/** The same for as long as the battles are. */
export const fightKey = () => JSON.stringify([state.work.file, state.outline?.text, state.seed]);

/** The request that the command line would send. @param {Ask} ask @param {Sampling} sampling */
export const request = (ask, sampling = {}) => ({
  subject: draft(),
  sampling: { seed: state.seed, ...sampling },
  ask,
});

/** @param {string} view */
export function show(view) {
  state.view = view;
  changed();
}

/** @param {Json | undefined} value @returns {value is Fields} */
export const isTable = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** @param {Json | undefined} root @param {string[]} path @returns {Json | undefined} */
export function valueAt(root, path) {
  /** @param {Json | undefined} value @param {string} key */
  const step = (value, key) =>
    typeof value === "object" && value && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined;
  return path.reduce(step, root);
}

/** What the scenario's own text says at a path. @param {string[]} path */
export const written = (...path) => valueAt(state.outline?.document, path);

/** @param {Rules | null} rules */
export const schemaOf = (rules) => /** @type {Schema | undefined} */ (rules?.schema);

/** @type {Map<string, Promise<Rules>>} */
const knownRules = new Map();

/** @param {string} name */
export function rulesNamed(name) {
  const rules = knownRules.get(name) ?? call("rules", { name });
  knownRules.set(name, rules);
  rules.catch(() => knownRules.delete(name));
  return rules;
}

let queue = Promise.resolve();
let gesture = { name: "", time: 0 };

/** Runs changes one at a time, so that each starts from the text that the last one left. @param {() => unknown} change */
export function inTurn(change) {
  queue = queue.then(() => attempt(change)).catch(reportError);
  return queue;
}

/** @param {Work} work @param {string} name */
function remember(work, name = "") {
  const isSame = name && name === gesture.name && performance.now() - gesture.time < ONE_GESTURE;
  if (!isSame) state.past.push(state.work);
  gesture = { name, time: performance.now() };
  state.future = [];
  state.work = work;
}

/** @param {Edit[]} edits */
async function read(edits = []) {
  const before = state.work.text;
  const outline = await call("edit", { draft: draft(), edits });
  const name = outline.rules ?? String(outline.document?.rules).toLowerCase();
  if (state.ruleNames.includes(name)) state.rules = await rulesNamed(name);
  // The user has typed since, and that reading is next in turn.
  if (state.work.text !== before) return;
  if (outline.text !== before) {
    const isValue = edits.length === 1 && edits[0]?.value !== null;
    remember({ ...state.work, text: outline.text }, isValue ? edits[0]?.path.join(".") : "");
  }
  state.outline = outline;
  changed();
}

/** Changes values. Edits that depend on the scenario are given as a function. @param {Edit[] | (() => Edit[])} edits */
export const edit = (edits) => inTurn(() => read(Array.isArray(edits) ? edits : edits()));

/** @param {string} text */
export function type(text) {
  remember({ ...state.work, text }, "typing");
  changed();
  return inTurn(() => state.outline?.text === state.work.text || read());
}

/** Turns to another scenario, which can be undone. @param {Work} work @param {Edit[]} edits */
export function adopt(work, edits = []) {
  return inTurn(async () => {
    if (edits.length) {
      const { text } = await call("edit", { draft: work, edits });
      work = { ...work, text, saved: text };
    }
    if (state.work.file) remember(work);
    state.work = work;
    state.opened += 1;
    await read();
  });
}

/** @param {"past" | "future"} towards */
export function travel(towards) {
  return inTurn(() => {
    const work = state[towards].pop();
    if (!work) return;
    state[towards === "past" ? "future" : "past"].push(state.work);
    if (work.file !== state.work.file) state.opened += 1;
    state.work = work;
    gesture.name = "";
    return read();
  });
}

/** Notes that the scenario is now on disk, in its earlier and later versions too. @param {Work} work */
export function noteSaved({ file, revision, saved }) {
  const old = state.work.file;
  for (const work of [...state.past, state.work, ...state.future]) {
    if (work.file === old) Object.assign(work, { file, revision, saved });
  }
  return read();
}
