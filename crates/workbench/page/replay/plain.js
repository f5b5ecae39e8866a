// A battle of any rules that draw nothing of their own: each side's strength, beside the log.

/** @import { FightOf, Stage } from "../types.js" */
import { h, render } from "../dom.js";
import { percent, team } from "../widgets.js";
import { passed, seconds } from "./keyframes.js";

const SECONDS_A_ROUND = 1.5;

/** @param {FightOf} told @returns {Stage} */
export function plainStage({ log, cast, strength, outcome }) {
  const element = h(".stage.vitals");
  const pace = cast.clock === "rounds" ? SECONDS_A_ROUND : 1;
  return {
    element,
    isBesideLog: true,
    length: Math.max(outcome.duration, log.at(-1)?.time ?? 0) * pace,
    when: (line) => (log[line]?.time ?? 0) * pace,
    moment: (time) => time * pace,
    clock: (now) => (cast.clock === "rounds" ? `Round ${Math.floor(now / pace + 1e-6)}` : seconds(now)),
    draw(now) {
      const [, shares] =
        strength[passed(strength.length, (index) => (strength[index]?.[0] ?? 0) * pace, now) - 1] ?? [];
      const cards = cast.sides.map(({ name }, side) => {
        const share = shares?.[side] ?? 1;
        const meter = { role: "meter", "aria-label": name, "aria-valuenow": Math.round(100 * share), "--share": share };
        const gauge = h(".gauge.hp", {}, h("span"), h(".meter", meter), h("span.number", {}, percent(share)));
        return h("section.fighter", { class: team(side) }, h("h3", {}, name), gauge);
      });
      render(element, cards);
    },
  };
}
