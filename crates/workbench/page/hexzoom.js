// Zooming and scrolling a drawing inside a frame.

/** @import { Pair } from "./types.js" */
import { h } from "./dom.js";
import { iconButton } from "./widgets.js";

const STEP = 1.5;
/** In pixels for each unit of the drawing. */
const LARGEST_SCALE = 3;

/** Where a point of the drawing is on the screen. @param {SVGSVGElement} svg @param {Pair} point */
const onScreen = (svg, [x, y]) => new DOMPoint(x, y).matrixTransform(svg.getScreenCTM() ?? undefined);

/** @param {SVGSVGElement} svg @param {{ clientX: number, clientY: number }} pointer @returns {Pair} */
export function inDrawing(svg, { clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM()?.inverse());
  return [x, y];
}

/** Scrolls the frame, and nothing else, until all within `margin` of a point shows. @param {HTMLElement} frame @param {SVGSVGElement} svg @param {Pair} point @param {number} margin */
export function scrollTo(frame, svg, [x, y], margin) {
  const [first, last] = [onScreen(svg, [x - margin, y - margin]), onScreen(svg, [x + margin, y + margin])];
  const { left, top } = frame.getBoundingClientRect();
  frame.scrollBy(
    Math.min(0, first.x - left) || Math.max(0, last.x - left - frame.clientWidth),
    Math.min(0, first.y - top) || Math.max(0, last.y - top - frame.clientHeight),
  );
}

/** Lets Ctrl and the wheel, or a pinch on a trackpad, zoom. Returns buttons that do so too. @param {HTMLElement} frame @param {SVGSVGElement} svg */
export function zoomControls(frame, svg) {
  /** @param {number} factor @param {{ clientX: number, clientY: number }} [pointer] The point that stays still. */
  function magnify(factor, pointer) {
    const [box, { width, height }] = [frame.getBoundingClientRect(), svg.viewBox.baseVal];
    const still = pointer ?? { clientX: box.x + box.width / 2, clientY: box.y + box.height / 2 };
    const point = inDrawing(svg, still);
    const padding = 2 * Number.parseFloat(getComputedStyle(frame).padding);
    const whole = Math.min((box.width - padding) / width, (box.height - padding) / height);
    const scale = Math.max(whole, Math.min(LARGEST_SCALE, (svg.getScreenCTM()?.a ?? 1) * factor));
    svg.dataset.zoom = scale > whole ? "in" : "out";
    svg.style.setProperty("--width", `${width * scale}px`);
    const { x, y } = onScreen(svg, point);
    frame.scrollBy(x - still.clientX, y - still.clientY);
  }
  /** @param {WheelEvent} event */
  const onWheel = (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    magnify(STEP ** Math.max(-1, Math.min(1, -event.deltaY / 60)), event);
  };
  frame.addEventListener("wheel", onWheel, { passive: false });
  return h(
    ".zoom",
    {},
    iconButton("minus", "Zoom out", () => magnify(1 / STEP)),
    iconButton("plus", "Zoom in", () => magnify(STEP)),
  );
}
