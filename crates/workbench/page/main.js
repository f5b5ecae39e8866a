// Starts the page, and draws its header.

import { call, connection } from "./api.js";
import { byId, h, render } from "./dom.js";
import { hostTools } from "./extras.js";
import { browse, copyLink, followLink, openFile, openStarter, readFile, save } from "./files.js";
import { drawOdds } from "./odds.js";
import { drawOverview } from "./overview.js";
import { commitTyped, isPending } from "./pending.js";
import { drawReplay } from "./replay/screen.js";
import { drawSetup } from "./setup/screen.js";
import {
  canUndo,
  catchUp,
  changed,
  isDirty,
  leftUnsaved,
  onChange,
  resume,
  returnTo,
  show,
  state,
  travel,
} from "./state.js";
import { hasMap } from "./studies/apply.js";
import { drawStudies } from "./studies/screen.js";
import { drawTable, isAtTable, saveAtTable, undoAtTable } from "./table/screen.js";
import { attempt, button, iconButton, prose } from "./widgets.js";

const VIEWS = {
  overview: "Overview",
  setup: "Set up",
  odds: "Odds",
  replay: "Replay",
  studies: "Studies",
  table: "Referee",
};
const THEME = "warmath theme";
/** Here the forms stand beside every screen, so they need no screen of their own. */
const wide = matchMedia("(min-width: 1000px)");

/** @param {string | null} theme */
function setTheme(theme) {
  if (!theme) return;
  document.documentElement.dataset.theme = theme;
  localStorage.setItem(THEME, theme);
}

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  setTheme((document.documentElement.dataset.theme ?? system) === "dark" ? "light" : "dark");
  changed();
}

function drawHeader() {
  const { work, view, future } = state;
  document.body.dataset.view = view;
  document.title = `${isDirty() ? "• " : ""}${work.file} · warmath`;
  const tab = (/** @type {[string, string]} */ [name, label]) =>
    button(label, () => show(name), { "aria-current": name === view ? "page" : null, "data-key": name });
  const status = isDirty() ? "edited" : !work.revision && "not saved";
  render(
    byId("header"),
    h(
      ".identity",
      {},
      h("img", { src: "icon.svg", alt: "", width: 22, height: 22 }),
      h("h1", {}, "warmath"),
      h("span.file", { title: `${state.folder}/${work.file}` }, work.file),
      status && h("span.tag", {}, status),
    ),
    h(
      "nav",
      { "aria-label": "Screens" },
      Object.entries(VIEWS)
        .filter(([name]) => name !== "overview" || hasMap())
        .map(tab),
    ),
    h(
      ".tools",
      {},
      iconButton("undo", "Undo the last edit", () => travel("past"), { disabled: !canUndo() }),
      iconButton("redo", "Redo the edit", () => travel("future"), { disabled: !future.length }),
      button("Open", browse, { "data-key": "open" }),
      button("Save", () => save(), { class: isDirty() && "primary" }),
      work.revision && button("Save as", () => save(true), { "data-key": "copy" }),
      hostTools(),
      button("Copy link", copyLink),
      iconButton("theme", "Switch between light and dark", switchTheme),
    ),
  );
}

/** What the user should know on every screen: that the server is away, and what is unsaved out of sight. */
function drawNotices() {
  const [loss] = connection.loss?.problems ?? [];
  const kept = "Your edits are kept in this tab, and the page catches up when it is back.";
  render(
    byId("notices"),
    loss && h("p.error", { role: "alert" }, prose(`${loss.message} (${loss.help}). ${kept}`)),
    leftUnsaved().map(({ opened, work }) =>
      h(
        "p.warning",
        {},
        h("span", {}, prose(`\`${work.file}\` has edits that are not saved.`)),
        button("Return to it", () => returnTo(opened)),
      ),
    ),
  );
}

function draw() {
  if (state.view === "overview" && state.outline?.document && !hasMap()) state.view = "setup";
  if (wide.matches && state.view === "setup") state.view = "odds";
  for (const part of [drawHeader, drawNotices, drawOverview, drawOdds, drawSetup, drawReplay, drawStudies, drawTable])
    part();
}

/** @param {KeyboardEvent} event */
function shortcut(event) {
  if (!(event.ctrlKey || event.metaKey) || document.querySelector("dialog")) return;
  // The box for a die has the focus whenever one is due, and nothing of its own to undo.
  const isTyping = event.target instanceof Element && event.target.matches("input:not(#die), textarea");
  const undo = () =>
    state.view === "table" ? undoAtTable(event.shiftKey) : travel(event.shiftKey ? "future" : "past");
  const keep = () => (isAtTable() ? saveAtTable() : save(event.shiftKey));
  const action = { s: keep, o: browse, z: isTyping ? null : undo }[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  attempt(action);
}

async function start() {
  /** @type {{ folder: string, rules: string[], file: string | null }} */
  const { folder, rules, file } = await call("start", {});
  Object.assign(state, { folder, ruleNames: rules, view: wide.matches ? "odds" : "setup" });
  resume();
  // With nothing of the user's to keep, the file on disk may be newer.
  if (state.work.revision && !isDirty()) state.work = await readFile(state.work.file).catch(() => state.work);
  onChange(draw);
  for (const type of ["lost", "back"]) connection.addEventListener(type, drawNotices);
  if (state.work.file) await catchUp();
  await attempt(followLink);
  if (!state.work.file && file) await openFile(file);
  if (!state.work.file) await openStarter(rules[0] ?? "");
  wide.addEventListener("change", changed);
  addEventListener("keydown", shortcut);
  addEventListener("hashchange", () => attempt(followLink));
  addEventListener("popstate", (event) => attempt(() => returnTo(event.state?.opened)));
  addEventListener("beforeunload", (event) => {
    commitTyped();
    if (isDirty() || isPending() || leftUnsaved().length) event.preventDefault();
  });
}

setTheme(localStorage.getItem(THEME));
attempt(start);
