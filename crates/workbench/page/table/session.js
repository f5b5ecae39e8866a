// The battle at the table, which the server keeps, and what the user is in the middle of.

/** @import { Action, Battle, Move, Options, Orders, Preview, TableAsk } from "../shapes.js" */
/** @import { Pair } from "../types.js" */
import { call, problemsOf } from "../api.js";
import { attempt } from "../widgets.js";

export const table = {
  battle: /** @type {Battle | null} */ (null),
  /** The folder's battles, the latest first; null until they are known. */
  files: /** @type {string[] | null} */ (null),
  mode: "play",
  selected: /** @type {number | null} */ (null),
  /** The selected unit's options, the move and orders being weighed, and their odds. */
  options: /** @type {Options | null} */ (null),
  step: /** @type {Move | null} */ (null),
  orders: /** @type {Orders} */ ({}),
  preview: /** @type {Preview | null} */ (null),
  /** Why the plan is not allowed. */
  refusal: "",
  /** The hex that the keyboard is on. */
  cursor: /** @type {Pair} */ ([0, 0]),
  redraw: () => {},
};

let queue = Promise.resolve();

/** Requests go one at a time, so that each sees the battle that the last one left. @param {() => Promise<unknown>} work */
function inTurn(work) {
  queue = queue
    .then(() => attempt(work))
    .then(table.redraw)
    .catch(reportError);
  return queue;
}

/** @template T @param {TableAsk} ask @returns {Promise<T>} */
export function askTable(ask, file = table.battle?.file ?? "") {
  return call("table", { at: { file, revision: file === table.battle?.file ? table.battle?.revision : null, ask } });
}

async function weigh() {
  const { selected: unit, step, orders, options } = table;
  [table.preview, table.refusal] = [null, ""];
  if (unit === null || !options?.orders) return;
  try {
    table.preview = await askTable({ query: { preview: { unit, move: step, orders } } });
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
  const orders = view?.phase === "orders" ? (unit?.orders ?? options?.orders?.suggested) : null;
  Object.assign(table, { selected: unit ? selected : null, options, step: null, orders: orders ?? {} });
  await weigh();
}

/** Shows a battle, turning to the unit that has to decide. @param {Battle | null} battle */
async function show(battle) {
  if (!battle) return;
  table.battle = battle;
  const { turn, units } = battle.view;
  const due = turn ?? units.findIndex((unit) => unit.needs_orders);
  await turnTo(table.mode === "play" ? due : table.selected);
}

/** @param {string} file */
export const openBattle = (file) => inTurn(async () => show(await askTable({ view: {} }, file)));

/** Takes up what another window or device has done. It says nothing while the server is away. */
export async function catchUp() {
  const file = table.battle?.file;
  if (file && (await askTable({ view: {} }).catch(() => null))) await openBattle(file);
}

export async function resume() {
  table.files = [];
  /** @type {string[]} */
  const files = await call("table", { list: {} });
  table.files = files;
  return files[0] ? openBattle(files[0]) : table.redraw();
}

/** @param {import("../shapes.js").Draft} draft @param {number} seed */
export function begin(draft, seed) {
  return inTurn(async () => {
    await show(await call("table", { begin: { draft, seed } }));
    table.files = await call("table", { list: {} });
  });
}

/** @param {{ do: Action["do"], [key: string]: unknown }} action */
export const act = (action) => inTurn(async () => show(await askTable({ act: /** @type {Action} */ (action) })));

/** @param {number | null} unit */
export const selectUnit = (unit) => inTurn(() => turnTo(unit));

/** Weighs a move or orders without committing to them. @param {{ step?: Move | null, orders?: Orders }} changes */
export function plan(changes) {
  return inTurn(() => {
    Object.assign(table, changes);
    return weigh();
  });
}
