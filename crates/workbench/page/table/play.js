// The selected unit's moves and orders with their odds.

/** @import { AttackOdds, Direction, Move, Options, Orders, View } from "../shapes.js" */
/** @import { Pair } from "../types.js" */
import { h } from "../dom.js";
import { condition, DIRECTIONS, isSamePlace } from "../hexmap.js";
import { arithmetic, button, checkbox, labelled, percent, select, team, words } from "../widgets.js";
import { decide, dueUnit, isUsers, plan, reorder, selectUnit, shownOrders, table } from "./session.js";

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
  else {
    const kind = moves.is_engaged ? "disengage" : "march";
    plan({ step: { kind, to, via: stop.via, facing: table.facing ?? stop.facing } });
  }
  return true;
}

/** Aims the selected unit at an enemy. Returns whether it can attack it. @param {number} target */
export function chooseTarget(target) {
  const isOrdering = table.battle?.view.phase === "orders" && isUsers();
  const attack = isOrdering && table.options?.orders?.attacks.find((it) => it.target === target);
  if (attack) reorder((orders) => ({ ...orders, ...ordersFor(attack) }));
  return Boolean(attack);
}

const commit = () => decide(async () => [{ do: "move", unit: table.selected, order: table.step ?? { kind: "hold" } }]);

/** Without what only served an attack that they no longer have. @param {Orders} orders @returns {Orders} */
function pruned({ melee = null, ranged = null, posture = {} }) {
  const unused = melee === null && { power_attack: 0, raging: false, ...(ranged?.shoot == null && { expertise: 0 }) };
  return { melee, ranged, posture: { ...posture, ...unused } };
}

/** @param {View} view @param {NonNullable<Options["moves"]>} moves @param {import("../shapes.js").UnitView} unit */
function movement(view, moves, unit) {
  const { step, preview } = table;
  const stop = moves.stops.find((it) => isSamePlace(it.to, step?.to));
  /** @param {string} facing */
  const turn = (facing) =>
    plan({
      step: /** @type {Move} */ ({ kind: moves.is_engaged ? "reform" : "march", ...step, facing }),
      facing: /** @type {Direction} */ (facing),
    });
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
    forecast(view, "It could attack", preview?.possible ?? []),
    stop?.is_engaged && preview?.possible.length === 0 && h("p", {}, "Facing that way, it could attack nobody."),
    forecast(view, "It could be attacked by", preview?.replies ?? []),
    h(
      ".actions",
      {},
      isDue && button(verb, commit, { ...PRIMARY, disabled: Boolean(table.refusal) }),
      step && button("Cancel", () => plan({ step: null, facing: null })),
    ),
  ];
}

/** Each change is given at once. @param {View} view @param {NonNullable<Options["orders"]>} legal @param {boolean} isGiven */
function ordering(view, legal, isGiven) {
  const [orders, preview] = [shownOrders(), table.preview];
  const posture = orders.posture ?? {};
  /** @param {Orders["posture"]} change */
  const adopt = (change) => reorder((orders) => ({ ...orders, posture: { ...orders.posture, ...change } }));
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
    const choose = (/** @type {string} */ value) =>
      reorder((orders) => pruned({ ...orders, [key]: JSON.parse(value) }));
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
  const give = () => decide(async () => [{ do: "order", unit: table.selected, orders: shownOrders() }]);
  return [
    h(
      "p.muted",
      {},
      isGiven
        ? "It has these orders. A change takes effect at once."
        : "The commander suggests these. They are not given yet.",
    ),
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
      (!isGiven || view.units.some((unit) => unit.needs_orders)) &&
        button(isGiven ? "Next unit" : "Give these orders", isGiven ? () => selectUnit(dueUnit(view)) : give, PRIMARY),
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
    options?.moves && movement(view, options.moves, unit),
    view.phase === "orders" &&
      options?.orders &&
      (isUsers()
        ? ordering(view, options.orders, Boolean(unit.orders))
        : h("p.muted", {}, "Its orders are secret until combat.")),
  );
}
