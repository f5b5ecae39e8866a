// Times the static site in Chromium against a release build of the command, in one run. Build both, then run it with `node`.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import config from "./playwright.config.js";
import { serveSite } from "./site.js";

const ROUNDS = 5;
const repository = resolve(import.meta.dirname, "../../..");
const program = process.env.WARMATH ?? join(repository, "target/release/warmath");
/** Each takes the command about a second. */
const FIGHTS = [
  ["wc3/mirror.toml", 20_000],
  ["wc3/combined-arms.toml", 5000],
  ["mud/party.toml", 20_000],
  ["warlaw/open-field.toml", 2000],
];

function printRow(name, figure, target, isMet) {
  console.log(`${name.padEnd(44)} ${figure.padEnd(40)} target ${target}: ${isMet ? "met" : "MISSED"}`);
}

const [site, browser] = await Promise.all([serveSite(), chromium.launch(config.use.launchOptions)]);

/** A first visit, with nothing cached. */
async function visit(query = "") {
  const context = await browser.newContext({ viewport: config.use.viewport });
  const page = await context.newPage();
  await page.addInitScript(() => {
    window.firstOdds = new Promise((resolve) => {
      const look = () => document.querySelector("#headline .verdict") && resolve(performance.now());
      new MutationObserver(look).observe(document, { childList: true, subtree: true });
    });
  });
  site.requests.length = 0;
  await page.goto(site.url + query);
  const wait = await page.evaluate(() => window.firstOdds);
  const bodies = site.requests.map((request) => request.body);
  await page.locator("#headline[aria-busy=false]").waitFor({ timeout: 120_000 });
  // As a web host would send them. The engine is no smaller for it.
  return { page, wait, bytes: bodies.reduce((sum, body) => sum + gzipSync(body).length, 0) };
}

const visits = [];
for (let round = 0; round < ROUNDS; round++) {
  visits.push(await visit());
  await visits.at(-1).page.context().close();
}
const [wait, megabytes] = [Math.min(...visits.map((it) => it.wait)), Math.max(...visits.map((it) => it.bytes)) / 1e6];
printRow("site: first odds", `${wait.toFixed(0)} ms after opening`, "1500 ms", wait <= 1500);
printRow("site: sent before them, compressed", `${megabytes.toFixed(2)} MB`, "3 MB", megabytes <= 3);

const pages = [(await visit("?workers=1")).page, (await visit("?workers=2")).page];
for (const [name, battles] of FIGHTS) {
  const file = join(repository, "examples", name);
  const request = { subject: { text: readFileSync(file, "utf8") }, sampling: { battles }, ask: { sim: {} } };
  const words = ["sim", file, "-n", `${battles}`, "--threads", "1", "--json"];
  const play = async (request) => (await (await import("./api.js")).call("ask", request)).answer.digest;
  const contenders = [
    () => JSON.parse(execFileSync(program, words, { encoding: "utf8" })).digest,
    ...pages.map((page) => () => page.evaluate(play, request)),
  ];
  const [best, digests] = [contenders.map(() => Number.POSITIVE_INFINITY), new Set()];
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, contender] of contenders.entries()) {
      const start = performance.now();
      digests.add(await contender());
      best[index] = Math.min(best[index], performance.now() - start);
    }
  }
  if (digests.size !== 1) throw new Error(`${name} was played in ${digests.size} ways`);
  const [native, one, two] = best;
  printRow(
    `site: one worker, ${name}`,
    `${(one / native).toFixed(2)}x the command's ${native.toFixed(0)} ms`,
    "2x at most",
    one <= 2 * native,
  );
  printRow(`site: two workers, ${name}`, `${(one / two).toFixed(2)}x as fast as one`, "1.8x", one >= 1.8 * two);
}
await Promise.all([browser.close(), site.close()]);
