// The odds, which follow each edit.

/** @import { Report, SimAnswer } from "./shapes.js" */
/** @import { ReportOf } from "./types.js" */
import { Task } from "./api.js";
import { byId, h, render } from "./dom.js";
import { reportBody } from "./report.js";
import { changed, fightKey, isPlayable, isRead, mistakes, request, state, written } from "./state.js";
import { button, empty, figure, labelled, problemList, progressBar, select, team } from "./widgets.js";

/** @type {Record<string, [label: string, sampling: object]>} */
const PRECISIONS = {
  rough: ["± 2 points", { error: 2 }],
  usual: ["± 0.5 points", {}],
  fine: ["± 0.1 points", { error: 0.1 }],
  exact: ["Exact", { exact: true }],
};

/** @type {Task<ReportOf<SimAnswer>>} */
const task = new Task(draw);
let precision = "usual";
let [asked, opened] = ["", 0];
/** @type {Report | null} */
let drawn = null;

/** The first battle that each side is known to have won. */
export const firstWins = () =>
  task.isStale ? [] : (task.result?.answer.sides.flatMap((side) => side.example ?? []) ?? []);

/** Other screens need the cores more, so odds are played only while they can be seen. */
export function drawOdds() {
  const isSeen = state.view === "odds" || state.view === "setup";
  const key = fightKey() + precision;
  if (opened !== state.opened) [opened, task.result] = [state.opened, null];
  if (key !== asked || (task.isRunning && !isSeen)) {
    task.abandon();
    asked = isSeen ? key : "";
    // Typing that the server has yet to read would be played under the old key.
    if (!isRead()) asked = "";
    else if (isSeen && isPlayable())
      task.start("ask", request({ sim: { strength: true } }, PRECISIONS[precision]?.[1]));
  }
  draw();
}

/** @param {ReportOf<SimAnswer>} report */
function rates({ answer, rates, verdict }) {
  const sides = answer.sides.map((side, index) =>
    h(".rate", { class: team(index) }, h("span.name", {}, side.name), h("strong", {}, rates[index])),
  );
  const shares = answer.sides.map((side, index) => h("span", { class: team(index), "--share": side.win_rate }));
  shares.splice(-1, 0, h("span.neutral", { "--share": answer.draw_rate, title: "Draws" }));
  return [
    h(".rates", {}, sides),
    h(".shares", { "aria-hidden": true }, shares),
    h("p.verdict", { "aria-live": task.isRunning ? "off" : "polite" }, verdict),
  ];
}

function controls() {
  const seed = h("input.seed", {
    type: "number",
    min: 0,
    max: Number.MAX_SAFE_INTEGER,
    required: true,
    value: state.seed,
    onchange: ({ currentTarget }) => {
      state.seed = currentTarget.valueAsNumber;
      changed();
    },
  });
  /** @param {string} choice */
  const choose = (choice) => {
    precision = choice;
    changed();
  };
  const again = () => {
    asked = "";
    changed();
  };
  const answer = task.isStale ? null : task.result?.answer;
  const choices = Object.entries(PRECISIONS).map(([name, [label]]) => /** @type {const} */ ([name, label]));
  return h(
    ".controls",
    {},
    labelled("Precision", select(choices, precision, choose)),
    labelled("Seed", seed),
    task.isRunning
      ? progressBar(task.progress, () => task.stop())
      : h(
          ".progress",
          {},
          answer && answer.battles > 0 && h("span", {}, `${figure(answer.battles)} battles`),
          isPlayable() && button("Play again", again),
        ),
  );
}

function draw() {
  const problems = mistakes().length || !isPlayable() ? mistakes() : task.problems;
  const report = isPlayable() || problems.length ? task.result : null;
  const sideless = !isPlayable() && !problems.length && state.outline;
  for (const id of ["headline", "odds"]) {
    byId(id).classList.toggle("stale", task.isStale || !isRead() || state.waiting.length > 0);
    byId(id).setAttribute("aria-busy", String(task.isRunning));
  }
  render(
    byId("headline"),
    problemList(problems),
    sideless &&
      empty(
        "Nobody to fight yet",
        h(
          "p",
          {},
          written("sides")
            ? "Add a unit to each side."
            : "This file only defines units. Add two sides, or rank its units under Studies.",
        ),
      ),
    h(".card", { hidden: Boolean(sideless) }, h(".result", {}, report && rates(report)), controls()),
  );
  if (report !== drawn) render(byId("odds"), report && reportBody(report));
  drawn = report;
}
