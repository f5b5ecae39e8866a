// Opening, saving and linking to scenarios.

/** @import { Work } from "./types.js" */
import { call, Problems, problemsOf } from "./api.js";
import { choose } from "./choose.js";
import { renamedFor } from "./document.js";
import { h } from "./dom.js";
import { settle } from "./pending.js";
import { adopt, draft, isDirty, noteSaved, rulesNamed, show, state, written } from "./state.js";
import { dialog, form, labelled, problemList, question, toast } from "./widgets.js";

/** @type {Record<string, string>} */
export const RULE_TITLES = {
  wc3: "Warcraft III",
  openrealm: "OpenRealm",
  mud: "Oxidus MUD",
  warlaw: "War Law",
  rounds: "Your own rounds",
  diku: "tbaMUD",
  rom: "ROM",
};
export const MAPS = /\.w3.$/i;
/** The keys that name other files, relative to the scenario's own. */
const PATH_KEYS = ["include", "map", "game"];

/** @returns {Promise<{ files: string[], is_cut: boolean }>} */
export const listFiles = () => call("files", {});

/** Resolves to the file that the user chooses. @param {string} title @param {RegExp} kinds */
export async function chooseFile(title, kinds = /./) {
  const { files, is_cut } = await listFiles();
  const note = is_cut ? `${state.folder} is too large to list in full.` : `In ${state.folder}`;
  const offered = files.filter((file) => kinds.test(file));
  return choose({ title, label: "Search the folder", note }, offered, (name) => ({ name }));
}

export async function mayLeave() {
  await settle();
  if (!isDirty()) return true;
  const text = `\`${state.work.file}\` has changes that are not saved.`;
  state.work.isGivenUp = (await question("Leave this scenario?", text, ["Stay", "Leave it"])) === "Leave it";
  return state.work.isGivenUp;
}

/** @param {string} name @returns {Promise<Work>} */
export async function readFile(name) {
  const opened = await call("open", { name });
  return { ...opened, saved: opened.text };
}

/** Opens a file, or says at length why not. A map leads to its overview. @param {string} name */
export async function openFile(name) {
  try {
    const work = await readFile(name).catch((error) => onMeleeTables(name, error));
    if (!work) return;
    await adopt(work);
    if (!work.revision && written("map")) show("overview");
  } catch (error) {
    const problems = problemsOf(error);
    dialog(`${name} cannot be opened`, () => problemList(problems));
  }
}

/** Offers the melee figures for a map whose own data set the game's tables lack. @param {string} map @param {unknown} error */
async function onMeleeTables(map, error) {
  if (!(error instanceof Problems && error.problems[0]?.help?.includes('`data_set = "melee"`'))) throw error;
  const why = `${error.message.replace(/^./, (it) => it.toUpperCase())}. The melee tables can stand in, but the game's own units have other figures there.`;
  if ((await question("Use the melee figures?", why, ["Cancel", "Use them"])) !== "Use them") return null;
  const file = `${map.replace(/^.*\//, "").replace(/\.[^.]*$/, "")}.toml`;
  const edits = Object.entries({ rules: "wc3", map, data_set: "melee" }).map(([key, value]) => ({
    path: [key],
    value,
  }));
  const { text } = await call("edit", { draft: { file, text: "" }, edits });
  return { file, text, saved: text, revision: null };
}

export async function browse() {
  const file = await chooseFile("Open a scenario, map, sheet or mob file");
  if (file && (await mayLeave())) await openFile(file);
}

/** @param {string} rules */
export async function openStarter(rules) {
  const { starter } = await rulesNamed(rules);
  await adopt({ file: `new-${rules}.toml`, text: starter, saved: starter, revision: null });
}

/** @param {string} rules */
export async function openBlank(rules) {
  const text = `rules = ${JSON.stringify(rules)}\n${"\n[[sides]]\narmy = []\n".repeat(2)}`;
  await adopt({ file: `new-${rules}.toml`, text, saved: text, revision: null });
}

/** @param {string} suggestion @returns {Promise<string | null>} */
function askName(suggestion) {
  return dialog("Save the scenario", (/** @type {(name: string) => void} */ close) => {
    const box = /** @type {HTMLInputElement} */ (h("input", { value: suggestion, required: true }));
    return form(
      () => close(box.value.trim().replace(/(\.toml)?$/i, ".toml")),
      labelled("File name", box),
      h("p.muted", {}, `In ${state.folder}`),
      h(".actions", {}, h("button.primary", {}, "Save")),
    );
  });
}

