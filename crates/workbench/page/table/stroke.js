// What a drag of the pointer covers: every hex on its way, or an unbroken line along their sides.

/** @import { Direction } from "../shapes.js" */
/** @import { Pair } from "../types.js" */
import { centre, isSamePlace, placeAt, RADIUS, sideTowards, towards } from "../hexmap.js";

/** @typedef {[Pair, Direction]} HexSide */

/** The pointer's way is looked at in steps this long, however seldom it reports. */
const STEP = RADIUS / 10;

/** @param {Pair} from @param {Pair} to */
const distance = ([x, y], [toX, toY]) => Math.hypot(toX - x, toY - y);
/** @param {Pair[]} points @param {Pair} to */
const nearest = (points, to) => points.reduce((a, b) => (distance(a, to) <= distance(b, to) ? a : b));
/** From a hex's centre, its corners. From a corner, three corners and three centres. @param {Pair} point */
const around = (point) => [0, 1, 2, 3, 4, 5].map((sixths) => towards(point, sixths + 0.5, RADIUS));
/** @param {Pair} point */
const isCorner = (point) => distance(point, centre(placeAt(point))) > RADIUS / 2;

export class Stroke {
  /** @type {Pair[]} */ hexes;
  /** @type {Pair[]} */ #corners;
  /** @type {Pair} */ #start;
  /** @type {Pair} */ #last;

  /** @param {Pair} point */
  constructor(point) {
    [this.#start, this.#last, this.hexes] = [point, point, [placeAt(point)]];
    this.#corners = [nearest(around(centre(placeAt(point))), point)];
  }

  /** @param {Pair} point */
  extend(point) {
    const [[x, y], steps] = [this.#last, Math.ceil(distance(this.#last, point) / STEP)];
    for (let step = 1; step <= steps; step++) {
      this.#pass([x + ((point[0] - x) * step) / steps, y + ((point[1] - y) * step) / steps]);
    }
    this.#last = point;
  }

  /** @param {Pair} point */
  #pass(point) {
    if (!this.hexes.some((it) => isSamePlace(it, placeAt(point)))) this.hexes.push(placeAt(point));
    const [corner = point, before] = this.#corners.slice(-2).reverse();
    const next = nearest(around(corner).filter(isCorner), point);
    if (distance(next, point) > distance(corner, point) - STEP) return;
    // Going back rubs out the last side.
    if (before && distance(before, next) < STEP) this.#corners.pop();
    else this.#corners.push(next);
  }

  /** Each named from the hex on the stroke's left. A mere click gives the side nearest to it. @returns {HexSide[]} */
  get sides() {
    const sides = this.#corners.slice(1).map(([x, y], index) => {
      const [fromX, fromY] = this.#corners[index] ?? [x, y];
      /** @type {Pair} */
      const middle = [(x + fromX) / 2, (y + fromY) / 2];
      const left = placeAt([middle[0] + (y - fromY) / 2, middle[1] - (x - fromX) / 2]);
      return /** @type {HexSide} */ ([left, sideTowards(left, middle)]);
    });
    return sides.length ? sides : [[placeAt(this.#start), sideTowards(placeAt(this.#start), this.#start)]];
  }
}
