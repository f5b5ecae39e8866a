// Takes in what the user drops or chooses, and puts it on the shelf.

/** @import { Kept } from "./shelf.js" */
import { Problems } from "./api.js";
import { surveyGame } from "./host.js";
import { change, look, storageProblem, whole } from "./shelf.js";
import { question, toast } from "./widgets.js";

/** In bytes, for all that is added at once, apart from the game. */
const MOST_BYTES = 1 << 30;
const MOST_FILES = 200_000;
/** A repository's history is not the user's data, and the others are never read. */
const SKIPPED = /(^|\/)(\.git|node_modules|__MACOSX|\.DS_Store)(\/|$)/;
/** What only a game's folder has. The first group is the folder. */
const GAME_SIGN = /^(.*?)\/(\.build\.info|war3\.mpq|(war3\.w3mod\/)?units\/unitbalance\.slk|unitbalance\.slk)$/i;

/** @param {FileSystemEntry} entry @param {Kept[]} found */
async function gather(entry, found) {
  const path = entry.fullPath.slice(1);
  if (SKIPPED.test(path)) return;
  if (found.length > MOST_FILES) throw new Problems([{ message: `That is more than ${MOST_FILES} files` }]);
  if (entry.isFile) {
    const file = await new Promise((done, fail) => /** @type {FileSystemFileEntry} */ (entry).file(done, fail));
    found.push(whole(path, file));
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (!entries.length) return;
    await Promise.all(entries.map((child) => gather(child, found)));
  }
}

/** The files of a drop, with those in its folders. @param {DataTransfer} dropped */
export async function droppedFiles(dropped) {
  /** @type {Kept[]} */
  const found = [];
  const take = (/** @type {DataTransferItem} */ item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry ? gather(entry, found) : file && found.push(whole(file.name, file));
  };
  await Promise.all([...dropped.items].map(take)).catch((error) => {
    throw error instanceof Problems ? error : new Problems([{ message: `That cannot be read: ${error.message}` }]);
  });
  return found;
}

/** @param {Iterable<File>} chosen */
export const chosenFiles = (chosen) =>
  [...chosen].map((file) => whole(file.webkitRelativePath || file.name, file)).filter((it) => !SKIPPED.test(it.path));

/** A browser may store no more than a file's place on the disk, and then lose it when it changes. @param {Kept} file */
async function copyOf({ path, parts }) {
  const bytes = await new Blob(parts.map((part) => part.blob)).arrayBuffer().catch((error) => {
    throw new Problems([{ message: `\`${path}\` cannot be read into the browser's memory: ${error.message}` }]);
  });
  return whole(path, new Blob([bytes]));
}

/** The outermost folder that holds the game. A map may carry tables of its own. @param {Kept[]} files */
function gameAmong(files) {
  const paths = new Set(files.map((file) => file.path.toLowerCase()));
  const folders = files.flatMap((file) => GAME_SIGN.exec(file.path)?.[1] ?? []);
  const isMap = (/** @type {string} */ folder) => paths.has(`${folder.toLowerCase()}/war3map.w3i`);
  return folders.filter((folder) => !isMap(folder)).sort((a, b) => a.length - b.length)[0];
}

/** Resolves to the paths added and the game's folder, or to null if the user would rather not. @param {Kept[]} files */
export async function takeIn(files) {
  if (!files.length) throw new Problems([{ message: "There are no files in that" }]);
  // The archives of a classic install may be dropped without their folder.
  const isLoose = (/** @type {Kept} */ file) => /^war3[^/]*\.mpq$/i.test(file.path);
  files = files.map((file) => (isLoose(file) ? { ...file, path: `Warcraft III/${file.path}` } : file));
  const game = gameAmong(files);
  const isGames = (/** @type {Kept} */ file) => game !== undefined && file.path.startsWith(`${game}/`);
  const own = files.filter((file) => !isGames(file));
  const size = own.reduce((sum, file) => sum + file.size, 0);
  if (size > MOST_BYTES) {
    const what = own.length === 1 ? `\`${own[0]?.path}\`` : "That";
    const message = `${what} is ${Math.ceil(size / 2 ** 20)} MB, which is too big for the browser's memory`;
    throw new Problems([
      { message, help: `the site takes ${MOST_BYTES >> 20} MB at once, and \`warmath serve\` more` },
    ]);
  }
  const shelf = await look();
  const there = new Set(shelf.files?.map((file) => file.path));
  const replaced = own.filter((file) => there.has(file.path));
  if (replaced.length) {
    const more = replaced.length > 1 ? ` and ${replaced.length - 1} more` : "";
    const text = `This browser already keeps \`${replaced[0]?.path}\`${more}. Nothing has been added yet.`;
    if ((await question("Replace what is there?", text, ["Keep it", "Replace it"])) !== "Replace it") return null;
  }
  toast(game ? "Reading the game's tables…" : "Adding…");
  const tables = game ? await surveyGame(game, files.filter(isGames)) : { result: [] };
  if (tables.problems) throw new Problems(tables.problems);
  const add = [...(await Promise.all(own.map(copyOf))), .../** @type {Kept[]} */ (tables.result)];
  await change({ add, ...(game && { game, remove: shelf.game ? [shelf.game] : [] }) }).catch((error) => {
    throw new Problems([storageProblem(error)]);
  });
  return { paths: own.map((file) => file.path), game };
}
