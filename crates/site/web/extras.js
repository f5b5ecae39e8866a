// What the site adds to the page: files to drop, download and remove, and a copy of itself for use offline.

/** @import { Kept } from "./shelf.js" */
import { h, render } from "./dom.js";
import { listFiles, mayLeave, openFile } from "./files.js";
import { chosenFiles, droppedFiles, takeIn } from "./intake.js";
import { change, look } from "./shelf.js";
import { noteOtherFiles, state } from "./state.js";
import { attempt, button, dialog, question, toast } from "./widgets.js";

/** In milliseconds. The first odds do not share the network with the copy. */
const BEFORE_COPYING = 3000;
const MOST_ROWS = 200;

export const hostTools = () => button("Files", showFiles, { "data-key": "files" });

/** Opens what was added, if that is one thing. @param {Kept[]} files */
async function add(files) {
  const added = await takeIn(files);
  if (!added) return;
  await noteOtherFiles();
  const { paths, game } = added;
  const count = paths.length === 1 ? `\`${paths[0]}\`` : `${paths.length} files`;
  const told = [
    game && `The game's tables now come from \`${game}\`, of which nothing else is kept.`,
    paths.length && `Added ${count}.`,
  ];
  toast(told.filter(Boolean).join(" "));
  const isAdded = (/** @type {string} */ name) => paths.some((path) => path === name || path.startsWith(`${name}/`));
  const listed = (await listFiles()).files.filter(isAdded);
  const outermost = listed.filter((name) => !listed.some((other) => name.startsWith(`${other}/`)));
  const scenarios = outermost.filter((name) => /\.toml$/i.test(name));
  const [only, ...others] = scenarios.length ? scenarios : outermost;
  if (only && !others.length && (await mayLeave())) await openFile(only);
  else if (paths.length && !only) toast(`Added ${count}, but found no scenario, map, sheet or mob file to open.`);
}

/** @param {string} name @param {Blob[]} blobs */
function download(name, blobs) {
  const href = URL.createObjectURL(new Blob(blobs));
  h("a", { href, download: name.split("/").at(-1) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} label @param {boolean} isFolder @param {() => void} close */
function picker(label, isFolder, close) {
  const input = h("input", {
    type: "file",
    hidden: true,
    multiple: true,
    webkitdirectory: isFolder,
    "aria-label": label,
    onchange: ({ currentTarget }) => {
      const files = chosenFiles(currentTarget.files ?? []);
      close();
      attempt(() => add(files));
    },
  });
  return [button(label, () => input.click()), input];
}

/** Lists the shelf in `list`. @param {HTMLElement} list */
async function drawShelf(list) {
  const { files, game } = await look();
  const own = files?.filter((file) => !game || !file.path.startsWith(`${game}/`)) ?? [];
  /** @param {string} path */
  const remove = async (path) => {
    const text = `\`${path}\` will be deleted from this browser. What is on your disk is not touched.`;
    if ((await question("Remove it?", text, ["Keep it", "Remove it"])) !== "Remove it") return;
    await change({ remove: [path], ...(path === game && { game: null }) });
    await Promise.all([drawShelf(list), noteOtherFiles()]);
  };
  /** @param {string} path @param {string} note @param {Kept} [file] */
  const row = (path, note, file) =>
    h(
      "li",
      { "data-key": path },
      h("span", {}, h("code", {}, path), " ", h("span.muted", {}, note)),
      file &&
        button("Download", () =>
          download(
            path,
            file.parts.map((part) => part.blob),
          ),
        ),
      button("Remove", () => remove(path)),
    );
  const folders = Map.groupBy(own, (file) => (file.path.includes("/") ? file.path.split("/")[0] : null));
  const folderRows = [...folders].map(([name, held]) => name && row(name, `a folder of ${held.length}`));
  const byAge = own.toSorted(
    (a, b) => Number(a.path.includes("/")) - Number(b.path.includes("/")) || b.revision - a.revision,
  );
  render(
    list,
    game && row(game, "the game's tables"),
    folderRows,
    byAge.slice(0, MOST_ROWS).map((file) => row(file.path, `${Math.ceil(file.size / 1000)} kB`, file)),
    own.length > MOST_ROWS && h("li.muted", {}, `and ${own.length - MOST_ROWS} older files`),
    !files?.length && h("li.muted", {}, "None yet. Saved scenarios and the referee's battles come here too."),
  );
}

async function showFiles() {
  const list = h("ul.shelf");
  await drawShelf(list);
  await dialog("Files in this browser", (close) => [
    h(
      "p",
      {},
      "Drop a map, the game's folder, a mob file or a sheet anywhere on the page. Nothing leaves this machine.",
    ),
    list,
    h(
      ".actions",
      {},
      button("Download the open scenario", () => download(state.work.file, [new Blob([state.work.text])])),
      picker("Add files", false, () => close(null)),
      picker("Add a folder", true, () => close(null)),
    ),
  ]);
}

const hasFiles = (/** @type {DragEvent} */ event) => Boolean(event.dataTransfer?.types.includes("Files"));

addEventListener("dragover", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", (event) => event.relatedTarget || document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  const dropped = event.dataTransfer;
  if (!dropped || !hasFiles(event)) return;
  event.preventDefault();
  document.body.classList.remove("dropping");
  attempt(async () => add(await droppedFiles(dropped)));
});

// A browser allows this only over HTTPS and on its own machine.
setTimeout(() => navigator.serviceWorker?.register("offline.js"), BEFORE_COPYING);
