// The files that the browser keeps for the site, in IndexedDB. Every tab of the site shares them.

/**
 * @typedef {object} Kept A file. Of a game's archive only the parts that hold its tables are kept.
 * @property {string} path Within the folder.
 * @property {number} size
 * @property {{ start: number, blob: Blob }[]} parts
 */
/** @typedef {{ version: number, game: string | null }} Label `version` counts the changes, and `game` is a folder. */

/** The folder's path, which is also what the page calls it. The engine has it too. */
export const ROOT = "this browser";

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** @param {IDBTransactionMode} mode */
async function begin(mode) {
  if (!database) {
    // Several sites may share an origin.
    const opening = indexedDB.open(`warmath at ${new URL(".", import.meta.url).pathname}`, 1);
    opening.onupgradeneeded = () => {
      opening.result.createObjectStore("files", { keyPath: "path" });
      opening.result.createObjectStore("label");
    };
    database = resultOf(opening);
  }
  const transaction = (await database).transaction(["files", "label"], mode, { durability: "strict" });
  /** @type {Label} */
  const label = (await resultOf(transaction.objectStore("label").get(0))) ?? { version: 0, game: null };
  return { transaction, files: transaction.objectStore("files"), label };
}

/** @param {string} path @param {Blob} blob @returns {Kept} */
export const whole = (path, blob) => ({ path, size: blob.size, parts: [{ start: 0, blob }] });

/** The keys of all that is below a folder. @param {string} folder */
const below = (folder) => IDBKeyRange.bound(`${folder}/`, `${folder}0`, false, true);

/** Leaves out the files if they are still at the `known` version. @param {number} [known] */
export async function look(known) {
  const { files, label } = await begin("readonly");
  /** @type {(Kept & { revision: number })[] | null} */
  const all = label.version === known ? null : await resultOf(files.getAll());
  return { ...label, files: all };
}

/**
 * Makes all of the changes or none. Resolves to false if the shelf has moved on `from` that version.
 * @param {{ remove?: string[], add?: Kept[], game?: string | null, from?: number }} changes Whole folders can be removed.
 */
export async function change({ remove = [], add = [], game, from }) {
  const { transaction, files, label } = await begin("readwrite");
  if (from !== undefined && from !== label.version) return false;
  const version = label.version + 1;
  for (const path of remove) for (const keys of [path, below(path)]) files.delete(keys);
  for (const file of add) files.put({ ...file, revision: version });
  transaction.objectStore("label").put({ version, game: game === undefined ? label.game : game }, 0);
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(true);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** What to tell the user when the browser will not keep something. @param {unknown} error */
export function storageProblem(error) {
  const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
  const cause = isFull ? "has no room left for this site's files" : `cannot keep this site's files (${error})`;
  return {
    message: `The browser ${cause}, so nothing was kept`,
    help: "remove some under Files, or use `warmath serve`",
  };
}
