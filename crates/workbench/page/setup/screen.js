// Setting a scenario up, in forms or in its text.

import { renamedFor } from "../document.js";
import { byId, h, render } from "../dom.js";
import { chooseFile, MAPS, mayLeave, openBlank, openStarter, RULE_TITLES } from "../files.js";
import { changed, edit, isRead, state, written } from "../state.js";
import { button, empty, segments, select } from "../widgets.js";
import { definitionEditor } from "./definition.js";
import { focused } from "./focus.js";
import { fields, foundFields, keysAt, lazyFold, problemsUnder, searchBox } from "./form.js";
import { sections } from "./sections.js";
import { sides } from "./sides.js";
import { textEditor } from "./text.js";
import { askForValues } from "./values.js";

const DATA_KEYS = ["patch", "game", "map", "data_set", "include"];
/** These share their units and fields, so a scenario can move between them. */
const REAL_TIME = ["wc3", "openrealm"];

let mode = "forms";
let search = { opened: 0, query: "" };

/** @param {string} chosen */
function setMode(chosen) {
  mode = chosen;
  changed();
}

/** @param {string} rules */
async function chooseRules(rules) {
  if (REAL_TIME.includes(rules) && REAL_TIME.includes(state.rules?.name ?? "")) {
    await edit([{ path: ["rules"], value: rules }]);
  } else if (await mayLeave()) await openStarter(rules);
  changed();
}

/** Brings in the units of a map, a sheet or a mob file. */
async function addData() {
  const file = await chooseFile("Use the units of a map, sheet, mob file or scenario");
  if (!file) return;
  const relative = renamedFor(file, "", state.work.file);
  const includes = [written("include") ?? []].flat();
  await edit([
    MAPS.test(file) ? { path: ["map"], value: relative } : { path: ["include"], value: [...includes, relative] },
  ]);
}

function forms() {
  if (!state.outline || !isRead()) return h("p.muted", { "data-key": "unread" }, "Reading the text…");
  if (!state.outline.document || !state.rules) {
    return empty(
      "The text has a mistake",
      h("p", {}, "The forms return once it can be read."),
      button("Show the text", () => setMode("text")),
    );
  }
  const focus = focused();
  return focus ? definitionEditor(focus) : [sides(), options(), sections()];
}

/** Whatever the rules have besides sides and definitions. */
function options() {
  const query = search.opened === state.opened ? search.query : "";
  const elsewhere = ["rules", "sides", ...DATA_KEYS, ...(state.rules?.sections ?? [])];
  const sources = keysAt().filter((key) => DATA_KEYS.includes(key));
  const data = () => [
    h("p.muted", {}, state.outline?.data),
    button("Use a map or a file's units", addData),
    fields([], sources),
  ];
  const isOpen = sources.some((key) => problemsUnder([key]).length);
  return h(
    "section.card.options.form",
    { "aria-label": "Settings", "data-key": "options" },
    searchBox("Find a setting", query, (text) => {
      search = { opened: state.opened, query: text };
    }),
    !query && lazyFold("data", "Where the units come from", data, { isOpen }),
    foundFields(
      [],
      keysAt().filter((key) => !elsewhere.includes(key)),
      query,
    ),
  );
}

export function drawSetup() {
  if (state.view === "table") return;
  const rules = state.ruleNames.map((name) => /** @type {const} */ ([name, RULE_TITLES[name] ?? name]));
  render(
    byId("setup"),
    h(
      ".row",
      { "data-key": "modes" },
      select(rules, state.rules?.name ?? "", chooseRules, { "aria-label": "Rules" }),
      button("New", async () => (await mayLeave()) && openBlank(state.rules?.name ?? ""), {
        title: "Starts a blank scenario",
      }),
      segments("Edit in", ["forms", ["text", "TOML"]], mode, setMode),
    ),
    mode === "text" ? textEditor() : forms(),
  );
  const focus = focused();
  const definition = focus && { section: focus.section, word: focus.identity?.id ?? focus.word };
  if (mode === "forms") askForValues(definition ? { definition, entry: focus.entry } : null);
}
