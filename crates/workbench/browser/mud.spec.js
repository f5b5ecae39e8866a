import { example, expect, test } from "./workbench.js";

test("a party's odds name their revision, and its replay shows who heals and who flees", async ({ bench, page }) => {
  const text = example("mud/raid.toml").replace("flee_below = 25", "flee_below = 25\nhp = 20");
  await bench.open(text.replace("flee_chance = 50", 'revision = "1d68ba26"'));
  await bench.verdict();
  await expect(page.getByText("Party: Chance that anyone dies").first()).toBeVisible();
  await expect(page.getByText("Oxidus revision 1d68ba26").first()).toBeVisible();
  await bench.press("Replay");
  await page.getByRole("slider").press("End");
  await expect(page.getByRole("region", { name: "mage" })).toContainText("fled");
  await expect(page.locator("#replay .log")).toContainText("healed");
});

test("an arena's world opens as it is, and gives the command line's zone table", async ({ bench, page }) => {
  await bench.open(await bench.run("arena", "--print-world"));
  expect(await bench.verdict()).toContain("Mobs");
  await bench.press("Studies");
  await bench.press("Zone");
  await page.getByRole("textbox", { name: "Levels" }).fill("1..3");
  await page.getByLabel("Precision, ± points").fill("10");
  await page.getByRole("button", { name: /^Run the zone/ }).click();
  const verdict = await page.getByLabel("zone result").innerText();
  expect(await bench.run("zone", "fight.toml", "--error=10", "--levels=1..3")).toContain(verdict);
  await expect(page.getByRole("table", { name: "Zone" })).toContainText("cellar rat");
});
