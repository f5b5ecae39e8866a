// The shelf as the engine reads it: at once and a part at a time, which only a worker can do.

/** @import { Kept } from "./shelf.js" */
import { ROOT, whole } from "./shelf.js";
import { realPath, Tree } from "./tree.js";

export class Reading {
  /** @type {Tree<Kept & { revision: number }>} */
  #tree = new Tree(ROOT);
  /** What the engine has written, and the shelf does not have yet. @type {Kept[]} */
  written = [];
  /** While it is set, the stretches that are read, by file. @type {Map<Kept, [number, number][]> | null} */
  stretches = null;
  #revision = 0;

  /** @param {(Kept & { revision: number })[]} files */
  fill(files) {
    this.#tree = new Tree(ROOT);
    for (const file of files) this.#add(file);
  }

  /** @param {Kept & { revision: number }} file */
  #add(file) {
    this.#tree.set(`${ROOT}/${file.path}`, file);
    this.#revision = Math.max(this.#revision, file.revision);
  }

  find = (/** @type {string} */ path) => this.#tree.find(path);

  list = (/** @type {string} */ folder) => this.#tree.list(folder);

  /** @param {string} path @param {number} start @param {Uint8Array} into */
  read(path, start, into) {
    const file = this.#tree.files.get(path);
    const part = file?.parts.find((it) => it.start <= start && start < it.start + it.blob.size);
    if (!file || !part) throw new Error("the browser did not keep this part of it, so add the game's folder again");
    const blob = part.blob.slice(start - part.start, start - part.start + into.length);
    into.set(new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob)));
    if (this.stretches && !this.stretches.has(file)) this.stretches.set(file, []);
    this.stretches?.get(file)?.push([start, start + blob.size]);
    return blob.size;
  }

  /** @param {[string, Uint8Array<ArrayBuffer>][]} files */
  write(files) {
    for (const [path, bytes] of files) {
      const file = whole(realPath(path).slice(ROOT.length + 1), new Blob([bytes]));
      this.#add({ ...file, revision: this.#revision + 1 });
      this.written.push(file);
    }
  }
}

/** A copy of a whole file that holds only these stretches of it. @param {Kept} file @param {[number, number][]} stretches */
export async function cutDown({ path, size, parts: [all] }, stretches) {
  /** @type {[number, number][]} */
  const joined = [];
  for (const [start, end] of stretches.toSorted(([a], [b]) => a - b)) {
    const last = joined.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else joined.push([start, end]);
  }
  const copy = async (/** @type {[number, number]} */ [start, end]) => ({
    start,
    blob: new Blob([(await all?.blob.slice(start, end).arrayBuffer()) ?? ""]),
  });
  return { path, size, parts: await Promise.all(joined.map(copy)) };
}
