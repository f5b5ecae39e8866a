// A real-time battle under the pointer: zooming, naming what is pointed at, and picking out units and what they did.

/** @import { Group, RealTimeReplay, Track } from "../shapes.js" */
/** @import { FightOf, Picker, Stage } from "../types.js" */
import { h, render } from "../dom.js";
import { iconButton, team } from "../widgets.js";
import { EXPLANATIONS } from "./causes.js";
import { AFTERGLOW, activeBuffs, Field, holderOf } from "./field.js";
import { between, seconds } from "./keyframes.js";

/** One letter for each group, or two where a side's names start alike. @param {Group[]} groups */
function lettersOf(groups) {
  /** @type {Map<string, string>} */
  const owners = new Map();
  return groups.map(({ name, side }) => {
    const [first = "?", ...rest] = [...name.replace(/\s/g, "")];
    const initials = name
      .split(/\s+/)
      .slice(1)
      .map((word) => [...word][0]);
    const options = ["", ...initials, ...rest].map((second) => first + second);
    const letters = options.find((it) => (owners.get(`${side} ${it}`) ?? name) === name) ?? first;
    owners.set(`${side} ${letters}`, name);
    return letters;
  });
}

/** @param {RealTimeReplay} replay @param {Track} unit @param {number} now */
function describe({ units }, unit, now) {
  const form = unit.forms.findLast(([time]) => time <= now)?.[1];
  const holder = units[holderOf(unit, now) ?? -1];
  const held = units.filter((it) => units[holderOf(it, now) ?? -1] === unit);
  return [
    form ? `${unit.name}, as ${form}` : unit.name,
    `${Math.ceil(between(unit.life, now)[1] ?? 0)} of ${Math.round(unit.max_life)} life`,
    ...(holder ? [`inside ${holder.name}`] : activeBuffs(unit, now).map(([name]) => name)),
    ...held.map((it) => `holds ${it.name}`),
  ].join(" · ");
}

/** Each wave's leaks so far, against those that it is allowed. @param {FightOf<RealTimeReplay>} told */
function leakCounter({ replay: { routes, leaks_allowed, marks, units }, cast }) {
  const element = h(".leaks", { role: "group", "aria-label": "Leaks" });
  const waves = cast.sides.flatMap(({ name }, side) => {
    const times = marks.filter((it) => it.kind === "leak" && units[it.unit]?.side === side).map((it) => it.time);
    return routes[side]?.length ? { name, side, times, allowed: leaks_allowed[side] ?? 0 } : [];
  });
  /** @param {number} now */
  const draw = (now) => {
    const counts = waves.map(({ name, side, times, allowed }) => {
      const leaks = times.filter((time) => time <= now).length;
      const text = `${name}: ${leaks} ${leaks === 1 ? "leak" : "leaks"}, ${allowed} allowed`;
      return h("p.chip", { class: `${team(side)} ${leaks > allowed ? "through" : ""}` }, text);
    });
    if (counts.length) render(element, counts);
  };
  return { element, draw };
}

/** @param {FightOf<RealTimeReplay>} told @param {Picker} pick @returns {Stage} */
export function realTimeStage(told, pick) {
  const { replay, log, cast } = told;
  const letters = lettersOf(cast.groups);
  const [field, leaks] = [new Field(replay, letters), leakCounter(told)];
  const [status, tip] = [h("p.key"), h("p.tip", { role: "tooltip", hidden: true })];
  const markOfLine = new Map(replay.marks.map((mark) => [mark.line, mark]));
  /** @type {{ offsetX: number, offsetY: number } | null} */
  let pointer = null;
  let dragged = 0;

  function drawWords() {
    const { followed, now, size } = field;
    const hint =
      "Hollow units shoot, ringed ones are heroes, and a dot below is a buff. Click a unit, a hit or a spell.";
    const text = followed ? describe(replay, followed, now) : hint;
    if (status.textContent !== text) status.textContent = text;
    const { mark, unit } = pointer ? field.thingAt(pointer.offsetX, pointer.offsetY) : {};
    const pointed = mark ? log[mark.line ?? -1]?.text : unit && describe(replay, unit, now);
    tip.hidden = !pointed;
    if (!pointed || !pointer) return;
    tip.textContent = pointed;
    tip.style.left = `${Math.max(0, Math.min(pointer.offsetX + 12, size.width - tip.offsetWidth))}px`;
    tip.style.top = `${Math.min(pointer.offsetY + 16, size.height - tip.offsetHeight)}px`;
  }

  /** @param {Track | undefined} unit */
  function follow(unit) {
    field.followed = unit;
    const index = unit ? replay.units.indexOf(unit) : -1;
    const own = replay.marks.filter((it) => it.unit === index || it.target === index);
    pick.unit(
      unit?.name ?? null,
      own.flatMap((it) => it.line ?? []),
    );
  }

  const refresh = () => {
    field.measure();
    field.draw();
  };
  new ResizeObserver(refresh).observe(field.canvas);
  field.canvas.onwheel = (event) => {
    event.preventDefault();
    field.magnify(Math.exp(-event.deltaY / 400), event.offsetX, event.offsetY);
  };
  field.canvas.onpointerdown = () => {
    dragged = 0;
  };
  field.canvas.onpointermove = ({ buttons, movementX, movementY, offsetX, offsetY }) => {
    pointer = buttons ? null : { offsetX, offsetY };
    drawWords();
    if (!buttons) return;
    dragged += Math.hypot(movementX, movementY);
    field.pan(movementX, movementY);
  };
  field.canvas.onpointerleave = () => {
    pointer = null;
    drawWords();
  };
  field.canvas.onclick = ({ offsetX, offsetY }) => {
    if (dragged > 6) return;
    const { mark, unit } = field.thingAt(offsetX, offsetY);
    if (mark?.line != null) pick.line(mark.line);
    else follow(unit);
  };
  const zoom = h(
    ".zoom",
    {},
    iconButton("minus", "Zoom out", () => field.magnify(1 / 1.5)),
    iconButton("plus", "Zoom in", () => field.magnify(1.5)),
  );
  const kinds = cast.groups.flatMap(({ name, side }, group) => {
    const unit = replay.units.find((it) => it.group === group && it.enters !== null);
    const isFirst = cast.groups.findIndex((it) => it.side === side && it.name === name) === group;
    const classes = [team(side), unit?.is_ranged && "ranged", unit?.is_hero && "hero"].filter(Boolean).join(" ");
    return unit && isFirst ? { name, sign: h("b.token", { class: classes }, letters[group]) } : [];
  });
  return {
    element: h(".stage", {}, field.canvas, zoom, leaks.element, tip, status),
    kinds,
    length: replay.duration + AFTERGLOW,
    when: (line) => log[line]?.time ?? 0,
    moment: (time) => time,
    clock: (now) => seconds(Math.min(now, replay.duration)),
    restyle: refresh,
    follow: (name) => follow(replay.units.find((it) => it.name === name)),
    explanation(line) {
      const mark = markOfLine.get(line);
      const explain = mark && EXPLANATIONS[mark.kind];
      return explain && (() => explain(replay, mark));
    },
    draw(now, selected) {
      [field.now, field.selected] = [now, selected === null ? undefined : markOfLine.get(selected)];
      field.draw();
      leaks.draw(now);
      drawWords();
    },
  };
}
