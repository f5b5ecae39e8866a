// The referee's table: the map under pointer and keyboard, and the panels beside it.

/** @import { Rules, View } from "../shapes.js" */
/** @import { Pair } from "../types.js" */
import { byId, h, render, s } from "../dom.js";
import { mayLeave, openStarter } from "../files.js";
import { arrow, centre, condition, counter, HexMap, hexagon, isSamePlace, moraleKey, trail } from "../hexmap.js";
import { adopt, draft, isPlayable, rulesNamed, schemaOf, show, state } from "../state.js";
import { attempt, button, empty, iconButton, logLine, segments, select, team, words } from "../widgets.js";
import { chooseStop, chooseTarget, roundPanel, sidesPanel, unitPanel } from "./play.js";
import { isWaterBrush, paint, paintPanel, place, unitsPanel } from "./rulings.js";
import { act, askTable, begin, catchUp, openBattle, resume, selectUnit, table } from "./session.js";
import { printSheets } from "./sheets.js";

const BETWEEN_LOOKS = 1500;
const MOST_LINES = 150;

const board = new HexMap();
const [toolbar, panels, welcome, pointed] = [
  h(".controls"),
  h(".panels"),
  h("div"),
  h("p.muted", { "aria-live": "polite" }),
];
const frame = h(
  ".board",
  { tabindex: 0, role: "application", "aria-label": "The map. The arrow keys choose a hex, and Enter clicks it." },
  board.svg,
);
const layout = h(
  ".tabletop",
  {},
  toolbar,
  h(".card.screen", {}, h(".stage", {}, frame, h("footer", {}, moraleKey(), pointed))),
  panels,
);
byId("table").append(welcome, layout);

/** @type {Rules | null} */
let rules = null;
/** The hexes of the stroke being painted. @type {Pair[] | null} */
let stroke = null;
/** @type {number | null} */
let openLine = null;
let drawnRevision = "";

/** @param {View} view @param {Pair} at */
const unitAt = (view, at) => view.units.findIndex((unit) => unit.status === "present" && isSamePlace(unit.at, at));

/** @param {Pair} at @param {string} [side] */
function choose(at, side) {
  const view = table.battle?.view;
  if (!view) return null;
  if (table.mode === "paint") return paint([at], side);
  if (table.mode === "units") return place(view, at);
  const unit = unitAt(view, at);
  if (unit >= 0) return chooseTarget(unit) || selectUnit(unit);
  return chooseStop(at);
}

/** @param {Pair} at */
function point(at) {
  const view = table.battle?.view;
  const hex = view?.map.hexes[at[1] * view.map.columns + at[0]];
  if (!view || !hex) return;
  const unit = view.units[unitAt(view, at)];
  const ground = [`[${at.join(", ")}] ${words(hex.terrain)}`, hex.height && `height ${hex.height}`, hex.road && "road"]
    .filter(Boolean)
    .join(", ");
  pointed.textContent = unit ? `${unit.name}: ${condition(unit)} · ${ground}` : ground;
}

frame.onpointerdown = (event) => {
  const found = board.locate(event);
  if (!found || event.button !== 0 || table.mode !== "paint" || isWaterBrush()) return;
  stroke = [found.place];
  frame.setPointerCapture(event.pointerId);
  draw();
};
frame.onpointermove = (event) => {
  const at = board.locate(event)?.place;
  if (at) point(at);
  if (!at || !stroke || stroke.some((it) => isSamePlace(it, at))) return;
  stroke.push(at);
  draw();
};
frame.onpointercancel = () => {
  stroke = null;
  draw();
};
frame.onpointerup = (event) => {
  const [found, hexes] = [board.locate(event), stroke];
  stroke = null;
  if (found) table.cursor = found.place;
  if (hexes) paint(hexes);
  else if (found && event.button === 0) choose(found.place, found.side);
};
frame.onkeydown = (event) => {
  const [right, down] =
    { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1], Enter: [0, 0], " ": [0, 0] }[
      event.key
    ] ?? [];
  if (right === undefined || down === undefined) return;
  event.preventDefault();
  /** @type {Pair} */
  const at = [table.cursor[0] + right, table.cursor[1] + down];
  if (board.holds(at)) table.cursor = at;
  point(table.cursor);
  if (right || down) draw();
  else choose(table.cursor);
};

