// The scenario being worked on. Its text is the truth; the server reads it into an outline for the forms.

/** @import { Ask, Edit, Json, Outline, Rules, Sampling } from "./shapes.js" */
/** @import { Schema, Visit, Work } from "./types.js" */
import { call, connection, insist, problemsOf, untilLost } from "./api.js";
import { valueAt, withEdits } from "./document.js";
import { commitTyped, holdEdits } from "./pending.js";
import { tell } from "./widgets.js";

/** Changes to one field that come faster than this, in milliseconds, are undone together. */
const ONE_GESTURE = 1000;
/** Of the scenarios that were left with nothing to save, only the latest are remembered. */
const MOST_LEFT = 10;

export const state = {
  folder: "",
  ruleNames: /** @type {string[]} */ ([]),
  seed: 1,
  outline: /** @type {Outline | null} */ (null),
  rules: /** @type {Rules | null} */ (null),
  /** Edits that the text has yet to take, oldest first. The forms show them already. */
  waiting: /** @type {Edit[][]} */ ([]),
  /** The other scenarios of this tab. */
  left: /** @type {Visit[]} */ ([]),
  // The rest is the visit to the scenario at hand.
  opened: 0,
  from: 0,
  view: "odds",
  work: /** @type {Work} */ ({ file: "", text: "", revision: null, saved: "" }),
  past: /** @type {Work[]} */ ([]),
  future: /** @type {Work[]} */ ([]),
};

/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export const onChange = (listener) => listeners.push(listener);

const storageKey = () => `warmath work in ${state.folder}`;

export function changed() {
  const { seed, waiting, left, opened, from, view, work } = state;
  const visits = left.map((visit) => ({ ...visit, past: [], future: [] }));
  try {
    sessionStorage.setItem(storageKey(), JSON.stringify({ seed, waiting, left: visits, opened, from, view, work }));
  } catch {
    // Past the browser's quota. An older copy must not come back as the latest, and leaving the page still warns.
    sessionStorage.removeItem(storageKey());
  }
  for (const listener of listeners) listener();
}

/** Takes up what this tab was doing in this folder before it was reloaded, if anything. */
export function resume() {
  Object.assign(state, JSON.parse(sessionStorage.getItem(storageKey()) ?? "{}"));
  if (state.opened) history.replaceState({ opened: state.opened }, "");
}

export const draft = () => ({ file: state.work.file, text: state.work.text });
export const isDirty = () => state.work.text !== state.work.saved || state.waiting.length > 0;
export const isPlayable = () => Boolean(state.outline?.cast);
/** Whether the outline is that of the text as it stands. */
export const isRead = () => state.outline?.text === state.work.text;
/** The scenarios that were left with edits, unless the user gave those up. */
export const leftUnsaved = () => state.left.filter(({ work }) => work.text !== work.saved && !work.isGivenUp);

let fileChanges = 0;

/** The same for as long as the battles are. */
export const fightKey = () => JSON.stringify([state.work.file, state.outline?.text, state.seed, fileChanges]);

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

/** What the scenario's own text says at a path, once it has taken the waiting edits. @param {string[]} path @returns {Json | undefined} */
export const written = (...path) => valueAt(withEdits(state.outline?.document, state.waiting.flat()), path);

/** The outline's problems, but for armies that the user has yet to fill. */
export const mistakes = () =>
  state.outline?.problems.filter(({ path }) => {
    const side = /^sides\.(\d+)(\.army)?$/.exec(path)?.[1];
    const army = side && valueAt(state.outline?.document, ["sides", side, "army"]);
    return !(Array.isArray(army) && !army.length);
  }) ?? [];

/** @param {Rules | null} rules */
export const schemaOf = (rules) => /** @type {Schema | undefined} */ (rules?.schema);

/** @type {Map<string, Rules>} */
const knownRules = new Map();

/** @param {string} name */
export async function rulesNamed(name) {
  /** @type {Rules} */
  const rules = knownRules.get(name) ?? (await insist("rules", { name }));
  knownRules.set(name, rules);
  return rules;
}

/** What the server made of each version, so that undo needs no server. @type {WeakMap<Work, Pick<typeof state, "outline" | "rules">>} */
let readings = new WeakMap();
/** @type {Promise<void> | null} */
let reading = null;
let gesture = { name: "", time: 0 };

/** @param {Outline} outline */
async function withRules(outline) {
  const name = outline.rules ?? String(outline.document?.rules).toLowerCase();
  return { outline, rules: state.ruleNames.includes(name) ? await rulesNamed(name) : state.rules };
}

/** @param {Work} work @param {string} name */
function remember(work, name = "") {
  const isSame = name && name === gesture.name && performance.now() - gesture.time < ONE_GESTURE;
  if (!isSame) state.past.push(state.work);
  gesture = { name, time: performance.now() };
  state.future = [];
  state.work = { ...work, isGivenUp: false };
}

/** The path of the one value that some edits set, if that is all they do. @param {Edit[]} edits */
const gestureOf = ([first, second] = []) => (first && !second && first.value !== null ? first.path.join(".") : "");

