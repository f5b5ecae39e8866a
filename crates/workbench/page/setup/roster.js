// Searching the units, abilities, items and so on that a scenario could name.

/** @import { Draft, RosterEntry, RosterQuery } from "../shapes.js" */
import { call } from "../api.js";
import { choose } from "../choose.js";
import { figure } from "../widgets.js";

/** In the order in which they are offered. */
const ORIGINS = { scenario: "this scenario", map: "your files", stock: "", other: "not trainable" };

/** @param {RosterEntry} entry */
function summary({ id, facts }) {
  const told = Object.entries(facts)
    .filter(([, value]) => value !== id)
    .map(([path, value]) => {
      const key = path.replace(/[._]/g, " ").replaceAll('"', "");
      if (typeof value === "number") return `${key} ${figure(value)}`;
      return value === true ? key : /\d/.test(`${value}`) ? `${key} ${value}` : `${value}`.replaceAll("_", " ");
    });
  return told.join(" · ");
}

/** Resolves to the definition that the user chooses. @param {string} title @param {RosterQuery} query */
export async function chooseDefinition(title, query) {
  const section = query.section ?? "units";
  const label = section === "units" ? "Search the roster" : `Search the ${section}`;
  return choose({ title, label }, await call("roster", query), (entry) => ({
    name: entry.name,
    code: entry.id,
    tag: entry.is_suggested
      ? "suggested"
      : entry.origin === "other" && section !== "units"
        ? ""
        : ORIGINS[entry.origin],
    about: summary(entry),
    rank: entry.is_suggested ? -1 : Object.keys(ORIGINS).indexOf(entry.origin),
  }));
}

/** @param {string} title @param {Draft} draft */
export const chooseUnit = (title, draft) => chooseDefinition(title, draft);
