// Searching the units that a scenario could field.

/** @import { Draft, RosterEntry } from "../shapes.js" */
import { call } from "../api.js";
import { h, render } from "../dom.js";
import { dialog, form } from "../widgets.js";

const MOST_SHOWN = 80;
/** @type {Record<string, string>} */
const ORIGINS = { scenario: "this scenario", map: "your files", other: "not trainable" };

/** @param {RosterEntry} unit */
function summary({ facts: { race, kind, class: calling, level, gold, cost, life, max_hp, damage, hero } }) {
  const [price, health] = [gold || cost, life || max_hp];
  const rank = hero ? "hero" : level && `level ${level}`;
  const parts = [
    race || kind || calling,
    rank,
    price && `${price} gold`,
    health && `${health} HP`,
    damage && `${damage} damage`,
  ];
  return parts.filter(Boolean).join(" · ");
}

/** Names that start with the query come first, and then the user's own units. @param {RosterEntry[]} roster @param {string} query */
function search(roster, query) {
  const wanted = query.toLowerCase().split(/\s+/).filter(Boolean);
  /** @param {RosterEntry} unit */
  const matches = (unit) => {
    const text = `${unit.name} ${unit.id} ${summary(unit)} ${ORIGINS[unit.origin] ?? ""}`.toLowerCase();
    return wanted.every((word) => ` ${text}`.includes(` ${word}`) || (word.length > 3 && text.includes(word)));
  };
  /** @param {RosterEntry} unit */
  const rank = (unit) =>
    (unit.name.toLowerCase().startsWith(wanted.join(" ")) ? 0 : 4) +
    ["scenario", "map", "stock", "other"].indexOf(unit.origin);
  return roster.filter(matches).sort((a, b) => rank(a) - rank(b));
}

/** Resolves to the unit that the user chooses. @param {string} title @param {Draft} draft */
export async function chooseUnit(title, draft) {
  /** @type {RosterEntry[]} */
  const roster = await call("roster", draft);
  return dialog(title, (/** @type {(unit: RosterEntry) => void} */ close) => {
    const list = h(".choices");
    let found = roster;
    /** @param {RosterEntry} unit */
    const row = (unit) =>
      h(
        "button",
        { type: "button", onclick: () => close(unit) },
        h("strong", {}, unit.name),
        h("code", {}, unit.id),
        ORIGINS[unit.origin] && h("span.tag", {}, ORIGINS[unit.origin]),
        h("span.muted", {}, summary(unit)),
      );
    /** @param {string} query */
    const update = (query) => {
      found = search(roster, query);
      const more = found.length - MOST_SHOWN;
      const note = more > 0 ? `and ${more} more` : !found.length && "No unit matches that.";
      render(list, found.slice(0, MOST_SHOWN).map(row), note && h("p.muted", {}, note));
    };
    update("");
    const box = h("input", {
      type: "search",
      placeholder: `Search ${roster.length} units by name, id, race or class`,
      "aria-label": "Search the roster",
      oninput: (event) => update(event.currentTarget.value),
    });
    return form(() => found[0] && close(found[0]), box, list);
  });
}
