import { expect, test } from "./workbench.js";

/** Rows are lines, and cells stand between spaces. */
function slk(rows) {
  const cell = (row) => (text, column) => `C;X${column + 1};Y${row + 1};K"${text}"\n`;
  const cells = rows.split("\n").flatMap((line, row) => line.split(" ").map(cell(row)));
  return `ID\n${cells.join("")}E\n`;
}

/** A game with one unit, and the melee tables only. */
const TABLES = {
  UnitBalance: "id HP spd goldcost collision\nhrif 500 270 100 16",
  UnitWeapons:
    "id weapsOn weapTp1 atkType1 dice1 sides1 dmgplus1 cool1 rangeN1 acquire targs1\nhrif 1 instant chaos 1 4 20 1 500 700 ground",
  UnitData: "id targType movetp turnRate propWin race\nhrif ground foot 1 60 human",
  UnitAbilities: "id abilList\nhrif _",
  AbilityData: "id code levels\nAodd Aodd 1",
};

/** A map's units, each made from that one, as the editor stores them. */
function unitFile(units) {
  const whole = (number) => Buffer.from(Int32Array.of(number).buffer);
  const field = ([code, value]) =>
    typeof value === "number" ? [code, whole(0), whole(value), whole(0)] : [code, whole(3), `${value}\0`, whole(0)];
  const unit = ([id, fields]) => ["hrif", id, whole(Object.keys(fields).length), Object.entries(fields).map(field)];
  const parts = [whole(2), whole(0), whole(Object.keys(units).length), Object.entries(units).map(unit)];
  return Buffer.concat(parts.flat(4).map((part) => Buffer.from(part)));
}

async function openMap(bench, units) {
  for (const [name, rows] of Object.entries(TABLES)) await bench.write(`game/Units/${name}.slk`, slk(rows));
  await bench.write("mine.w3x/war3map.w3u", unitFile(units));
  await bench.start(["--game", "game", "--map", "mine.w3x"]);
  await bench.page.goto(bench.url);
  await expect(bench.page.getByRole("dialog")).toContainText("does not have its tables");
  await bench.press("Use them");
}

const ON_MELEE = ["--game", "game", "--data-set", "melee"];
const creep = (unam, unsf, uhpm) => ({ unam, unsf, uhpm, uaen: 0 });

test("a tower defence opens on its waves, and a fix goes into a copy of the map", { tag: "@server" }, async ({
  bench,
  page,
}) => {
  await openMap(bench, {
    h001: { unam: "Arrow", umvs: 0, ugol: 10, uabi: "Aodd" },
    h002: creep("Imp", "(Wave 1)", 40),
    h003: creep("Ogre", "(Wave 3)", 400),
    h004: creep("Wolf", "(Wave 2)", 90),
  });
  await expect(page.getByLabel("What it holds").getByRole("listitem")).toHaveText(["4units", "1tower", "3waves"]);
  await expect(page.getByLabel("Not simulated")).toContainText(/Arrow: .*Aodd/);
  const verdict = await page.getByLabel("Waves result").innerText();
  expect(bench.run("waves", "mine.w3x", ...ON_MELEE)).toContain(verdict);
  await expect(page.getByLabel("The waves")).toContainText("20 are assumed");
  await expect(page.getByRole("img", { name: "The gold that holds each wave" })).toBeVisible();

  await bench.press("Full report and options");
  await page.getByLabel("Gold to spend").fill("60");
  await bench.press("Run the waves");
  const offer = await page
    .getByLabel("Changes to apply")
    .getByText(/Ogre hp: 400/)
    .innerText();
  await bench.press("Apply");
  await bench.press("Write to a copy of the map", page.locator("#studies"));
  await bench.press("Write");
  await expect(page.getByRole("status")).toContainText("Wrote 1 change to mine-changed.w3x");
  const life = (map) => JSON.parse(bench.run("units", map, "ogre", "--json", ...ON_MELEE))[0].hp;
  expect([life("mine.w3x"), `Ogre hp: 400 → ${life("mine-changed.w3x")}`]).toEqual([400, offer]);

  await bench.press("Overview");
  await expect(page.getByLabel("Your changes")).toContainText(offer);
  await bench.press("Write to a copy of the map", page.getByLabel("Your changes"));
  await bench.press("Write");
  await expect(page.getByRole("status")).toContainText("already exists");
});

test("any other map opens on its prices and its best armies", { tag: "@server" }, async ({ bench, page }) => {
  await openMap(bench, {
    h001: { unam: "Guard", ugol: 100 },
    h002: { unam: "Watchman", ugol: 100 },
    h003: { unam: "Bargain", ugol: 60 },
  });
  await expect(page.getByLabel("Prices result")).toContainText("Bargain", { timeout: 100_000 });
  await expect(page.getByRole("table", { name: "Best armies" })).toContainText("Bargain");
  await expect(page.getByLabel("The waves")).toHaveCount(0);
  await bench.press("Apply", page.locator("#overview"));
  await expect(page.getByLabel("Your changes")).toContainText("Bargain gold: 60 → ");
});
