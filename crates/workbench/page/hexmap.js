// The War Law map, for replays and for the table. Hexes have a point at the top, and odd rows are shifted right.

/** @import { Direction, MapView, Marker, ObjectiveView, UnitLabel } from "./shapes.js" */
/** @import { Pair } from "./types.js" */
/** @import { Attributes, Child } from "./dom.js" */
import { h, render, s } from "./dom.js";
import { inDrawing, scrollTo, zoomControls } from "./hexzoom.js";
import { team, words } from "./widgets.js";

export const RADIUS = 30;
const WIDTH = RADIUS * Math.sqrt(3);
/** Anticlockwise. @type {Direction[]} */
export const DIRECTIONS = ["east", "north_east", "north_west", "west", "south_west", "south_east"];
export const TERRAINS = ["clear", "brush", "light_woods", "medium_woods", "heavy_woods", "urban", "tower"];
/** @type {Record<string, string>} */
const MORALE_MARKS = { prepared: "P", disordered: "D", routed: "R" };

/** @param {Pair} place @returns {Pair} */
export const centre = ([column, row]) => [(column + (row % 2) / 2) * WIDTH, row * RADIUS * 1.5];
/** @param {Pair | null | undefined} a @param {Pair | null | undefined} b */
export const isSamePlace = (a, b) => Boolean(a) && `${a}` === `${b}`;

/** The point at a distance, so many sixths of a turn from east. @param {Pair} from @param {number} sixths @param {number} distance @returns {Pair} */
export function towards([x, y], sixths, distance) {
  const angle = (sixths * Math.PI) / 3;
  return [x + distance * Math.cos(angle), y - distance * Math.sin(angle)];
}

/** @param {Pair} point @returns {Pair} */
export function placeAt([x, y]) {
  const rows = [Math.floor, Math.ceil].map((round) => round(y / (RADIUS * 1.5)));
  const places = rows.map((row) => /** @type {Pair} */ ([Math.round(x / WIDTH - (row % 2) / 2) + 0, row + 0]));
  const distance = (/** @type {Pair} */ place) => Math.hypot(centre(place)[0] - x, centre(place)[1] - y);
  return places.reduce((a, b) => (distance(a) <= distance(b) ? a : b));
}

/** The side of a hex that faces a point. @param {Pair} place @param {Pair} point */
export function sideTowards(place, [x, y]) {
  const sixths = Math.round((Math.atan2(centre(place)[1] - y, x - centre(place)[0]) * 3) / Math.PI);
  return DIRECTIONS.at(sixths) ?? "east";
}

/** @param {Pair} place @param {Direction} side */
export const neighbour = (place, side) => placeAt(towards(centre(place), DIRECTIONS.indexOf(side), WIDTH));

/** A line along a side of a hex, so far inside it. @param {string} classes @param {Pair} place @param {Direction} side */
export function border(classes, place, side, inset = 0) {
  const [from, to] = [-0.5, 0.5].map((turn) => towards(centre(place), DIRECTIONS.indexOf(side) + turn, RADIUS - inset));
  return s(`path.${classes}`, { d: `M${from}L${to}`, "data-side": `${place} ${side}` });
}

/** The outline of the ground that a side must hold. @param {ObjectiveView | null} objective */
export function objectiveMarks(objective) {
  if (!objective) return null;
  const inside = new Set(objective.hexes.map(String));
  const outline = objective.hexes.flatMap((place) =>
    DIRECTIONS.filter((side) => !inside.has(`${neighbour(place, side)}`)).map((side) => border("outline", place, side)),
  );
  const hexes = objective.hexes.map((place) => hexagon("held", place));
  return s(`g.objective.${team(objective.side)}`, { "data-key": "objective" }, hexes, outline);
}

/** @param {string} classes @param {Pair} place @param {Attributes} attributes */
export function hexagon(classes, place, attributes = {}, inset = 0) {
  const points = DIRECTIONS.map((_, side) => towards(centre(place), side + 0.5, RADIUS - inset)).join(" ");
  return s(`polygon.${classes}`, { points, ...attributes });
}

