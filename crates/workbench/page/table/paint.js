// Painting the ground, its water and its walls.

/** @import { Border, Direction, View } from "../shapes.js" */
/** @import { Pair } from "../types.js" */
/** @import { HexSide } from "./stroke.js" */
import { h, s } from "../dom.js";
import { border, centre, DIRECTIONS, hexagon, neighbour, TERRAINS } from "../hexmap.js";
import { button, labelled, select, words } from "../widgets.js";
import { act, table } from "./session.js";

/** @typedef {{ terrain?: string, height?: number, road?: boolean, border?: Border }} Brush */
/** @typedef {{ hexes: Pair[], sides: HexSide[] }} Covered */

/** @param {Border[]} kinds */
const borders = (...kinds) => Object.fromEntries(kinds.map((border) => [border, { border }]));

/** @type {Record<string, Record<string, Brush>>} */
const BRUSHES = {
  Terrain: Object.fromEntries(TERRAINS.map((terrain) => [terrain, { terrain }])),
  Height: Object.fromEntries([0, 1, 2, 3, 4, 5].map((height) => [height ? `+${height}` : "flat", { height }])),
  Roads: { road: { road: true }, no_road: { road: false } },
  Water: borders("stream", "river", "coast", "no_water"),
  Walls: borders("wall", "gate", "no_wall"),
};

/** @type {Brush} */
let brush = BRUSHES.Terrain?.light_woods ?? {};
/** The side of a hex that the keyboard paints. @type {Direction} */
let bank = "south_east";
/** The army that new walls shelter. */
let sheltered = 1;

const isBuilding = () => brush.border === "wall" || brush.border === "gate";

/** @param {View} view @param {Pair} place */
const isOnMap = ({ map }, [column, row]) => column >= 0 && row >= 0 && column < map.columns && row < map.rows;

/** The sides that lie on the map, named from the hand that is nearer to the sheltered army. @param {View} view @param {HexSide[]} sides */
function facingArmy(view, sides) {
  /** @type {(side: HexSide) => HexSide} */
  const turned = ([place, side]) => [neighbour(place, side), DIRECTIONS.at(DIRECTIONS.indexOf(side) - 3) ?? side];
  const army = view.units.filter((unit) => unit.side === sheltered).map((unit) => centre(unit.at));
  /** @param {HexSide[]} sides */
  const remoteness = (sides) =>
    sides
      .map(([place]) => centre(place))
      .flatMap(([x, y]) => army.map(([toX, toY]) => (toX - x) ** 2 + (toY - y) ** 2))
      .reduce((sum, it) => sum + it, 0);
  const facing = remoteness(sides) <= remoteness(sides.map(turned)) ? sides : sides.map(turned);
  return facing.flatMap((side) => [side, turned(side)].filter(([place]) => isOnMap(view, place)).slice(0, 1));
}

/** @param {View} view @param {Covered} covered */
export function paint(view, { hexes, sides }) {
  return brush.border
    ? act({ do: "border", sides: facingArmy(view, sides), kind: brush.border })
    : act({ do: "paint", hexes: hexes.filter((place) => isOnMap(view, place)), ...brush });
}

/** @param {View} view @param {Pair} at */
export const paintByKey = (view, at) => paint(view, { hexes: [at], sides: [[at, bank]] });

/** What a stroke would paint. @param {View} view @param {Covered} covered */
export function strokeMarks(view, { hexes, sides }) {
  return brush.border
    ? facingArmy(view, sides).map(([place, side]) => border("traced", place, side))
    : hexes.filter((place) => isOnMap(view, place)).map((place) => hexagon("chosen", place, {}, 3));
}

/** @param {View} view */
export function paintPanel(view) {
  const choice = (/** @type {[string, Brush]} */ [name, own]) => {
    const take = () => {
      brush = own;
      table.redraw();
    };
    const element = button(words(name), take, { "aria-pressed": own === brush });
    if (own.terrain)
      element.prepend(
        s(
          "svg.swatch",
          { viewBox: "0 0 2 2" },
          s(`circle.hex.${own.terrain}`, { cx: 1, cy: 1, r: 1, "stroke-width": 0 }),
        ),
      );
    return element;
  };
  /** @param {string} side */
  const setBank = (side) => {
    bank = /** @type {Direction} */ (side);
  };
  /** @param {string} side */
  const shelter = (side) => {
    sheltered = Number(side);
  };
  const armies = view.sides.map(({ name }, side) => /** @type {const} */ ([`${side}`, name]));
  return h(
    "section.card",
    { "aria-label": "Brushes", "data-key": "brushes" },
    h("h2", {}, "Paint the ground"),
    h(
      "p.muted",
      {},
      brush.border ? "Click the side of a hex, or drag along several." : "Click a hex, or drag across several.",
    ),
    Object.entries(BRUSHES).map(([title, group]) => [
      h("h4", {}, title),
      h(".actions", {}, Object.entries(group).map(choice)),
    ]),
    isBuilding() && labelled("Built to shelter", select(armies, `${sheltered}`, shelter)),
    brush.border && labelled("Side, when using the keyboard", select(DIRECTIONS, bank, setBank)),
  );
}
