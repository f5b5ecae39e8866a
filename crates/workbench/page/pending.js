// The one place that commits what the user has begun: text in any box of the page, and the work of each holder.

import { drawnValue, typedBoxes } from "./dom.js";
import { toast } from "./widgets.js";

/** @typedef {HTMLInputElement | HTMLTextAreaElement} Box */
/** @typedef {{ commit: () => unknown, isWaiting: () => boolean }} Holder */

/** @type {Holder[]} */
const holders = [];

/**
 * Registers a keeper of edits that have yet to take effect. Its `commit` resolves once they have, or throws `Problems`.
 * @param {Holder} holder
 */
export const holdEdits = (holder) => holders.push(holder);

export const isPending = () => holders.some((holder) => holder.isWaiting());

/** Resolves once everything that the user has begun is in effect. Whatever reads or leaves the scenario awaits it. */
export async function settle() {
  commitTyped();
  for (const holder of holders) await holder.commit();
}

/** Hands each box's text to its `onchange`, as leaving the box would. */
export function commitTyped() {
  for (const box of [...typedBoxes]) commit(box);
}

/** @param {Box} box */
function commit(box) {
  const isNews = box.value !== drawnValue(box) || !box.validity.valid;
  if (isNews && typedBoxes.has(box)) box.dispatchEvent(new Event("change", { bubbles: true }));
  typedBoxes.delete(box);
}

/** @param {string} type @param {(box: Box, event: Event) => void} handle */
function onBoxes(type, handle) {
  const boxes = "textarea, input:not([type=checkbox], [type=radio], [type=range], [type=file])";
  /** @param {Event} event */
  const listener = (event) =>
    event.target instanceof Element && event.target.matches(boxes) && handle(/** @type {Box} */ (event.target), event);
  addEventListener(type, listener, { capture: true });
}

onBoxes("input", (box) => typedBoxes.add(box));
onBoxes("focusout", commit);
onBoxes("change", (box, event) => {
  // The browser tells of a change again when a box that was committed early is left.
  if (!typedBoxes.delete(box)) return event.stopPropagation();
  // A form checks its own boxes when it is sent.
  if (box.form || box.validity.valid) return;
  event.stopPropagation();
  const name = box.getAttribute("aria-label") ?? box.labels?.[0]?.textContent ?? "That value";
  const [why, kept] = [box.validationMessage, drawnValue(box) ?? ""];
  box.value = kept;
  toast(`${name} stays ${kept || "as it was"}. ${why}`);
});
// On a tablet, a tap on a button leaves the focus in the box.
addEventListener("click", (event) => event.target !== document.activeElement && commitTyped(), { capture: true });
