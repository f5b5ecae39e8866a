// Which definition is being edited, if any, and the ones that led to it.

/** @import { Identity } from "../shapes.js" */
import { changed, state } from "../state.js";

/** @typedef {{ section: string, word: string, entry: string[] | null, identity?: Identity | undefined, query: string }} Focus */

/** @type {Focus[]} */
let trail = [];
let opened = 0;

export const focused = () => (opened === state.opened ? trail.at(-1) : undefined);
export const isNested = () => trail.length > 1;

/** @param {string} section @param {string} word @param {string[] | null} entry The army's entry that fields it. */
export function editDefinition(section, word, entry = null) {
  trail = [...(focused() ? trail : []), { section, word, entry, query: "" }];
  opened = state.opened;
  changed();
  document.querySelector(".unit-form")?.querySelector("button")?.focus();
}

export function leaveDefinition() {
  trail.pop();
  changed();
}
