import { DUEL, expect, test } from "./workbench.js";

test("it opens on a working example of each of the rules", async ({ bench, page }) => {
  await bench.start();
  await page.goto(bench.url);
  await expect(page.locator(".rate .name")).toHaveText(["Human", "Orc"]);
  await page.getByLabel("Rules").selectOption("mud");
  await expect(page.locator(".rate .name")).toHaveText(["Player", "Mobs"]);
  await page.getByLabel("Rules").selectOption("warlaw");
  await expect(page.locator(".rate .name")).toHaveText(["Barony", "Northmen"]);
});

test("the odds equal the command line's, and follow an edit and the seed", async ({ bench, page }) => {
  await bench.open(DUEL);
  const first = await bench.verdict();
  expect(bench.run("sim", "fight.toml")).toContain(first);

  await page.getByLabel("Seed").fill("7");
  await page.getByLabel("Seed").press("Enter");
  await bench.press("More of Grunt");
  await expect(page.getByRole("table", { name: "Units" }).getByRole("row").last()).toContainText("OrcGrunt3");
  expect(await bench.verdict()).not.toBe(first);
  const download = page.waitForEvent("download");
  await bench.press("JSON");
  const { strength, ...answer } = JSON.parse(
    Buffer.concat(await (await (await download).createReadStream()).toArray()),
  );
  const printed = bench.run("sim", "fight.toml", "--seed=7", "--set=sides.1.army.0.count=3", "--json");
  expect(answer).toEqual(JSON.parse(printed));
  expect(strength.sides).toHaveLength(2);
});

test("odds sharpen as battles come in, and can be stopped", async ({ bench, page }) => {
  await bench.open(DUEL.replace("3 footmen", "30 grunts").replace("2 grunts", "30 grunts"));
  await page.getByLabel("Precision").selectOption("fine");
  const basis = page.locator("#odds:not(.stale) .basis");
  await expect(basis).not.toHaveText(await basis.innerText());
  await expect(page.getByRole("progressbar")).toBeVisible();
  await bench.press("Stop");
  expect(await bench.verdict()).toMatch(/^Stopped early/);
});

