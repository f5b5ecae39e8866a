// Playing a round: what is due, and the selected unit's moves and orders with their odds.

/** @import { AttackOdds, Move, Options, Orders, View } from "../shapes.js" */
/** @import { Pair } from "../types.js" */
import { h } from "../dom.js";
import { condition, DIRECTIONS, isSamePlace } from "../hexmap.js";
import { arithmetic, button, checkbox, form, labelled, percent, segments, select, team, words } from "../widgets.js";
import { act, plan, selectUnit, table } from "./session.js";

const PRIMARY = { class: "primary" };

/** @param {AttackOdds} attack @returns {Orders} */
const ordersFor = ({ mode, target }) =>
  mode === "melee" ? { melee: target } : { ranged: mode === "spell" ? { cast: target } : { shoot: target } };

/** @param {AttackOdds} attack */
function odds({ casualties, disorder, rout, elimination }) {
  const chances = Object.entries({ disordered: disorder, routed: rout, destroyed: elimination }).filter(
    ([, chance]) => chance > 0,
  );
  return [
    `${casualties.mean.toFixed(1)} casualties (${casualties.min} to ${casualties.max})`,
    ...chances.map(([name, chance]) => `${percent(chance)} ${name}`),
  ].join(" · ");
}

/** @param {View} view @param {AttackOdds} attack */
const aim = (view, { mode, target, arc }) =>
  `${words(mode)} on ${view.units[target]?.name}${mode === "melee" && arc !== "front" ? `'s ${arc}` : ""}`;

/** @param {View} view @param {string} title @param {AttackOdds[]} attacks */
function forecast(view, title, attacks) {
  const item = (/** @type {AttackOdds} */ attack) => {
    const name =
      attack.attacker === table.selected
        ? aim(view, attack)
        : `${view.units[attack.attacker]?.name}, by ${attack.mode}`;
    const text = [h("strong", {}, name), h("span.muted", {}, odds(attack))];
    return attack.steps
      ? h("details.attack", {}, h("summary", {}, text), arithmetic(attack.steps))
      : h(".attack", {}, text);
  };
  return attacks.length > 0 && h("section.forecast", { "aria-label": title }, h("h4", {}, title), attacks.map(item));
}

/** Weighs going to a hex, or goes there if it has just been weighed. Returns whether it is a legal stop. @param {Pair} to */
export function chooseStop(to) {
  const moves = table.options?.moves;
  const stop = moves?.stops.find((it) => isSamePlace(it.to, to));
  if (!moves || !stop) return false;
  if (isSamePlace(table.step?.to, to) && table.battle?.view.turn === table.selected) commit();
  else plan({ step: { kind: moves.is_engaged ? "disengage" : "march", to, via: stop.via, facing: stop.facing } });
  return true;
}

/** Aims the selected unit at an enemy. Returns whether it can attack it. @param {number} target */
export function chooseTarget(target) {
  const attack =
    table.battle?.view.phase === "orders" && table.options?.orders?.attacks.find((it) => it.target === target);
  if (attack) plan({ orders: { ...table.orders, ...ordersFor(attack) } });
  return Boolean(attack);
}

const commit = () => act({ do: "move", unit: table.selected, order: table.step ?? { kind: "hold" } });

/** @param {View} view @param {NonNullable<Options["moves"]>} moves @param {import("../shapes.js").UnitView} unit */
function movement(view, moves, unit) {
  const { step, preview } = table;
  const stop = moves.stops.find((it) => isSamePlace(it.to, step?.to));
  /** @param {string} facing */
  const turn = (facing) =>
    plan({ step: /** @type {Move} */ ({ kind: moves.is_engaged ? "reform" : "march", ...step, facing }) });
  /** @param {string} formation */
  const reform = (formation) =>
    plan({ step: /** @type {Move} */ ({ kind: "reform", formation, facing: step?.facing ?? unit.facing }) });
  const verb = !step
    ? "Hold"
    : step.kind === "march"
      ? stop?.is_charge
        ? "Charge"
        : stop
          ? "March"
          : "Turn"
      : words(step.kind);
  const isDue = view.turn === table.selected;
  return [
    h(
      "p.muted",
      {},
      stop
        ? `To [${stop.to.join(", ")}], for ${stop.cost} movement ${stop.cost === 1 ? "point" : "points"}.`
        : "Click a marked hex to see its odds. Diamonds are charges.",
    ),
    h(
      ".fields",
      {},
      labelled("Facing", select(DIRECTIONS, step?.facing ?? unit.facing, turn)),
      labelled(
        "Formation",
        select([...new Set([unit.formation, ...moves.formations])], step?.formation ?? unit.formation, reform),
      ),
    ),
    preview?.maneuver_chance != null &&
      h("p", {}, `The maneuver roll passes ${percent(preview.maneuver_chance)} of the time.`),
    forecast(view, "It could attack", stop?.attacks ?? (step ? [] : moves.attacks)),
    forecast(view, "It could be attacked by", preview?.replies ?? []),
    h(
      ".actions",
      {},
      isDue && button(verb, commit, { ...PRIMARY, disabled: Boolean(table.refusal) }),
      step && button("Cancel", () => plan({ step: null })),
    ),
  ];
}

