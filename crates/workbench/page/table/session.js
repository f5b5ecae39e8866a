// The battle at the table, which the host keeps, and what the user is in the middle of.

/** @import { Action, Battle, Direction, Move, Options, Orders, Preview, TableAsk, View } from "../shapes.js" */
/** @import { Pair } from "../types.js" */
import { call, problemsOf } from "../api.js";
import { holdEdits, settle } from "../pending.js";
import { draft, state } from "../state.js";
import { attempt, toast } from "../widgets.js";

/** @typedef {{ do: Action["do"], [key: string]: unknown }} Deed */

export const table = {
  battle: /** @type {Battle | null} */ (null),
  /** The folder's battles, the latest first; null until they are known. */
  files: /** @type {string[] | null} */ (null),
  /** Why each battle that would not open did not. */
  damaged: /** @type {Map<string, string>} */ (new Map()),
  mode: "play",
  selected: /** @type {number | null} */ (null),
  /** The selected unit's options, the move being weighed, and its odds or those of the orders shown. */
  options: /** @type {Options | null} */ (null),
  step: /** @type {Move | null} */ (null),
  preview: /** @type {Preview | null} */ (null),
  /** The facing that the user has chosen for the move, wherever it goes. */
  facing: /** @type {Direction | null} */ (null),
  /** Why the move is not allowed. */
  refusal: "",
  /** The hex that the keyboard is on. */
  cursor: /** @type {Pair} */ ([0, 0]),
  redraw: () => {},
};

let queue = Promise.resolve();
let queued = 0;

/** Requests go one at a time, so that each sees the battle that the last one left. @param {() => Promise<unknown>} work */
function inTurn(work) {
  queued += 1;
  queue = queue
    .then(() => attempt(work))
    .finally(() => queued--)
    .then(table.redraw)
    .catch(reportError);
  return queue;
}

holdEdits({ commit: () => queue, isWaiting: () => queued > 0 });

/** @template T @param {TableAsk} ask @returns {Promise<T>} */
export function askTable(ask, file = table.battle?.file ?? "") {
  return call("table", { at: { file, revision: file === table.battle?.file ? table.battle?.revision : null, ask } });
}

/** Whether the user plays the selected unit, and so may see what it is to do. */
export function isUsers() {
  const view = table.battle?.view;
  return view?.sides[view.units[table.selected ?? -1]?.side ?? -1]?.tactics === null;
}

/** The selected unit's orders or, until it has some, those that the commander suggests. @returns {Orders} */
export function shownOrders() {
  const view = table.battle?.view;
  if (view?.phase !== "orders") return {};
  return view.units[table.selected ?? -1]?.orders ?? table.options?.orders?.suggested ?? {};
}

async function weigh() {
  const { selected: unit, step, options } = table;
  [table.preview, table.refusal] = [null, ""];
  if (unit === null || !options?.orders) return;
  try {
    table.preview = await askTable({ query: { preview: { unit, move: step, orders: shownOrders() } } });
  } catch (error) {
    table.refusal = problemsOf(error)[0]?.message ?? "";
  }
}

/** @param {number | null} selected */
async function turnTo(selected) {
  const view = table.battle?.view;
  const unit = view?.units[selected ?? -1];
  /** @type {Options | null} */
  const options = unit && !view?.die ? await askTable({ query: { options: selected ?? 0 } }) : null;
  Object.assign(table, { selected: unit ? selected : null, options, step: null, facing: null });
  if (unit?.status === "present" && table.mode === "play") table.cursor = unit.at;
  await weigh();
}

/** The unit that has to decide. @param {View} view */
export const dueUnit = ({ turn, units }) => turn ?? units.findIndex((unit) => unit.needs_orders);

const keptAs = () => `warmath battle ${state.folder}`;

/** @param {Battle | null} battle @param {boolean} staysOnUnit */
async function show(battle, staysOnUnit = table.mode !== "play") {
  if (!battle) return;
  // Adding and removing renumber the units, so the same number would mean another.
  const isSameCast = battle.file === table.battle?.file && battle.view.units.length === table.battle.view.units.length;
  table.battle = battle;
  table.damaged.delete(battle.file);
  sessionStorage.setItem(keptAs(), battle.file);
  await turnTo(!staysOnUnit ? dueUnit(battle.view) : isSameCast ? table.selected : null);
}

