// Plays one battle: the stage, the controls, and the log so far.

/** @import { HexReplay, MudReplay, RealTimeReplay } from "../shapes.js" */
/** @import { FightOf, Picker, Stage } from "../types.js" */
import { h, render, s } from "../dom.js";
import { button, iconButton, logLine, select, team } from "../widgets.js";
import { hexStage } from "./hexes.js";
import { passed } from "./keyframes.js";
import { plainStage } from "./plain.js";
import { realTimeStage } from "./realtime.js";
import { summary } from "./summary.js";
import { vitalsStage } from "./vitals.js";

const SPEEDS = ["0.25", "0.5", "1", "2", "4", "8", "16", "64"];
/** The log shows few lines while it runs, and is redrawn less often than the stage. */
const [LINES_PLAYING, LINES_PAUSED, BETWEEN_REDRAWS] = [30, 200, 200];

/** @param {FightOf} told @param {Picker} pick @returns {Stage} */
function stageFor(told, pick) {
  const has = (/** @type {string[]} */ ...keys) => keys.every((key) => key in Object(told.replay));
  if (has("missiles", "marks")) return realTimeStage(/** @type {FightOf<RealTimeReplay>} */ (told), pick);
  if (has("map", "frames")) return hexStage(/** @type {FightOf<HexReplay>} */ (told), pick);
  if (has("fighters", "duration")) return vitalsStage(/** @type {FightOf<MudReplay>} */ (told));
  return plainStage(told);
}

export class Player {
  #now = 0;
  #speed = "1";
  /** The pending animation frame, or 0 while paused. */
  #frame = 0;
  /** @type {number | null} */ #selected = null;
  /** The lines that the log is narrowed to, and whose they are. @type {{ name: string | null, lines: number[] }} */
  #shown;
  #mostLines = LINES_PAUSED;
  #controls = h(".transport");
  #heading = h("header");
  #log = h("ol.log", { tabindex: 0, "aria-label": "Log" });
  #told;
  #stage;
  #graph;

