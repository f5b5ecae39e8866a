// Opening, saving and linking to scenarios.

/** @import { Draft } from "./shapes.js" */
import { call, Problems } from "./api.js";
import { h, render } from "./dom.js";
import { adopt, draft, inTurn, isDirty, noteSaved, rulesNamed, state } from "./state.js";
import { button, dialog, form, labelled, question, toast } from "./widgets.js";

/** @type {Record<string, string>} */
export const RULE_TITLES = { wc3: "Warcraft III", openrealm: "OpenRealm", mud: "Oxidus MUD", warlaw: "War Law" };
export const MAPS = /\.w3.$/i;

/** @returns {Promise<{ files: string[], is_cut: boolean }>} */
export const listFiles = () => call("files", {});

/** Resolves to the file that the user chooses. @param {string} title @param {RegExp} kinds */
export async function chooseFile(title, kinds = /./) {
  const listing = await listFiles();
  const files = listing.files.filter((file) => kinds.test(file));
  return dialog(title, (/** @type {(file: string) => void} */ close) => {
    const list = h(".choices");
    let found = files;
    /** @param {string} query */
    const search = (query) => {
      found = files.filter((file) => file.toLowerCase().includes(query.trim().toLowerCase()));
      const none = h("p.muted", {}, `No such file in ${state.folder}.`);
      render(list, found.length ? found.slice(0, 200).map((file) => button(file, () => close(file))) : none);
    };
    search("");
    const box = h("input", {
      type: "search",
      placeholder: "Search the folder",
      "aria-label": "Search the folder",
      oninput: (event) => search(event.currentTarget.value),
    });
    const cut = listing.is_cut && h("p.muted", {}, "This folder is too large to list in full.");
    return form(() => found[0] && close(found[0]), box, list, cut);
  });
}

export async function mayLeave() {
  if (!isDirty()) return true;
  const text = `\`${state.work.file}\` has changes that are not saved.`;
  return (await question("Leave this scenario?", text, ["Stay", "Leave it"])) === "Leave it";
}

/** @param {string} name */
export async function openFile(name) {
  /** @type {Draft & { revision: string | null }} */
  const opened = await call("open", { name });
  await adopt({ ...opened, saved: opened.text });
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

/** @param {string | null} file @param {string | null} revision @returns {Promise<unknown>} */
async function write(file, revision) {
  if (!file) return;
  const { text } = state.work;
  /** @type {{ written?: string, conflict?: string }} */
  const { written, conflict } = await call("save", { file, text, revision });
  if (written) {
    toast(`Saved \`${file}\``);
    return noteSaved({ file, text, revision: written, saved: text });
  }
  const [title, why] = revision
    ? ["The file changed on disk", `\`${file}\` has changed since you opened it.`]
    : ["That file exists", `There is already a \`${file}\`.`];
  const choice = await question(title, `${why} Nothing has been saved yet.`, ["Choose another name", "Overwrite it"]);
  if (choice) return choice === "Overwrite it" ? write(file, conflict ?? null) : write(await askName(file), null);
}

/** @param {boolean} asCopy */
export function save(asCopy = false) {
  return inTurn(async () => {
    const { file, revision } = state.work;
    const name = asCopy || !revision ? await askName(file) : file;
    await write(name, name === file ? revision : null);
  });
}

/** @param {BlobPart} bytes @param {CompressionStream | DecompressionStream} codec */
const through = (bytes, codec) => new Blob([bytes]).stream().pipeThrough(codec);

/** The scenario travels after the `#`, which browsers keep to themselves. */
export async function copyLink() {
  const { file, text } = draft();
  const packed = await new Response(through(text, new CompressionStream("deflate"))).arrayBuffer();
  const scenario = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  const link = `${location.origin}/#${new URLSearchParams({ v: "1", seed: `${state.seed}`, file, scenario })}`;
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
  history.replaceState(null, "", "/");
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
