// One instance of the WebAssembly module: how text and bytes get in and out, and what it asks of its host.

/**
 * @typedef {object} Files Where the engine reads and writes. A method throws to refuse.
 * @property {(path: string) => { real: string, isFolder: boolean, size: number, revision: number } | null} find
 * @property {(folder: string) => string[]} list The names of what a folder holds.
 * @property {(path: string, start: number, into: Uint8Array) => number} read Returns how many bytes it gave.
 * @property {(files: [path: string, bytes: Uint8Array<ArrayBuffer>][]) => void} write
 */
/** @typedef {number | bigint | boolean | string | Uint8Array} Argument */
/** @typedef {{ message: string, help?: string | null, path?: string }} Problem */

/** Bad input, a refused order, or a fault. Its message is the one that the command would print. */
export class WarmathError extends Error {
  /** @param {string} message @param {Problem[]} problems */
  constructor(message, problems = [{ message }]) {
    super(message);
    this.name = "WarmathError";
    this.problems = problems;
  }
}

const OUT_OF_MEMORY = {
  message: "This needs more memory than WebAssembly is given here",
  help: "use a smaller map or study, or the `warmath` command, which has all of the machine's memory",
};

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

export class Engine {
  /** Whether a call was cut short, which leaves the instance unfit for another. */
  isSpoilt = false;
  /** @type {Record<string, Function>} */
  #exports = {};
  #memory = new WebAssembly.Memory({ initial: 0 });

  /** @param {WebAssembly.Module} module @param {Files} files @param {WebAssembly.Imports} more */
  async start(module, files, more = {}) {
    /** @type {WebAssembly.Imports} */
    const imports = {
      ...more,
      warmath: {
        use_files: (/** @type {number} */ start, /** @type {number} */ length) =>
          this.lend(JSON.stringify(this.#useFiles(files, JSON.parse(this.text(start, length))))),
        panicked: (/** @type {number} */ start, /** @type {number} */ length) => {
          throw new WarmathError(`A fault in warmath: ${this.text(start, length)}`);
        },
        out_of_memory: () => {
          throw new WarmathError(`${OUT_OF_MEMORY.message}: ${OUT_OF_MEMORY.help}`, [OUT_OF_MEMORY]);
        },
      },
    };
    // The charts' library links code that measures text on a page, and no chart of ours reaches it.
    for (const { module: from, name } of WebAssembly.Module.imports(module)) {
      if (!from.startsWith("__wbindgen")) continue;
      imports[from] ??= {};
      imports[from][name] = () => {
        throw new WarmathError(`A fault in warmath: it called \`${name}\``);
      };
    }
    const { memory, ...exports } = (await WebAssembly.instantiate(module, imports)).exports;
    this.#memory = /** @type {WebAssembly.Memory} */ (memory);
    this.#exports = /** @type {Record<string, Function>} */ (exports);
    this.#exports.warmath_report_panics?.();
    return this;
  }

  /** A view that lasts until the engine next allocates. @param {number} start @param {number} length */
  bytes(start, length) {
    return new Uint8Array(this.#memory.buffer, start >>> 0, length >>> 0);
  }

  /** @param {number} start @param {number} length */
  text(start, length) {
    return decoder.decode(this.bytes(start, length));
  }

  /** @param {number} start */
  view(start) {
    return new DataView(this.#memory.buffer, start >>> 0);
  }

  /** Copies it into a buffer of the engine's. @param {string | Uint8Array} value @returns {number} */
  lend(value) {
    const bytes = typeof value === "string" ? encoder.encode(value) : value;
    const start = this.#exports.warmath_allocate?.(bytes.length);
    this.bytes(start, bytes.length).set(bytes);
    return start;
  }

  /** @param {number} start */
  free(start) {
    this.#exports.warmath_free?.(start);
  }

  /**
   * Calls an export, and returns its reply as a value. Text and bytes go as pointers, and what the call
   * writes over bytes is copied back.
   * @param {string} name @param {Argument[]} values @returns {any}
   */
  call(name, ...values) {
    const lent = this.#begin(values);
    try {
      return this.#finish(this.#exports[name]?.(...lent), values, lent);
    } catch (error) {
      throw this.#explain(error);
    }
  }

  /** The same for an export that waits on a suspending import. @param {string} name @param {Argument[]} values */
  async callWaiting(name, ...values) {
    const lent = this.#begin(values);
    try {
      return this.#finish(await Reflect.get(WebAssembly, "promising")(this.#exports[name])(...lent), values, lent);
    } catch (error) {
      throw this.#explain(error);
    }
  }

  /** @param {Argument[]} values */
  #begin(values) {
    if (this.isSpoilt)
      throw new WarmathError("An earlier fault has spoilt this engine. Load another, and restore a save.");
    this.isSpoilt = true;
    return values.map((it) => (typeof it === "string" || it instanceof Uint8Array ? this.lend(it) : it));
  }

  /** @param {number} start @param {Argument[]} values @param {Argument[]} lent */
  #finish(start, values, lent) {
    const rest = new Uint8Array(this.#memory.buffer, start >>> 0);
    const text = start ? this.text(start, rest.indexOf(0)) : "null";
    this.free(start);
    for (const [index, value] of values.entries()) {
      if (value instanceof Uint8Array) value.set(this.bytes(Number(lent[index]), value.length));
      if (value instanceof Uint8Array || typeof value === "string") this.free(Number(lent[index]));
    }
    this.isSpoilt = false;
    const reply = JSON.parse(text);
    if (text.startsWith('{"error":')) throw new WarmathError(reply.error, reply.problems);
    return reply;
  }

  /** A trap, such as an overflow of the stack, is an error like any other. @param {unknown} error */
  #explain(error) {
    return error instanceof WarmathError ? error : new WarmathError(`A fault in warmath: ${error}`);
  }

  /** @param {Files} files @param {Record<string, any>} request */
  #useFiles(files, { find, list, read, write }) {
    try {
      if (find !== undefined) return { Ok: files.find(find) };
      if (list !== undefined) return { Ok: files.list(list) };
      if (read) return { Ok: files.read(read[0], read[1], this.bytes(read[2], read[3])) };
      files.write(write.map((/** @type {any[]} */ [path, start, length]) => [path, this.bytes(start, length).slice()]));
      return { Ok: null };
    } catch (error) {
      return { Err: error instanceof Error ? error.message : String(error) };
    }
  }
}
