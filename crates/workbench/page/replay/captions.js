// Words over a canvas, placed so that none covers another.

/** @import { Pair } from "../types.js" */

export const CAPTION_HEIGHT = 14;
const MOST_STACKED = 4;

/** @typedef {{ text: string, x: number, y: number, width: number }} Caption `x` and `y` are its middle. */

/**
 * The nearest free place at or above `at`. There is none if the same words already stand there, or the stack is full.
 * @param {Caption[]} placed @param {string} text @param {number} width @param {Pair} at @param {number} room The canvas's width.
 * @returns {Caption | null}
 */
export function placeCaption(placed, text, width, at, room) {
  const x = Math.max(width / 2, Math.min(room - width / 2, at[0]));
  for (let row = 0; row < MOST_STACKED; row++) {
    const y = at[1] - row * CAPTION_HEIGHT;
    const covered = placed.filter(
      (it) => Math.abs(it.x - x) < (it.width + width) / 2 + 4 && Math.abs(it.y - y) < CAPTION_HEIGHT,
    );
    if (!covered.length) return { text, x, y, width };
    if (covered.some((it) => it.text === text)) break;
  }
  return null;
}
