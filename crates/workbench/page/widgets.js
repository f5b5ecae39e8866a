// Small parts that every screen uses.

/** @import { PlacedProblem, Line, Progress, Step } from "./shapes.js" */
/** @import { Attributes, Child } from "./dom.js" */
import { problemsOf } from "./api.js";
import { byId, h, s } from "./dom.js";

const ICONS = {
  undo: "M7 4 3 8l4 4M3 8h9a4.5 4.5 0 0 1 0 9H9",
  redo: "m13 4 4 4-4 4m4-4H8a4.5 4.5 0 0 0 0 9h3",
  close: "m5 5 10 10M15 5 5 15",
  plus: "M10 4v12M4 10h12",
  minus: "M4 10h12",
  back: "m12 4-6 6 6 6",
  theme: "M10 3a7 7 0 1 0 0 14 7 7 0 0 0 0-14v14M10 7h4m-4 3h6m-6 3h4",
  play: "M6 4v12l10-6z",
  pause: "M7 4v12M13 4v12",
  previous: "M5 4v12M15 5l-7 5 7 5z",
  next: "M15 4v12M5 5l7 5-7 5z",
};

/** These mean the same each time that they are pressed. */
const REPEATING = ["undo", "redo", "plus", "minus", "play", "pause", "previous", "next"];

/**
 * The second half of a double click is ignored: it was meant for what the first has just changed.
 * @param {string} label @param {() => unknown} action @param {Attributes} attributes
 */
export function button(label, action, attributes = {}) {
  const onclick = (/** @type {Event} */ event) => /** @type {UIEvent} */ (event).detail > 1 || attempt(action);
  return h("button", { type: "button", onclick, ...attributes }, label);
}

/** @param {keyof typeof ICONS} icon @param {string} label @param {() => unknown} action @param {Attributes} attributes */
export function iconButton(icon, label, action, attributes = {}) {
  const repeating = REPEATING.includes(icon) && { onclick: () => attempt(action) };
  const element = button("", action, { class: "icon", title: label, "aria-label": label, ...repeating, ...attributes });
  element.append(s("svg", { viewBox: "0 0 20 20", "aria-hidden": true }, s("path", { d: ICONS[icon] })));
  return element;
}

/** @typedef {string | readonly [value: string, label: string]} Choice */

/** @param {Choice} choice */
const pair = (choice) => (typeof choice === "string" ? [choice, words(choice)] : choice);

/** @param {readonly Choice[]} choices @param {string} value @param {(value: string) => unknown} choose @param {Attributes} attributes */
export function select(choices, value, choose, attributes = {}) {
  const options = choices.map(pair).map(([value, label]) => h("option", { value }, label));
  return h(
    "select",
    { ...attributes, value, onchange: ({ currentTarget }) => attempt(() => choose(currentTarget.value)) },
    options,
  );
}

/** @param {string} name @param {readonly Choice[]} choices @param {string} value @param {(value: string) => unknown} choose */
export function segments(name, choices, value, choose) {
  const buttons = choices
    .map(pair)
    .map(([own = "", label = ""]) => button(label, () => choose(own), { "aria-pressed": own === value }));
  return h(".segments", { role: "group", "aria-label": name }, buttons);
}

/** @param {string} label @param {Child} control */
export const labelled = (label, control) => h("label.labelled", {}, h("span", {}, label), control);

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => unknown} change */
export function checkbox(label, checked, change) {
  const box = h("input", {
    type: "checkbox",
    checked,
    onchange: ({ currentTarget }) => attempt(() => change(currentTarget.checked)),
  });
  return h("label.check", {}, box, label);
}

/** @param {() => unknown} submit @param {Child[]} children */
export function form(submit, ...children) {
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    return attempt(submit);
  };
  return h("form", { onsubmit }, ...children);
}

/** @param {string} title @param {Child[]} children */
export const fold = (title, ...children) => h("details", { "data-key": title }, h("summary", {}, title), ...children);

