// Every call that the page makes. An answer is progress and interim results, then the result.

/** @import { Calls, PlacedProblem, Progress } from "./shapes.js" */
import { send, stop } from "./host.js";

export class Problems extends Error {
  /** @param {(Partial<PlacedProblem> & { message: string })[]} problems */
  constructor(problems) {
    super(problems[0]?.message);
    this.problems = problems.map((it) => ({ help: null, path: "", place: null, ...it }));
  }
}

/** Why a call failed; nothing if it was only abandoned. Any other error is a bug, and is thrown on. @param {unknown} error */
export function problemsOf(error) {
  if (error instanceof Problems) return error.problems;
  if (error instanceof DOMException && error.name === "AbortError") return [];
  throw error;
}

/** The server is away, or serves another folder than the page's. */
class Unreachable extends Problems {}

/** In milliseconds. */
const BETWEEN_TRIES = 1000;

export const connection = Object.assign(new EventTarget(), {
  /** Why the server cannot be reached, for as long as it cannot. @type {Unreachable | null} */
  loss: null,
});

/** @param {"lost" | "back"} type */
const until = (type) => new Promise((resolve) => connection.addEventListener(type, resolve, { once: true }));
export const untilLost = () => until("lost");

/** @param {{ message: string }} why @returns {never} */
function lose(why) {
  const isNews = !connection.loss;
  connection.loss = new Unreachable([why]);
  connection.dispatchEvent(new Event("lost"));
  if (isNews) awaitReturn();
  throw connection.loss;
}

async function awaitReturn() {
  do await new Promise((resolve) => setTimeout(resolve, BETWEEN_TRIES));
  while (!(await call("start", {}).catch(() => null)));
  connection.loss = null;
  connection.dispatchEvent(new Event("back"));
}

/**
 * @template {keyof Calls} Route
 * @template [T=Calls[Route]["output"]] What it gives, where the caller knows more than the route tells.
 * @param {Route} route @param {Calls[Route]["input"]} input
 * @param {{ signal?: AbortSignal, interim?: (result: T) => void, progress?: (progress: Progress) => void }} listener
 * @returns {Promise<T>}
 */
export async function call(route, input, { signal, interim, progress } = {}) {
  const last = await send(route, input, signal, (message) => {
    if (message.progress) progress?.(message.progress);
    else interim?.(/** @type {T} */ (message.interim));
  });
  signal?.throwIfAborted();
  if (last.lost) lose(last.lost);
  if (last.problems) throw new Problems(last.problems);
  return /** @type {T} */ (last.result);
}

/** A call that is made again when the server returns. @type {typeof call} */
export async function insist(route, input, listener) {
  for (;;) {
    try {
      return await call(route, input, listener);
    } catch (error) {
      if (!(error instanceof Unreachable)) throw error;
      await until("back");
      listener?.signal?.throwIfAborted();
    }
  }
}

/**
 * A long call, of which only the latest matters: starting another abandons it. It outlasts a restart of the server.
 * @template T
 */
export class Task {
  /** @type {T | null} */ result = null;
  /** @type {PlacedProblem[]} */ problems = [];
  /** @type {Progress | null} */ progress = null;
  isRunning = false;
  /** Whether `result` belongs to an earlier call. */
  isStale = false;
  #abort = new AbortController();
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
  }

  /**
   * Resolves to the result, or to null if there is none.
   * @template {keyof Calls} Route @param {Route} route @param {Calls[Route]["input"]} input
   */
  async start(route, input) {
    this.abandon();
    this.#abort = new AbortController();
    const { signal } = this.#abort;
    /** @param {Partial<Task<T>>} state */
    const set = (state) => {
      if (signal.aborted) return;
      Object.assign(this, state);
      this.#changed();
    };
    set({ isRunning: true, progress: null, problems: [] });
    try {
      /** @type {T} */
      const result = await insist(route, input, {
        signal,
        interim: (result) => set({ result, isStale: false }),
        progress: (progress) => set({ progress }),
      });
      set({ result, isStale: false, isRunning: false });
      return result;
    } catch (error) {
      set({ problems: problemsOf(error), result: null, isRunning: false });
      return null;
    }
  }

  abandon() {
    this.#abort.abort();
    this.isRunning = false;
    this.isStale = true;
  }

  /** Asks for what is known so far. */
  async stop() {
    if (this.progress && !connection.loss) return stop(this.progress.job);
    this.abandon();
    return this.#changed();
  }
}