/** Each terrain has a sign as well as a colour. @param {string} terrain @param {Pair} at */
function sign(terrain, [x, y]) {
  const tree = (/** @type {number} */ dx, /** @type {number} */ dy) => `M${x + dx},${y + dy - 8}l6,12h-5v3h-2v-3h-5z`;
  const tuft = (/** @type {number} */ dx, /** @type {number} */ dy) => `M${x + dx - 4},${y + dy - 4}l4,5l4,-5m-4,5v-7`;
  const house = (/** @type {number} */ dx, /** @type {number} */ dy) => `M${x + dx - 6},${y + dy + 6}v-8l6,-5l6,5v8z`;
  const d = {
    brush: tuft(-9, -3) + tuft(9, -5) + tuft(1, 11),
    light_woods: tree(0, 0),
    medium_woods: tree(-8, 3) + tree(8, -3),
    heavy_woods: tree(-11, 6) + tree(0, -7) + tree(11, 6),
    urban: house(-9, 4) + house(9, -4),
    tower: `M${x - 9},${y + 13}l2,-17h-4v-9h5v4h3.5v-4h5v4h3.5v-4h5v9h-4l2,17z`,
  }[terrain];
  return d && s("path.sign", { d, class: terrain });
}

/** @param {MapView} map */
function ground({ columns, hexes, water, walls }) {
  /** @returns {Pair} @param {number} index */
  const place = (index) => [index % columns, Math.floor(index / columns)];
  const hasRoad = (/** @type {Pair} */ [column, row]) =>
    column >= 0 && column < columns && hexes[row * columns + column]?.road;
  /** @param {Pair} at */
  const road = (at) => {
    const linked = DIRECTIONS.map((_, side) => side).filter((side) => hasRoad(placeAt(towards(at, side, WIDTH))));
    return s("path.road", { d: `M${at}h0${linked.map((side) => `M${at}L${towards(at, side, WIDTH / 2)}`).join("")}` });
  };
  const tiles = hexes.map(({ terrain, height }, index) => {
    const [x, y] = centre(place(index));
    return [
      hexagon(`hex.${terrain}`, place(index), { "data-hex": `${place(index)}` }),
      height > 0 && hexagon("hill", place(index), { "fill-opacity": Math.min(0.7, 0.1 + 0.14 * height) }, 3),
      sign(terrain, [x, y]),
      height > 0 && s("text.height", { x, y: y + 22 }, `+${height}`),
    ];
  });
  const banks = water.map(({ kind, hex, side }) => border(`water.${kind}`, hex, side));
  // The walkway shows which side is the inside.
  const walkways = walls.map(({ hex, side }) => border("walkway", hex, side, 6));
  const works = walls.map(({ kind, hex, side }) => border(`barrier.${kind}`, hex, side, 1));
  return [tiles.flat(), banks, hexes.map((hex, index) => hex.road && road(centre(place(index)))), walkways, works];
}

