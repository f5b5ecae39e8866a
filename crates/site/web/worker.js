// One engine, off the page's thread. It answers calls, reads a game's folder, or plays shards for another worker.

/** @import { Kept } from "./shelf.js" */
import { Crew, canWait } from "./crew.js";
import { Engine, WarmathError } from "./engine.js";
import { cutDown, Reading } from "./reading.js";
import { change, look, ROOT, storageProblem } from "./shelf.js";

const [reading, crew] = [new Reading(), new Crew()];
/** @type {Engine} */
let engine;
/** @type {WebAssembly.Module} */
let module;
/** The version of the shelf that `reading` holds. @type {number | undefined} */
let version;
/** @type {Uint8Array | undefined} */
let tally;

/** @param {WebAssembly.Module} compiled */
async function start(compiled) {
  const site = {
    ...crew.imports(() => engine),
    send_line: (/** @type {number} */ start, /** @type {number} */ length) =>
      postMessage(JSON.parse(engine.text(start, length))),
    give_tally: (/** @type {number} */ start, /** @type {number} */ length) => {
      tally = engine.bytes(start, length).slice();
    },
  };
  [module, engine] = [compiled, await new Engine().start(compiled, reading, { site })];
  return { isReady: true };
}

/** What a call writes is on the shelf before its answer is given. @param {{ name: string, input: string, job: number, workers: number }} call */
async function answer({ name, input, job, workers }) {
  crew.hire(module, workers - 1);
  for (;;) {
    const shelf = await look(version);
    if (shelf.files) reading.fill(shelf.files);
    version = shelf.version;
    const values = [name, input, JSON.stringify(shelf.game && `${ROOT}/${shelf.game}`), job, canWait ? workers : 1];
    const last = canWait ? await engine.callWaiting("site_call", ...values) : engine.call("site_call", ...values);
    const add = reading.written.splice(0);
    if (!add.length) return last;
    version = undefined;
    // If another tab has written meanwhile, the call is made again on what is there now.
    if (await change({ add, from: shelf.version })) return last;
  }
}

/** The parts of a game's files that any map could need. @param {{ folder: string, files: Kept[] }} game */
async function survey({ folder, files }) {
  reading.fill(files.map((file) => ({ ...file, revision: 1 })));
  reading.stretches = new Map();
  engine.call("site_survey_game", `${ROOT}/${folder}`);
  const read = await Promise.all([...reading.stretches].map(([file, stretches]) => cutDown(file, stretches)));
  return { result: [...read, ...files.filter((file) => !file.size)] };
}

/** @param {{ job: number, packed: Uint8Array, battles: bigint[] }} shard */
function play({ job, packed, battles }) {
  engine.call("site_play", packed, packed.length, ...battles);
  return { job, tally };
}

/** @param {Record<string, any>} task */
function work(task) {
  if (task.module) return start(task.module);
  if (task.shard) return play(task.shard);
  if (task.game) return survey(task.game);
  return task.call ? answer(task.call) : { result: engine.call("site_long_calls") };
}

addEventListener("message", async ({ data }) => {
  crew.isStopped = data === "stop";
  if (crew.isStopped) return;
  try {
    postMessage(await work(data));
  } catch (error) {
    const known =
      error instanceof DOMException ? [storageProblem(error)] : [{ message: `The engine failed: ${error}` }];
    postMessage({
      problems: error instanceof WarmathError ? error.problems : known,
      isSpoilt: engine?.isSpoilt ?? true,
    });
  }
});
