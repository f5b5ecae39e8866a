// Making an answer's changes in the scenario, and the scenario's changes in a copy of its map.

/** @import { Offer, Report } from "../shapes.js" */
/** @import { Study } from "./desk.js" */
import { call } from "../api.js";
import { h } from "../dom.js";
import { settle } from "../pending.js";
import { draft, edit, state, written } from "../state.js";
import { button, checkbox, dialog, form, labelled, select, toast } from "../widgets.js";
import { redraw } from "./desk.js";

export const hasMap = () => typeof written("map") === "string";

/** @param {number} count @param {string} thing */
const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;

/** @param {Study} study @param {Offer[]} offers */
async function apply(study, offers) {
  const { opened } = state;
  await settle();
  const asked = draft();
  const edits = await call("place", { draft: asked, values: offers.flatMap((it) => it.values) });
  if (state.opened !== opened || state.work.text !== asked.text)
    return toast("The scenario changed meanwhile, so nothing was applied");
  await edit(edits);
  if (state.work.text === asked.text) return toast("The scenario did not change");
  study.appliedText = state.work.text;
  toast(
    `Applied ${counted(offers.length, "change")} to the scenario. Undo takes ${offers.length > 1 ? "them" : "it"} back.`,
  );
  return redraw();
}

/** The changes that an answer offers, if any. A sweep's points exclude each other. @param {Study} study @param {Report} report */
export function applyCard(study, { offers, answer }) {
  if (!offers.length) return null;
  const isOneOf = answer.command === "sweep";
  const [only = 0] = study.ticked.keys();
  const isTicked = (/** @type {Offer} */ offer, /** @type {number} */ index) =>
    isOneOf ? index === only : (study.ticked.get(index) ?? offer.is_advised);
  /** @param {number} index @param {boolean} isOn */
  const tick = (index, isOn) => {
    if (isOneOf) study.ticked.clear();
    study.ticked.set(index, isOn);
    study.appliedText = "";
    redraw();
  };
  const [chosen, isApplied] = [offers.filter(isTicked), study.appliedText === state.work.text];
  const points = () => offers.map((it, index) => /** @type {const} */ ([`${index}`, it.label]));
  const boxes = () => offers.map((it, index) => checkbox(it.label, isTicked(it, index), (isOn) => tick(index, isOn)));
  const title = { diff: "Go back to the earlier values", weights: "Raise a stat by one step" };
  return h(
    "section.card.offers",
    { "aria-label": "Changes to apply", "data-key": "offers" },
    h("h3", {}, Reflect.get(title, answer.command) ?? "Change the scenario"),
    isOneOf
      ? labelled(
          "Point",
          select(points(), `${only}`, (index) => tick(Number(index), true)),
        )
      : h(".ticks", {}, boxes()),
    h(
      ".fields",
      {},
      button(isApplied ? "Applied" : "Apply", () => apply(study, chosen), {
        class: !isApplied && "primary",
        disabled: isApplied || !chosen.length,
      }),
      isApplied && hasMap() && mapButton(),
    ),
  );
}

export const mapButton = () => button("Write to a copy of the map", writeMapCopy, { class: "primary" });

async function writeMapCopy() {
  await settle();
  const [asked, map] = [draft(), `${written("map")}`];
  const name = map.replace(/[/\\]+$/, "").replace(/^.*[/\\]/, "");
  const suggestion = name.replace(/(\.[^.]*)?$/, "-changed$1");
  const out = await dialog("Write a copy of the map", (/** @type {(name: string) => void} */ close) => {
    const box = /** @type {HTMLInputElement} */ (h("input", { value: suggestion, required: true }));
    return form(
      () => close(box.value.trim()),
      labelled("Name of the copy", box),
      h(
        "p.muted",
        {},
        `In ${state.folder}. ${name} stays as it is. A name that ends in .w3o gives objects for the editor to import.`,
      ),
      h(".actions", {}, h("button.primary", {}, "Write")),
    );
  });
  if (!out) return;
  const { written: files, fields } = await call("write_map", { draft: asked, out });
  toast(`Wrote ${counted(fields, "change")} to ${files.map((it) => `\`${it}\``).join(", ")}`);
}
