// Asks for odds, then drives one battle. It plays what `skirmish.c` does, and prints the same.
// Copy it to a project that has the package: `npm install CLONE/dist/package`.

import { load, WarmathError } from "warmath";

const warmath = await load();
const subject = { armies: ["3 footmen", "2 grunts"] };

const odds = warmath.ask({ subject, sampling: { battles: 500 }, ask: { sim: {} } });
console.log("digest", odds.digest);

const battle = warmath.start(subject, { seed: 1 });
battle.order(0, { attack: 3 });
battle.step(5);
const [rider] = battle.spawn(1, { unit: "wind rider", at: [400, 0] });
battle.order(1, { invoke: { ability: "AHtb", level: 1, at: { unit: rider } } });

try {
  battle.order(0, { attack: rider });
} catch (error) {
  if (!(error instanceof WarmathError)) throw error;
  console.warn(`A footman cannot reach it: ${error.message}`);
}

const resumed = warmath.restore(battle.save(), subject);
battle.close();
resumed.finish();
console.log("hash", resumed.hash());
