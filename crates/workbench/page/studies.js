// Matrix, sweep, solve, weights and diff.

/** @import { Ask, Draft, MatrixAnswer, Report } from "./shapes.js" */
/** @import { ReportOf } from "./types.js" */
import { Task } from "./api.js";
import { byId, h, render } from "./dom.js";
import { chooseFile, MAPS } from "./files.js";
import { reportBody } from "./report.js";
import { adopt, draft, fightKey, request, show, state } from "./state.js";
import { knobs } from "./study-knobs.js";
import {
  attempt,
  button,
  form,
  iconButton,
  labelled,
  problemList,
  progressBar,
  segments,
  select,
  toast,
  words,
} from "./widgets.js";

const METRICS = [
  "win_rate",
  "loss_rate",
  "draw_rate",
  "survivors",
  "health",
  "margin",
  "gold_lost",
  "damage",
  "duration",
];
const ABOUT = {
  matrix: "Sets every unit against every unit for the same price, and ranks them. Click a cell to open that fight.",
  sweep: "Follows a figure over a range of one value, or of two.",
  solve: "Finds the stat, count or price at which a figure reaches its target.",
  weights: "Measures what a point of each stat is worth, in win rate and in gold.",
  diff: "Compares an earlier version with the scenario as it stands: what changed, and which outcomes moved by more than noise.",
  zone: "Sets a player of each level against every mob of a MUD zone.",
};
/** @typedef {keyof typeof ABOUT} Kind */
/** @typedef {{ task: Task<Report>, key: string, draft: Draft, body: HTMLElement, drawn: Report | null }} Study */

/** @type {Kind} */
let kind = "matrix";
/** What the user has typed or chosen, by field. @type {Record<string, string>} */
let given = {};
/** @type {Map<Kind, Study>} */
const studies = new Map();
let rules = "";
let [top, results] = [h(".study"), h("div")];

/** @param {string} name @param {string} value */
function give(name, value) {
  given[name] = value;
  drawStudies();
}

/** @param {string} name @param {string} label @param {import("./dom.js").Attributes} attributes */
const text = (name, label, attributes = {}) =>
  labelled(
    label,
    h("input", {
      "data-key": name,
      value: given[name] ?? "",
      oninput: (event) => give(name, event.currentTarget.value),
      ...attributes,
    }),
  );

/** @param {string} name @param {string} label @param {readonly import("./widgets.js").Choice[]} choices */
function choice(name, label, choices, classes = "") {
  const values = choices.map((it) => (typeof it === "string" ? it : it[0]));
  if (!values.includes(given[name] ?? "?")) given[name] = values[0] ?? "";
  return labelled(
    label,
    select(choices, given[name] ?? "", (value) => give(name, value), { "data-key": name, class: classes || null }),
  );
}

const TYPED = "typed";
const NUMBER = { type: "number", step: "any" };
/** @param {string} name */
const number = (name) => (given[name] ? Number(given[name]) : undefined);
/** Commas part names, and the values of one filter, as in `race=orc,undead level=1..3`. @param {string} name */
const terms = (name) =>
  (given[name] ?? "")
    .split(/[;,]?\s+(?=[\w.]+=)|;/)
    .flatMap((part) => (part.includes("=") ? part : part.split(",")))
    .map((term) => term.trim())
    .filter(Boolean);
const fielded = () => [...new Set(state.outline?.cast?.groups.filter((it) => it.count).map((it) => it.name))];
const sideChoice = () =>
  choice("side", "Side", state.outline?.cast?.sides.map((side, index) => [`${index}`, side.name]) ?? []);

/** The fields of one range. Choosing a value suggests a range around it. @param {string} axis */
function range(axis) {
  const [known, isOptional] = [knobs(drawStudies), axis === "y"];
  /** @type {import("./widgets.js").Choice[]} */
  const choices = [...known.map((it) => /** @type {const} */ ([it.path, it.label])), [TYPED, "Another value…"]];
  if (isOptional) choices.unshift(["", "Nothing"]);
  const chooser = choice(axis, isOptional ? "And also vary" : "Vary", choices, "long");
  const knob = known.find((it) => it.path === given[axis]);
  if (knob && given[`${axis}.path`] !== knob.path) {
    Object.assign(given, {
      [`${axis}.path`]: knob.path,
      [`${axis}.low`]: `${knob.low}`,
      [`${axis}.high`]: `${knob.high}`,
    });
  }
  return h(
    ".fields",
    {},
    chooser,
    given[axis] && [
      given[axis] === TYPED && text(`${axis}.path`, "Path", { required: true, placeholder: "field.gap" }),
      text(`${axis}.low`, "From", { ...NUMBER, required: true }),
      text(`${axis}.high`, "To", { ...NUMBER, required: true }),
      kind === "sweep" && text(`${axis}.step`, "Step", { ...NUMBER, placeholder: "auto" }),
    ],
  );
}