test("the forms and the text stay in step, comments and all", async ({ bench, page }) => {
  await bench.open(DUEL);
  await bench.press("Add a unit", page.getByRole("region", { name: "Human" }));
  await page.getByLabel("Search the roster").fill("rifle");
  await page.keyboard.press("Enter");
  await page.getByLabel("Count of Rifleman").fill("4");
  await bench.expectText(DUEL.replace("3 footmen", "3 footmen, 4 Rifleman"));

  await bench.press("Edit Footman");
  await expect(page.getByLabel("HP", { exact: true })).toHaveValue("420");
  await page.getByLabel("HP", { exact: true }).fill("-5");
  await expect(page.locator(".field .problem")).toContainText("-5");
  await page.getByLabel("HP", { exact: true }).fill("500");
  await expect(page.locator(".facts")).toContainText("Life500");
  await bench.expectText(/^# Who holds the bridge\?.*# the garrison.*\[units\.hfoo\]\nhp = 500\n/s);
  await bench.press("Reset HP");
  await expect(page.getByLabel("HP", { exact: true })).toHaveValue("420");
  await bench.press("Undo the last edit");
  await expect(page.getByLabel("HP", { exact: true })).toHaveValue("500");
  await bench.press("Back to the sides");

  await bench.press("TOML");
  await page.getByLabel("Scenario in TOML").fill(DUEL.replace("grunts", "grnts"));
  await expect(page.locator(".editor mark")).toHaveText("2 grnts");
  await expect(page.locator(".text-problems")).toContainText(/Line 10.*grunt/i);
  await page.getByLabel("Scenario in TOML").fill(DUEL.replace("2 grunts", "5 raiders"));
  await bench.press("Forms");
  await expect(page.getByLabel("Count of Raider")).toHaveValue("5");
});

test("a MUD fighter's skills and weapon are edited by name", async ({ bench, page }) => {
  await bench.open(
    'rules = "mud"\nunits.a = { skills = { "combat.melee" = 2 } }\nsides = [{ army = "a" }, { army = "a" }]\n',
  );
  await page.getByRole("button", { name: "Edit a", exact: true }).first().click();
  await page.getByText("Skills", { exact: true }).click();
  await page.getByLabel("combat.melee", { exact: true }).fill("5");
  await page.getByLabel("Weapon", { exact: true }).click();
  await expect(page.getByRole("dialog")).toContainText("longsword");
  await expect(page.getByRole("dialog")).not.toContainText("bread");
  await page.getByLabel("Search the items").fill("rusty");
  await page.keyboard.press("Enter");
  await expect(page.locator(".facts")).toContainText("piercing");
  await bench.expectText(/units\.a = \{ skills = \{ "combat\.melee" = 5 \}, weapon = "rusty sword" \}/);
});

test("a sheet of the folder opens as a fight, and its names stay text", async ({ bench, page }) => {
  const name = "<img src=x onerror=alert(1)>";
  await bench.write("mine.csv", `id,name,base,hp\na,${name},footman,500\nb,</text><b>B,grunt,600\n`);
  await bench.open(DUEL, "Open");
  await page.getByLabel("Search the folder").fill("mine");
  await page.keyboard.press("Enter");
  await expect(page.locator("button.unit span")).toHaveText([name, "</text><b>B"]);
  await expect(page.getByRole("img", { name: "Damage by source" })).toContainText("</text><b>B");
  await expect(page.locator("main img, #odds b, #setup b")).toHaveCount(0);
});

test("saving never silently overwrites, and a reload loses nothing", async ({ bench, page }) => {
  page.on("dialog", (dialog) => dialog.accept());
  await bench.open(DUEL);
  await bench.press("More of Footman");
  await expect(page.getByText("edited")).toBeVisible();
  await page.reload();
  await expect(page.getByLabel("Count of Footman")).toHaveValue("4");
  await page.keyboard.press("Control+s");
  await expect.poll(() => bench.read("fight.toml")).toBe(DUEL.replace("3 footmen", "4 footmen"));

  await bench.write("fight.toml", "# Someone else's work\n");
  await bench.press("More of Footman");
  await bench.press("Save");
  await expect(page.getByRole("dialog")).toContainText("has changed since you opened it");
  await bench.press("Choose another name");
  await page.getByLabel("File name").fill("mine");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("status")).toContainText("Saved mine.toml");
  expect([await bench.read("fight.toml"), await bench.read("mine.toml")]).toEqual([
    "# Someone else's work\n",
    DUEL.replace("3 footmen", "5 footmen"),
  ]);
});

test("a link holds the scenario and the seed", async ({ bench, page, context }) => {
  await bench.open(DUEL.replace("Orc", "Ørc"));
  await page.getByLabel("Seed").fill("42");
  await bench.press("Copy link");
  await expect(page.getByRole("status")).toContainText("Copied");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await bench.write("fight.toml", DUEL);
  const other = await context.newPage();
  await other.goto(link);
  await expect(other.getByLabel("Seed")).toHaveValue("42");
  await expect(other.locator(".rate .name")).toHaveText(["Human", "Ørc"]);

  await other.goto(
    `${bench.url}#v=1&seed=5&file=old.toml&scenario=eJwrKs1JLbZVyi1NUeIqzcssKdZLtK2u5SrOTEktto2uzkvMTbVVclTSSSzKrbRVSlSq1YGKOSGJxQIAXL4XfA%3D%3D`,
  );
  await expect(other.locator(".rate .name")).toHaveText(["A", "B"]);
  await other.goto(link.slice(0, -20));
  await expect(other.getByRole("status")).toContainText("This link is damaged");
});

test("a tablet gets in with the token, and has the forms as a screen", { tag: "@server" }, async ({ bench, page }) => {
  await page.setViewportSize({ width: 768, height: 1024 });
  await bench.start(["--listen=127.0.0.1"]);
  await page.goto(bench.url);
  await expect(page.getByRole("button", { name: "Set up" })).toHaveAttribute("aria-current", "page");
  await expect(page.locator(".rate").first()).toBeInViewport();
  expect(page.url()).not.toContain("token");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(768);
});
