// Who did what in the whole battle: a row for each group, which opens on its units.

/** @import { Deeds } from "../shapes.js" */
/** @import { FightOf } from "../types.js" */
import { h, render } from "../dom.js";
import { button, figure, team } from "../widgets.js";

/** @typedef {"damage_dealt" | "damage_taken" | "kills" | "healing"} Column */

/** @type {Record<Column, string>} */
const COLUMNS = { damage_dealt: "Damage dealt", damage_taken: "Damage taken", kills: "Kills", healing: "Healing" };

/** @param {FightOf} told @param {((name: string) => void) | undefined} follow */
export function summary({ cast, outcome, replay, log }, follow) {
  // The deeds of a replay that stops early are not the whole battle's.
  const deeds = log.at(-1)?.kind === "cut" ? [] : (replay?.deeds ?? []);
  const groups = cast.groups.map((group, index) => {
    const units = deeds.filter((it) => it.group === index);
    const sum = (/** @type {Column} */ key) => units.reduce((sum, it) => sum + it[key], 0);
    const { survivors = 0, damage_dealt = 0, kills = 0 } = outcome.groups[index] ?? {};
    return {
      ...group,
      units,
      survivors,
      damage_dealt,
      kills,
      damage_taken: sum("damage_taken"),
      healing: sum("healing"),
    };
  });
  const shown = groups.filter((it) => it.count || it.units.length || it.damage_dealt).sort((a, b) => a.side - b.side);
  const most = (/** @type {Column} */ key) => shown.reduce((most, it) => Math.max(most, it[key]), 0);
  const columns = /** @type {Column[]} */ (Object.keys(COLUMNS)).filter((key) => key === "kills" || most(key) > 0);
  /** @type {Set<object>} */
  const opened = new Set();
  const body = h("tbody");

  /** @param {Record<Column, number>} row */
  const cells = (row) =>
    columns.map((key) =>
      h("td.number.share", { "--share": row[key] / (most(key) || 1) }, figure(Math.round(row[key]))),
    );
  /** @param {Deeds} unit */
  const name = (unit) =>
    follow ? button(unit.name, () => follow(unit.name), { title: "Shows only its lines" }) : unit.name;
  /** @param {(typeof groups)[number]} group */
  function rows(group) {
    const [only, second] = group.units;
    const toggle = () => {
      if (!opened.delete(group)) opened.add(group);
      draw();
    };
    const title = second
      ? button(group.name, toggle, { "aria-expanded": opened.has(group) })
      : only
        ? name(only)
        : group.name;
    const left = group.count ? `${group.survivors} of ${group.count}` : `${group.units.length || "some"} joined`;
    const units = opened.has(group) ? group.units.toSorted((a, b) => b.damage_dealt - a.damage_dealt) : [];
    const colour = { class: team(group.side) };
    return [
      h(
        "tr",
        colour,
        h("th.chip", { scope: "row", title: cast.sides[group.side]?.name }, title),
        h("td.number", {}, left),
        cells(group),
      ),
      ...units.map((unit) => h("tr.one", colour, h("th", { scope: "row" }, name(unit)), h("td"), cells(unit))),
    ];
  }
  const draw = () => render(body, shown.flatMap(rows));
  draw();
  const heads = ["Left", ...columns.map((key) => COLUMNS[key])].map((it) => h("th.number", {}, it));
  return h(
    ".card.summary",
    {},
    h("table", { "aria-label": "Summary" }, h("thead", {}, h("tr", {}, h("th", {}, "The whole battle"), heads)), body),
  );
}
