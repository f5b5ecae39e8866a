// Each kind of study: what it is for, its form, and the question that the form asks.

/** @import { Child } from "../dom.js" */
/** @import { Kind, Question } from "./desk.js" */
import { Problems } from "../api.js";
import { h } from "../dom.js";
import { chooseFile, MAPS } from "../files.js";
import { draft, state } from "../state.js";
import { chooseKnob, knobs } from "../study-knobs.js";
import { button, fold, iconButton, labelled } from "../widgets.js";
import { desk, redraw } from "./desk.js";
import { amount, choice, give, given, long, NUMBER, number, parts, terms, text, tick } from "./fields.js";

const METRICS = "win_rate loss_rate draw_rate survivors health margin gold_lost damage duration".split(" ");
const WHOLE = { step: 1, min: 1 };

const groups = () => state.outline?.cast?.groups.filter((it) => it.count) ?? [];

const units = () => [
  long("only", "Units", "all; or names, or race=orc"),
  iconButton("undo", "Use the scenario's units", () =>
    give({ only: [...new Set(groups().map((it) => it.name))].join(", ") }),
  ),
];

const sideChoice = () =>
  choice("side", "Side", state.outline?.cast?.sides.map((side, index) => [`${index}`, side.name]) ?? []);

function metricChoice() {
  const own = state.outline?.cast?.metrics.map((it) => it.key) ?? [];
  return choice("metric", "Figure", [...new Set([...METRICS, ...own])]);
}

const aimFields = () => [metricChoice(), sideChoice()];
const aim = () => ({ metric: given("metric"), side: given("side") });

/** @param {string} axis @param {{ path: string, label: string, low: number, high: number }} knob */
const onAxis = (axis, { path, label, low, high }) => ({
  [axis]: path,
  [`${axis}.label`]: label.replace(/, now [^,]*$/, ""),
  [`${axis}.low`]: `${low}`,
  [`${axis}.high`]: `${high}`,
});

/** The fields of one range. Choosing a value suggests a range around it. @param {string} axis @param {boolean} hasStep */
function range(axis, hasStep) {
  const [[first], isOptional] = [knobs(redraw), axis === "y"];
  const title = isOptional ? "And also vary" : "Vary";
  const pick = async () => {
    const knob = await chooseKnob(title);
    if (knob) give(onAxis(axis, knob));
  };
  if (first && !isOptional && desk().given[axis] === undefined) Object.assign(desk().given, onAxis(axis, first));
  const type = (/** @type {{ currentTarget: HTMLInputElement }} */ event) =>
    give({ [axis]: event.currentTarget.value, [`${axis}.label`]: "" });
  return h(
    ".fields",
    {},
    labelled(title, button(given(`${axis}.label`) || "Choose a value…", pick, { class: "long chooser" })),
    text(axis, "Path", { required: !isOptional, placeholder: isOptional ? "nothing" : "field.gap", oninput: type }),
    given(axis) && [
      text(`${axis}.low`, "From", { ...NUMBER, required: true }),
      text(`${axis}.high`, "To", { ...NUMBER, required: true }),
      hasStep && amount(`${axis}.step`, "Step", "auto"),
    ],
  );
}

/** @param {string} axis @param {string} step */
const vary = (axis, step = "") =>
  `${given(axis)}=${given(`${axis}.low`)}..${given(`${axis}.high`)}${step && `:${step}`}`;

/** What `prices` and `balance` share. @param {Child[]} more */
const marketFields = (...more) => [
  units(),
  amount("budget", "Army's gold", "auto"),
  choice("tactics", "Tactics", [["", "Usual"], ...(state.rules?.tactics ?? [])]),
  fold(
    "More",
    h(
      ".fields",
      {},
      amount("food", "Food cap", "none", WHOLE),
      amount("lumber", "Gold for a lumber", "1"),
      amount("tolerance", "Tolerance, %", "20"),
      text("tier_gap", "Gap between tiers, %", { ...NUMBER, placeholder: "free" }),
      long("tier", "Tiers", "the map's; or footman, grunt; knight"),
      long("faction", "Factions", "the map's; or North: footman, archer; …"),
      tick("mixed", "Any units can be fielded together"),
      tick("no_search", "Skip the search for the best armies"),
      ...more,
    ),
  ),
];

/** @param {object} own @returns {Question} */
function marketQuestion(own) {
  const [gold, food] = [number("budget"), number("food")];
  const ask = {
    only: terms("only"),
    lumber: number("lumber"),
    tolerance: number("tolerance"),
    tier_gap: number("tier_gap"),
    tier: parts("tier"),
    faction: parts("faction"),
    mixed: Boolean(given("mixed")),
    no_search: Boolean(given("no_search")),
  };
  const budget = (gold ?? food) !== undefined && { budget: JSON.parse(JSON.stringify({ gold, food })) };
  return { ask: { ...ask, ...own }, subject: { tactics: parts("tactics"), ...budget } };
}

/** The sums of a field, between commas. @param {string} name */
function sums(name) {
  const words = given(name).match(/[^,;\s]+/g) ?? [];
  const slip = words.find((word) => !Number.isFinite(Number(word)));
  if (slip) throw new Problems([{ message: `\`${slip}\` is no sum of gold`, help: "write it like 100, 160, 240" }]);
  return words.map(Number);
}

