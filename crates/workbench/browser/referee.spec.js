// The referee never does something other than what its screen shows, and loses nothing that was typed or painted.

import { click, field, hex, region, setOut } from "./table.js";
import { example, expect, test } from "./workbench.js";

/** A swordsman and a spearman, with two marauders in front of the first. Nobody needs to move. */
const MELEE = field(
  '{ unit = "swordsman", at = [3, 3] }, { unit = "spearman", at = [0, 0] }',
  '{ unit = "marauder", at = [3, 4] }, { unit = "levy", at = [4, 4] }',
);

const log = (page) => page.locator("#table .log");
const seat = (page, name) => page.getByRole("group", { name });

/** Starts the round with Barony to move. */
async function startRound(bench, page) {
  await bench.press("Start round 1");
  await expect(region(page, "Round")).toContainText("to move");
  if (!(await region(page, "Round").innerText()).includes("Barony to move")) await bench.press("Overrule initiative");
  await expect(region(page, "Round")).toContainText("Barony to move Swordsman");
}

/** Goes on to Barony's orders, with Northmen under a tactic. */
async function toOrders(bench, page, tactic = "hold") {
  await setOut(bench, MELEE);
  await startRound(bench, page);
  await seat(page, "Northmen").getByLabel("Played by").selectOption(tactic);
  await bench.press("The rest hold");
  await expect(region(page, "Round")).toContainText("Without orders: Swordsman");
}

test("a unit attacks the target that the screen shows", async ({ bench, page }) => {
  await toOrders(bench, page);
  await click(page, [3, 4]);
  await expect(region(page, "Selected unit")).toContainText(/has orders.*Its attacks.*on Marauder/s);
  await click(page, [4, 4]);
  await bench.press("Resolve combat");
  await expect(log(page)).toContainText("Swordsman attacks Levy");
  await expect(log(page)).not.toContainText("Swordsman attacks Marauder");
});

test("orders and moves that are shown but not given are asked about", async ({ bench, page }) => {
  await setOut(bench, MELEE);
  await startRound(bench, page);
  await seat(page, "Northmen").getByLabel("Played by").selectOption("hold");
  await region(page, "Selected unit").getByLabel("Formation").selectOption("wedge");
  await bench.press("The rest hold");
  await expect(page.getByRole("dialog")).toContainText("marked for Swordsman");
  await bench.press("Drop it");
  await expect(region(page, "Selected unit")).toContainText("not given yet");
  await bench.press("Resolve combat");
  await bench.press("Go back");
  await expect(region(page, "Round")).toContainText("Round 1: orders");
  await bench.press("Resolve combat");
  await bench.press("Use the commander's orders");
  await expect(log(page)).toContainText("Swordsman attacks");
});

test("a ruling is made while a die is due, and typed dice outlast going back", async ({ bench, page }) => {
  await toOrders(bench, page);
  for (const name of ["Barony", "Northmen"]) await bench.press("Real dice", seat(page, name));
  await bench.press("Give these orders");
  await bench.press("Resolve combat");
  const round = region(page, "Round");
  for (const [unit, face] of [
    ["Swordsman", 7],
    ["Marauder", 1],
  ]) {
    await expect(round).toContainText(`luck of ${unit}`);
    await page.getByLabel("The die's face").fill(`${face}`);
    await page.keyboard.press("Enter");
  }
  await expect(round).toContainText("luck of Levy");
  const weaken = async (strength) => {
    await bench.press("Units");
    await bench.press("Spearman");
    await page.getByRole("spinbutton", { name: "Strength" }).fill(`${strength}`);
    await page.keyboard.press("Enter");
    await expect(page.locator(".counter", { hasText: `Spearman: ${strength} of` })).toBeVisible();
    await bench.press("Play");
  };
  await weaken(9);
  await expect(round).toContainText("luck of Levy");
  await expect(log(page)).toContainText("rolling 7");

  await page.getByLabel("The die's face").focus();
  for (let step = 0; step < 3; step++) await page.keyboard.press("Control+z");
  await expect(round).toContainText("luck of Swordsman");
  await weaken(8);
  await expect(round).toContainText("You typed 7 for this die before");
  await bench.press("Use my earlier dice");
  await expect(round).toContainText("luck of Levy");
  await expect(log(page)).toContainText(/rolling 1:.*rolling 7:/s);
});