/** "Town Crossbows 2" as "TC2". @param {string} name */
function initials(name) {
  const number = /\d+$/.exec(name)?.[0] ?? "";
  const parts = name
    .replace(/^.*'s |\s*\d+$/g, "")
    .split(/[\s_]+/)
    .map((part) => [...part]);
  const letters = parts.length > 1 ? parts.slice(0, 2).map((part) => part[0]) : parts[0]?.slice(0, number ? 2 : 3);
  return (letters?.join("") ?? "") + number;
}

/** @param {UnitLabel & Marker} unit */
export const condition = (unit) =>
  unit.status === "present"
    ? `${unit.strength} of ${unit.size} · ${words(unit.formation).toLowerCase()} · ${unit.morale_state}`
    : unit.status === "awaited" && unit.arrives
      ? `Arrives in round ${unit.arrives}`
      : words(unit.status);

/** @param {UnitLabel & Marker} unit @param {Attributes} attributes */
export function counter(unit, attributes = {}) {
  const [x, y] = centre(unit.at);
  const mark = MORALE_MARKS[unit.morale_state];
  return s(
    `g.counter.${team(unit.side)}.${unit.morale_state}`,
    { transform: `translate(${x} ${y})`, ...attributes },
    s("title", {}, `${unit.name}: ${condition(unit)}, facing ${unit.facing.replace("_", " ")}`),
    s("path.facing", { d: "M13,-14L30,0L13,14z", transform: `rotate(${-60 * DIRECTIONS.indexOf(unit.facing)})` }),
    // The sides differ in shape as well as in colour.
    s("rect.body", { x: -17, y: -17, width: 34, height: 34, rx: unit.side ? 17 : 10 }),
    s("text.initials", { y: -1 }, initials(unit.name)),
    s("rect.track", { x: -11, y: 5, width: 22, height: 5, rx: 2 }),
    s("rect.strength", { x: -11, y: 5, width: (22 * unit.strength) / unit.size, height: 5, rx: 2 }),
    mark && s("g.morale", { transform: "translate(-16 -16)" }, s("circle", { r: 7.5 }), s("text", { y: 3.5 }, mark)),
  );
}

/** @param {string} classes @param {Pair[]} places */
export const trail = (classes, places) => s(`polyline.${classes}`, { points: places.map(centre).join(" ") });

/** @param {Pair} from @param {Pair} to @param {number} side @param {string} label @param {Attributes} attributes */
export function arrow(from, to, side, label, attributes = {}) {
  const [[x, y], [toX, toY]] = [centre(from), centre(to)];
  const [length, degrees] = [Math.hypot(toX - x, toY - y) - 14, (Math.atan2(toY - y, toX - x) * 180) / Math.PI];
  const d = `M14,-2H${length - 11}v-5l11,7l-11,7v-5H14z`;
  return s(
    `g.arrow.${team(side)}`,
    attributes,
    s("path", { d, transform: `translate(${x} ${y}) rotate(${degrees})` }),
    label && s("text", { x: toX + 16, y: toY - 18 }, label),
  );
}

export class HexMap {
  #ground = s("g");
  #pieces = s("g");
  #drawn = "";
  #size = { columns: 0, rows: 0 };
  svg = /** @type {SVGSVGElement} */ (
    s("svg.hexmap", { role: "img", "aria-label": "The map" }, this.#ground, this.#pieces)
  );
  /** What scrolls. */
  frame = h(".board", {}, this.svg);
  element = h(".hexboard", {}, this.frame, zoomControls(this.frame, this.svg));

  /** @param {MapView} map @param {Child[]} pieces */
  draw(map, ...pieces) {
    const key = JSON.stringify(map);
    if (key !== this.#drawn) {
      [this.#drawn, this.#size] = [key, map];
      const size = [(map.columns + 0.5) * WIDTH + 8, (map.rows * 1.5 + 0.5) * RADIUS + 8];
      this.svg.setAttribute("viewBox", `${-WIDTH / 2 - 4} ${-RADIUS - 4} ${size.join(" ")}`);
      this.svg.style.setProperty("--columns", `${map.columns}`);
      this.svg.style.setProperty("--rows", `${map.rows}`);
      render(this.#ground, ground(map));
    }
    render(this.#pieces, ...pieces);
  }

  /** @param {Pair} place */
  holds([column, row]) {
    return column >= 0 && row >= 0 && column < this.#size.columns && row < this.#size.rows;
  }

  /** Where the pointer is in the drawing. @param {MouseEvent} event */
  locate(event) {
    return inDrawing(this.svg, event);
  }

  /** Scrolls until a hex and its neighbours show. @param {Pair} place */
  reveal(place) {
    scrollTo(this.frame, this.svg, centre(place), 2 * RADIUS);
  }
}

export const moraleKey = () =>
  h(
    "p.key",
    {},
    "The point shows facing and the bar strength.",
    Object.entries(MORALE_MARKS).map(([name, mark]) => h("span", {}, h(`b.${name}`, {}, mark), name)),
  );
