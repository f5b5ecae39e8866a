// Each scenario's own study fields and answers. None of them carries over to another.

/** @import { Ask, Draft, Report, Sampling, Subject } from "../shapes.js" */
import { Task } from "../api.js";
import { h } from "../dom.js";
import { changed, draft, fightKey, request, state } from "../state.js";

/** @typedef {"prices" | "balance" | "waves" | "matrix" | "sweep" | "solve" | "weights" | "diff" | "zone"} Kind */
/** @typedef {{ ask: object, subject?: Subject, sampling?: Sampling }} Question `subject` goes over the draft. */

/** The latest run of one kind of study. */
export class Study {
  /** @type {Task<Report>} */ task = new Task(() => redraw());
  /** The scenario and seed that it was run on. */ key = "";
  /** @type {Draft} */ draft = draft();
  /** Which of its offers the user has ticked or unticked, by number. @type {Map<number, boolean>} */
  ticked = new Map();
  /** The scenario's text just after its offers were applied. */ appliedText = "";
  /** Holds its charts and tables, which are drawn once. */ body = h(".report");
  /** @type {Report | null} */ drawn = null;

  get report() {
    return this.task.isStale ? null : this.task.result;
  }

  get isOutdated() {
    return this.key !== fightKey();
  }

  /** @param {Kind} kind @param {Question} question */
  run(kind, { ask, subject, sampling }) {
    Object.assign(this, { key: fightKey(), draft: draft(), ticked: new Map(), appliedText: "" });
    const whole = request(/** @type {Ask} */ (/** @type {object} */ ({ [kind]: ask })), sampling);
    return this.task.start("ask", { ...whole, subject: { ...whole.subject, ...subject } });
  }
}

/** @typedef {{ kind: Kind, given: Record<string, string>, studies: Map<Kind, Study>, hasBegun: boolean }} Desk */

/** @type {Map<number, Desk>} */
const desks = new Map();
let lastRules = "";

/** That of the scenario at hand. The studies of any other are no longer played. @returns {Desk} */
export function desk() {
  const rules = `${state.opened} ${state.rules?.name}`;
  if (rules !== lastRules) {
    for (const [opened, { studies }] of desks) {
      for (const { task } of studies.values()) if (task.isRunning) task.abandon();
      const isKept = state.left.some((it) => it.opened === opened);
      const isReturnedTo = opened === state.opened && !lastRules.startsWith(`${opened} `);
      if (!isKept && !isReturnedTo) desks.delete(opened);
    }
    lastRules = rules;
  }
  const found = desks.get(state.opened) ?? { kind: "matrix", given: {}, studies: new Map(), hasBegun: false };
  desks.set(state.opened, found);
  return found;
}

/** @param {Kind} kind */
export function studyOf(kind) {
  const study = desk().studies.get(kind) ?? new Study();
  desk().studies.set(kind, study);
  return study;
}

export const redraw = () => changed();