test("a double click does one thing", async ({ bench, page }) => {
  await setOut(bench, MELEE);
  const named = (name) => page.getByRole("button", { name, exact: true });
  const ways = [
    (name) => named(name).dblclick({ delay: 100 }),
    // Two presses that both come before the first is answered, as from a bouncing key.
    (name) => named(name).evaluate((button) => [button.click(), button.click()]),
  ];
  for (const twice of ways) {
    await bench.press("Units");
    await bench.press("Marauder");
    await twice("Remove from the army");
    await expect(region(page, "Override")).toBeHidden();
    await bench.press("Play");
    await twice("Start round 1");
    const side = /(\w+) to move/.exec(await region(page, "Round").getByText("to move").innerText())[1];
    await twice("The rest hold");
    await expect(region(page, "Round")).toContainText(`${side === "Barony" ? "Northmen" : "Barony"} to move`);
    await expect(page.locator(".counter")).toHaveCount(3);
    for (let step = 0; step < 3; step++) await bench.press("Undo");
    await expect(page.locator(".counter")).toHaveCount(4);
    await expect(named("Undo")).toBeDisabled();
  }
});

test("a second window follows a new battle, and a reload keeps its own", async ({ bench, page, context }) => {
  await setOut(bench, MELEE);
  const other = await context.newPage();
  await other.goto(bench.url);
  await bench.press("Referee", other);
  const battles = other.getByLabel("Saved battles");
  await expect(battles).toHaveValue("fight-1.battle");
  await bench.press("New battle");
  await expect(battles).toHaveValue("fight-2.battle");

  await battles.selectOption("fight-1.battle");
  await bench.press("The round");
  await expect(region(page, "Round")).toContainText("After round 1");
  await other.reload();
  await expect(battles).toHaveValue("fight-1.battle");
  await expect(region(other, "Round")).toContainText("Before the battle");
});

test("a damaged battle is named, and hides no other", async ({ bench, page, context }) => {
  await setOut(bench, MELEE);
  await bench.write("newest.battle", "warmath War Law battle\nnot whole");
  await page.close();
  const fresh = await context.newPage();
  await fresh.goto(bench.url);
  await bench.press("Referee", fresh);
  await expect(fresh.getByLabel("Saved battles")).toHaveValue("fight-1.battle");
  await expect(fresh.locator("#table").getByRole("alert")).toContainText("newest.battle");
});

test("each new battle has its own dice", async ({ bench, page }) => {
  await setOut(bench, MELEE);
  const stories = new Set();
  for (const number of [1, 2, 3]) {
    await expect(page.getByLabel("Saved battles")).toHaveValue(`fight-${number}.battle`);
    await bench.press("The round");
    await expect(region(page, "Round")).toContainText("After round 1");
    stories.add(await log(page).innerText());
    await bench.press("New battle");
  }
  expect(stories.size).toBe(3);
});

test("the commander's orders are secret", async ({ bench, page }) => {
  await toOrders(bench, page, "commander");
  await click(page, [0, 0]);
  await expect(region(page, "Selected unit").getByRole("heading").first()).toContainText("Spearman");
  await page.locator(".counter", { hasText: "Marauder" }).click({ force: true });
  await expect(region(page, "Selected unit")).toContainText("secret until combat");
  await expect(page.locator("#table .arrow, #table .aim")).toHaveCount(0);
});

test("a move's preview follows the chosen facing", async ({ bench, page }) => {
  await setOut(bench);
  await startRound(bench, page);
  await page.getByLabel("Facing").selectOption("north_west");
  await click(page, [3, 4]);
  await expect(region(page, "Selected unit")).toContainText("it could attack nobody");
  await expect(page.getByLabel("Facing")).toHaveValue("north_west");
  await expect(region(page, "It could attack")).toBeHidden();
  await page.getByLabel("Facing").selectOption("south_east");
  await expect(region(page, "It could attack")).toContainText("Melee on Marauder");
});

test("record sheets set the ground apart, and give Dodge and a spell's range", async ({ bench, page }) => {
  const text = field('{ unit = "swordsman", at = [0, 0] }', '{ unit = "battle_mage", at = [3, 5] }');
  await setOut(bench, text.replace("\n. .", "\nm ."));
  await page.evaluate(() => {
    window.print = () => {};
  });
  await bench.press("Print sheets");
  const [swordsman, mage] = [page.locator(".sheet").first(), page.locator(".sheet").last()];
  await expect(swordsman).toContainText("Melee defense2");
  await expect(swordsman).toContainText("(medium woods) adds +2 melee defense, +4 missile defense, +1 morale");
  await expect(swordsman).toContainText("first blow each round+1");
  await expect(mage).toContainText("+6, range 5");
});

test("the whole log can be read", async ({ bench, page }) => {
  await setOut(bench, field('{ unit = "archer", count = 40 }', '{ unit = "archer", count = 40 }', 20, 8));
  for (const round of [1, 2]) {
    await bench.press("The round");
    await expect(region(page, "Round")).toContainText(`After round ${round}`);
  }
  await page.getByRole("button", { name: /^Show the \d+ earlier lines$/ }).click();
  await expect(log(page).locator("li").last()).toContainText(/^R1.*won initiative/);
  expect(await log(page).locator("li").count()).toBeGreaterThan(150);
});

