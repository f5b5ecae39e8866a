// Files by their paths, where there is no disk. A folder is whatever the paths imply.

/** @param {string} path */
export function realPath(path) {
  const parts = [];
  for (const part of path.split("/")) {
    if (part === "..") parts.pop();
    else if (part && part !== ".") parts.push(part);
  }
  return parts.join("/") || ".";
}

/** @template {{ size: number, revision: number }} Leaf */
export class Tree {
  /** @type {Map<string, Leaf>} */
  files = new Map();
  /** A folder's revision changes with anything in it. @type {Map<string, { names: Set<string>, revision: number }>} */
  #folders = new Map();

  /** @param {string} root A folder that is there even when it is empty. */
  constructor(root = ".") {
    this.#folders.set(root, { names: new Set(), revision: 0 });
  }

  /** @param {string} path @param {Leaf} file */
  set(path, file) {
    const parts = realPath(path).split("/");
    this.files.set(parts.join("/"), file);
    for (let name = parts.pop(); name; name = parts.pop()) {
      const real = parts.join("/") || ".";
      const { names, revision } = this.#folders.get(real) ?? { names: new Set(), revision: 0 };
      this.#folders.set(real, { names: names.add(name), revision: revision + file.revision });
    }
  }

  /** @param {string} path */
  find(path) {
    const real = realPath(path);
    const [file, folder] = [this.files.get(real), this.#folders.get(real)];
    if (file) return { real, isFolder: false, size: file.size, revision: file.revision };
    return folder ? { real, isFolder: true, size: 0, revision: folder.revision } : null;
  }

  /** @param {string} folder */
  list(folder) {
    return [...(this.#folders.get(realPath(folder))?.names ?? [])];
  }
}