/** `open_horde` as "Open horde". @param {string} key */
export function words(key) {
  const text = key.replaceAll("_", " ").replace(/\b(hp|mp|sp|xp|dc|ac)\b/g, (it) => it.toUpperCase());
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {number} number */
export const figure = (number) => number.toLocaleString("en", { maximumFractionDigits: 3 });

/** A chance that is not quite never or always does not read as one. @param {number} rate */
export function percent(rate) {
  if (rate > 0 && rate < 0.005) return "<1%";
  return rate < 1 - 1e-9 && rate >= 0.995 ? ">99%" : `${Math.round(rate * 100)}%`;
}

/** The class that gives an element a side's colour. @param {number | null} side */
export const team = (side) => (side === null ? "neutral" : `side-${side % 6}`);

/** Backticks in a message mark code. @param {string} text */
export const prose = (text) => text.split("`").map((part, index) => (index % 2 ? h("code", {}, part) : part));

/** @param {PlacedProblem[]} problems @param {"error" | "warning"} severity */
export function problemList(problems, severity = "error") {
  const item = (/** @type {PlacedProblem} */ { message, help, place }) =>
    h(
      "li",
      {},
      prose(message),
      help && h("span.help", {}, prose(help)),
      place && h("span.help", {}, `${place.source}, line ${place.line}`),
    );
  const role = severity === "error" ? "alert" : null;
  return problems.length > 0 && h(`ul.problems.${severity}`, { role }, problems.slice(0, 20).map(item));
}

/** @param {Step[]} steps */
export function arithmetic(steps) {
  const row = (/** @type {Step} */ step) =>
    h("tr", {}, h("td", {}, step.label), h("td.number", {}, figure(step.value)));
  return h("table.steps", { "aria-label": "Arithmetic" }, h("tbody", {}, steps.map(row)));
}

/** A line of a log, which opens on its arithmetic. @param {Line} line @param {string} time @param {boolean} isOpen @param {() => unknown} toggle */
export function logLine(line, time, isOpen, toggle) {
  const parts = [h("time", {}, time), h("span", {}, line.text)];
  return h(
    "li",
    { class: team(line.side), "data-kind": line.kind },
    line.steps
      ? h("button.line", { type: "button", "aria-expanded": isOpen, onclick: toggle }, parts)
      : h(".line", {}, parts),
    isOpen && line.steps && arithmetic(line.steps),
  );
}

/** @param {Progress | null} progress @param {() => unknown} stop */
export function progressBar(progress, stop) {
  return h(
    ".progress",
    {},
    h("progress", { max: 1, value: progress?.share ?? 0, "aria-label": "Progress" }),
    h("span", {}, `${figure(progress?.battles ?? 0)} battles`),
    button("Stop", stop),
  );
}

/** @param {string} title @param {Child[]} children */
export const empty = (title, ...children) => h(".empty", {}, h("h2", {}, title), ...children);

let toastTimer = 0;

/** @param {string} message */
export function toast(message) {
  byId("toast").replaceChildren(h("p", {}, prose(message)));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), 2500 + 50 * message.length);
}

/** @param {PlacedProblem[]} problems */
export function tell([problem]) {
  if (problem) toast([problem.message, problem.help].filter(Boolean).join(": "));
}

/** Does something for the user, and says why if the server refuses. @param {() => unknown} action */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    tell(problemsOf(error));
  }
}

/**
 * Shows a dialog until `close` is called, or it is dismissed, which gives null.
 * @template T
 * @param {string} title @param {(close: (answer: T | null) => void) => Child} content
 * @returns {Promise<T | null>}
 */
export function dialog(title, content) {
  return new Promise((resolve) => {
    /** @param {T | null} answer */
    const close = (answer) => {
      element.close();
      element.remove();
      resolve(answer);
    };
    const element = /** @type {HTMLDialogElement} */ (
      h(
        "dialog",
        { "aria-label": title, oncancel: () => close(null) },
        h("h2", {}, title),
        content(close),
        iconButton("close", "Close", () => close(null)),
      )
    );
    document.body.append(element);
    element.showModal();
  });
}

/** Resolves to the label of the button pressed. The first is the safest. @param {string} title @param {string} text @param {string[]} labels */
export function question(title, text, labels) {
  return dialog(title, (/** @type {(answer: string) => void} */ close) => [
    h("p", {}, prose(text)),
    h(
      ".actions",
      {},
      labels.map((label) => button(label, () => close(label))),
    ),
  ]);
}
