// The scenario's TOML. A copy behind the transparent text box carries the colours and the problems.

/** @import { PlacedProblem } from "../shapes.js" */
import { h } from "../dom.js";
import { state, type } from "../state.js";
import { prose } from "../widgets.js";

/** Past this, colouring would slow the typing. */
const MOST_COLOURED_LINES = 1500;

/** @param {string} text */
function coloured(text) {
  /** @type {Record<string, string>} */
  const kinds = { '"': "string", "#": "comment", "[": "heading" };
  const parts = text.split(/("(?:[^"\\]|\\.)*"|#.*|^\[[^#]*\])/);
  return parts.map((part, index) => (index % 2 ? h("span", { class: kinds[part.charAt(0)] }, part) : part));
}

/** @param {string} text @param {PlacedProblem["place"]} place */
function underlined(text, place) {
  if (!place || !text.startsWith(place.before + place.text)) return text;
  const rest = text.slice(place.before.length + place.text.length);
  return [coloured(place.before), h("mark", {}, place.text), rest];
}

/** @param {NonNullable<PlacedProblem["place"]>} place */
function goTo({ line, before, text }) {
  const box = /** @type {HTMLTextAreaElement} */ (document.querySelector(".editor textarea"));
  const start = box.value.split("\n", line - 1).reduce((length, it) => length + it.length + 1, before.length);
  box.focus({ preventScroll: true });
  box.setSelectionRange(start, start + text.length);
  document.querySelectorAll(".editor .text-line")[line - 1]?.scrollIntoView({ block: "center" });
}

export function textEditor() {
  const { text, file } = state.work;
  const problems = state.outline?.problems ?? [];
  const own = problems.filter((problem) => problem.place?.source === file);
  const lines = text.split("\n");
  const copy = lines.map((line, index) => {
    const problem = own.find((it) => it.place?.line === index + 1);
    const content = problem
      ? underlined(line, problem.place)
      : lines.length > MOST_COLOURED_LINES
        ? line
        : coloured(line);
    return h(".text-line", { class: problem && "has-problems" }, content, "\n");
  });
  /** @param {PlacedProblem} problem */
  const listed = (problem) => {
    const { place, message, help } = problem;
    const words = [prose(message), help && h("span.help", {}, prose(help))];
    return place && own.includes(problem)
      ? h("button", { type: "button", onclick: () => goTo(place) }, h("strong", {}, `Line ${place.line}: `), words)
      : h("p", {}, place && h("strong", {}, `${place.source}, line ${place.line}: `), words);
  };
  return [
    h(
      ".editor",
      { "data-key": `text ${state.opened}` },
      h("pre", { "aria-hidden": true }, copy),
      h("textarea", {
        value: text,
        // The text is about to change, and the paths of those edits are meant for it as it is.
        readonly: state.waiting.length > 0,
        spellcheck: "false",
        autocapitalize: "off",
        "aria-label": "Scenario in TOML",
        "aria-invalid": problems.length > 0,
        oninput: (event) => type(event.currentTarget.value),
      }),
    ),
    problems.length > 0 && h(".text-problems", {}, problems.slice(0, 5).map(listed)),
  ];
}
