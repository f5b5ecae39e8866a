// A MUD fight's vitals, to stand beside its transcript.

/** @import { MudReplay } from "../shapes.js" */
/** @import { FightOf, Stage } from "../types.js" */
import { h, render } from "../dom.js";
import { team } from "../widgets.js";
import { frameIndex, seconds } from "./keyframes.js";

/** Of a long series of fights, only the latest of the fallen stay in sight. */
const FALLEN_SHOWN = 3;

/** @param {string} name @param {number} left @param {number} most */
function gauge(name, left, most) {
  const meter = { role: "meter", "aria-label": name, "aria-valuenow": left, "aria-valuemin": 0, "aria-valuemax": most };
  return h(
    ".gauge",
    { class: name.toLowerCase() },
    h("span", {}, name),
    h(".meter", { ...meter, "--share": most > 0 ? Math.max(0, Math.min(1, left / most)) : 0 }),
    h("span.number", {}, `${left.toFixed(1)} / ${most}`),
  );
}

/** @param {FightOf<MudReplay>} told @returns {Stage} */
export function vitalsStage({ replay, log, cast }) {
  const element = h(".stage.vitals");
  let drawn = "";
  return {
    element,
    isBesideLog: true,
    length: Math.max(replay.duration, log.at(-1)?.time ?? 0),
    when: (line) => log[line]?.time ?? 0,
    moment: (time) => time,
    clock: seconds,
    draw(now) {
      const arrived = replay.fighters.filter((it) => (it.vitals[0]?.[0] ?? 0) <= now);
      const fallen = arrived.filter((it) => (it.fell ?? Infinity) <= now);
      const gone = new Set(fallen.slice(0, -FALLEN_SHOWN));
      const shown = arrived.filter((it) => !gone.has(it));
      const fled = shown.filter((it) => it.flights.filter((time) => time <= now).length % 2 === 1);
      const key = `${fallen.length} ${fled.length} ${shown.map((it) => frameIndex(it.vitals, now))}`;
      if (key === drawn) return;
      drawn = key;
      const cards = shown.map((fighter) => {
        const [, hp = 0, sp = 0, mp = 0] = fighter.vitals[frameIndex(fighter.vitals, now)] ?? [];
        const hasFallen = fallen.includes(fighter);
        return h(
          "section.fighter",
          { class: `${team(fighter.side)} ${hasFallen ? "fallen" : ""}`, "aria-label": fighter.name },
          h(
            "h3",
            {},
            fighter.name,
            h("small", {}, `${cast.sides[fighter.side]?.name} · level ${fighter.level}`),
            (hasFallen || fled.includes(fighter)) && h("span.tag", {}, hasFallen ? "fallen" : "fled"),
          ),
          [gauge("HP", hp, fighter.max_hp), gauge("SP", sp, fighter.max_sp), gauge("MP", mp, fighter.max_mp)],
        );
      });
      render(element, cards);
    },
  };
}
