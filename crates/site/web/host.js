// Carries the page's calls to workers, in the place of the module that carries them to `warmath serve`.

/** @import { Message } from "./types.js" */
/** @import { Kept } from "./shelf.js" */

const MOST_WORKERS = 8;
/** How many studies' workers are kept for the next, with the maps that they have read. */
const MOST_IDLE = 2;
/** In milliseconds. Work that has been abandoned and does not notice by then loses its worker. */
const LONGEST_WAIT = 1000;

const canWait = "Suspending" in WebAssembly;
const options = new URLSearchParams(location.search);
const asked = Number(options.get("workers"));
const workers = asked >= 1 ? Math.min(Math.floor(asked), 64) : Math.min(navigator.hardwareConcurrency, MOST_WORKERS);

/** @param {string} name */
async function fetched(name) {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`\`${name}\` gave ${response.status}`);
  return response;
}

/** It is stored compressed, since not every web host would compress it, and few as well. */
async function compile() {
  const [engine, unpacker] = await Promise.all([fetched("engine.bin"), fetched("unpacker.bin")]);
  const unzipped = new Response(unpacker.body?.pipeThrough(new DecompressionStream("gzip")));
  const { instance } = await WebAssembly.instantiate(await unzipped.arrayBuffer());
  const { memory, allocate, unpack } = /** @type {Record<string, any>} */ (instance.exports);
  const stored = await engine.arrayBuffer();
  const [length, packed] = [new DataView(stored).getUint32(0, true), new Uint8Array(stored, 4)];
  const [from, into] = [allocate(packed.length), allocate(length)];
  new Uint8Array(memory.buffer).set(packed, from);
  if (!unpack(from, packed.length, into, length)) throw new Error("`engine.bin` is damaged");
  return WebAssembly.compile(new Uint8Array(memory.buffer, into, length));
}

const compiled = compile();

/** A worker that does one thing at a time. */
class Hand {
  isFit = true;
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /** @type {(message: Message & { isSpoilt?: boolean }) => void} */
  #hear = () => {};
  #ready;

  constructor() {
    const fail = (/** @type {unknown} */ cause) => ({ problems: [{ message: `The engine cannot start: ${cause}` }] });
    this.#worker.onmessage = ({ data }) => this.#hear(data);
    this.#worker.onerror = (event) => this.dismiss(fail(event.message ?? "its script is missing"));
    this.#ready = compiled.then((module) => this.#post({ module }), fail);
  }

  /** Resolves to the last message. @param {object} task @param {(message: Message) => void} hear @returns {Promise<Message>} */
  async do(task, hear = () => {}) {
    const ready = await this.#ready;
    return ready.problems ? ready : this.#post(task, hear);
  }

  /** @param {object} task @param {(message: Message) => void} hear @returns {Promise<Message>} */
  #post(task, hear = () => {}) {
    return new Promise((resolve) => {
      this.#hear = (message) => {
        if (message.progress || message.interim) return hear(message);
        resolve(message);
        return message.isSpoilt && this.dismiss();
      };
      if (this.isFit) this.#worker.postMessage(task);
      else resolve({ problems: [{ message: "The engine's worker has ended" }] });
    });
  }

  /** Asks for what is known so far. */
  async stop() {
    await this.#ready;
    this.#worker.postMessage("stop");
  }

  /** @param {Message} last What stands for the answer to its task. */
  dismiss(last = {}) {
    this.isFit = false;
    this.#worker.terminate();
    this.#hear(last);
  }
}

let quickHand = new Hand();
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
/** The first is started now, since the odds will want it. */
const idle = [new Hand()];
/** How to stop each long call. @type {Map<number, () => void>} */
const running = new Map();
let jobs = 0;

/** @param {object} task */
function inTurn(task) {
  const answer = queue.then(() => {
    if (!quickHand.isFit) quickHand = new Hand();
    return quickHand.do(task);
  });
  queue = answer;
  return answer;
}

const longCalls = inTurn({}).then(({ result }) => /** @type {string[]} */ (result ?? []));

/**
 * Resolves to the last message of the answer, and gives `hear` those before it.
 * @param {string} name @param {unknown} value @param {AbortSignal | null} signal @param {(message: Message) => void} hear
 * @returns {Promise<Message>}
 */
export async function send(name, value, signal = null, hear = () => {}) {
  const [input, job] = [JSON.stringify(value), jobs++];
  if (!(await longCalls).includes(name)) {
    const last = await inTurn({ call: { name, input, job, workers: 1 } });
    return name === "start" && last.result ? { result: { ...last.result, file: options.get("open") } } : last;
  }
  if (signal?.aborted) return {};
  const hand = idle.pop() ?? new Hand();
  /** @type {Message} */
  let soFar = { problems: [{ message: "It was stopped, and this browser cannot tell what was known by then" }] };
  let timer = 0;
  const abandon = () => {
    hand.stop();
    timer = setTimeout(() => hand.dismiss(), canWait ? LONGEST_WAIT : 0);
  };
  signal?.addEventListener("abort", abandon);
  running.set(job, () => (canWait ? hand.stop() : hand.dismiss(soFar)));
  const last = await hand.do({ call: { name, input, job, workers } }, (message) => {
    if (message.interim) soFar = { result: message.interim };
    if (!signal?.aborted) hear(message);
  });
  clearTimeout(timer);
  signal?.removeEventListener("abort", abandon);
  running.delete(job);
  if (hand.isFit && idle.length < MOST_IDLE) idle.push(hand);
  else hand.dismiss();
  return last;
}

/** Makes a study answer with what it has so far. @param {number} job */
export async function stop(job) {
  running.get(job)?.();
}

/** Its result is the parts of a game's files that any map could need. @param {string} folder @param {Kept[]} files */
export async function surveyGame(folder, files) {
  const hand = new Hand();
  const last = await hand.do({ game: { folder, files } });
  hand.dismiss();
  return last;
}
