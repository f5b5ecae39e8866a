// The sides and their armies.

import { h } from "../dom.js";
import { settle } from "../pending.js";
import { draft, edit, state, written } from "../state.js";
import { button, figure, iconButton, select, team } from "../widgets.js";
import { editDefinition } from "./focus.js";
import { field, fields, inlineProblems, keysAt, lazyFold, ownValues, problemsUnder } from "./form.js";
import { chooseUnit } from "./roster.js";
import { schemaAt, shapes } from "./schema.js";
import { identify, inForce, set } from "./values.js";

/** The keys of a side that its card shows itself. */
const ON_CARD = ["name", "army", "tactics"];

/** The paths of a list's entries. @param {string[]} path */
function entriesOf(...path) {
  const list = written(...path);
  return Array.isArray(list) ? list.map((_, index) => [...path, `${index}`]) : [];
}

/** Its groups as they were last read. While edits wait, they may be a step behind its entries. @param {number} side */
const groupsOf = (side) => state.outline?.cast?.groups.filter((group) => group.side === side) ?? [];

/** @param {string[]} path @param {number} side @param {number} index */
function entryRow(path, side, index) {
  const word = String(written(...path, "unit"));
  const identity = identify("units", word);
  const inPlace = state.waiting.length ? undefined : groupsOf(side)[index];
  const group = inPlace ?? groupsOf(side).find((it) => it.id === identity?.id);
  const name = identity?.name ?? group?.name ?? word;
  const count = Number(written(...path, "count") ?? inForce([...path, "count"]) ?? 1);
  /** @param {number} count */
  const setCount = (count) => set([...path, "count"], count);
  const definition = identity ? ["units", identity.key] : null;
  const problems = [...problemsUnder(path), ...(definition ? problemsUnder(definition) : [])];
  const own = [...ownValues(path, ["unit", "count"]), ...(definition ? ownValues(definition, ["name"]) : [])];
  return h(
    "li",
    {},
    h(
      ".stepper",
      {},
      iconButton("minus", `Fewer of ${name}`, () => setCount(Math.max(1, count - 1))),
      h("input", {
        type: "number",
        min: 1,
        required: true,
        value: count,
        "aria-label": `Count of ${name}`,
        "aria-invalid": problemsUnder([...path, "count"]).length > 0,
        oninput: ({ currentTarget: box }) => box.validity.valid && setCount(box.valueAsNumber),
      }),
      iconButton("plus", `More of ${name}`, () => setCount(count + 1)),
    ),
    h(
      "button.unit",
      { type: "button", "aria-label": `Edit ${name}`, onclick: () => editDefinition("units", word, path) },
      h("span", {}, name),
      h("small", {}, group?.gold ? `${figure(group.gold)} gold` : ""),
    ),
    iconButton("close", `Remove ${name}`, () => set(path, null)),
    own.length > 0 && h("small.own-values", { title: own.join("\n") }, own.join(" · ")),
    inlineProblems(problems),
  );
}

/** Resolves to the edits that add a unit of the user's choice to a side. @param {string[]} side @param {string} title */
async function recruit(side, title) {
  await settle();
  const unit = await chooseUnit(title, draft());
  if (!unit) return [];
  const [army, count] = [[...side, "army"], entriesOf(...side, "army").length];
  // A new army starts as text, the shorter of its two forms.
  const start = count ? [] : [{ path: army, value: "" }];
  return [...start, { path: [...army, `${count}`], value: { unit: unit.word, count: 1 } }];
}

/** @param {string[]} path @param {number} side @param {string[][]} all */
function sideCard(path, side, all) {
  const name = String(written(...path, "name") ?? `Side ${side + 1}`);
  const tactics = String(written(...path, "tactics") ?? inForce([...path, "tactics"]) ?? state.rules?.tactics[0]);
  const gold = groupsOf(side).reduce((sum, group) => sum + group.gold * group.count, 0);
  const more = keysAt(...path).filter((key) => !ON_CARD.includes(key));
  const [own, army] = [ownValues(path, ON_CARD), written(...path, "army")];
  const isUnread = typeof army === "string" && army.trim() !== "";
  const onCard = [path, ...ON_CARD.filter((key) => !(isUnread && key === "army")).map((key) => [...path, key])];
  const isFaulty = more.some((key) => problemsUnder([...path, key]).length);
  return h(
    "section.card.side",
    { class: team(side), "aria-label": name },
    h(
      "header",
      {},
      h("input.name", {
        value: name,
        "aria-label": "Name of the side",
        onchange: (event) => set([...path, "name"], event.currentTarget.value.trim() || null),
      }),
      gold > 0 && h("span.muted", {}, `${figure(gold)} gold`),
      all.length > 2 && iconButton("close", `Remove the side ${name}`, () => set(path, null)),
    ),
    isUnread && field([...path, "army"]),
    h(
      "ul.army",
      {},
      entriesOf(...path, "army").map((entry, index) => entryRow(entry, side, index)),
    ),
    own.length > 0 && h("small.own-values", { title: own.join("\n") }, own.join(" · ")),
    inlineProblems(problemsUnder(path).filter((problem) => onCard.some((it) => it.join(".") === problem.path))),
    h(
      ".row",
      {},
      button("Add a unit", async () => edit(await recruit(path, `Add to ${name}`)), { disabled: isUnread }),
      Boolean(state.rules?.tactics.length) &&
        select(
          [...new Set([...(state.rules?.tactics ?? []), tactics])],
          tactics,
          (value) => set([...path, "tactics"], value),
          {
            "aria-label": "Tactics",
            title: "Tactics",
          },
        ),
    ),
    more.length > 0 && lazyFold(path.join("."), "More about this side", () => fields(path, more), { isOpen: isFaulty }),
  );
}

async function addSide() {
  const count = entriesOf("sides").length;
  const [path, side] = [["sides", `${count}`], { army: "" }];
  const edits = await recruit(path, "Choose the new side's first unit");
  if (edits.length) await edit([count ? { path, value: side } : { path: ["sides"], value: [side] }, ...edits]);
}

export function sides() {
  const paths = entriesOf("sides");
  const isFull = shapes(schemaAt("sides")).some((it) => paths.length >= (it.maxItems ?? Infinity));
  return [h(".sides", {}, paths.map(sideCard)), !isFull && button("Add a side", addSide, { class: "quiet" })];
}
