// The studies: a form for each kind, and its latest answer.

/** @import { Kind, Study } from "./desk.js" */
import { byId, h, render } from "../dom.js";
import { settle } from "../pending.js";
import { reportBody } from "../report.js";
import { state } from "../state.js";
import { form, problemList, progressBar, segments, words } from "../widgets.js";
import { applyCard } from "./apply.js";
import { desk, redraw, studyOf } from "./desk.js";
import { amount, number } from "./fields.js";
import { fightOpener } from "./fights.js";
import { KINDS } from "./kinds.js";

const [top, results] = [h(".study"), h("div")];

/** Runs a study as its form stands. @param {Kind} kind */
export async function run(kind) {
  await settle();
  const error = number(`${kind}.error`);
  return studyOf(kind).run(kind, { ...KINDS[kind].question(), sampling: error ? { error } : {} });
}

/** @param {Study} study */
export const progress = ({ task }) => task.isRunning && progressBar(task.progress, () => task.stop());

/** A study's verdict or why it has none, and what can be done with it. @param {Kind} kind */
export function finding(kind) {
  const study = studyOf(kind);
  const { report, task, appliedText } = study;
  const why =
    appliedText === state.work.text
      ? "This is from before its changes were applied."
      : "The scenario or the seed has changed since this was run.";
  return [
    problemList(task.problems),
    task.isRunning && task.progress?.so_far && h("p.muted", {}, task.progress.so_far),
    report && h("h2.verdict", { "aria-label": `${words(kind)} result` }, report.verdict),
    report && study.isOutdated && h("p.muted", {}, why),
    report && !task.isRunning && applyCard(study, report),
    report && fightOpener(study, report),
  ];
}

export function drawStudies() {
  if (state.view !== "studies") return;
  if (!top.isConnected) byId("studies").replaceChildren(top, results);
  const { kind } = desk();
  const study = studyOf(kind);
  /** @param {string} chosen */
  const choose = (chosen) => {
    desk().kind = /** @type {Kind} */ (chosen);
    redraw();
  };
  render(
    top,
    h(
      ".card",
      { "data-key": state.opened },
      segments("Study", Object.keys(KINDS), kind, choose),
      h("p.muted", {}, KINDS[kind].about),
      form(
        () => run(kind),
        h(".fields", { "data-key": kind }, ...KINDS[kind].fields()),
        h(
          ".controls",
          {},
          h("button.primary", {}, `Run the ${kind}`),
          amount(`${kind}.error`, "Precision, ± points", "auto", { min: 0.001, max: 50 }),
          progress(study),
        ),
      ),
    ),
    finding(kind),
  );
  const { report, body } = study;
  if (report && study.drawn !== report) render(body, reportBody(report));
  study.drawn = report;
  if (!report) results.replaceChildren();
  else if (results.firstChild !== body) results.replaceChildren(body);
  results.className = kind;
}
