// Carries calls to `warmath serve`. The static site puts a module with the same exports in this one's place.

/** @import { Message } from "./types.js" */

const UNREACHABLE = { message: "The server does not answer", help: "is `warmath serve` still running?" };
const FAILED = { message: "The server failed at this. Its terminal says why." };

const FOLDER = "Warmath-Folder";

/** The server's mark for the folder that the page was opened on, which every later call is meant for. */
let folder = "";

/**
 * Resolves to the last message of the answer, and gives `hear` those before it.
 * @param {string} name @param {unknown} input @param {AbortSignal | null} signal @param {(message: Message) => void} hear
 * @returns {Promise<Message>}
 */
export async function send(name, input, signal = null, hear = () => {}) {
  const headers = { "Content-Type": "application/json", ...(folder && { [FOLDER]: folder }) };
  const request = { method: "POST", headers, body: JSON.stringify(input), signal };
  const response = await fetch(`api/${name}`, request).catch(() => null);
  if (!response) return { lost: UNREACHABLE };
  if (response.status === 409) {
    const help = "start it in this page's folder again, or reload to work in that one";
    return { lost: { message: `The server now serves \`${await response.text()}\``, help } };
  }
  folder ||= response.headers.get(FOLDER) ?? "";
  if (!response.ok || !response.body) return { problems: [{ message: await response.text() }] };
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let [unfinished, last] = ["", /** @type {Message} */ ({ problems: [FAILED] })];
  for (;;) {
    const read = await reader.read().catch(() => null);
    if (!read || signal?.aborted) return { lost: UNREACHABLE };
    if (read.done) return last;
    const [first, ...rest] = read.value.split("\n");
    const lines = [unfinished + first, ...rest];
    unfinished = lines.pop() ?? "";
    for (const message of lines.map((line) => JSON.parse(line))) {
      if (message.progress || message.interim) hear(message);
      else last = message;
    }
  }
}

/** Makes a study answer with what it has so far. @param {number} job */
export async function stop(job) {
  await send("stop", { job });
}
