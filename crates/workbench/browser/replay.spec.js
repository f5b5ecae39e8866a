import { DUEL, example, expect, test } from "./workbench.js";

const MIRROR = DUEL.replace("3 footmen", "3 riflemen").replace("2 grunts", "3 riflemen");
const picture = (page) => page.locator("canvas").evaluate((canvas) => canvas.toDataURL());

async function scrub(page, share) {
  const time = page.getByRole("slider");
  const { width } = await time.boundingBox();
  await time.click({ position: { x: Math.min(width - 1, width * share), y: 20 } });
}

/** Keeps the words of the field's latest picture in `window.words`. */
function watchWords(page) {
  return page.evaluate(() => {
    const pen = CanvasRenderingContext2D.prototype;
    const { fillText, setTransform } = pen;
    pen.setTransform = function (...figures) {
      window.words = [];
      setTransform.apply(this, figures);
    };
    pen.fillText = function (text, x, y) {
      window.words.push({ text, x, y, width: this.measureText(text).width });
      fillText.call(this, text, x, y);
    };
  });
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
  await expect(page.locator("#replay .board .counter")).toHaveCount(13);
  await expect(page.locator("#replay .board .counter").first()).toContainText(/Guard.*facing south/);
  await expect(async () => {
    await bench.press("Next hit");
    expect(await page.locator("#replay .arrow.current").count()).toBe(1);
  }).toPass({ intervals: [0] });
  await page.locator("#replay .line[aria-expanded=true]").click();
  await expect(page.getByRole("table", { name: "Arithmetic" })).toHaveCount(0);
  await page.locator("#replay .arrow path").last().click();
  await expect(page.getByRole("table", { name: "Arithmetic" })).toBeVisible();
  const routed = page.locator("#replay .board .counter.routed");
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

test("a MUD timeline ends on the killing blow, however long the fight is", async ({ bench, page }) => {
  await bench.open('rules = "mud"\nsides = [{ army = "squire" }, { army = "wolf" }]\n', "Replay");
  const number = page.getByRole("spinbutton", { name: "Battle", exact: true });
  for (const battle of ["1", "2", "3", "4"]) {
    const { log } = JSON.parse(await bench.run("fight", "fight.toml", "--battle", battle, "--json"));
    await number.fill(battle);
    await number.press("Enter");
    await expect(page.locator(".holder:not(.stale)")).toBeVisible();
    await page.getByRole("slider").press("End");
    await expect(page.locator("#replay .log li").last()).toContainText(log.at(-1).text, { timeout: 5000 });
  }
});

test("the closest wave ends at its allowance of leaks, which the field counts", async ({ bench, page }) => {
  await bench.open(example("wc3/waves.toml"), "Replay");
  await bench.press("Closest");
  await expect(page.locator(".holder:not(.stale)")).toBeVisible();
  await bench.press("Pause");
  await scrub(page, 0);
  await expect(page.getByRole("group", { name: "Leaks" })).toHaveText("Wave: 0 leaks, 2 allowed");
  await page.getByRole("slider").press("End");
  await expect(page.getByRole("group", { name: "Leaks" })).toHaveText(/Wave: [23] leaks, 2 allowed/);
});

test("a replay sums up each unit, names what is pointed at, and explains a spell", async ({ bench, page }) => {
  await bench.open(
    DUEL.replace("3 footmen", "1 level 3 mountain king, 2 priests").replace("2 grunts", "3 grunts"),
    "Replay",
  );
  await bench.press("Pause");
  await expect(page.getByRole("list", { name: "Key" })).toHaveText("MMountain KingPPriestGGrunt");
  const battle = await page.getByRole("spinbutton", { name: "Battle", exact: true }).inputValue();
  const { outcome, log } = JSON.parse(await bench.run("fight", "fight.toml", "--battle", battle, "--json"));
  const priests = page.getByRole("table", { name: "Summary" }).getByRole("row").nth(2).getByRole("cell");
  const { survivors, damage_dealt, kills } = outcome.groups[1];
  await expect(priests).toHaveText([`${survivors} of 2`, `${Math.round(damage_dealt)}`, /\d/, `${kills}`, /^[1-9]/]);

  await page.getByRole("slider").press("End");
  await page.getByRole("button", { name: "Mountain King", exact: true }).click();
  await page.locator("#replay button.line", { hasText: "casts Storm Bolt" }).first().click();
  await expect(page.getByRole("table", { name: "Arithmetic" })).toContainText(/damage to Grunt \d.*seconds on Grunt/);
  await page.locator("#replay button.line", { hasText: "heals Mountain King" }).first().click();
  await expect(page.getByRole("table", { name: "Arithmetic" })).toContainText("restored by Priest");
  await page.locator("#replay button.line", { hasText: "gains Storm Bolt" }).first().click();
  await expect(page.getByRole("table", { name: "Arithmetic" })).toContainText("given by Mountain King");

  await watchWords(page);
  await page.locator("#replay button.line", { hasText: "casts Storm Bolt" }).first().click();
  await page.locator("#replay .line[aria-expanded=true]").click();
  const casts = log.filter((line) => line.text.includes("casts Storm Bolt"));
  await page.getByRole("slider").fill(`${((casts[0].time + 0.1) / (outcome.duration + 0.6)).toFixed(5) * 1}`);
  const words = await page.evaluate(() => window.words);
  const at = (text) => ({ position: words.find((it) => it.text === text) });
  await page.locator("canvas").hover(at("M"));
  await expect(page.getByRole("tooltip")).toContainText(/^Mountain King · \d+ of \d+ life/);
  await page.locator("canvas").click(at("Storm Bolt"));
  await expect(page.locator("#replay .line[aria-expanded=true]")).toContainText("casts Storm Bolt");
});

test("a devoured unit leaves the field, and no word on it covers another", async ({ bench, page }) => {
  const armies = DUEL.replace("3 footmen", "1 knight, 5 priests, 4 sorceresses").replace(
    "2 grunts",
    "1 kodo beast, 5 shamans",
  );
  await bench.open(`research = "abilities"\n${armies}`, "Replay");
  await watchWords(page);
  await bench.press("Pause");
  const battle = await page.getByRole("spinbutton", { name: "Battle", exact: true }).inputValue();
  const { replay, log } = JSON.parse(await bench.run("fight", "fight.toml", "--battle", battle, "--json"));
  const wordsAt = async (time) => {
    await page.getByRole("slider").fill(`${(time / (replay.duration + 0.6)).toFixed(6) * 1}`);
    return page.evaluate(() => window.words);
  };
  const letters = async (time) => (await wordsAt(time)).filter((it) => /^[A-Z][A-Za-z]?$/.test(it.text)).length;
  const { time } = log.find((line) => line.text.endsWith("gains Devour"));
  expect(await letters(time + 0.002)).toBe((await letters(time - 0.002)) - 1);

  let most = 0;
  for (const cast of log.filter((line) => line.kind === "cast").slice(0, 12)) {
    const captions = (await wordsAt(cast.time + 0.1)).filter((it) => it.text.length > 2);
    const covers = (a, b) => a !== b && Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < 12;
    expect(captions.filter((a) => captions.some((b) => covers(a, b)))).toEqual([]);
    most = Math.max(most, captions.length);
  }
  expect(most).toBeGreaterThan(2);
});
