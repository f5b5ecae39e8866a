// The forms show what is played, and offer by name whatever a scenario can name.

import { DUEL, expect, test } from "./workbench.js";

/** Presses a button that opens a search, and takes its first match. */
async function pick(bench, button, query, within) {
  await bench.press(button, within);
  await bench.page.getByRole("dialog").getByRole("searchbox").fill(query);
  await bench.page.keyboard.press("Enter");
}

test("settings show the values that are played, whatever chose them", async ({ bench, page }) => {
  await bench.write("house.toml", "settings.time_limit = 77\n");
  await bench.open(`include = "house.toml"\n${DUEL}`);
  await page.getByLabel("Find a setting").fill("time limit");
  await expect(page.getByLabel("Time limit", { exact: true })).toHaveValue("77");

  const shown = () =>
    page
      .locator(".options .field :is(input, select)")
      .evaluateAll((all) => all.map((it) => `${it.id} ${it.type === "checkbox" ? it.checked : it.value}`));
  await page.getByLabel("Find a setting").fill("");
  await page.getByText("Settings", { exact: true }).click();
  const retail = await shown();
  await page.getByLabel("Rules", { exact: true }).selectOption("openrealm");
  await expect.poll(shown).not.toEqual(retail);

  await bench.press("TOML");
  await page.getByLabel("Scenario in TOML").fill('rules = "mud"\nsides = [{ army = "wolf" }, { army = "boar" }]\n');
  await bench.press("Forms");
  await expect(page.getByLabel("Off hand swing")).not.toBeChecked();
  await page.getByLabel("Preset").selectOption("new-mud");
  await expect(page.getByLabel("Off hand swing")).toBeChecked();
});

test("a refused stat can be mended after leaving the unit, and after a reload", async ({ bench, page }) => {
  page.on("dialog", (dialog) => dialog.accept());
  await bench.open(DUEL, "Edit Footman");
  await page.getByLabel("HP", { exact: true }).fill("-5");
  await bench.press("Back to the sides");
  await expect(page.locator(".army .problem")).toContainText("cannot be -5");
  await page.reload();
  await bench.press("Edit Footman");
  await expect(page.getByLabel("HP", { exact: true })).toHaveValue("-5");
  await expect(page.getByLabel("Armor", { exact: true })).toHaveValue("2");
  await page.getByLabel("HP", { exact: true }).fill("500");
  await expect(page.locator(".facts")).toContainText("Life500");
});

test("a blank start is filled by pickers, and a hero's card has its level and items", async ({ bench, page }) => {
  await bench.start();
  await page.goto(bench.url);
  await expect(page.getByRole("region", { name: "Human" })).toContainText(/HP 450.*Upgrades: Iron Forged Swords 1/);
  await bench.press("New");
  await expect(page.locator("#headline")).toContainText("Add a unit to each side");
  await expect(page.locator(".problem, .problems")).toHaveCount(0);
  const [first, second] = ["Side 1", "Side 2"].map((name) => page.getByRole("region", { name }));
  await pick(bench, "Add a unit", "paladin", first);
  await bench.press("Edit Paladin");
  await expect(page.locator(".facts")).toContainText("Life650");
  await page.locator('[id="sides.0.army.0.level"]').fill("5");
  await expect(page.locator(".facts")).toContainText("Life900");
  await pick(bench, "Add to Items", "periapt of vit");
  await expect(page.locator(".facts")).toContainText("Life1,050");
  await bench.press("Add to Skills");
  await expect(page.getByRole("dialog").locator(".tag", { hasText: "suggested" })).toHaveCount(4);
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /^Devotion Aura.*suggested/ })
    .click();
  await page.getByLabel("Level of Devotion Aura").fill("3");
  await expect(page.locator(".facts")).toContainText("Devotion Aura 3");
  await bench.press("Back to the sides");

  await pick(bench, "Add a unit", "grunt", second);
  await second.getByText("More about this side").click();
  await pick(bench, "Add to Upgrades", "steel armor");
  await expect(second).toContainText("Upgrades: Steel Armor 1");
  expect(await bench.verdict()).toMatch(/^Side 1 w(ins|on)/);
  await bench.expectText(/level = 5, items = \["Periapt of Vitality"\], skills = \{ "Devotion Aura" = 3 \}/);
});

test("a feat is chosen by name, and opens its own form", async ({ bench, page }) => {
  await bench.open(
    'rules = "warlaw"\nsides = [{ army = "level 6 swordsman" }, { army = "marauder" }]\n',
    "Edit Swordsman",
  );
  await expect(page.locator(".facts")).toContainText("Base attack6");
  await expect(page.getByRole("button", { name: "Add a side" })).toBeHidden();
  await pick(bench, "Add to Feats", "expertise");
  await page.getByRole("button", { name: /^Edit .*Expertise/ }).click();
  await expect(page.locator(".unit-form h2")).toContainText("Expertise");
  await bench.press("Back");
  await bench.expectText(/feats = \[.*Expertise"\]/);
});

test("a sheet opens on two units that can hurt each other, and no side keeps a unit's name", async ({
  bench,
  page,
}) => {
  await bench.write("mine.csv", "id,name,base\na,Sheep Stalker,grunt\nb,Sky Lord,gryphon rider\nc,Yeoman,footman\n");
  await bench.open(DUEL.replace("Human", "Footman"));
  await pick(bench, "Add a unit", "knight", page.getByRole("region", { name: "Footman" }));
  await bench.press("Remove Footman");
  await expect(page.locator(".rate .name")).toHaveText(["Side 1", "Orc"]);
  await bench.press("Open");
  await page.getByLabel("Search the folder").fill("mine");
  await page.keyboard.press("Enter");
  await bench.press("Leave it");
  await expect(page.locator("button.unit span")).toHaveText(["Sheep Stalker", "Yeoman"]);
  await bench.press("Remove Sheep Stalker");
  await pick(bench, "Add a unit", "knight", page.getByRole("region", { name: "Side 1" }));
  await expect(page.getByRole("table", { name: "Units" })).toContainText("Knight");
  await expect(page.locator("#work")).not.toContainText("Sheep Stalker");
});

test("a scenario in JSON opens with its own sides", async ({ bench, page }) => {
  const sides = [
    { name: "Red", army: "2 knights" },
    { name: "Blue", army: "5 ghouls" },
  ];
  await bench.write("x.json", JSON.stringify({ rules: "wc3", sides }));
  await bench.start(["x.json"]);
  await page.goto(bench.firstUrl ?? bench.url);
  expect(await bench.run("sim", "x.json")).toContain(await bench.verdict());
  await bench.press("More of Ghoul");
  await bench.expectText(/include = "x.json".*"Red".*count = 6/s);
});

test("rules that are data get forms and a replay", async ({ bench, page }) => {
  await bench.open(await bench.run("new", "rounds"));
  const before = await bench.verdict();
  await page.locator("button.unit").first().click();
  await page.getByLabel("Find a stat").fill("hp");
  const life = page.getByLabel("HP", { exact: true });
  await expect(life).toHaveValue(/\d/);
  await life.fill("1d4+1");
  await life.press("Enter");
  await bench.expectText(/hp = "1d4\+1"/);
  expect(await bench.verdict()).not.toBe(before);
  await bench.press("Replay");
  await page.getByRole("slider").press("End");
  await expect(page.locator("#replay .meter[aria-valuenow='0']")).toHaveCount(1);
  await expect(page.getByRole("table", { name: "Summary" })).toContainText("Damage dealt");
});
