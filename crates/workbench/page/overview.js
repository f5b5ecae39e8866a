// The first screen of a map: what it holds, what is left out, and the studies that suit it.

/** @import { Overview, Report } from "./shapes.js" */
/** @import { Kind } from "./studies/desk.js" */
import { Task } from "./api.js";
import { byId, h, render } from "./dom.js";
import { reportPart } from "./report.js";
import { draft, isRead, show, state } from "./state.js";
import { mapButton } from "./studies/apply.js";
import { desk, studyOf } from "./studies/desk.js";
import { finding, progress, run } from "./studies/screen.js";
import { attempt, button, figure, fold, problemList } from "./widgets.js";

/** Each study's heading, and the first words of the charts, tables and notes that it shows here. */
const PARTS = {
  prices: { title: "Prices against worth", shown: ["Worth", "Best armies", "Factions"] },
  waves: { title: "The waves", shown: ["The gold that holds", "Waves", "Creeps walk", "Towers that stand out"] },
};

/** @type {Task<Overview>} */
const task = new Task(drawOverview);
let [asked, opened] = ["", 0];
/** The elements of each report's part, which are drawn once. @type {WeakMap<Report, HTMLElement>} */
const drawn = new WeakMap();
const [top, prices, waves] = [h(".study"), section("prices"), section("waves")];

/** @param {keyof typeof PARTS} kind */
function section(kind) {
  const [head, body] = [h(".study"), h("div")];
  return { kind, head, body, element: h("section.study", { "aria-label": PARTS[kind].title }, head, body) };
}

/** @param {Kind} kind */
function turnTo(kind) {
  desk().kind = kind;
  show("studies");
}

/** @param {ReturnType<typeof section>} section */
function drawStudy({ kind, head, body }) {
  const study = studyOf(kind);
  const { report, task } = study;
  render(
    head,
    h(
      ".heading",
      {},
      h("h2", {}, PARTS[kind].title),
      progress(study) || button(report ? "Run again" : `Run the ${kind}`, () => run(kind)),
      button(report ? "Full report and options" : "Options", () => turnTo(kind)),
      kind === "prices" && report && !task.isRunning && button("Balance them", () => turnTo("balance")),
    ),
    finding(kind),
  );
  if (!report) return body.replaceChildren();
  const part = drawn.get(report) ?? reportPart(report, PARTS[kind].shown);
  drawn.set(report, part);
  if (body.firstChild !== part) body.replaceChildren(part);
}

/** @param {string[]} lines */
const list = (lines) =>
  h(
    "ul.lines",
    {},
    lines.map((line) => h("li", {}, line)),
  );

/** @param {string} plural */
const singular = (plural) => plural.replace(/ies$/, "y").replace(/(?<=o)es$|s$/, "");

/** @param {Overview} overview */
function contents({ data, holds, unsimulated, changes }) {
  const count = (/** @type {Overview["holds"][number]} */ it) =>
    h("li", {}, h("strong", {}, figure(it.count)), h("span", {}, it.count === 1 ? singular(it.what) : it.what));
  const [first, rest] = [unsimulated.slice(0, 5), unsimulated.slice(5)];
  return [
    h(
      "section.card",
      { "aria-label": "What it holds" },
      h("h2", {}, data.replace(/^map /, "").replace(/ on game tables.*/, "")),
      h("p.muted", {}, holds.length ? "It makes or changes:" : "It changes none of the game's objects."),
      h("ul.counts", {}, holds.map(count)),
      h("p.basis", {}, data),
    ),
    h(
      "section.card",
      { "aria-label": "Not simulated" },
      h("h3", {}, "Not simulated"),
      problemList(state.outline?.warnings ?? [], "warning"),
      h(
        "p.muted",
        {},
        `The map's triggers are never run.${first.length ? "" : " Its units have nothing else that is left out."}`,
      ),
      list(first),
      rest.length > 0 && fold(`${rest.length} more`, list(rest)),
    ),
    changes.length > 0 &&
      h(
        "section.card",
        { "aria-label": "Your changes" },
        h("h3", {}, "What this scenario changes in the map"),
        list(changes),
        h(".fields", {}, mapButton()),
      ),
  ];
}

export function drawOverview() {
  if (state.view !== "overview") return;
  if (opened !== state.opened) [opened, task.result, task.problems] = [state.opened, null, []];
  const key = JSON.stringify([state.opened, draft()]);
  if (key !== asked && isRead()) {
    asked = key;
    return void task.start("overview", draft());
  }
  const overview = task.result;
  const waiting = !overview && !task.problems.length && h("p.muted", {}, "Reading the map…");
  render(top, problemList(task.problems), waiting, overview && contents(overview));
  const studies = overview?.is_tower_defence ? [waves, prices] : [prices];
  const elements = [top, ...(overview ? studies.map((it) => it.element) : [])];
  const screen = byId("overview");
  if (elements.length !== screen.children.length || elements.some((it, index) => screen.children[index] !== it))
    screen.replaceChildren(...elements);
  if (!overview) return;
  studies.forEach(drawStudy);
  if (!desk().hasBegun) {
    desk().hasBegun = true;
    attempt(() => run(overview.is_tower_defence ? "waves" : "prices"));
  }
}
