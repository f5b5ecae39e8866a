import { readFileSync } from "node:fs";
import { DUEL, example, expect, test } from "./workbench.js";

/** Runs a study roughly, and checks its verdict against the command line's. */
async function study(bench, kind, words) {
  const { page } = bench;
  await page.getByLabel("Precision, ± points").fill("10");
  await bench.press(`Run the ${kind}`);
  const verdict = await page.getByLabel(`${kind} result`).innerText();
  expect(bench.run(kind, "fight.toml", "--error=10", ...words)).toContain(verdict);
}

test("a matrix cell, mirrored or not, opens the very fight that was scored", async ({ bench, page }) => {
  await bench.open(DUEL, "Studies");
  await page.getByRole("textbox", { name: "Units" }).fill("footman, shaman");
  await page.getByLabel("Amount").fill("600");
  await study(bench, "matrix", ["footman", "shaman", "--gold=600"]);
  const { cells } = JSON.parse(bench.run("matrix", "footman", "shaman", "--gold=600", "-n8", "--json"));
  const scored = cells.find((it) => it.unit === "hfoo");
  for (const place of ["[data-row='0'][data-column='1']", "[data-row='1'][data-column='0']"]) {
    await page.locator(place).click();
    await expect(page.locator(".rate .name")).toHaveText(["Footman", "Shaman"]);
    await bench.press("TOML");
    await bench.write("cell.toml", await page.getByLabel("Scenario in TOML").inputValue());
    await bench.press("Forms");
    const [footmen, shamans] = JSON.parse(bench.run("sim", "cell.toml", "-n8", "--json")).sides;
    expect(footmen.health.mean - shamans.health.mean).toBeCloseTo(scored.margin.mean, 5);
    await bench.press("Undo the last edit");
    await expect(page.locator(".rate .name")).toHaveText(["Human", "Orc"]);
    await bench.press("Studies");
  }
});

test("study fields and answers stay with their scenario", async ({ bench, page }) => {
  await bench.write("other.toml", DUEL.replace("grunts", "ghouls"));
  await bench.open(DUEL, "Studies");
  const units = page.getByRole("textbox", { name: "Units" });
  await units.fill("footman, grunt");
  await study(bench, "matrix", ["footman", "grunt"]);
  await bench.press("Open");
  await bench.press("other.toml");
  await expect(units).toHaveValue("");
  await expect(page.getByLabel("Matrix result")).toHaveCount(0);
  await bench.press("Undo the last edit");
  await expect(units).toHaveValue("footman, grunt");
  await expect(page.getByLabel("Matrix result")).toBeVisible();
});

test("the waves have a screen, whose defences open as fights and whose lives can be applied", async ({
  bench,
  page,
}) => {
  await bench.open(example("wc3/tower-defence.toml"), "Studies");
  await bench.press("Waves");
  await page.getByLabel("Towers", { exact: true }).fill("arrow, cannon");
  await page.locator("#studies").getByRole("textbox", { name: "Waves" }).fill("5");
  await bench.press("Run the waves");
  const verdict = await page.getByLabel("Waves result").innerText();
  expect(verdict).toContain("does not hold wave 5");
  expect(bench.run("waves", "fight.toml", "arrow", "cannon", "--wave=5")).toContain(verdict);
  await bench.press("Apply");
  await expect(page.getByRole("button", { name: "Applied" })).toBeDisabled();
  await bench.expectText(/golem = \{ name = "Golem", base = "goblin", hp = \d{3},/);
  await bench.press("Run the waves");
  await expect(page.getByLabel("Waves result")).toContainText("The gold given holds each");
  await bench.press("Open this fight");
  await expect(page.locator(".rate .name")).toHaveText(["Towers", "Golem"]);
});

/** Copies of one unit, of which one costs far too little. */
const COPIES = `rules = "wc3"

[units]
first = { base = "grunt" }
second = { base = "grunt" }
third = { base = "grunt" }
bargain = { base = "grunt", gold = 100 }
`;

test("prices and balance have screens, and their changes can be applied", async ({ bench, page }) => {
  await bench.open(COPIES, "Studies");
  const words = ["--only=changed=true", "--budget=800", "--error=20"];
  for (const [screen, kind] of [
    ["Prices", "prices"],
    ["Balance", "balance"],
  ]) {
    await bench.press(screen);
    await page.getByRole("textbox", { name: "Units" }).fill("changed=true");
    await page.getByLabel("Army's gold").fill("800");
    await page.getByLabel("Precision, ± points").fill("20");
    await bench.press(`Run the ${kind}`);
    const verdict = await page.getByLabel(`${screen} result`).innerText();
    expect(bench.run(kind, "fight.toml", ...words)).toContain(verdict);
    await expect(page.getByLabel("Changes to apply")).toContainText("bargain gold: 100 → ");
    await bench.press("Apply");
    await bench.expectText(/bargain = \{ base = "grunt", gold = (1[5-9]|2[0-4])\d \}/);
    await bench.press("Undo the last edit");
  }
  await bench.press("Prices");
  await bench.press("Open this fight");
  await expect(page.locator(".rate .name")).toHaveText(["Army", "Rival"]);
});

test("a downloaded report holds its scenario and a command that gives it again", async ({ bench, page, context }) => {
  await bench.open(DUEL);
  await bench.press("More of Grunt");
  await page.getByLabel("Seed").fill("7");
  await bench.press("Studies");
  await bench.press("Sweep");
  await expect(page.getByLabel("Path").first()).not.toHaveValue("");
  await page.getByLabel("Precision, ± points").fill("10");
  await bench.press("Run the sweep");
  const verdict = await page.getByLabel("Sweep result").innerText();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    bench.press("Download the report", page.locator("#studies")),
  ]);
  const report = await context.newPage();
  await report.setViewportSize({ width: 768, height: 1024 });
  await report.setContent(readFileSync(await download.path(), "utf8"));
  await expect(report.locator("h1")).toContainText("fight.toml");
  await bench.write("fight.toml", await report.locator("pre.file").innerText());
  const [, ...words] = (await report.locator("pre.command").innerText()).split(" ");
  expect(words).toContain("--seed=7");
  expect(bench.run(...words)).toContain(verdict);

  const heights = await report
    .locator("svg text:visible")
    .evaluateAll((all) => all.map((it) => it.getBoundingClientRect()));
  expect(Math.min(...heights.map(({ width, height }) => Math.max(width, height)))).toBeGreaterThan(11);
  await report.emulateMedia({ colorScheme: "dark" });
  await expect(report.locator("body")).toHaveCSS("background-color", "rgb(21, 23, 26)");
});

