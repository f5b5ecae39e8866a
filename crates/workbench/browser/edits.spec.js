// No edit is lost, and nothing is shown that is not played.

import { DUEL, example, expect, test } from "./workbench.js";

const COMMENTED = `rules = "wc3"

# The garrison's own stats.
[units.footman] # as of May
# Too low?
hp = 450 # a guess
armor = 3 # measured

# Everyone who could come.
[[sides]]
name = "Human"
army = [
    # The front.
    { unit = "footman", count = 3 }, # tired
    # The back.
    { unit = "rifleman", count = 2 }, # fresh
    { unit = "priest" }, # late
]

[[sides]] # from the east
name = "Orc"
army = "2 grunts"
`;

test("resetting a stat and removing an army line leave every comment in its place", async ({ bench, page }) => {
  await bench.open(COMMENTED);
  await bench.press("Edit Footman");
  await bench.press("Reset HP");
  await bench.press("Back to the sides");
  await page.getByRole("button", { name: "Remove Rifleman" }).dblclick();
  await bench.expectText(COMMENTED.replace("hp = 450 ", "").replace('{ unit = "rifleman", count = 2 }, ', ""));
});

test("Ctrl+S saves what is still being typed in a long field", async ({ bench, page }) => {
  await bench.open(example("warlaw/ford.toml"));
  await page.getByText("Field", { exact: true }).click();
  const map = page.getByLabel("Map", { exact: true });
  await map.press("Control+Home");
  await map.press("Delete");
  await map.press("u");
  const typed = await map.inputValue();
  await page.keyboard.press("Control+s");
  await expect(page.getByRole("status")).toContainText("Saved");
  expect(await bench.read("fight.toml")).toContain(typed);
  await expect(map).toBeFocused();
  await map.blur();
  await expect(page.getByText("edited")).toBeHidden();
});

test("the edits of a scenario that was left come back, after a reload too", async ({ bench, page }) => {
  page.on("dialog", (dialog) => dialog.accept());
  await bench.open(DUEL, "Studies");
  await bench.press("More of Footman");
  await page.getByRole("textbox", { name: "Units" }).fill("footman, grunt, ghoul");
  await page.getByLabel("Precision, ± points").fill("20");
  await bench.press("Run the matrix");
  await page.locator("[data-row='0'][data-column='2']").click();
  await expect(page.locator("#notices")).toContainText("fight.toml has edits that are not saved");
  await page.goBack();
  await expect(page.locator(".file")).toHaveText("fight.toml");
  await expect(page.getByLabel("Count of Footman")).toHaveValue("4");
  await page.goForward();
  await expect(page.locator(".file")).toContainText("-vs-");
  await page.reload();
  await expect(page.locator(".file")).toContainText("-vs-");
  await bench.press("Return to it");
  await bench.expectText(DUEL.replace("3 footmen", "4 footmen"));
});

test("a scenario saved in another folder still finds the files that it includes", async ({ bench, page }) => {
  await bench.write("sub/beside.csv", "id,name,base,hp\nb,Bruiser,grunt,900\n");
  await bench.write("mine.csv", "id,name,base,hp\na,Warden of mine,footman,900\n");
  const text =
    'rules = "wc3"\ninclude = ["mine.csv", "sub/beside.csv"] # both\nsides = [{ army = "a" }, { army = "b" }]\n';
  await bench.open(text);
  const verdict = await bench.verdict();
  await bench.press("Save as");
  await page.getByLabel("File name").fill("sub/copy");
  await page.keyboard.press("Enter");
  await expect(page.locator(".file")).toHaveText("sub/copy.toml");
  expect(await bench.read("sub/copy.toml")).toBe(text.replace("mine", "../mine").replace("sub/", ""));
  expect(await bench.verdict()).toBe(verdict);
  await bench.press("Undo the last edit");
  await expect(page.locator(".file")).toHaveText("fight.toml");
  await bench.expectText(text);
});

test("a refused count or seed gives way to the one that is played", async ({ bench, page }) => {
  await bench.open(DUEL);
  for (const [label, typed, kept] of [
    ["Count of Footman", "-2", "3"],
    ["Count of Grunt", "", "2"],
    ["Seed", "1.5", "1"],
  ]) {
    await page.getByLabel(label).fill(typed);
    await page.keyboard.press("Tab");
    await expect(page.getByLabel(label)).toHaveValue(kept);
    await expect(page.getByRole("status")).toContainText(`${label} stays ${kept}`);
  }
  await bench.expectText(DUEL);
});

test("edits wait for a server that is away, and every screen catches up", { tag: "@server" }, async ({
  bench,
  page,
}) => {
  await bench.open(DUEL.replace("3 footmen", "1 priest, 3 footmen"));
  const before = await bench.verdict();
  await bench.leave();
  await bench.press("Remove Priest");
  await page.getByLabel("Count of Footman").fill("5");
  await page.getByLabel("Name of the side").last().fill("Horde");
  await bench.press("More of Grunt");
  await expect(page.locator("#notices")).toContainText("does not answer");
  await expect(page.locator("#headline")).toHaveClass(/stale/);
  await bench.press("Save");
  await expect(page.getByRole("status")).toContainText("does not answer");
  await bench.press("Replay");
  await expect(page.getByLabel("Name of the side").last()).toHaveValue("Horde");

  await bench.comeBack();
  await expect(page.locator("#notices")).toBeEmpty();
  await expect(page.locator("#replay .legend")).toContainText("Horde");
  await expect(page.locator("#replay .verdict")).toContainText("won");
  await bench.press("Odds");
  expect(await bench.verdict()).not.toBe(before);
  await bench.expectText(
    DUEL.replace("3 footmen", "5 footmen").replace("2 grunts", "3 grunts").replace("Orc", "Horde"),
  );

  await bench.press("TOML");
  await bench.leave();
  await page.getByLabel("Scenario in TOML").fill(DUEL.replace("2 grunts", "7 raiders"));
  await bench.press("Forms");
  await expect(page.getByLabel("Count of Grunt")).toBeHidden();
  await bench.comeBack();
  await expect(page.getByLabel("Count of Raider")).toHaveValue("7");
});

test("a page does not save into another folder that is served at its address", { tag: "@server" }, async ({
  bench,
  page,
}) => {
  await bench.write("other/fight.toml", DUEL);
  await bench.open(DUEL, "More of Footman");
  await expect(page.getByRole("table", { name: "Units" })).toContainText("Footman4");
  await bench.verdict();
  await bench.leave();
  await bench.comeBack(["other"]);
  await bench.press("Save");
  await expect(page.locator("#notices")).toContainText(/now serves .*other/);
  expect(await bench.read("other/fight.toml")).toBe(DUEL);
  await bench.leave();
  await bench.comeBack();
  await expect(page.locator("#notices")).toBeEmpty();
  await bench.press("Save");
  await expect.poll(() => bench.read("fight.toml")).toContain("4 footmen");
});