/** The scenario's text as the file `to` must hold it, for the files that it names to stay the same. @param {string} to */
async function textFor(to) {
  const { file, text } = state.work;
  if (renamedFor(".", file, to) === ".") return text;
  if (!state.outline?.document) {
    throw new Problems([{ message: "Text that is not TOML cannot move to another folder", help: "mend it first" }]);
  }
  const edits = PATH_KEYS.flatMap((key) => {
    const names = written(key);
    const moved = (/** @type {unknown} */ name) => renamedFor(`${name}`, file, to);
    return names ? { path: [key], value: Array.isArray(names) ? names.map(moved) : moved(names) } : [];
  });
  return (await call("edit", { draft: draft(), edits })).text;
}

/**
 * Writes the open scenario, or else `other`, which does not become the open one.
 * @param {string | null} file @param {string | null} revision @param {string} [other] @returns {Promise<unknown>}
 */
async function write(file, revision, other) {
  if (!file) return;
  const [work, text] = [state.work, other ?? (await textFor(file))];
  /** @type {{ written?: string, conflict?: string }} */
  const { written, conflict } = await call("save", { file, text, revision });
  if (written) {
    toast(`Saved \`${file}\``);
    return other ?? noteSaved(work, { file, text, revision: written, saved: text });
  }
  const [title, why] = revision
    ? ["The file changed on disk", `\`${file}\` has changed since you opened it.`]
    : ["That file exists", `There is already a \`${file}\`.`];
  const choice = await question(title, `${why} Nothing has been saved yet.`, ["Choose another name", "Overwrite it"]);
  if (choice === "Overwrite it") return write(file, conflict ?? null, other);
  if (choice) return write(await askName(file), null, other);
}

/** Saves a scenario other than the open one. @param {{ file: string, text: string }} scenario */
export const saveCopy = async ({ file, text }) => write(await askName(file), null, text);

let isSaving = false;

/** @param {boolean} asCopy */
export async function save(asCopy = false) {
  // A second save would expect the revision that the first is replacing.
  if (isSaving) return;
  isSaving = true;
  try {
    await settle();
    const { file, revision } = state.work;
    const name = asCopy || !revision ? await askName(file) : file;
    await write(name, name === file ? revision : null);
  } finally {
    isSaving = false;
  }
}

/** @param {BlobPart} bytes @param {CompressionStream | DecompressionStream} codec */
const through = (bytes, codec) => new Blob([bytes]).stream().pipeThrough(codec);

/** The scenario travels after the `#`, which browsers keep to themselves. */
export async function copyLink() {
  await settle();
  const { file, text } = draft();
  const packed = await new Response(through(text, new CompressionStream("deflate"))).arrayBuffer();
  const scenario = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  const link = new URL(`./#${new URLSearchParams({ v: "1", seed: `${state.seed}`, file, scenario })}`, location.href)
    .href;
  try {
    await navigator.clipboard.writeText(link);
    toast("Copied a link that holds the scenario and the seed");
  } catch {
    // A page that came over the network may not use the clipboard.
    const box = h("input", {
      value: link,
      readonly: true,
      "aria-label": "Link",
      onfocus: (event) => event.currentTarget.select(),
    });
    await dialog("Copy this link", () => box);
  }
}

/** Opens the scenario that the address holds. Resolves to whether there was one. */
export async function followLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  if (!link.has("scenario")) return false;
  history.replaceState({ opened: state.opened }, "", location.pathname);
  if (link.get("v") !== "1") throw new Problems([{ message: "This link is from another version of warmath" }]);
  const text = await unpack(link.get("scenario") ?? "").catch(() => {
    throw new Problems([{ message: "This link is damaged", help: "was all of it copied?" }]);
  });
  if (!(await mayLeave())) return true;
  const seed = Number(link.get("seed") ?? 1);
  state.seed = Number.isSafeInteger(seed) && seed >= 0 ? seed : 1;
  await adopt({ file: link.get("file") || "linked.toml", text, saved: text, revision: null });
  return true;
}

/** @param {string} scenario */
async function unpack(scenario) {
  const bytes = Uint8Array.from(atob(scenario), (letter) => letter.charCodeAt(0));
  return new Response(through(bytes, new DecompressionStream("deflate"))).text();
}