test("sweep, solve, weights and diff give the command line's findings", async ({ bench, page }) => {
  await bench.open(DUEL, "Studies");
  await bench.press("Sweep");
  await page.getByRole("button", { name: /^Vary/ }).click();
  await page.getByLabel("Search the values").fill("units.hfoo.hp");
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("To", { exact: true }).first()).toHaveValue("630");
  await study(bench, "sweep", ["--vary=units.hfoo.hp=210..630"]);
  await expect(page.locator("#studies figure svg polyline").first()).toBeAttached();
  await page.getByRole("combobox", { name: "Point", exact: true }).selectOption({ index: 0 });
  await bench.press("Apply");
  await bench.expectText(/hp = 210/);
  await bench.press("Undo the last edit");

  await bench.press("Solve");
  await study(bench, "solve", ["--vary=units.hfoo.hp=210..630"]);
  await expect(page.locator("#studies")).not.toContainText("--set");
  const [, solved] = /→ (\d+)/.exec(await page.getByLabel("Changes to apply").innerText());
  await bench.press("Apply");
  await bench.expectText(new RegExp(`hp = ${solved}`));
  await bench.press("Undo the last edit");

  await bench.press("Weights");
  await page.getByLabel("Stats").fill("hp, armor");
  await study(bench, "weights", ["--stats=hp,armor"]);
  await page.getByLabel("Footman armor: 2 → 3").check();
  await bench.press("Apply");
  await bench.expectText(/armor = 3/);
  await bench.press("Undo the last edit");

  await bench.press("Diff");
  await bench.press("More of Grunt");
  await expect(page.getByText("edited")).toBeVisible();
  await study(bench, "diff", ["--change=sides.1.army.0.count=3"]);
  await page.getByLabel("Grunt count: 3 → 2").check();
  await bench.press("Apply");
  await bench.expectText(/2 grunts/);
});

test("a long study shows progress and can be stopped, and a bad one says why", async ({ bench, page }) => {
  await bench.open(DUEL, "Studies");
  await page.getByRole("textbox", { name: "Units" }).fill("footmn, grunt");
  await bench.press("Run the matrix");
  await expect(page.locator("#studies").getByRole("alert")).toContainText(/footman/i);
  for (const units of ["zzzzzz", "gold=99999"]) {
    await page.getByRole("textbox", { name: "Units" }).fill(units);
    await bench.press("Run the matrix");
    await expect(page.locator("#studies").getByRole("alert")).toContainText(units < "z" ? "no two units" : units);
    await expect(page.locator("#studies").getByRole("alert")).not.toContainText(/--|warmath /);
  }
  await page.getByRole("textbox", { name: "Units" }).fill("");
  await page.getByLabel("Precision, ± points").fill("0.1");
  await bench.press("Run the matrix");
  await expect(page.locator("#studies .progress")).toContainText(/[1-9]\S* battles/);
  await bench.press("Stop");
  await expect(page.getByLabel("Matrix result")).toContainText("Stopped early");
});