/** @param {View} view @param {NonNullable<Options["orders"]>} legal */
function ordering(view, legal) {
  const { orders, preview } = table;
  const posture = orders.posture ?? {};
  /** @param {Orders["posture"]} change */
  const adopt = (change) => plan({ orders: { ...orders, posture: { ...posture, ...change } } });
  /** @param {"melee" | "ranged"} key */
  const target = (key) => {
    const attacks = legal.attacks.filter((it) => (it.mode === "melee") === (key === "melee"));
    const choices = attacks.map(
      (it) =>
        /** @type {const} */ ([
          JSON.stringify(ordersFor(it)[key]),
          `${aim(view, it)} (base ${it.casualties.mean.toFixed(1)})`,
        ]),
    );
    const choose = (/** @type {string} */ value) => plan({ orders: { ...orders, [key]: JSON.parse(value) } });
    return (
      attacks.length > 0 &&
      labelled(
        `${words(key)} attack`,
        select([["null", "None"], ...choices], JSON.stringify(orders[key] ?? null), choose, { class: "aim" }),
      )
    );
  };
  /** @param {"expertise" | "power_attack"} key @param {number} most */
  const points = (key, most) =>
    most > 0 &&
    labelled(
      words(key),
      select(
        Array.from({ length: most + 1 }, (_, it) => `${it}`),
        `${posture[key] ?? 0}`,
        (value) => adopt({ [key]: Number(value) }),
      ),
    );
  return [
    h(
      ".fields",
      {},
      [
        target("melee"),
        target("ranged"),
        points("expertise", legal.most_expertise),
        points("power_attack", legal.most_power_attack),
      ],
      legal.can_take_stance && checkbox("Defensive stance", Boolean(posture.stance), (stance) => adopt({ stance })),
      legal.can_rage && checkbox("Rage", Boolean(posture.raging), (raging) => adopt({ raging })),
    ),
    forecast(view, "Its attacks", preview?.attacks ?? []),
    forecast(view, "It could be attacked by", preview?.replies ?? []),
    h(
      ".actions",
      {},
      button("Give these orders", () => act({ do: "order", unit: table.selected, orders: table.orders }), {
        ...PRIMARY,
        disabled: Boolean(table.refusal),
      }),
    ),
  ];
}

/** @param {View} view */
export function unitPanel(view) {
  const [unit, options] = [view.units[table.selected ?? -1], table.options];
  if (!unit) return null;
  const flags = [unit.is_engaged && "engaged", unit.is_charging && "charging", unit.orders && "has orders"];
  return h(
    "section.card.side",
    { class: team(unit.side), "aria-label": "Selected unit", "data-key": "unit" },
    h(
      "h3",
      {},
      unit.name,
      flags.map((flag) => flag && h("span.tag", {}, flag)),
    ),
    h("p", {}, condition(unit)),
    table.refusal && h("p.problem", {}, table.refusal),
    options?.moves
      ? movement(view, options.moves, unit)
      : view.phase === "orders" && options?.orders && ordering(view, options.orders),
  );
}

/** @param {NonNullable<View["die"]>} die @param {View} view */
function diePrompt(die, view) {
  const roll = () => {
    const box = /** @type {HTMLInputElement} */ (document.getElementById("die"));
    const face = box.valueAsNumber;
    box.value = "";
    return act({ do: "die", face });
  };
  return form(
    roll,
    h("p", {}, h("strong", {}, `${view.sides[die.side]?.name} rolls a d${die.sides}`), ` for ${die.purpose}.`),
    h(
      ".actions",
      {},
      h("input.seed", {
        id: "die",
        type: "number",
        min: 1,
        max: die.sides,
        required: true,
        "aria-label": "The die's face",
      }),
      h("button.primary", {}, "Enter"),
      button("Roll it for me", () => act({ do: "die" })),
    ),
  );
}

/** @param {View} view */
function due(view) {
  const { phase, round, turn, units, sides, die } = view;
  const next = () => act({ do: "next" });
  if (die) return diePrompt(die, view);
  if (typeof phase !== "string") {
    const { victory, draw = "" } = phase.over;
    return h(
      "p.verdict",
      {},
      victory === undefined ? `A draw: ${draw.replaceAll("_", " ")}.` : `${sides[victory]?.name} won.`,
    );
  }
  const mover = units[turn ?? -1];
  const waiting = units.flatMap((unit, index) =>
    unit.needs_orders ? button(unit.name, () => selectUnit(index), { class: `chip ${team(unit.side)}` }) : [],
  );
  /** @param {string} until */
  const delegate = (until) => act({ do: "commander", until, ...(mover && until !== "round" && { side: mover.side }) });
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
      phase === "initiative" && button(`Start round ${round + 1}`, next, PRIMARY),
      phase === "orders" && button("Resolve combat", next, waiting.length ? {} : PRIMARY),
      mover && button("The rest hold", next, { title: "The rest of this side stays where it is" }),
      mover &&
        !units.some((unit) => unit.has_moved) &&
        button("Overrule initiative", () => act({ do: "first", side: 1 - view.first })),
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
    ),
  );
  return h("section.card", { "aria-label": "Players", "data-key": "players" }, rows);
}
