// The definitions that the scenario makes or changes, section by section.

import { h } from "../dom.js";
import { settle } from "../pending.js";
import { draft, state, written } from "../state.js";
import { button, dialog, form, iconButton, labelled, words } from "../widgets.js";
import { editDefinition } from "./focus.js";
import { lazyFold, ownValues, problemsUnder } from "./form.js";
import { chooseDefinition } from "./roster.js";
import { nameOf, set } from "./values.js";

/** @param {string} section */
async function change(section) {
  await settle();
  const chosen = await chooseDefinition(`Change one of the ${section}`, { ...draft(), section });
  if (chosen) editDefinition(section, chosen.id);
}

/** @param {string} section */
async function create(section) {
  const name = await dialog(`Add to the ${section}`, (/** @type {(name: string) => void} */ close) => {
    const box = /** @type {HTMLInputElement} */ (h("input", { required: true }));
    return form(
      () => close(box.value.trim()),
      labelled("Name", box),
      h(".actions", {}, h("button.primary", {}, "Add")),
    );
  });
  if (!name) return;
  if (written(section, name) === undefined) set([section, name, "name"], name);
  editDefinition(section, name);
}

/** @param {string} section */
function sectionFold(section) {
  const keys = Object.keys(written(section) ?? {});
  /** @param {string} key */
  const row = (key) => {
    const [path, name] = [[section, key], nameOf(section, key)];
    return h(
      "li",
      { class: problemsUnder(path).length > 0 && "has-problems" },
      button(name, () => editDefinition(section, key), { "aria-label": `Edit the definition of ${name}` }),
      iconButton("close", `Remove the definition of ${name}`, () => set(path, null)),
      h("small", {}, ownValues(path, ["name"]).join(" · ")),
    );
  };
  const content = () => [
    h("ul.names", {}, keys.map(row)),
    h(
      ".actions",
      {},
      button("Change one", () => change(section), { "aria-label": `Change one of the ${section}` }),
      button("Make a new one", () => create(section), { "aria-label": `Add to the ${section}` }),
    ),
  ];
  const isOpen = problemsUnder([section]).length > 0;
  const classes = isOpen ? "own has-problems" : keys.length ? "own" : "";
  return lazyFold(section, words(section) + (keys.length ? ` (${keys.length})` : ""), content, { isOpen, classes });
}

export const sections = () =>
  h(
    "section.card.options",
    { "aria-label": "Definitions", "data-key": "sections" },
    state.rules?.sections.map(sectionFold),
  );
