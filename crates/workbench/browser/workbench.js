// Gives each test a folder and a server of its own, and fails it on any error in the browser's console.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { test as base, expect } from "@playwright/test";
import { onTheSite } from "./site.js";

const repository = resolve(import.meta.dirname, "../../..");
const program = process.env.WARMATH ?? join(repository, "target/debug/warmath");

export const example = (name) => readFileSync(join(repository, "examples", name), "utf8");

export const DUEL = `# Who holds the bridge?
rules = "wc3"

[[sides]]
name = "Human"
army = "3 footmen" # the garrison

[[sides]]
name = "Orc"
army = "2 grunts"
`;

export class Workbench {
  folder = mkdtempSync(join(tmpdir(), "warmath-"));

  constructor(page) {
    this.page = page;
  }

  write(name, text) {
    mkdirSync(dirname(join(this.folder, name)), { recursive: true });
    writeFileSync(join(this.folder, name), text);
  }

  read(name) {
    return readFileSync(join(this.folder, name), "utf8");
  }

  /** What the command line prints in the served folder. */
  run(...words) {
    return execFileSync(program, words, { cwd: this.folder, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
  }

  async start(words = [], port = "0") {
    const options = { cwd: this.folder, stdio: ["ignore", "pipe", "inherit"] };
    this.server = spawn(program, ["serve", "--no-open", "--port", port, ...words], options);
    for await (const line of createInterface(this.server.stdout)) {
      this.url = /http:\S+/.exec(line)?.[0];
      if (this.url) return;
    }
    throw new Error("the server printed no address");
  }

  async stop() {
    if (this.server?.kill()) await once(this.server, "exit");
  }

  /** Stops the server under an open page, whose failed requests are then no error. */
  async leave() {
    this.hasLeft = true;
    await this.stop();
  }

  /** Starts it again at the same address. */
  comeBack(words = []) {
    return this.start(words, new URL(this.url).port);
  }

  /** Starts on a scenario file with this text, and turns to a screen. */
  async open(text, screen) {
    this.write("fight.toml", text);
    await this.start(["fight.toml"]);
    await this.page.goto(this.firstUrl ?? this.url);
    if (screen) await this.press(screen);
  }

  press(name, within = this.page) {
    return within.getByRole("button", { name, exact: true }).click();
  }

  /** The verdict on the odds, once every battle is in. */
  async verdict() {
    await expect(this.page.locator("#headline:not(.stale)[aria-busy=false] .verdict")).toBeVisible();
    return this.page.locator("#headline .verdict").innerText();
  }

  async expectText(pattern) {
    await this.press("TOML");
    await expect(this.page.getByLabel("Scenario in TOML")).toHaveValue(pattern);
    await this.press("Forms");
  }
}

/** In Firefox, Playwright's `fill` adds to what a number box holds, and its `dblclick` makes two single clicks. */
function mendLocators(page) {
  const locators = Object.getPrototypeOf(page.locator("input"));
  locators.plainFill ??= locators.fill;
  locators.fill = async function (text) {
    if ((await this.getAttribute("type")) !== "number") return this.plainFill(text);
    await this.press("Control+a");
    await (text ? this.page().keyboard.type(text) : this.press("Delete"));
  };
  locators.dblclick = async function () {
    await this.hover();
    const { x, y, width, height } = await this.boundingBox();
    await this.click();
    const again = (at) =>
      document.elementFromPoint(...at).dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 2 }));
    await this.page().evaluate(again, [x + width / 2, y + height / 2]);
  };
}

export const test = base.extend({
  bench: async ({ page, context, browserName }, use, { project }) => {
    if (browserName === "firefox") mendLocators(page);
    const [bench, errors] = [new (project.name === "site" ? onTheSite(Workbench) : Workbench)(page), []];
    context.on("console", (message) => {
      const isExpected = bench.hasLeft && message.text().startsWith("Failed to load resource");
      if (message.type() === "error" && !isExpected) errors.push(message.text());
    });
    context.on("weberror", (event) => errors.push(event.error().stack));
    context.on("request", (request) => {
      if (!/^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url())) errors.push(`fetched ${request.url()}`);
    });
    await use(bench);
    await context.close();
    await bench.stop();
    rmSync(bench.folder, { recursive: true });
    expect(errors).toEqual([]);
  },
});

export { expect };
