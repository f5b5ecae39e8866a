// The sides and their armies.

import { h } from "../dom.js";
import { draft, edit, state, written } from "../state.js";
import { button, figure, fold, iconButton, select, team } from "../widgets.js";
import { fields, fieldsAt, inlineProblems, problemsUnder } from "./form.js";
import { chooseUnit } from "./roster.js";
import { editUnit } from "./unit.js";

/** The paths of a list's entries. @param {string[]} path */
function entriesOf(...path) {
  const list = written(...path);
  return Array.isArray(list) ? list.map((_, index) => [...path, `${index}`]) : [];
}

/** @param {number} side */
const groupsOf = (side) => state.outline?.cast?.groups.filter((group) => group.side === side) ?? [];

/** @param {string[]} path @param {number} side @param {number} index */
function entryRow(path, side, index) {
  const [word, group] = [String(written(...path, "unit")), groupsOf(side)[index]];
  const [name, level] = [group?.name ?? word, written(...path, "level")];
  const count = () => Number(written(...path, "count") ?? group?.count ?? 1);
  /** @param {number} change */
  const add = (change) => edit([{ path: [...path, "count"], value: Math.max(1, count() + change) }]);
  const problems = problemsUnder(path);
  const note = level ? `level ${level}` : group?.gold ? `${figure(group.gold)} gold` : "";
  return h(
    "li",
    {},
    h(
      ".stepper",
      {},
      iconButton("minus", `Fewer of ${name}`, () => add(-1)),
      h("input", {
        type: "number",
        min: 1,
        required: true,
        value: count(),
        "aria-label": `Count of ${name}`,
        "aria-invalid": problems.length > 0,
        oninput: ({ currentTarget: box }) =>
          box.validity.valid && edit([{ path: [...path, "count"], value: box.valueAsNumber }]),
      }),
      iconButton("plus", `More of ${name}`, () => add(1)),
    ),
    h(
      "button.unit",
      { type: "button", "aria-label": `Edit ${name}`, onclick: () => editUnit(word, path) },
      h("span", {}, name),
      h("small", {}, note),
    ),
    iconButton("close", `Remove ${name}`, () => edit([{ path, value: null }])),
    inlineProblems(problems),
  );
}

/** @param {string[]} path @param {string} name */
async function recruit(path, name) {
  const unit = await chooseUnit(`Add to ${name}`, draft());
  if (!unit) return;
  const entry = { unit: unit.word, count: 1 };
  const count = entriesOf(...path, "army").length;
  const start = count ? [] : [{ path: [...path, "army"], value: "" }];
  await edit([...start, { path: [...path, "army", `${count}`], value: entry }]);
}

/** @param {string[]} path @param {number} side @param {string[][]} all */
function sideCard(path, side, all) {
  const cast = state.outline?.cast?.sides[side];
  const name = String(written(...path, "name") ?? cast?.name ?? `Side ${side + 1}`);
  const tactics = String(written(...path, "tactics") ?? cast?.tactics ?? state.rules?.tactics[0]);
  const gold = groupsOf(side).reduce((sum, group) => sum + group.gold * group.count, 0);
  const own = [path, [...path, "army"], [...path, "name"], [...path, "tactics"]].map((it) => it.join("."));
  const more = fields(path, fieldsAt("sides", "*"), null, (key) => !["name", "army", "tactics"].includes(key));
  return h(
    "section.card.side",
    { class: team(side), "aria-label": name },
    h(
      "header",
      {},
      h("input.name", {
        value: name,
        "aria-label": "Name of the side",
        onchange: (event) => edit([{ path: [...path, "name"], value: event.currentTarget.value.trim() || null }]),
      }),
      gold > 0 && h("span.muted", {}, `${figure(gold)} gold`),
      all.length > 2 && iconButton("close", `Remove the side ${name}`, () => edit([{ path, value: null }])),
    ),
    h(
      "ul.army",
      {},
      entriesOf(...path, "army").map((entry, index) => entryRow(entry, side, index)),
    ),
    inlineProblems(problemsUnder(path).filter((problem) => own.includes(problem.path ?? ""))),
    h(
      ".row",
      {},
      button("Add a unit", () => recruit(path, name)),
      select(
        [...new Set([...(state.rules?.tactics ?? []), tactics])],
        tactics,
        (value) => edit([{ path: [...path, "tactics"], value }]),
        { "aria-label": "Tactics", title: "Tactics" },
      ),
    ),
    more.length > 0 && fold("More about this side", h(".form", {}, more)),
  );
}

async function addSide() {
  const unit = await chooseUnit("Choose the new side's first unit", draft());
  if (!unit) return;
  const count = entriesOf("sides").length;
  const [path, side] = [["sides", `${count}`], { name: unit.name, army: "" }];
  await edit([
    count ? { path, value: side } : { path: ["sides"], value: [side] },
    { path: [...path, "army", "0"], value: { unit: unit.word, count: 1 } },
  ]);
}

export function sides() {
  const paths = entriesOf("sides");
  const isFull = state.rules?.name === "warlaw" && paths.length >= 2;
  return [h(".sides", {}, paths.map(sideCard)), !isFull && button("Add a side", addSide, { class: "quiet" })];
}
