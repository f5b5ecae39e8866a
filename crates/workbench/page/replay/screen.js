// Choosing a battle to watch.

/** @import { Notable } from "../shapes.js" */
/** @import { FightOf, ReportOf } from "../types.js" */
import { Task } from "../api.js";
import { byId, h, render } from "../dom.js";
import { firstWins } from "../odds.js";
import { draft, fightKey, isPlayable, isRead, mistakes, request, state } from "../state.js";
import { button, empty, figure, labelled, problemList, progressBar, team } from "../widgets.js";
import { Player } from "./player.js";

/** @type {[kind: "typical" | "closest" | "upset", label: string][]} */
const KINDS = [
  ["typical", "Typical"],
  ["closest", "Closest"],
  ["upset", "Biggest upset"],
];

/** @type {Task<Notable>} */
const search = new Task(draw);
/** @type {Task<ReportOf<FightOf>>} */
const fight = new Task(draw);
const [top, holder] = [h(".choice"), h(".holder")];
byId("replay").append(top, holder);

/** @type {Player | null} */
let player = null;
/** @type {(typeof KINDS)[number][0] | null} */
let kind = "typical";
let [battle, asked, theme] = [0, "", ""];

/** @param {number} number @param {typeof kind} chosen */
async function watch(number, chosen) {
  [battle, kind] = [number, chosen];
  player?.pause();
  const report = await fight.start("ask", request({ fight: { battle } }));
  if (!report) return;
  player = new Player(report.answer);
  holder.replaceChildren(player.element);
  if (state.view === "replay" && !matchMedia("(prefers-reduced-motion: reduce)").matches) player.play();
}

async function find() {
  fight.abandon();
  const notable = await search.start("notable", { subject: draft(), seed: state.seed, also: firstWins() });
  if (!notable) return;
  if (kind && notable[kind] === null) kind = "typical";
  await watch(kind ? (notable[kind] ?? 0) : battle, kind);
}

export function drawReplay() {
  if (state.view !== "replay") return player?.pause();
  if (asked !== fightKey() && isRead()) {
    asked = fightKey();
    player?.pause();
    for (const task of [search, fight]) task.abandon();
    if (isPlayable()) find();
  }
  if (theme !== `${document.documentElement.dataset.theme}`) player?.restyle();
  theme = `${document.documentElement.dataset.theme}`;
  return draw();
}

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => player?.restyle());

function draw() {
  const notable = search.isStale ? null : search.result;
  const choice = (/** @type {(typeof KINDS)[number]} */ [own, label]) => {
    const number = notable?.[own] ?? null;
    const among = `among ${figure(notable?.among ?? 0)} battles`;
    const title = number === null ? `There is none ${among}` : `Battle ${number}, chosen ${among}`;
    return button(label, () => watch(number ?? 0, own), {
      "aria-pressed": own === kind,
      disabled: number === null,
      title,
    });
  };
  const number = h("input.seed", {
    type: "number",
    min: 0,
    required: true,
    value: battle,
    onchange: ({ currentTarget }) => watch(currentTarget.valueAsNumber, null),
  });
  const problems = [...mistakes(), ...(isPlayable() ? [...search.problems, ...fight.problems] : [])];
  const report = fight.isStale ? null : fight.result;
  holder.hidden = !isPlayable() || problems.length > 0;
  holder.classList.toggle("stale", fight.isStale || !isRead() || state.waiting.length > 0);
  render(
    top,
    isPlayable()
      ? h(
          ".controls",
          {},
          h(".segments", { role: "group", "aria-label": "Battle to watch" }, KINDS.map(choice)),
          labelled("Battle", number),
          search.isRunning && search.progress && progressBar(search.progress, () => search.stop()),
          h(
            "p.legend",
            {},
            state.outline?.cast?.sides.map((side, index) => h("span", { class: team(index) }, side.name)),
          ),
        )
      : !problems.length && empty("Nobody to watch yet", h("p", {}, "A battle needs two sides, each with a unit.")),
    problemList(problems),
    !holder.hidden && h("h2.verdict", {}, report?.verdict ?? "Playing the battle…"),
  );
}