/** @type {Record<Kind, { about: string, fields: () => Child[], question: () => Question }>} */
export const KINDS = {
  prices: {
    about: "Finds what each unit is worth in mixed armies, beside its price, and searches for the best armies.",
    fields: () => marketFields(long("also", "Also price", "items, upgrades or heroes")),
    question: () => marketQuestion({ also: terms("also") }),
  },
  balance: {
    about: "Finds the fewest and smallest changes after which no unit is flagged and no army dominates.",
    fields: () => [
      long("stats to move", "Change", "prices; or stats, as in hp, weapon.damage"),
      long("lock", "Lock", "nothing; or names, or race=orc"),
      long("bound", "Bounds", "none; or gold=50..400; hp=..900"),
      long("aim", "Aims", "none; or footman vs grunt = 50; …"),
      ...marketFields(),
    ],
    question: () =>
      marketQuestion({ vary: terms("stats to move"), lock: parts("lock"), bound: parts("bound"), aim: parts("aim") }),
  },
  waves: {
    about: "Sets towers against waves: the gold that holds each wave, and each tower's damage per gold and leaks.",
    fields: () => [
      long("towers", "Towers", "all; or names, or gold=..100"),
      long("wave", "Waves", "all; or 1..10; 12 ghouls; …"),
      long("gold", "Gold to spend", "not known; or 100, 160, 240"),
      amount("count", "Creeps a wave", "20", WHOLE),
      amount("every", "Seconds apart", "1"),
      amount("leaks", "Leaks allowed", "0", { step: 1 }),
      amount("length", "Lane's length", "auto"),
      amount("room", "Most towers", "100", WHOLE),
    ],
    question: () => ({
      ask: {
        only: terms("towers"),
        wave: parts("wave"),
        gold: sums("gold"),
        ...Object.fromEntries(["count", "every", "leaks", "length", "room"].map((name) => [name, number(name)])),
      },
    }),
  },
  matrix: {
    about:
      "Sets one kind of unit against another for the same price: who counters whom. Click a cell to open that fight.",
    fields: () => [
      units(),
      text("against", "Against", { placeholder: "each other" }),
      choice("equal", "Equal in", ["gold", "food", "count"]),
      amount("amount", "Amount", "auto", { required: given("equal") !== "gold" }),
      amount("hero_level", "Heroes' level", "1", WHOLE),
    ],
    question: () => ({
      ask: {
        only: terms("only"),
        against: terms("against"),
        hero_level: number("hero_level"),
        [given("equal")]: number("amount"),
      },
    }),
  },
  sweep: {
    about: "Follows a figure over a range of one value, or of two.",
    fields: () => [range("x", true), range("y", true), aimFields()],
    question: () => ({
      ask: { vary: ["x", "y"].filter(given).map((axis) => vary(axis, given(`${axis}.step`))), ...aim() },
    }),
  },
  solve: {
    about: "Finds the stat, count or price at which a figure reaches its target.",
    fields: () => [
      range("x", false),
      aimFields(),
      text("target", "Target (a rate is a fraction)", { ...NUMBER, placeholder: "0.5" }),
    ],
    question: () => ({ ask: { vary: vary("x"), target: number("target"), ...aim() } }),
  },
  weights: {
    about: "Measures what a point of each stat is worth, in win rate and in gold.",
    fields: () => [
      sideChoice(),
      choice("unit", "Unit", [
        ["", "All"],
        ...groups()
          .filter((it) => `${it.side}` === given("side"))
          .map((it) => /** @type {const} */ ([it.id, it.name])),
      ]),
      long("stats", "Stats", "all; or as in hp, armor, weapon.range=50"),
    ],
    question: () => ({
      ask: { side: given("side"), unit: given("unit") || undefined, stats: given("stats").match(/[^,\s]+/g) ?? [] },
    }),
  },
  diff: {
    about:
      "Compares an earlier version with the scenario as it stands: what changed, and which outcomes moved by more than noise.",
    fields: () => [
      labelled("Earlier version", h("output", {}, given("earlier") || `${state.work.file}, as last opened or saved`)),
      button("Choose a file", async () =>
        give({ earlier: (await chooseFile("Choose the earlier version", /\.(toml|w3.)$/i)) ?? "" }),
      ),
    ],
    question() {
      const [ask, file] = [{ after: draft() }, given("earlier")];
      if (!file) return { ask, subject: { text: state.work.saved } };
      return { ask, subject: MAPS.test(file) ? { map: file } : { file, text: null } };
    },
  },
  zone: {
    about: "Sets a player of each level against every mob of a MUD zone.",
    fields: () => [
      long("mobs", "Mobs", "all; or names, or race=rodent"),
      text("player", "Player", { placeholder: "the scenario's" }),
      text("levels", "Levels", { placeholder: "auto; or 1..10" }),
      metricChoice(),
    ],
    question: () => ({
      ask: {
        mobs: terms("mobs"),
        player: given("player") || undefined,
        levels: given("levels") || undefined,
        metric: given("metric"),
      },
    }),
  },
};