/** @param {string} axis */
function vary(axis) {
  const step = kind === "sweep" && given[`${axis}.step`];
  return `${given[`${axis}.path`]}=${given[`${axis}.low`]}..${given[`${axis}.high`]}${step ? `:${step}` : ""}`;
}

function fields() {
  const own = state.outline?.cast?.metrics.map((it) => it.key) ?? [];
  const aim = () => [choice("metric", "Figure", [...new Set([...METRICS, ...own])]), sideChoice()];
  const earlier = async () => give("earlier", (await chooseFile("Choose the earlier version", /\.(toml|w3.)$/i)) ?? "");
  const makers = {
    matrix: () => [
      text("only", "Units", { class: "long", placeholder: "all; or names, or race=orc" }),
      iconButton("undo", "Use the scenario's units", () => give("only", fielded().join(", "))),
      text("against", "Against", { placeholder: "each other" }),
      choice("equal", "Equal in", ["gold", "food", "count"]),
      text("amount", "Amount", { ...NUMBER, min: 0, placeholder: "auto", required: given.equal !== "gold" }),
    ],
    sweep: () => [range("x"), range("y"), aim()],
    solve: () => [
      range("x"),
      aim(),
      text("target", "Target (a rate is a fraction)", { ...NUMBER, placeholder: "0.5" }),
    ],
    weights: () => [
      sideChoice(),
      choice("unit", "Unit", [
        ["", "All"],
        ...(state.outline?.cast?.groups ?? [])
          .filter((it) => it.count && `${it.side}` === given.side)
          .map((it) => /** @type {const} */ ([it.id, it.name])),
      ]),
      text("stats", "Stats", { class: "long", placeholder: "all; or as in hp, armor, weapon.range=50" }),
    ],
    diff: () => [
      labelled("Earlier version", h("output", {}, given.earlier || `${state.work.file}, as last opened or saved`)),
      button("Choose a file", earlier),
    ],
    zone: () => [
      text("mobs", "Mobs", { class: "long", placeholder: "all; or names, or race=rodent" }),
      text("player", "Player", { placeholder: "the scenario's" }),
      text("levels", "Levels", { placeholder: "auto; or 1..10" }),
      aim()[0],
    ],
  };
  return makers[kind]();
}

function asked() {
  const aim = { metric: given.metric, side: given.side };
  const asks = {
    matrix: () => ({ only: terms("only"), against: terms("against"), [given.equal ?? "gold"]: number("amount") }),
    sweep: () => ({ vary: ["x", "y"].filter((axis) => given[axis]).map(vary), ...aim }),
    solve: () => ({ vary: vary("x"), target: number("target"), ...aim }),
    weights: () => ({ side: given.side, unit: given.unit || undefined, stats: given.stats?.match(/[^,\s]+/g) ?? [] }),
    diff: () => ({ after: draft() }),
    zone: () => ({
      mobs: terms("mobs"),
      player: given.player || undefined,
      levels: given.levels || undefined,
      metric: given.metric,
    }),
  };
  const whole = request(/** @type {Ask} */ (/** @type {object} */ ({ [kind]: asks[kind]() })), {
    error: number("error"),
  });
  if (kind !== "diff") return whole;
  const file = given.earlier;
  if (!file) return { ...whole, subject: { ...draft(), text: state.work.saved } };
  return { ...whole, subject: MAPS.test(file) ? { ...draft(), map: file } : { file } };
}

function run() {
  const study = studies.get(kind) ?? {
    task: new Task(drawStudies),
    key: "",
    draft: draft(),
    body: h(".report"),
    drawn: null,
  };
  studies.set(kind, Object.assign(study, { key: fightKey(), draft: draft() }));
  study.task.start("ask", asked());
}

