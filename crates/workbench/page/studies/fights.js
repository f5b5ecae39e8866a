// Opening one of an answer's fights as a scenario of its own.

/** @import { Fields, MatrixAnswer, PricesAnswer, Report, WavesAnswer } from "../shapes.js" */
/** @import { Study } from "./desk.js" */
import { h } from "../dom.js";
import { adopt, show } from "../state.js";
import { attempt, button, toast } from "../widgets.js";
import { choice, given } from "./fields.js";

/** On the definitions that the study was played with. @param {Study} study @param {string} title @param {Fields} keys */
async function open({ draft }, title, keys) {
  const name = title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-");
  const file = draft.file.replace(/[^/]*$/, `${name.replace(/^-|-$/g, "").slice(0, 80)}.toml`);
  const cleared = [...Object.keys(keys), "budget", "expect"].map((key) => ({ path: [key], value: null }));
  const filled = Object.entries(keys).filter(([, value]) => Object.keys(value ?? {}).length);
  const edits = filled.map(([key, value]) => ({ path: [key], value }));
  await adopt({ file, text: draft.text, saved: "", revision: null }, [...cleared, ...edits]);
  show("odds");
  toast("Opened that fight. Undo returns to your scenario.");
}

/** A heat map of more than 80 rows or columns shows the first and last 40. @template T @param {T[]} all @param {string | null} shown */
const shownAt = (all, shown) => all[Number(shown) < 40 ? Number(shown) : Number(shown) + Math.max(0, all.length - 80)];

/** @param {Study} study @param {MatrixAnswer} answer */
function ofMatrix(study, { units, opponents, names, cells, sides }) {
  /** With each unit on the side that it was scored on. @param {string | undefined} unit @param {string | undefined} against */
  const openCell = (unit, against) => {
    const cell = cells.find((it) => it.unit === unit && it.against === against);
    if (!cell) return toast("Those two did not fight");
    const pair = [cell.unit, cell.against].map((id, index) => {
      const army = /** @type {Fields[]} */ (sides[id]?.army ?? []).map((it) => ({
        ...it,
        count: cell.counts[index] ?? 1,
      }));
      return { ...sides[id], name: names[id] ?? id, army };
    });
    if (cell.side) pair.reverse();
    return open(study, pair.map((it) => it.name).join(" vs "), { sides: pair });
  };
  study.body.onclick = ({ target }) => {
    const cell = target instanceof Element && target.closest("[data-row]");
    if (!cell) return;
    const [row, column] = [cell.getAttribute("data-row"), cell.getAttribute("data-column")];
    attempt(() => openCell(shownAt(units, row)?.id, shownAt(opponents, column)));
  };
  const named = (/** @type {string} */ id) => /** @type {const} */ ([id, names[id] ?? id]);
  return [
    choice(
      "row",
      "Unit",
      units.map((it) => named(it.id)),
    ),
    choice("column", "Opponent", opponents.filter((id) => id !== given("row")).map(named)),
    button("Open this fight", () => openCell(given("row"), given("column"))),
  ];
}

/** @param {Study} study @param {PricesAnswer} answer */
function ofPrices(study, { best_armies, search }) {
  const all = [...best_armies, ...(search?.factions ?? []), ...(search?.must_picks.map((it) => it.without) ?? [])];
  const armies = new Map(all.map((it) => [it.army, /** @type {Fields} */ (it.side)]));
  const named = (/** @type {string} */ army) => /** @type {const} */ ([army, army]);
  const openPair = () => {
    const sides = ["army", "rival"].map((it) => ({ ...armies.get(given(it)), name: it === "army" ? "Army" : "Rival" }));
    return open(study, "best armies", { sides });
  };
  const first = choice("army", "Army", [...armies.keys()].map(named), "long");
  const rivals = [...armies.keys()].sort((a, b) => Number(a === given("army")) - Number(b === given("army")));
  return (
    armies.size > 0 && [first, choice("rival", "Rival", rivals.map(named), "long"), button("Open this fight", openPair)]
  );
}

/** @param {Study} study @param {WavesAnswer} answer */
function ofWaves(study, { waves }) {
  /** @type {Map<string, Fields>} */
  const fights = new Map();
  for (const { number, cheapest, usual, limit } of waves) {
    for (const defence of [cheapest, usual, limit?.defence]) {
      const towers = defence?.towers.map((it) => `${it.count} ${it.name}`).join(", ");
      if (defence) fights.set(`Wave ${number} against ${towers}`, defence.fight);
    }
  }
  const choices = [...fights.keys()].map((it) => /** @type {const} */ ([it, it]));
  const openChosen = () => open(study, given("assault"), fights.get(given("assault")) ?? {});
  return fights.size > 0 && [choice("assault", "Defence", choices, "long"), button("Open this fight", openChosen)];
}

/** The controls that open an answer's fights, if it has any. @param {Study} study @param {Report} report */
export function fightOpener(study, { answer }) {
  const controls =
    (answer.command === "matrix" && ofMatrix(study, /** @type {MatrixAnswer} */ (answer))) ||
    (answer.command === "prices" && ofPrices(study, /** @type {PricesAnswer} */ (answer))) ||
    (answer.command === "waves" && ofWaves(study, /** @type {WavesAnswer} */ (answer)));
  return controls && h(".fields", { "data-key": "fights" }, controls);
}