  /** @param {FightOf} told */
  constructor(told) {
    this.#told = told;
    this.#shown = { name: null, lines: [...told.log.keys()] };
    this.#stage = stageFor(told, {
      line: (index) => this.#select(index),
      unit: (name, lines) => this.#narrow(name, lines),
    });
    const { length, moment, kinds, follow, isBesideLog } = this.#stage;
    this.#graph = told.cast.sides.map((_, side) =>
      told.strength
        .map(([time, shares]) => `${(100 * moment(time)) / (length || 1)},${1 - (shares[side] ?? 0)}`)
        .join(" "),
    );
    this.element = h(
      ".player",
      {
        class: isBesideLog && "transcript",
        onkeydown: (event) => event instanceof KeyboardEvent && this.#press(event),
      },
      h(".card.screen", { tabindex: 0, "aria-label": "Battle" }, this.#stage.element),
      kinds &&
        h(
          "ul.kinds",
          { "aria-label": "Key" },
          kinds.map(({ sign, name }) => h("li", {}, sign, name)),
        ),
      this.#controls,
      h(".card.story", {}, this.#heading, this.#log),
      summary(told, follow),
    );
    this.#draw();
  }

  play() {
    this.pause();
    this.#now = this.#moment() % (this.#stage.length || 1);
    this.#selected = null;
    let [last, redrawn] = [performance.now(), 0];
    const tick = () => {
      const time = performance.now();
      // A tab that was hidden resumes where it was.
      this.#now = Math.min(this.#stage.length, this.#now + (Math.min(time - last, 250) / 1000) * Number(this.#speed));
      last = time;
      this.#frame = this.#now < this.#stage.length ? requestAnimationFrame(tick) : 0;
      if (this.#frame && time - redrawn < BETWEEN_REDRAWS) return this.#stage.draw(this.#now, null);
      redrawn = time;
      return this.#draw();
    };
    tick();
  }

  pause() {
    if (!this.#frame) return;
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    this.#draw();
  }

  restyle() {
    this.#stage.restyle?.();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (!(event.target instanceof Element && event.target.matches(".screen, .log, [type=range]"))) return;
    const action = { " ": () => this.#toggle(), ",": () => this.#step(-1), ".": () => this.#step(1) }[event.key];
    if (action) event.preventDefault();
    action?.();
  }

  #toggle() {
    return this.#frame ? this.pause() : this.play();
  }

  /** @param {number} now */
  #seek(now) {
    [this.#now, this.#selected] = [now, null];
    this.#draw();
  }

  /** The stage shows the moment of a chosen line, while the log keeps those after it. */
  #moment() {
    return this.#selected === null ? this.#now : this.#stage.when(this.#selected);
  }

  /** How many of the shown lines have happened. */
  #passed() {
    const { lines } = this.#shown;
    return passed(lines.length, (index) => this.#stage.when(lines[index] ?? 0), this.#now);
  }

  /** Goes to the next or the previous line that has arithmetic. @param {1 | -1} direction */
  #step(direction) {
    const from = this.#selected ?? (this.#shown.lines[this.#passed() - 1] ?? -1) + 0.5;
    const hits = this.#shown.lines.filter((line) => this.#told.log[line]?.steps);
    const line = direction > 0 ? hits.find((it) => it > from) : hits.findLast((it) => it < from);
    if (line === undefined) return;
    this.#now = this.#stage.when(line);
    this.#select(line);
  }

  /** @param {number | null} line */
  #select(line) {
    this.pause();
    if (line !== null && !this.#shown.lines.includes(line)) this.#narrow(null, []);
    this.#selected = line;
    if (line !== null) this.#mostLines = Math.max(LINES_PAUSED, this.#passed() - this.#shown.lines.indexOf(line));
    this.#draw(false);
    this.#log.querySelector(".steps")?.parentElement?.scrollIntoView({ block: "nearest" });
  }

  /** @param {string | null} name @param {number[]} lines */
  #narrow(name, lines) {
    this.#shown = { name, lines: name === null ? [...this.#told.log.keys()] : lines };
    this.#draw();
  }

  #draw(showsLatest = true) {
    const [stage, moment] = [this.#stage, this.#moment()];
    stage.draw(moment, this.#selected);
    /** @param {string} speed */
    const setSpeed = (speed) => {
      this.#speed = speed;
    };
    const graph = this.#graph.map((points, side) => s("polyline", { points, class: team(side) }));
    render(
      this.#controls,
      iconButton(this.#frame ? "pause" : "play", this.#frame ? "Pause" : "Play", () => this.#toggle(), {
        class: "icon primary",
      }),
      iconButton("previous", "Previous hit", () => this.#step(-1)),
      iconButton("next", "Next hit", () => this.#step(1)),
      h(
        ".timeline",
        { title: "Each side's strength over the battle" },
        s("svg", { viewBox: "0 -0.1 100 1.2", preserveAspectRatio: "none", "aria-hidden": true }, graph),
        h("input", {
          type: "range",
          // As a share, since a browser rounds a length and would stop short of the last line.
          max: 1,
          step: "any",
          value: moment / (stage.length || 1),
          "aria-label": "Time",
          "aria-valuetext": stage.clock(moment),
          oninput: (event) => this.#seek(event.currentTarget.valueAsNumber * stage.length),
        }),
      ),
      h("time", {}, stage.clock(moment)),
      select(
        SPEEDS.map((speed) => [speed, `${speed}×`]),
        this.#speed,
        setSpeed,
        { "aria-label": "Speed" },
      ),
    );
    this.#drawLog();
    if (showsLatest) this.#log.scrollTop = this.#log.scrollHeight;
  }

  #drawLog() {
    const { name, lines } = this.#shown;
    const end = this.#passed();
    const start = Math.max(0, end - (this.#frame ? LINES_PLAYING : this.#mostLines));
    const earlier = () => {
      this.#mostLines += LINES_PAUSED;
      this.#draw(false);
    };
    const items = lines.slice(start, end).map((index) => {
      const [line, isOpen] = [this.#told.log[index], index === this.#selected];
      const explain = this.#stage.explanation?.(index);
      const steps = explain && { steps: isOpen ? explain() : [] };
      const time = this.#stage.clock(this.#stage.when(index)).replace("Round ", "R");
      const item = line && logLine({ ...line, ...steps }, time, isOpen, () => this.#select(isOpen ? null : index));
      item?.setAttribute("data-key", `${index}`);
      return item;
    });
    render(
      this.#heading,
      h("h3", {}, name ?? "Log"),
      name ? button("Show all", () => this.#narrow(null, [])) : h("span.muted", {}, "Click a line for its figures"),
    );
    render(
      this.#log,
      start > 0 && !this.#frame && h("li", {}, button("Show earlier lines", earlier, { class: "quiet" })),
      items,
    );
  }
}
