// What the round is waiting for, and who plays and rolls for each side.

/** @import { View } from "../shapes.js" */
/** @import { Deed } from "./session.js" */
import { h } from "../dom.js";
import { button, form, percent, question, segments, select, team } from "../widgets.js";
import { act, decide, selectUnit, table } from "./session.js";

const PRIMARY = { class: "primary" };
const NEXT = /** @type {const} */ ({ do: "next" });
const NAMES = new Intl.ListFormat("en");

/** @param {NonNullable<View["die"]>} die @param {View} view */
function diePrompt(die, view) {
  const roll = () => {
    const box = /** @type {HTMLInputElement} */ (document.getElementById("die"));
    const face = box.valueAsNumber;
    box.value = "";
    return act({ do: "die", face });
  };
  const box = { id: "die", type: "number", min: 1, max: die.sides, required: true, "aria-label": "The die's face" };
  return form(
    roll,
    h("p", {}, h("strong", {}, `${view.sides[die.side]?.name} rolls a d${die.sides}`), ` for ${die.purpose}.`),
    h(
      ".actions",
      {},
      h("input.seed", box),
      h("button.primary", {}, "Enter"),
      button("Roll it for me", () => decide({ do: "die" })),
    ),
    view.earlier_face !== null &&
      h(
        ".actions",
        {},
        h("span.muted", {}, `You typed ${view.earlier_face} for this die before.`),
        button("Use my earlier dice", () => decide({ do: "dice_as_before" }), {
          title: "Gives this die, and each that follows, the face that you typed before you went back",
        }),
      ),
  );
}

/** No unit goes without an attack unless the user says so. @param {View} view @returns {Promise<Deed[]>} */
async function resolve({ units }) {
  const names = units.filter((unit) => unit.needs_orders).map((unit) => unit.name);
  if (!names.length) return [NEXT];
  const who = names.length > 6 ? `${names.length} units` : NAMES.format(names);
  const text = `${who} could attack, and ${names.length > 1 ? "have" : "has"} been given no orders.`;
  const answers = {
    "Go back": [],
    "Use the commander's orders": [{ do: "commander" }, NEXT],
    "Make no attack": [NEXT],
  };
  const answer = await question("Resolve without orders?", text, Object.keys(answers));
  return answer ? Reflect.get(answers, answer) : [];
}

/** Asks before an action passes over the move that is marked on the map. @param {Deed} action */
function overPlan(action) {
  return decide(async ({ turn, units }) => {
    if (!table.step || turn !== table.selected) return [action];
    const text = `The move that is marked for ${units[turn ?? -1]?.name} has not been made.`;
    return (await question("Drop this move?", text, ["Go back", "Drop it"])) === "Drop it" ? [action] : [];
  });
}

/** @param {View} view */
function due(view) {
  const { phase, round, turn, units, sides, die, log } = view;
  if (die) return diePrompt(die, view);
  if (typeof phase !== "string") {
    const { victory, draw = "" } = phase.over;
    const verdict = victory === undefined ? `A draw: ${draw.replaceAll("_", " ")}.` : `${sides[victory]?.name} won.`;
    const last = log.at(-1);
    return [h("p.verdict", {}, verdict), last?.kind === "end" && h("p.muted", {}, `${last.text}.`)];
  }
  const mover = units[turn ?? -1];
  const waiting = units.flatMap((unit, index) =>
    unit.needs_orders ? button(unit.name, () => selectUnit(index), { class: `chip ${team(unit.side)}` }) : [],
  );
  /** @param {string} until */
  const delegate = (until) =>
    overPlan({ do: "commander", until, ...(mover && until !== "round" && { side: mover.side }) });
  const help = [
    mover && button("This move", () => delegate("turn")),
    phase !== "initiative" && button(mover ? "This side" : "The orders", () => delegate("phase")),
    button("The round", () => delegate("round")),
  ];
  return [
    mover && h("p", {}, `${sides[mover.side]?.name} to move `, h("strong", {}, mover.name), "."),
    phase === "orders" &&
      h("p", {}, waiting.length ? ["Without orders: ", waiting] : "Every unit that can attack has its orders."),
    h(
      ".actions",
      {},
      phase === "initiative" && button(`Start round ${round + 1}`, () => decide(NEXT), PRIMARY),
      phase === "orders" && button("Resolve combat", () => decide(resolve), waiting.length ? {} : PRIMARY),
      mover && button("The rest hold", () => overPlan(NEXT), { title: "The rest of this side stays where it is" }),
      mover &&
        !units.some((unit) => unit.has_moved) &&
        button("Overrule initiative", () => decide({ do: "first", side: 1 - view.first })),
    ),
    h(
      ".actions",
      { role: "group", "aria-label": "The commander plays" },
      h("span.muted", {}, "The commander plays"),
      help,
    ),
  ];
}

/** @param {View} view */
export function roundPanel(view) {
  const { round, phase } = view;
  const isOn = typeof phase === "string" && phase !== "initiative";
  const title = round === 0 ? "Before the battle" : isOn ? `Round ${round}: ${phase}` : `After round ${round}`;
  return h("section.card", { "aria-label": "Round", "data-key": "round" }, h("h2", {}, title), due(view));
}

/** Its objective, its withdrawal and its reinforcements. @param {View} view @param {number} side */
function aims({ objective, sides, units }, side) {
  const { lost = 0, withdraw_at = null } = sides[side] ?? {};
  const awaited = units.filter((unit) => unit.side === side && unit.status === "awaited");
  const arrivals = [...new Set(awaited.map((unit) => unit.arrives))].map((round) => {
    const count = awaited.filter((unit) => unit.arrives === round).length;
    return `${count} ${count > 1 ? "units arrive" : "unit arrives"} ${round ? `in round ${round}` : "next round"}.`;
  });
  const sentences = [
    objective?.side === side && `Must hold the outlined ground until round ${objective.until} ends.`,
    withdraw_at !== null && `Has lost ${percent(lost)}, and withdraws past ${percent(withdraw_at)}.`,
    ...arrivals,
  ].filter(Boolean);
  return sentences.length > 0 && h("p.muted", {}, sentences.join(" "));
}

/** Who plays each side, and who rolls for it. @param {View} view @param {string[]} tactics */
export function sidesPanel(view, tactics) {
  const rows = view.sides.map(({ name, tactics: own, typed_dice }, side) =>
    h(
      ".seat",
      { class: team(side), role: "group", "aria-label": name },
      h("strong", {}, name),
      select(
        [["", "You play"], ...tactics],
        own ?? "",
        (tactics) => act({ do: "control", side, tactics: tactics || null }),
        { "aria-label": "Played by" },
      ),
      segments(
        "Dice",
        [
          ["rolled", "Auto"],
          ["typed", "Real dice"],
        ],
        typed_dice ? "typed" : "rolled",
        (choice) => act({ do: "dice", side, typed: choice === "typed" }),
      ),
      aims(view, side),
    ),
  );
  return h("section.card", { "aria-label": "Players", "data-key": "players" }, rows);
}
