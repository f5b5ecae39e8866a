import { DUEL, example, expect, test } from "./workbench.js";

const MIRROR = DUEL.replace("3 footmen", "3 riflemen").replace("2 grunts", "3 riflemen");
const picture = (page) => page.locator("canvas").evaluate((canvas) => canvas.toDataURL());

async function scrub(page, share) {
  const time = page.getByRole("slider");
  const { width } = await time.boundingBox();
  await time.click({ position: { x: Math.min(width - 1, width * share), y: 20 } });
}

test("a real-time battle plays, scrubs and explains its hits", async ({ bench, page }) => {
  await bench.open(MIRROR, "Replay");
  const [verdict, clock] = [page.locator("#replay .verdict"), page.locator(".transport time")];
  await expect(clock).toHaveText(/^[1-9]/);
  await bench.press("Pause");
  const early = await picture(page);
  await scrub(page, 0.5);
  expect(await picture(page)).not.toBe(early);

  const battle = await page.getByRole("spinbutton", { name: "Battle", exact: true }).inputValue();
  const told = bench.run("fight", "fight.toml", "--battle", battle, "--explain");
  expect(told).toContain(await verdict.innerText());
  const hit = page.locator("#replay button.line").last();
  await hit.click();
  expect(told).toContain(await hit.locator("span").innerText());
  await expect(page.getByRole("table", { name: "Arithmetic" })).toContainText("armor");

  await page.getByLabel("Speed", { exact: true }).selectOption("64");
  await bench.press("Play");
  await expect(page.getByRole("button", { name: "Play", exact: true })).toBeVisible();
  await expect(page.locator("#replay .log li").last()).toContainText("is killed by");

  const winner = async () => (await verdict.innerText()).split(" ")[0];
  const usual = await winner();
  await bench.press("Biggest upset");
  await expect(verdict).toHaveText(usual === "Human" ? /^Orc won/ : /^Human won/);
  const upset = await verdict.innerText();
  await bench.press("Closest");
  await expect(verdict).not.toHaveText(upset);
});

test("a click on the field follows a unit", async ({ bench, page }) => {
  await bench.open(DUEL.replace("3 footmen", "1 footman").replace("2 grunts", "1 grunt"), "Replay");
  await bench.press("Pause");
  await scrub(page, 0.5);
  const { width, height } = await page.locator("canvas").boundingBox();
  await page.locator("canvas").click({ position: { x: width / 2 - 28, y: height / 2 } });
  await expect(page.locator("#replay .key")).toContainText(/Footman · \d+ of 420 life/);
  const whole = await picture(page);
  await bench.press("Zoom in");
  expect(await picture(page)).not.toBe(whole);
});

test("a battle with spells and summons is drawn to its end", async ({ bench, page }) => {
  await bench.open(
    DUEL.replace("3 footmen", "1 level 6 paladin, 3 footmen").replace(
      "2 grunts",
      "1 level 6 tauren chieftain, 1 level 3 far seer",
    ),
    "Replay",
  );
  await page.getByLabel("Speed", { exact: true }).selectOption("64");
  await expect(page.getByRole("button", { name: "Play", exact: true })).toBeVisible();
  await expect(page.locator("#replay .log")).toContainText("casts");
});

test("a War Law battle shows the map, and an attack on it opens its arithmetic", async ({ bench, page }) => {
  await bench.open(example("warlaw/ford.toml"), "Replay");
  await bench.press("Pause");
  await expect(page.locator("#replay .hex")).toHaveCount(14 * 14);
  await expect(page.locator("#replay .counter")).toHaveCount(13);
  await expect(page.locator("#replay .counter").first()).toContainText(/Guard.*facing south/);
  await expect(async () => {
    await bench.press("Next hit");
    expect(await page.locator("#replay .arrow.current").count()).toBe(1);
  }).toPass({ intervals: [0] });
  await page.locator("#replay .line[aria-expanded=true]").click();
  await expect(page.getByRole("table", { name: "Arithmetic" })).toHaveCount(0);
  await page.locator("#replay .arrow path").last().click();
  await expect(page.getByRole("table", { name: "Arithmetic" })).toBeVisible();
  const routed = page.locator("#replay .counter.routed");
  await scrub(page, 0);
  await expect(routed).toHaveCount(0);
  // Who is routed, and when, depends on the battle.
  for (let step = 1; step <= 40 && (await routed.count()) === 0; step++) await scrub(page, step / 40);
  await expect(routed.first()).toBeVisible();
});

test("a MUD fight shows its transcript beside the vitals", async ({ bench, page }) => {
  await bench.open(bench.run("new", "mud"), "Replay");
  await bench.press("Pause");
  await expect(page.getByRole("meter", { name: "HP" })).toHaveCount(2);
  await scrub(page, 1);
  await expect(page.locator(".fighter.fallen")).toHaveCount(1);
  await page.locator("#replay button.line").last().click();
  await expect(page.getByRole("table", { name: "Arithmetic" })).toBeVisible();
});
