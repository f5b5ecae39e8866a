// What the tests of the referee's table share.

import { expect } from "./workbench.js";

/** Two armies, each as the entries of its list, on open ground. */
export const field = (barony, northmen, columns = 8, rows = 8) => `rules = "warlaw"
field.map = """
${`${". ".repeat(columns)}\n`.repeat(rows)}"""

[[sides]]
name = "Barony"
army = [${barony}]

[[sides]]
name = "Northmen"
army = [${northmen}]
`;

const APART = field('{ unit = "swordsman", at = [3, 2] }', '{ unit = "marauder", at = [3, 5] }');

export const hex = (page, place) => page.locator(`#table [data-hex="${place}"]`);
export const click = (page, place) => hex(page, place).click({ force: true });
export const region = (page, name) => page.getByRole("region", { name, exact: true });

export async function setOut(bench, text = APART) {
  await bench.open(text, "Referee");
  await bench.press("Set out fight.toml");
  await expect(bench.page.getByText("Before the battle")).toBeVisible();
}