/** Has the text read, with the oldest waiting edits. */
async function readNext() {
  const [work, edits = []] = [state.work, state.waiting[0]];
  try {
    const read = await withRules(await insist("edit", { draft: draft(), edits }));
    if (state.work !== work) return;
    if (read.outline.text !== work.text) remember({ ...work, text: read.outline.text }, gestureOf(edits));
    readings.set(state.work, read);
  } catch (error) {
    const problems = problemsOf(error);
    const outline = { text: work.text, document: null, rules: null, data: null, cast: null, problems, warnings: [] };
    if (edits.length) tell(problems);
    else readings.set(work, { outline, rules: state.rules });
  }
  if (edits.length) state.waiting.shift();
  Object.assign(state, readings.get(state.work));
  changed();
}

const isBehind = () => state.waiting.length > 0 || !readings.has(state.work);

async function readAll() {
  try {
    while (isBehind()) await readNext();
  } finally {
    reading = null;
  }
}

/** Shows the scenario as it stands, and resolves once the server has caught up with it, however long it is away. */
export function catchUp() {
  Object.assign(state, readings.get(state.work));
  changed();
  if (!reading && isBehind()) reading = readAll();
  return reading;
}

/** Reads and plays the scenario again, since a file that it rests on may have changed. */
export function noteOtherFiles() {
  [readings, fileChanges] = [new WeakMap(), fileChanges + 1];
  return catchUp();
}

/** Resolves once the text holds every edit, and throws if the server is not there to make them. */
async function editsMade() {
  commitTyped();
  while (reading && !connection.loss) await Promise.race([reading, untilLost()]);
  if (state.waiting.length) throw connection.loss;
}

holdEdits({ commit: editsMade, isWaiting: () => state.waiting.length > 0 });

/** Changes values, as one step to undo. Their paths are those of what `written` gives now. @param {Edit[]} edits */
export function edit(edits) {
  // The first may be on its way already.
  const isRetyped =
    state.waiting.length > 1 && gestureOf(edits) && gestureOf(edits) === gestureOf(state.waiting.at(-1));
  if (isRetyped) state.waiting.pop();
  if (edits.length) state.waiting.push(edits);
  return catchUp();
}

/** @param {string} text */
export function type(text) {
  remember({ ...state.work, text }, "typing");
  return catchUp();
}

/** Turns to a scenario, and keeps the one at hand. @param {Visit} visit */
function turnTo(visit) {
  const { opened, from, view, work, past, future } = state;
  const others = state.left
    .filter((it) => it !== visit)
    .concat(opened ? { opened, from, view, work, past, future } : []);
  const isKept = (/** @type {Visit} */ { work }, /** @type {number} */ index) =>
    index >= others.length - MOST_LEFT || (work.text !== work.saved && !work.isGivenUp);
  visit.work.isGivenUp = false;
  Object.assign(state, visit, { left: others.filter(isKept), outline: null });
  gesture.name = "";
  return catchUp();
}

/** Opens another scenario. Undo and the browser's Back return to this one. @param {Work} work @param {Edit[]} edits */
export async function adopt(work, edits = []) {
  const read = await withRules(await call("edit", { draft: work, edits }));
  const { text } = read.outline;
  const fresh = edits.length ? { ...work, text, saved: text } : work;
  readings.set(fresh, read);
  await editsMade();
  const opened = Math.max(state.opened, ...state.left.map((it) => it.opened)) + 1;
  history[state.opened ? "pushState" : "replaceState"]({ opened }, "");
  await turnTo({ opened, from: state.opened, view: state.view, work: fresh, past: [], future: [] });
}

/** @param {number | undefined} opened */
const leftAs = (opened) => state.left.find((it) => it.opened === opened);

/** Returns to a scenario that was left. @param {number | undefined} opened */
export async function returnTo(opened) {
  await editsMade();
  const visit = leftAs(opened);
  if (!visit) return;
  if (history.state?.opened !== opened) history.pushState({ opened }, "");
  await turnTo(visit);
}

export const canUndo = () => state.past.length > 0 || state.waiting.length > 0 || Boolean(leftAs(state.from));

/** @param {"past" | "future"} towards */
export async function travel(towards) {
  await editsMade();
  const work = state[towards].pop();
  if (!work) {
    const visit = towards === "past" && leftAs(state.from);
    return visit && returnTo(Object.assign(visit, { view: state.view }).opened);
  }
  state[towards === "past" ? "future" : "past"].push(state.work);
  state.work = work;
  gesture.name = "";
  return catchUp();
}

/** Notes that the scenario that was `old` is now on disk, in its earlier and later versions too. @param {Work} old @param {Work} saved */
export function noteSaved(old, { file, revision, text }) {
  // In another folder its paths are written differently, so the other versions stay those of the old file.
  if (text !== old.text) remember({ file, revision, text, saved: text });
  else {
    const renamed = (/** @type {Work} */ work) =>
      work.file === old.file ? { ...work, file, revision, saved: text } : work;
    Object.assign(state, {
      past: state.past.map(renamed),
      work: renamed(state.work),
      future: state.future.map(renamed),
    });
  }
  return catchUp();
}