/** @param {View} view */
function drawMap(view) {
  const { mode, step, options, selected, orders } = table;
  const [unit, isPlaying] = [view.units[selected ?? -1], mode === "play"];
  const stops = (isPlaying && options?.moves?.stops) || [];
  const colour = team(unit?.side ?? null);
  const aims = view.units.flatMap((it, index) => {
    const { melee, ranged } = (index === selected && view.phase === "orders" ? orders : it.orders) ?? {};
    const targets = [melee, ranged?.shoot, ranged?.cast].flatMap((target) => view.units[target ?? -1] ?? []);
    return targets.map((target) => arrow(it.at, target.at, it.side, "", { class: index === selected && "current" }));
  });
  const diamond = (/** @type {Pair} */ to) => s(`path.charge.${colour}`, { d: `M${centre(to)}m0,-9l9,9l-9,9l-9,-9z` });
  frame.dataset.mode = mode;
  board.draw(
    view.map,
    s(
      "g",
      {},
      stops.map(({ to, is_charge }) => [
        hexagon(`stop.${colour}`, to, { "data-stop": `${to}` }, 3),
        is_charge && diamond(to),
      ]),
    ),
    s(
      "g",
      {},
      stroke?.map((at) => hexagon("chosen", at, {}, 3)),
      unit?.status === "present" && mode !== "paint" && hexagon("chosen", unit.at, {}, 1),
    ),
    s("g", {}, unit && step?.to && trail(`trail.${colour}`, [unit.at, ...(step.via ?? []), step.to])),
    s(
      "g",
      {},
      view.units.map((it) => it.status === "present" && counter(it)),
    ),
    s(
      "g",
      {},
      unit &&
        step &&
        counter({ ...unit, at: step.to ?? unit.at, facing: step.facing ?? unit.facing }, { class: "planned" }),
      isPlaying && aims,
    ),
    hexagon("cursor", table.cursor, {}, 1),
  );
}

/** The latest line comes first. @param {View} view */
function logPanel({ log }) {
  const lines = [...log.entries()].slice(-MOST_LINES).reverse();
  const item = (/** @type {(typeof lines)[0]} */ [index, line]) =>
    logLine(line, `R${line.time}`, index === openLine, () => {
      openLine = index === openLine ? null : index;
      draw();
    });
  return (
    log.length > 0 &&
    h(
      "section.card.story",
      { "data-key": "log" },
      h("header", {}, h("h3", {}, "Log"), h("span.muted", {}, "Latest first")),
      h("ol.log", { "aria-label": "Log" }, lines.map(item)),
    )
  );
}

async function useAsScenario() {
  /** @type {string} */
  const text = await askTable({ scenario: {} });
  if (!(await mayLeave())) return;
  await adopt({ file: table.battle?.file.replace(/\.\w+$/, ".toml") ?? "", text, saved: text, revision: null });
  show("odds");
}

/** @param {boolean} isRedo */
export const undoAtTable = (isRedo) => table.battle && act({ do: isRedo ? "redo" : "undo" });

function draw() {
  const { battle, files, mode } = table;
  const canBegin = state.rules?.name === "warlaw" && isPlayable();
  const start = () => begin(draft(), state.seed);
  const example = async () => (await mayLeave()) && openStarter("warlaw").then(start);
  [layout.hidden, welcome.hidden] = [!battle, Boolean(battle)];
  if (!battle) {
    const about =
      "Paint the ground, place the units and run a War Law battle with real dice or rolled ones. It is saved in this folder after every action.";
    const choice = canBegin
      ? button(`Set out ${state.work.file}`, start, { class: "primary" })
      : button("Set out the War Law example", example, { class: "primary" });
    return render(welcome, empty("The referee's table", h("p", {}, about), choice));
  }
  const { view } = battle;
  /** @param {string} chosen */
  const setMode = (chosen) => {
    table.mode = chosen;
    return selectUnit(chosen === "play" ? (view.turn ?? table.selected) : table.selected);
  };
  render(
    toolbar,
    segments("Mode", ["play", "paint", "units"], mode, setMode),
    iconButton("undo", "Undo", () => undoAtTable(false), { disabled: !view.can_undo }),
    iconButton("redo", "Redo", () => undoAtTable(true), { disabled: !view.can_redo }),
    select(
      [...new Set([battle.file, ...(files ?? [])])].sort().map((file) => [file, file]),
      battle.file,
      openBattle,
      { "aria-label": "Saved battles", class: "push" },
    ),
    button("New battle", canBegin ? start : example, {
      title: `Sets out ${canBegin ? state.work.file : "the War Law example"}. This battle stays saved.`,
    }),
    button("Use as scenario", useAsScenario, {
      title: "Opens this ground and these places as a scenario, for odds and studies",
    }),
    button("Print sheets", printSheets),
  );
  drawMap(view);
  const formations = /** @type {string[]} */ (schemaOf(rules)?.$defs?.Formation?.enum ?? []);
  const playing = () => [roundPanel(view), unitPanel(view), sidesPanel(view, rules?.tactics ?? []), logPanel(view)];
  render(panels, mode === "paint" ? paintPanel() : mode === "units" ? unitsPanel(view, formations) : playing());
  if (drawnRevision !== battle.revision) document.getElementById("die")?.focus();
  drawnRevision = battle.revision;
}

table.redraw = draw;
setInterval(() => state.view === "table" && !document.hidden && catchUp(), BETWEEN_LOOKS);

export function drawTable() {
  if (state.view !== "table") return;
  if (table.files) draw();
  else {
    layout.hidden = true;
    attempt(async () => {
      await resume();
      rules = await rulesNamed("warlaw");
      draw();
    });
  }
}