test("a fast drag paints all its way, a wall or a river is one stroke, and Ctrl+S saves them", async ({
  bench,
  page,
}) => {
  await setOut(bench);
  await bench.press("Paint");
  /** In one jump, so far down each hex. */
  const drag = async (from, to, down) => {
    for (const [place, then] of [
      [from, "down"],
      [to, "up"],
    ]) {
      const { x, y, width, height } = await hex(page, place).boundingBox();
      await page.mouse.move(x + width / 2, y + height * down);
      await page.mouse[then]();
    }
  };
  await bench.press("Heavy woods");
  await drag([0, 0], [7, 0], 0.5);
  await expect(page.locator(".hexmap .hex.heavy_woods")).toHaveCount(8);
  await bench.press("River");
  await drag([1, 2], [6, 2], 0.9);
  await expect(page.locator(".hexmap .water.river")).toHaveCount(10);
  await bench.press("Wall");
  await drag([6, 3], [1, 3], 0.9);
  await expect(page.locator('.hexmap .barrier.wall[data-side*=",4 north"]')).toHaveCount(10);
  await bench.press("Undo");
  await expect(page.locator(".hexmap .barrier")).toHaveCount(0);
  await bench.press("Redo");

  await page.keyboard.press("Control+s");
  await bench.press("Save", page.getByRole("dialog"));
  await expect(page.locator("#toast")).toContainText("Saved fight-1.toml");
  expect(await bench.read("fight-1.toml")).toMatch(/(h +){7}h.*"river".*"wall"/s);
});

test("the cursor goes to the unit that is due, the map scrolls after it, and it zooms", async ({ bench, page }) => {
  await setOut(bench, field('{ unit = "swordsman", at = [55, 50] }', '{ unit = "marauder", at = [3, 58] }', 60, 60));
  await expect(hex(page, [55, 50])).not.toBeInViewport();
  await startRound(bench, page);
  await expect(hex(page, [55, 50])).toBeInViewport();
  await page.getByRole("application").focus();
  for (let step = 0; step < 35; step++) await page.keyboard.press("ArrowUp");
  await expect(page.locator("#table footer")).toContainText("[55, 15]");
  await expect(hex(page, [55, 15])).toBeInViewport();

  const width = async () => (await hex(page, [0, 0]).boundingBox()).width;
  const usual = await width();
  await bench.press("Zoom in");
  expect(await width()).toBeGreaterThan(1.4 * usual);
  for (let step = 0; step < 5; step++) await bench.press("Zoom out");
  await expect(hex(page, [0, 0])).toBeInViewport();
  await expect(hex(page, [59, 59])).toBeInViewport();
});

test("a siege shows its walls, objective and reinforcements at the table and in a replay", async ({ bench, page }) => {
  await bench.write("monsters.toml", example("warlaw/monsters.toml"));
  await setOut(bench, example("warlaw/siege.toml"));
  await expect(seat(page, "Town")).toContainText("until round 12 ends. 2 units arrive in round 8");
  await expect(seat(page, "Horde")).toContainText("withdraws past 60%");
  await seat(page, "Town").getByLabel("Played by").selectOption("defend");
  await bench.press("The round");
  await expect(region(page, "Round")).toContainText("After round 1");
  for (const screen of ["table", "replay"]) {
    await expect(page.locator(`#${screen} .barrier.gate`)).toHaveCount(2);
    await expect(page.locator(`#${screen} .objective .held`)).toHaveCount(7);
    await expect(page.locator(`#${screen}`).getByRole("button", { name: "Zoom in" })).toBeVisible();
    await bench.press("Replay");
  }
});

test("an objective and a withdrawal are set at the table, and decide the battle", async ({ bench, page }) => {
  await setOut(bench, field('{ unit = "swordsman", at = [0, 0] }', '{ unit = "marauder", at = [7, 7] }'));
  await bench.press("Units");
  await page.getByText("Objective and withdrawal").click();
  await page.getByLabel("Barony withdraws past").fill("40");
  await page.getByLabel("Hold until round").fill("1");
  for (const name of ["Barony", "Northmen"]) {
    await bench.press(`Place for ${name}`);
    await click(page, [6, 6]);
  }
  await expect(page.locator("#table .objective.side-1 .held")).toHaveCount(7);
  await bench.press("Play");
  await expect(seat(page, "Barony")).toContainText("withdraws past 40%");
  await bench.press("The round");
  await expect(region(page, "Round")).toContainText("Northmen held the objective until round 1");
});
