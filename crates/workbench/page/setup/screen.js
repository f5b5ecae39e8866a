// Setting a scenario up, in forms or in its text.

import { renamedFor } from "../document.js";
import { byId, h, render } from "../dom.js";
import { chooseFile, MAPS, mayLeave, openStarter, RULE_TITLES } from "../files.js";
import { changed, edit, isRead, state, written } from "../state.js";
import { button, empty, fold, segments, select } from "../widgets.js";
import { field, fields, fieldsAt } from "./form.js";
import { sides } from "./sides.js";
import { textEditor } from "./text.js";
import { unitForm } from "./unit.js";

const DATA_KEYS = ["patch", "game", "map", "data_set", "include"];
/** These share their units and fields, so a scenario can move between them. */
const REAL_TIME = ["wc3", "openrealm"];

let mode = "forms";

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
  const all = fieldsAt();
  return (
    unitForm() ?? [
      sides(),
      h(
        "section.card.options",
        {},
        fold(
          "Where the units come from",
          h("p.muted", {}, state.outline.data),
          button("Use a map or a file's units", addData),
          h(
            ".form",
            {},
            fields([], all, null, (key) => DATA_KEYS.includes(key)),
          ),
        ),
        ["field", "settings", "research", "budget"].map((key) => all[key] && field([key], all[key], null)),
      ),
    ]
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
      segments("Edit in", ["forms", ["text", "TOML"]], mode, setMode),
    ),
    mode === "text" ? textEditor() : forms(),
  );
}
