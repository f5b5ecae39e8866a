// Choosing one of many things by searching for it.

import { h, render } from "./dom.js";
import { dialog, form } from "./widgets.js";

const MOST_SHOWN = 80;

/** @typedef {{ name: string, code?: string, tag?: string, about?: string, hidden?: string, rank?: number }} Row `hidden` is searched but not shown, and a lower `rank` comes first. */

/** Names that start with the query come first. @template T @param {(Row & { thing: T })[]} rows @param {string} query */
function search(rows, query) {
  const wanted = query.toLowerCase().split(/\s+/).filter(Boolean);
  /** @param {Row} row */
  const matches = ({ name, code, tag, about, hidden }) => {
    const text = ["", name, code, tag, about, hidden].join(" ").toLowerCase();
    const spaced = text.replace(/[./_(]/g, " ");
    return wanted.every((word) => `${text}${spaced}`.includes(word.length > 3 ? word : ` ${word}`));
  };
  const isLater = (/** @type {Row} */ row) => Number(!row.name.toLowerCase().startsWith(wanted.join(" ")));
  return rows.filter(matches).sort((a, b) => isLater(a) - isLater(b) || (a.rank ?? 0) - (b.rank ?? 0));
}

/**
 * Resolves to the thing that the user chooses. Enter takes the first that matches, and the arrow keys reach the others.
 * @template T
 * @param {{ title: string, label: string, note?: string | false }} words
 * @param {T[]} things @param {(thing: T) => Row} describe
 */
export function choose({ title, label, note }, things, describe) {
  const rows = things.map((thing) => ({ ...describe(thing), thing }));
  return dialog(title, (/** @type {(thing: T) => void} */ close) => {
    const list = h(".choices");
    let found = rows;
    const choice = (/** @type {(typeof rows)[number]} */ { name, code, tag, about, thing }) =>
      h(
        "button",
        { type: "button", onclick: () => close(thing) },
        h("strong", {}, name),
        code && code !== name && h("code", {}, code),
        tag && h("span.tag", {}, tag),
        about && h("span.muted", {}, about),
      );
    /** @param {string} query */
    const update = (query) => {
      found = search(rows, query);
      const more = found.length - MOST_SHOWN;
      const last = more > 0 ? `and ${more} more` : !found.length && "Nothing matches that.";
      render(list, found.slice(0, MOST_SHOWN).map(choice), last && h("p.muted", {}, last));
      list.scrollTop = 0;
    };
    update("");
    const box = h("input", {
      type: "search",
      placeholder: `${label} (${things.length})`,
      "aria-label": label,
      oninput: (event) => update(event.currentTarget.value),
    });
    const element = form(() => found[0] && close(found[0].thing), box, list, note && h("p.muted", {}, note));
    element.onkeydown = (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step) return;
      event.preventDefault();
      const stops = [box, ...list.querySelectorAll("button")];
      stops[stops.indexOf(/** @type {HTMLElement} */ (event.target)) + step]?.focus();
    };
    return element;
  });
}