/** Opens a cell as a new scenario, on the definitions that the matrix was played with. @param {Study} study @param {string | undefined} unit @param {string | undefined} against */
async function openFight({ task, draft }, unit, against) {
  const { cells, names } = /** @type {ReportOf<MatrixAnswer>} */ (task.result).answer;
  const cell = cells.find((it) => it.unit === unit && it.against === against);
  if (!cell) return toast("Those two did not fight");
  const sides = [cell.unit, cell.against].map((unit, side) => ({
    name: names[unit],
    army: [{ unit, count: cell.counts[side] }],
  }));
  const name = `${sides.map((side) => side.name).join(" vs ")}`.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-");
  const file = draft.file.replace(/[^/]*$/, `${name}.toml`);
  const cleared = ["sides", "budget", "expect"].map((key) => ({ path: [key], value: null }));
  await adopt({ file, text: draft.text, saved: "", revision: null }, [...cleared, { path: ["sides"], value: sides }]);
  show("odds");
  toast("Opened that fight. Undo returns to your scenario.");
}

/** A heat map of more than 80 rows or columns shows the first and last 40. @template T @param {T[]} all @param {string | null} shown */
const shownAt = (all, shown) => all[Number(shown) < 40 ? Number(shown) : Number(shown) + Math.max(0, all.length - 80)];

/** @param {Study} study @param {MatrixAnswer} ranking */
function fightOpener(study, { units, opponents, names }) {
  study.body.onclick = ({ target }) => {
    const cell = target instanceof Element && target.closest("[data-row]");
    if (!cell) return;
    const [row, column] = [cell.getAttribute("data-row"), cell.getAttribute("data-column")];
    attempt(() => openFight(study, shownAt(units, row)?.id, shownAt(opponents, column)));
  };
  const unit = choice(
    "row",
    "Unit",
    units.map((it) => [it.id, it.name]),
  );
  const others = opponents.filter((id) => id !== given.row);
  const against = choice(
    "column",
    "Opponent",
    others.map((id) => [id, names[id] ?? id]),
  );
  return h(
    ".fields",
    {},
    unit,
    against,
    button("Open this fight", () => openFight(study, given.row, given.column)),
  );
}

export function drawStudies() {
  if (state.view !== "studies") return;
  if (rules !== state.rules?.name) {
    for (const study of studies.values()) study.task.abandon();
    studies.clear();
    [rules, given] = [state.rules?.name ?? "", { only: fielded().join(", ") }];
    if (fielded().length < 3) given.only = "";
    [top, results] = [h(".study"), h("div")];
    byId("studies").replaceChildren(top, results);
  }
  const study = studies.get(kind);
  const report = study?.task.isStale ? null : study?.task.result;
  /** @param {string} chosen */
  const choose = (chosen) => {
    kind = /** @type {Kind} */ (chosen);
    drawStudies();
  };
  render(
    top,
    h(
      ".card",
      {},
      segments("Study", Object.keys(ABOUT), kind, choose),
      h("p.muted", {}, ABOUT[kind]),
      form(
        run,
        h(".fields", { "data-key": kind }, fields()),
        h(
          ".controls",
          {},
          h("button.primary", {}, `Run the ${kind}`),
          text("error", "Precision, ± points", { ...NUMBER, min: 0.001, max: 50, placeholder: "auto" }),
          study?.task.isRunning && progressBar(study.task.progress, () => study.task.stop()),
        ),
      ),
    ),
    problemList(study?.task.problems ?? []),
    study &&
      report && [
        h("h2.verdict", { "aria-label": `${words(kind)} result` }, report.verdict),
        study.key !== fightKey() && h("p.muted", {}, "The scenario or the seed has changed since this was run."),
        kind === "matrix" && fightOpener(study, /** @type {ReportOf<MatrixAnswer>} */ (report).answer),
      ],
  );
  if (study && report && study.drawn !== report) {
    render(study.body, reportBody(report));
    study.drawn = report;
  }
  if (!(study && report)) results.replaceChildren();
  else if (results.firstChild !== study.body) results.replaceChildren(study.body);
  results.className = kind;
}