/** Shows the first of the files that opens, and notes why any before it did not. @param {string[]} files */
async function showFirst(files) {
  for (const file of files) {
    try {
      return await show(await askTable({ view: {} }, file));
    } catch (error) {
      table.damaged.set(file, problemsOf(error)[0]?.message ?? "");
    }
  }
}

/** @returns {Promise<string[]>} */
const listBattles = () => call("table", { list: {} });

/** @param {string} file */
export const openBattle = (file) => inTurn(async () => show(await askTable({ view: {} }, file)));

/** Takes up what another window or device has done. It says nothing while the host is away. */
export async function catchUp() {
  const [known, file] = [table.files, table.battle?.file];
  const files = known && !queued && (await listBattles().catch(() => null));
  if (!files || queued || table.files !== known || table.battle?.file !== file) return;
  const begun = files.find((it) => !known.includes(it));
  table.files = files;
  // A window that is looking at an older battle is left to it.
  const follows = !file || known.find((it) => !table.damaged.has(it)) === file;
  if (begun) toast(`\`${begun}\` was begun in another window`);
  if (begun && follows) await inTurn(() => showFirst([begun]));
  else if (file && (await askTable({ view: {} }).catch(() => null))) await openBattle(file);
  else if (begun || files.length !== known.length) table.redraw();
}

/** Opens the battle that this tab last showed, or else the latest. */
export function resume() {
  table.files = [];
  return inTurn(async () => {
    const [files, kept] = [await listBattles(), sessionStorage.getItem(keptAs())];
    table.files = files;
    await showFirst([...files.filter((file) => file === kept), ...files.filter((file) => file !== kept)]);
  });
}

/** Sets out the open scenario, with dice that no other battle has had. */
export async function begin() {
  await settle();
  const [seed = 0] = crypto.getRandomValues(new Uint32Array(1));
  return inTurn(async () => {
    table.mode = "play";
    await show(await call("table", { begin: { draft: draft(), seed } }));
    table.files = await listBattles();
  });
}

/** @param {Deed} action @param {boolean} [staysOnUnit] */
async function send(action, staysOnUnit) {
  await show(await askTable({ act: /** @type {Action} */ (action) }), staysOnUnit);
  const file = table.battle?.file ?? "";
  table.files = [file, ...(table.files ?? []).filter((it) => it !== file)];
}

/** For what means the same whenever it is done. @param {Deed} action */
export const act = (action) => inTurn(() => send(action));

/** What the battle is waiting for. @param {Battle | null} battle */
function moment(battle) {
  const { round, phase, turn, die, units } = battle?.view ?? {};
  return JSON.stringify([battle?.file, round, phase, turn, die, units?.length]);
}

/** Does some work only if the battle still waits for what it did when it was drawn. @param {Battle | null} drawn @param {() => Promise<unknown>} work */
const atMoment = (drawn, work) => inTurn(async () => moment(drawn) === moment(table.battle) && work());

/** @type {Battle | null} */
let onScreen = null;

/** Notes the battle that the user sees, which their next click is meant for. */
export function noteDrawn() {
  onScreen = table.battle;
}

/**
 * For what would mean something else a moment later, such as "next". The actions are worked out, and may ask a
 * question, once earlier ones have taken effect.
 * @param {Deed | ((view: View) => Promise<Deed[]>)} actions
 */
export function decide(actions) {
  const drawn = onScreen;
  return atMoment(drawn, async () => {
    if (!table.battle) return;
    for (const action of typeof actions === "function" ? await actions(table.battle.view) : [actions]) {
      if (moment(drawn) === moment(table.battle)) await send(action);
    }
  });
}

/** Gives the selected unit the orders shown, changed, so that what is on the screen is what will happen. @param {(orders: Orders) => Orders} change */
export function reorder(change) {
  const unit = table.selected;
  return atMoment(onScreen, async () => {
    if (unit === table.selected) await send({ do: "order", unit, orders: change(shownOrders()) }, true);
  });
}

/** @param {number | null} unit */
export const selectUnit = (unit) => inTurn(() => turnTo(unit));

/** Weighs a move without committing to it. @param {{ step: Move | null, facing?: Direction | null }} changes */
export function plan(changes) {
  return atMoment(onScreen, () => {
    Object.assign(table, changes);
    return weigh();
  });
}
