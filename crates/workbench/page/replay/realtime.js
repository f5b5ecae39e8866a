// A real-time battle under the pointer: zooming, and picking out hits and units.

/** @import { RealTimeReplay } from "../shapes.js" */
/** @import { FightOf, Pair, Picker, Stage } from "../types.js" */
import { h } from "../dom.js";
import { iconButton } from "../widgets.js";
import { AFTERGLOW, Field, isPresent } from "./field.js";
import { between, seconds } from "./keyframes.js";

/** @template T @param {T[]} things @param {(thing: T) => number} gap */
function nearest(things, gap) {
  return things.filter((it) => gap(it) <= 0).sort((a, b) => gap(a) - gap(b))[0];
}

/** @param {FightOf<RealTimeReplay>} told @param {Picker} pick @returns {Stage} */
export function realTimeStage({ replay, log }, pick) {
  const field = new Field(replay);
  const status = h("p.key");
  const markOfLine = new Map(replay.marks.map((mark) => [mark.line, mark]));
  const describe = () => {
    const { followed: unit, now } = field;
    const buffs = unit?.buffs
      .filter(([, from, until]) => from <= now && now < (until ?? Infinity))
      .map(([name]) => name);
    const form = unit?.forms.findLast(([time]) => time <= now)?.[1];
    const text = unit
      ? [
          form ? `${unit.name}, as ${form}` : unit.name,
          `${Math.ceil(between(unit.life, now)[1] ?? 0)} of ${Math.round(unit.max_life)} life`,
          ...(buffs ?? []),
        ].join(" · ")
      : "Hollow units shoot, and ringed ones are heroes. Click a hit or a unit.";
    if (status.textContent !== text) status.textContent = text;
  };
  const refresh = () => {
    field.measure();
    field.draw();
  };
  new ResizeObserver(refresh).observe(field.canvas);
  let dragged = 0;
  field.canvas.onwheel = (event) => {
    event.preventDefault();
    field.magnify(Math.exp(-event.deltaY / 400), event.offsetX, event.offsetY);
  };
  field.canvas.onpointerdown = () => {
    dragged = 0;
  };
  field.canvas.onpointermove = ({ buttons, movementX, movementY }) => {
    if (!buttons) return;
    dragged += Math.hypot(movementX, movementY);
    field.pan(movementX, movementY);
  };
  const zoom = h(
    ".zoom",
    {},
    iconButton("minus", "Zoom out", () => field.magnify(1 / 1.5)),
    iconButton("plus", "Zoom in", () => field.magnify(1.5)),
  );
  field.canvas.onclick = ({ offsetX, offsetY }) => {
    if (dragged > 6) return;
    const distance = (/** @type {Pair} */ [x, y]) => Math.hypot(x - offsetX, y - offsetY);
    const mark = nearest(
      field.recentMarks().filter((it) => it.kind === "hit"),
      (it) => distance(field.spot(it)) - 8,
    );
    if (mark?.line != null) return pick.line(mark.line);
    const present = replay.units.filter((unit) => isPresent(unit, field.now));
    field.followed = nearest(present, (unit) => distance(field.place(unit)) - field.radius(unit) - 6);
    const index = field.followed ? replay.units.indexOf(field.followed) : -1;
    const own = replay.marks.filter((it) => it.unit === index || it.target === index);
    return pick.unit(
      field.followed?.name ?? null,
      own.flatMap((it) => it.line ?? []),
    );
  };
  return {
    element: h(".stage", {}, field.canvas, zoom, status),
    length: replay.duration + AFTERGLOW,
    when: (line) => log[line]?.time ?? 0,
    moment: (time) => time,
    clock: (now) => seconds(Math.min(now, replay.duration)),
    restyle: refresh,
    draw(now, selected) {
      [field.now, field.selected] = [now, selected === null ? undefined : markOfLine.get(selected)];
      field.draw();
      describe();
    },
  };
}
