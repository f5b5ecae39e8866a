// The game master's changes: painting the ground, placing units and overriding their state.

/** @import { View } from "../shapes.js" */
/** @import { Pair } from "../types.js" */
import { h, s } from "../dom.js";
import { DIRECTIONS, isSamePlace, TERRAINS } from "../hexmap.js";
import { chooseUnit } from "../setup/roster.js";
import { draft } from "../state.js";
import { button, checkbox, fold, form, labelled, select, team, words } from "../widgets.js";
import { act, askTable, selectUnit, table } from "./session.js";

/** @typedef {{ terrain?: string, height?: number, road?: boolean, water?: string | null }} Brush */

/** @type {Record<string, Record<string, Brush>>} */
const BRUSHES = {
  Terrain: Object.fromEntries(TERRAINS.map((terrain) => [terrain, { terrain }])),
  Height: Object.fromEntries([0, 1, 2, 3, 4, 5].map((height) => [height ? `+${height}` : "flat", { height }])),
  Roads: { road: { road: true }, no_road: { road: false } },
  "Water, on the side of a hex": {
    stream: { water: "stream" },
    river: { water: "river" },
    coast: { water: "coast" },
    no_water: { water: null },
  },
};

/** @type {Brush} */
let brush = BRUSHES.Terrain?.light_woods ?? {};
/** The side that the keyboard puts water on. */
let bank = "south_east";
/** The unit that the next click brings on. @type {{ side: number, unit: string, name: string } | null} */
let recruit = null;

export const isWaterBrush = () => brush.water !== undefined;

/** @param {Pair[]} hexes */
export function paint(hexes, side = bank) {
  return isWaterBrush()
    ? act({ do: "water", hex: hexes[0], side, kind: brush.water })
    : act({ do: "paint", hexes, ...brush });
}

export function paintPanel() {
  const choice = (/** @type {[string, Brush]} */ [name, own]) => {
    const take = () => {
      brush = own;
      table.redraw();
    };
    const element = button(words(name), take, { "aria-pressed": own === brush });
    if (own.terrain)
      element.prepend(
        s(
          "svg.swatch",
          { viewBox: "0 0 2 2" },
          s(`circle.hex.${own.terrain}`, { cx: 1, cy: 1, r: 1, "stroke-width": 0 }),
        ),
      );
    return element;
  };
  /** @param {string} side */
  const setBank = (side) => {
    bank = side;
  };
  return h(
    "section.card",
    { "aria-label": "Brushes", "data-key": "brushes" },
    h("h2", {}, "Paint the ground"),
    h("p.muted", {}, isWaterBrush() ? "Click near the side of a hex." : "Click a hex, or drag across several."),
    Object.entries(BRUSHES).map(([title, group]) => [
      h("h4", {}, title),
      h(".actions", {}, Object.entries(group).map(choice)),
    ]),
    isWaterBrush() && labelled("Side, when using the keyboard", select(DIRECTIONS, bank, setBank)),
  );
}

/** Picks up the unit in a hex, or puts the one in hand there. @param {View} view @param {Pair} at */
export function place(view, at) {
  const occupant = view.units.findIndex((unit) => unit.status === "present" && isSamePlace(unit.at, at));
  const joining = recruit;
  recruit = null;
  if (occupant >= 0) return selectUnit(occupant);
  if (joining) return act({ do: "add", side: joining.side, unit: joining.unit, at });
  return table.selected !== null && act({ do: "override", unit: table.selected, with: { at } });
}

/** @param {number} side @param {string} name */
async function enlist(side, name) {
  // The scenario being edited may be another's, and the battle knows its own units.
  const source = { file: draft().file, text: await askTable({ scenario: {} }) };
  const unit = await chooseUnit(`Add to ${name}`, /** @type {import("../shapes.js").Draft} */ (source));
  recruit = unit && { side, unit: unit.id, name: unit.name };
  await selectUnit(null);
}

/** @param {View} view @param {string[]} formations */
function overrides(view, formations) {
  const unit = view.units[table.selected ?? -1];
  if (!unit) return null;
  /** @param {object} changes */
  const rule = (changes) => act({ do: "override", unit: table.selected, with: changes });
  /** @param {"facing" | "formation" | "morale_state" | "status"} key @param {string[]} choices */
  const word = (key, choices) =>
    labelled(
      words(key),
      select(choices, unit[key], (value) => rule({ [key]: value })),
    );
  /** @param {"strength" | "rages" | "spells"} key */
  const count = (key) =>
    labelled(
      words(key),
      h("input", {
        type: "number",
        min: 0,
        required: true,
        value: unit[key],
        onchange: ({ currentTarget: box }) => box.reportValidity() && rule({ [key]: box.valueAsNumber }),
      }),
    );
  return h(
    "section.card.side",
    { class: team(unit.side), "aria-label": "Override", "data-key": `override ${table.selected}` },
    h("h3", {}, unit.name),
    h(
      ".fields",
      {},
      [
        word("facing", DIRECTIONS),
        word("formation", formations),
        word("morale_state", ["prepared", "normal", "disordered", "routed"]),
        word("status", ["present", "fled", "eliminated"]),
      ],
      [count("strength"), count("rages"), count("spells")],
    ),
    view.round === 0
      ? button("Remove from the army", () => act({ do: "remove", unit: table.selected }))
      : h(
          ".actions",
          {},
          checkbox("Has moved", unit.has_moved, (has_moved) => rule({ has_moved })),
          checkbox("Is charging", unit.is_charging, (is_charging) => rule({ is_charging })),
        ),
  );
}

function houseRule() {
  const apply = () => {
    const [path = "", typed = ""] = ["ruled-path", "ruled-value"].map((id) =>
      /** @type {HTMLInputElement} */ (document.getElementById(id)).value.trim(),
    );
    return act({
      do: "set",
      path,
      value: /^(-?\d+(\.\d+)?|true|false)$/.test(typed) ? JSON.parse(typed.replace(/^(-?)0+\B/, "$1")) : typed,
    });
  };
  const path = labelled(
    "Value to change",
    h("input.long", { id: "ruled-path", required: true, placeholder: "settings.morale_dc" }),
  );
  return fold(
    "Change a stat or a rule",
    form(
      apply,
      h(
        ".fields",
        {},
        path,
        labelled("To", h("input.seed", { id: "ruled-value", required: true })),
        h("button", {}, "Change"),
      ),
    ),
  );
}

/** @param {View} view @param {string[]} formations */
export function unitsPanel(view, formations) {
  const armies = view.sides.map(({ name }, side) => [
    h("h4", {}, name),
    h(
      ".actions",
      {},
      view.units.map(
        (unit, index) =>
          unit.side === side &&
          button(unit.name, () => selectUnit(index), {
            class: `chip ${team(side)} ${unit.status}`,
            "aria-pressed": index === table.selected,
          }),
      ),
      button("Add a unit", () => enlist(side, name), { class: "quiet", "aria-label": `Add a unit to ${name}` }),
    ),
  ]);
  return [
    h(
      "section.card",
      { "aria-label": "Armies", "data-key": "armies" },
      h("h2", {}, "Place and override"),
      h(
        "p.muted",
        {},
        recruit ? `Click the hex for the new ${recruit.name}.` : "Click a unit, then an empty hex to put it there.",
      ),
      armies,
      houseRule(),
    ),
    overrides(view, formations),
  ];
}
