// Unit record sheets, for paper.

import { isTable, valueAt } from "../document.js";
/** @import { Json, RecordSheet } from "../shapes.js" */
import { byId, h } from "../dom.js";
import { team, words } from "../widgets.js";
import { askTable, table } from "./session.js";

/** @type {Record<string, string>} */
const STATES = { full: "Full", three_quarters: "¾", half: "½", quarter: "¼" };

/** @param {number} bonus */
const signed = (bonus) => (bonus < 0 ? `−${-bonus}` : `+${bonus}`);

/** @param {Json | undefined} value @returns {string} */
const plain = (value) =>
  isTable(value)
    ? Object.entries(value)
        .map(([key, it]) => `${words(key).toLowerCase()} ${plain(it)}`)
        .join(", ")
    : `${value}`.replaceAll("_", " ");

/** @param {string} classes @param {[string, Json | undefined][]} facts */
function list(classes, facts) {
  const present = facts.filter(([, value]) => value != null && value !== "" && value !== false && value !== "none");
  return h(
    `dl.${classes}`,
    {},
    present.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, plain(value)))),
  );
}

/** A box for each point of strength, with those already lost crossed off. @param {RecordSheet} unit */
function track({ strength_track, size, strength }) {
  const box = (/** @type {string} */ state) => (/** @type {string} */ own, /** @type {number} */ lost) =>
    own === state && h("span", { class: size - lost > strength && "lost" }, size - lost);
  return [...new Set(strength_track)].map((state) =>
    h(".boxes", {}, h("b", {}, STATES[state]), h("div", {}, strength_track.map(box(state)))),
  );
}

/** What to add for as long as the unit stays where it stands. @param {RecordSheet["cover"]} cover */
function ground({ terrain, ...bonuses }) {
  const parts = Object.entries(bonuses).flatMap(([key, bonus]) => (bonus ? `${signed(bonus)} ${plain(key)}` : []));
  return parts.length > 0 && ` Its present hex (${plain(terrain)}) adds ${parts.join(", ")}.`;
}

/** @param {RecordSheet} unit */
function sheet(unit) {
  const { fields, derived, cover } = unit;
  const ranges = unit.missile_attack.flatMap((bonus, hexes) =>
    bonus === null ? [] : `${hexes + 1}: ${signed(bonus - cover.missile_attack)}`,
  );
  const uses = (/** @type {number} */ count) => "☐ ".repeat(Math.min(count, 30));
  const range = valueAt(fields, ["spell", "range"]);
  const rank = fields.hit_dice ? `${fields.hit_dice} hit dice` : `level ${fields.level} ${fields.class}`;
  const kind = [rank, unit.mounted && "mounted", unit.flies && "flies"].filter(Boolean).join(", ");
  return h(
    "article.sheet",
    { class: team(unit.side) },
    h("header", {}, h("h2", {}, unit.name), h("span", {}, `${table.battle?.view.sides[unit.side]?.name} · ${kind}`)),
    list("totals", [
      ["Melee", signed(unit.melee_attack)],
      ["Melee defense", unit.melee_defense - cover.melee_defense],
      ["Missile defense", unit.missile_defense - cover.missile_defense],
      ["Morale", signed(unit.morale - cover.morale)],
      ["Maneuver", `${unit.maneuver_needs}+`],
      ["Magic save", signed(Number(derived.magic_save))],
      ["Move", derived.movement_points],
    ]),
    h("p.ground", {}, "The totals are for open ground, in the formation and state shown.", ground(cover)),
    list("kit", [
      ["Formation", unit.formation],
      ["Weapon", fields.weapon],
      ["Armor", fields.armor],
      ["Shield", fields.shield],
      ["Missile", fields.missile],
      ["At hexes", ranges.join(", ")],
      [
        "Spell",
        unit.spell_attack === null ? null : `${signed(unit.spell_attack)}, range ${range} ${uses(unit.spells)}`,
      ],
      ["Defense against the first blow each round", unit.first_melee_defense ? signed(unit.first_melee_defense) : null],
      [
        "Defense against the first shot each round",
        unit.first_missile_defense ? signed(unit.first_missile_defense) : null,
      ],
      ["Arrives in round", unit.arrives],
      ["Rages", uses(unit.rages)],
      ["Feats", unit.feats.join(", ")],
    ]),
    h("h3", {}, "Melee against each formation"),
    list(
      "match-ups",
      Object.entries({ ...unit.match_ups, polearm_phalanx: unit.against_polearm_phalanx }).map(([name, bonus]) => [
        words(name),
        signed(bonus),
      ]),
    ),
    h("h3", {}, "Strength"),
    track(unit),
    h(
      "p",
      {},
      ["prepared", "normal", "disordered", "routed"].map((it) =>
        h("span", {}, `${it === unit.morale_state ? "☒" : "☐"} ${words(it)}`),
      ),
    ),
  );
}

export async function printSheets() {
  /** @type {RecordSheet[]} */
  const sheets = await askTable({ query: "sheets" });
  byId("sheets").replaceChildren(...sheets.map(sheet));
  addEventListener("afterprint", () => byId("sheets").replaceChildren(), { once: true });
  print();
}
