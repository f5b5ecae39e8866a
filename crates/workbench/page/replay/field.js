// A real-time battle, seen from above. Height is drawn as a shift up the screen, over a shadow.

/** @import { Mark, RealTimeReplay, Track } from "../shapes.js" */
/** @import { Pair } from "../types.js" */
/** @import { Caption } from "./captions.js" */
import { h } from "../dom.js";
import { CAPTION_HEIGHT, placeCaption } from "./captions.js";
import { between, passed } from "./keyframes.js";

/** How long a hit, a splash or a death stays in sight, in seconds. */
export const AFTERGLOW = 0.6;
const LIFT = 0.45;
const FLYING_HEIGHT = 120;
const MARGIN = 130;
const MOST_ZOOM = 12;
/** The least radius, in pixels, that has room for a letter. */
const LETTERED = 6.5;
/** The least scale at which words would not bury the units. */
const CAPTIONED = 0.2;
const [BUFF_SPACING, MOST_BUFFS] = [7, 5];

/** @param {RealTimeReplay} replay */
function bounds({ units, walls, routes }) {
  const [low, high] = [
    { x: Infinity, y: Infinity },
    { x: -Infinity, y: -Infinity },
  ];
  const paths = units.flatMap((unit) => unit.path.map(([, x, y]) => [x, y]));
  for (const [x = 0, y = 0] of [...paths, ...walls.flatMap((it) => [it.low, it.high]), ...routes.flat()]) {
    [low.x, low.y, high.x, high.y] = [Math.min(low.x, x), Math.min(low.y, y), Math.max(high.x, x), Math.max(high.y, y)];
  }
  const [width, height] = [high.x - low.x + 2 * MARGIN, high.y - low.y + 2 * MARGIN];
  return { x: (low.x + high.x) / 2, y: (low.y + high.y) / 2, width, height };
}

/** @param {Track} unit @param {number} now */
const isPresent = (unit, now) => unit.enters !== null && unit.enters <= now && goneSince(unit, now) === null;

/** The unit that it is inside of, if any. @param {Track} unit @param {number} now */
export const holderOf = ({ holds }, now) =>
  holds.find(([, from, until]) => from <= now && now < (until ?? Infinity))?.[0];

/** @param {Track} unit @param {number} now */
export const activeBuffs = ({ buffs }, now) =>
  buffs.filter(([, from, until]) => from <= now && now < (until ?? Infinity));

/** When it fell or left, unless it has not yet, or has risen again. @param {Track} unit @param {number} now */
function goneSince({ leaves, absences }, now) {
  if (leaves !== null && leaves <= now) return leaves;
  return absences.find(([from, until]) => from <= now && now < until)?.[0] ?? null;
}

/** @param {Track} unit @param {number} now */
const sideOf = (unit, now) => unit.sides.findLast(([time]) => time <= now)?.[1] ?? unit.side;

export class Field {
  canvas = /** @type {HTMLCanvasElement} */ (h("canvas", { role: "img", "aria-label": "The battlefield" }));
  pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d", { alpha: false }));
  now = 0;
  /** @type {Mark | undefined} */ selected;
  /** @type {Track | undefined} */ followed;
  scale = 1;
  /** 1 shows the whole battle. */
  zoom = 1;
  size = { width: 0, height: 0 };
  colours = { ground: "", grid: "", ink: "", muted: "", sides: [""] };

  /** The units on the field, as last drawn. @type {Track[]} */
  standing = [];
  /** Where each mark was last drawn, with half its width and height. @type {{ mark: Mark, at: Pair, reach: Pair }[]} */
  spots = [];

  /** @param {RealTimeReplay} replay @param {string[]} letters What stands for each group. */
  constructor(replay, letters) {
    this.replay = replay;
    this.letters = letters;
    const gains = replay.marks.filter((it) => it.kind === "buff");
    this.gains = new Map(gains.map((it) => [`${it.target} ${it.ability} ${it.time}`, it]));
    this.bounds = bounds(replay);
    this.middle = { x: this.bounds.x, y: this.bounds.y };
    this.missiles = replay.missiles.toSorted((a, b) => a.started - b.started);
    this.longestFlight = replay.missiles.reduce((most, it) => Math.max(most, it.arrives - it.started), 0);
  }

  /** Takes the canvas's size and the theme's colours. */
  measure() {
    const { canvas, bounds } = this;
    const style = getComputedStyle(canvas);
    const colour = (/** @type {string} */ name) => {
      canvas.style.color = `var(--${name})`;
      return style.color;
    };
    const sides = [0, 1, 2, 3, 4, 5].map((side) => colour(`side-${side}`));
    this.colours = {
      ground: colour("ground"),
      grid: colour("line"),
      ink: colour("ink"),
      muted: colour("neutral"),
      sides,
    };
    this.size = { width: canvas.clientWidth, height: canvas.clientHeight };
    [canvas.width, canvas.height] = [this.size.width * devicePixelRatio, this.size.height * devicePixelRatio];
    this.scale = this.zoom * Math.min(this.size.width / bounds.width, this.size.height / bounds.height, 0.9);
  }

  /** Slides the picture by some pixels, as far as the battle's edges. @param {number} right @param {number} down */
  pan(right, down) {
    const { middle, bounds, scale, zoom } = this;
    /** @param {number} wanted @param {number} centre @param {number} extent */
    const within = (wanted, centre, extent) => {
      const slack = (extent * (1 - 1 / zoom)) / 2;
      return Math.max(centre - slack, Math.min(centre + slack, wanted));
    };
    middle.x = within(middle.x - right / scale, bounds.x, bounds.width);
    middle.y = within(middle.y + down / scale, bounds.y, bounds.height);
    this.draw();
  }

  /** Keeps the ground under a point of the screen where it is. @param {number} factor */
  magnify(factor, x = this.size.width / 2, y = this.size.height / 2) {
    const growth = Math.max(1, Math.min(MOST_ZOOM, this.zoom * factor)) / this.zoom;
    [this.zoom, this.scale] = [this.zoom * growth, this.scale * growth];
    this.canvas.classList.toggle("zoomed", this.zoom > 1.01);
    this.pan((x - this.size.width / 2) * (1 - growth), (y - this.size.height / 2) * (1 - growth));
  }

  /** @param {number} x @param {number} y @returns {Pair} */
  onScreen(x, y, height = 0) {
    const { size, middle, scale } = this;
    return [size.width / 2 + (x - middle.x) * scale, size.height / 2 - (y - middle.y + height * LIFT) * scale];
  }

  /** @param {Track} unit */
  place(unit, height = unit.flies ? FLYING_HEIGHT : 0) {
    const { path } = this.replay.units[holderOf(unit, this.now) ?? -1] ?? unit;
    const [, x = 0, y = 0] = between(path, this.now);
    return this.onScreen(x, y, height);
  }

  /** @param {Track} unit */
  radius(unit) {
    return Math.max(2.5, Math.max(unit.radius, 20) * this.scale * 0.85);
  }

  /** @param {number | null} side */
  colour(side) {
    return (side !== null && this.colours.sides[side % 6]) || this.colours.muted;
  }

  /** @param {Pair} at @param {number} radius @param {string} colour */
  disc([x, y], radius, colour, alpha = 1, ringWidth = 0) {
    const { pen } = this;
    pen.globalAlpha = alpha;
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    if (ringWidth) Object.assign(pen, { strokeStyle: colour, lineWidth: ringWidth }).stroke();
    else Object.assign(pen, { fillStyle: colour }).fill();
  }

  /** @param {Pair[]} points @param {string} colour @param {number} width */
  line(points, colour, width, alpha = 1) {
    const { pen } = this;
    pen.beginPath();
    for (const point of points) pen.lineTo(...point);
    Object.assign(pen, { strokeStyle: colour, lineWidth: width, globalAlpha: alpha }).stroke();
  }

  /** @param {number} x @param {number} y @param {number} width @param {number} height @param {string} colour */
  box(x, y, width, height, colour, alpha = 1) {
    Object.assign(this.pen, { fillStyle: colour, globalAlpha: alpha }).fillRect(x, y, width, height);
  }

  /** @param {number} size */
  setFont(size) {
    const font = `600 ${Math.round(size)}px system-ui, sans-serif`;
    return Object.assign(this.pen, { font, textAlign: "center", textBaseline: "middle" });
  }

  /** @param {string} text @param {Pair} at @param {string} colour */
  label(text, [x, y], colour, alpha = 1, size = 12) {
    Object.assign(this.setFont(size), { fillStyle: colour, globalAlpha: alpha }).fillText(text, x, y);
  }

  /** What a pointer is on: a mark, or else a unit. @param {number} x @param {number} y @returns {{ mark?: Mark, unit?: Track }} */
  thingAt(x, y) {
    const distance = (/** @type {Pair} */ at) => Math.hypot(at[0] - x, at[1] - y);
    const spots = this.spots.filter(
      ({ at, reach }) => Math.abs(at[0] - x) <= reach[0] && Math.abs(at[1] - y) <= reach[1],
    );
    const [spot] = spots.sort((a, b) => distance(a.at) - distance(b.at));
    if (spot) return { mark: spot.mark };
    const gap = (/** @type {Track} */ unit) => distance(this.place(unit)) - this.radius(unit);
    const [unit] = this.standing.filter((it) => gap(it) <= 6).sort((a, b) => gap(a) - gap(b));
    return unit ? { unit } : {};
  }

  drawGround() {
    const { size, colours, replay, scale } = this;
    this.box(0, 0, size.width, size.height, colours.ground);
    const [step, [x, y]] = [128 * scale * 2 ** Math.max(0, Math.ceil(Math.log2(0.3 / scale))), this.onScreen(0, 0)];
    for (let at = x % step; at < size.width; at += step) this.box(Math.round(at), 0, 1, size.height, colours.grid, 0.6);
    for (let at = y % step; at < size.height; at += step) this.box(0, Math.round(at), size.width, 1, colours.grid, 0.6);
    /** @param {{ low: Pair, high: Pair }} area @param {number} alpha */
    const shade = ({ low, high }, alpha) =>
      this.box(
        ...this.onScreen(low[0], high[1]),
        (high[0] - low[0]) * scale,
        (high[1] - low[1]) * scale,
        colours.muted,
        alpha,
      );
    for (const area of replay.heights) shade(area, Math.min(0.5, 0.12 * area.level));
    for (const wall of replay.walls) shade(wall, 0.8);
    for (const [side, route] of replay.routes.entries()) {
      this.line(
        route.map((point) => this.onScreen(...point)),
        this.colour(side),
        60 * scale,
        0.12,
      );
    }
  }

  /** @param {Track} unit @param {number} since */
  drawRemains(unit, since) {
    const [[x, y], arm, age] = [this.place(unit, 0), this.radius(unit) * 0.45, (this.now - since) / AFTERGLOW];
    const colour = this.colour(sideOf(unit, this.now));
    if (age < 1) this.disc([x, y], this.radius(unit) * (1 + age), colour, 0.5 * (1 - age));
    this.line(
      [
        [x - arm, y - arm],
        [x + arm, y + arm],
        [x, y],
        [x + arm, y - arm],
        [x - arm, y + arm],
      ],
      colour,
      Math.max(1, arm / 3),
      0.35,
    );
  }

  /** Those that shoot are hollow, and heroes are ringed. @param {Track} unit */
  drawUnit(unit) {
    const [[x, y], radius, colour, { ground, ink }] = [
      this.place(unit),
      this.radius(unit),
      this.colour(sideOf(unit, this.now)),
      this.colours,
    ];
    if (unit.flies) this.disc(this.place(unit, 0), radius * 0.8, ink, 0.12);
    if (unit.extent) {
      const [width, depth] = [unit.extent[0] * this.scale, unit.extent[1] * this.scale];
      this.box(x - width, y - depth, 2 * width, 2 * depth, colour, 0.85);
    } else this.disc([x, y], radius, colour);
    if (unit.is_ranged) this.disc([x, y], radius * (radius < LETTERED ? 0.45 : 0.76), ground);
    if (unit.is_hero) this.disc([x, y], radius + 3, colour, 1, 2);
    if (unit === this.followed) this.disc([x, y], radius + 6, ink, 1, 1.5);
    const letters = this.letters[unit.group ?? -1];
    if (radius >= LETTERED && letters) {
      this.label(
        letters,
        [x, y + 0.5],
        unit.is_ranged ? ink : ground,
        1,
        Math.max(8, radius * (letters.length > 1 ? 0.85 : 1)),
      );
    }
  }

  /** A dot under a unit for each buff, in the colour of the side that gave it. @param {Track} unit @param {number} index */
  drawBuffs(unit, index) {
    const buffs = this.radius(unit) < 6 ? [] : activeBuffs(unit, this.now).slice(-MOST_BUFFS);
    for (const [place, [name, from]] of buffs.entries()) {
      const [[x, y], mark] = [this.place(unit), this.gains.get(`${index} ${name} ${from}`)];
      const giver = this.replay.units[mark?.unit ?? -1];
      /** @type {Pair} */
      const at = [x + (place - (buffs.length - 1) / 2) * BUFF_SPACING, y + this.radius(unit) + (unit.is_hero ? 8 : 4)];
      this.disc(at, 3.5, this.colours.ground);
      this.disc(at, 2.5, this.colour(giver ? sideOf(giver, from) : null));
      if (mark) this.spots.push({ mark, at, reach: [4, 4] });
    }
  }

  /** One that is held is a small dot on its holder. @param {Track} unit @param {Track} holder */
  drawHeld(unit, holder) {
    const [[x, y], radius] = [this.place(holder), this.radius(holder)];
    this.disc([x + radius * 0.6, y + radius * 0.6], radius * 0.42, this.colours.ground);
    this.disc([x + radius * 0.6, y + radius * 0.6], radius * 0.32, this.colour(sideOf(unit, this.now)));
  }

  /** @param {Track} unit */
  drawLife(unit) {
    const [[x, y], radius] = [this.place(unit), this.radius(unit)];
    const share = Math.min(1, (between(unit.life, this.now)[1] ?? 0) / unit.max_life);
    if (unit.side === null && share === 1) return;
    const thickness = radius < 8 ? 2 : 4;
    const top = y - radius - thickness - (unit.is_hero ? 6 : 2);
    this.box(x - radius, top, 2 * radius, thickness, this.colours.ink, 0.22);
    this.box(x - radius, top, 2 * radius * share, thickness, this.colours.ink, 0.85);
  }

  drawMissiles() {
    const { missiles, now } = this;
    const launched = (/** @type {number} */ time) =>
      passed(missiles.length, (index) => missiles[index]?.started ?? 0, time);
    for (const { from, to, started, arrives, arc, splash, owner } of missiles.slice(
      launched(now - this.longestFlight - AFTERGLOW),
      launched(now),
    )) {
      const [colour, age] = [this.colour(owner), (now - arrives) / AFTERGLOW];
      if (age >= 0) {
        if (!splash || age >= 1) continue;
        this.disc(this.onScreen(to[0], to[1]), splash * this.scale, colour, 0.22 * (1 - age));
        this.disc(this.onScreen(to[0], to[1]), splash * this.scale, colour, 1 - age, 1.5);
        continue;
      }
      const [progress, peak] = [
        (now - started) / (arrives - started),
        (arc ?? 0) * Math.hypot(to[0] - from[0], to[1] - from[1]),
      ];
      const at = (/** @type {number} */ share, lift = 1) => {
        const along = (/** @type {0 | 1 | 2} */ axis) => from[axis] + (to[axis] - from[axis]) * share;
        return this.onScreen(along(0), along(1), lift * (along(2) + 4 * peak * share * (1 - share)));
      };
      const size = Math.max(1.5, (splash ? 9 : 5) * this.scale);
      this.disc(at(progress, 0), size, this.colours.ink, 0.12);
      this.line(
        [0.3, 0.2, 0.1, 0].map((back) => at(Math.max(0, progress - back))),
        colour,
        size * 0.7,
        0.5,
      );
      this.disc(at(progress), size, colour);
    }
  }

  recentMarks() {
    const { marks } = this.replay;
    const until = (/** @type {number} */ time) => passed(marks.length, (index) => marks[index]?.time ?? 0, time);
    return marks.slice(until(this.now - AFTERGLOW), until(this.now));
  }

  /** @param {Mark} mark */
  ends({ unit, target }) {
    const [actor, victim] = [this.replay.units[unit], this.replay.units[target ?? unit]];
    return actor && victim ? { actor, victim, from: this.place(actor), to: this.place(victim) } : null;
  }

  /** Where a mark is drawn: on its target's edge, towards the unit that made it. @param {Mark} mark @returns {Pair} */
  spot(mark) {
    const ends = this.ends(mark);
    if (!ends) return [0, 0];
    const { from, to, victim } = ends;
    const share = this.radius(victim) / Math.max(1, Math.hypot(from[0] - to[0], from[1] - to[1]));
    return [to[0] + (from[0] - to[0]) * share, to[1] + (from[1] - to[1]) * share];
  }

  /** @param {Mark} mark */
  drawMark(mark) {
    const [ends, age] = [this.ends(mark), (this.now - mark.time) / AFTERGLOW];
    if (ends && mark.kind === "hit") {
      const at = this.spot(mark);
      this.disc(at, Math.max(1.5, this.radius(ends.victim) * 0.3), this.colours.ink, 1 - age);
      this.spots.push({ mark, at, reach: [7, 7] });
    } else if (ends && mark.kind === "cast") {
      const to = mark.at ? this.onScreen(...mark.at) : ends.to;
      this.line([ends.from, to], this.colour(sideOf(ends.actor, this.now)), 1.5, 0.6 * (1 - age));
    }
  }

  /** Spells come first, since a word that finds no room is left to the log. @param {Mark[]} marks */
  drawCaptions(marks) {
    /** @type {Caption[]} */
    const placed = [];
    for (const mark of ["cast", "leak", "heal", "miss"].flatMap((kind) => marks.filter((it) => it.kind === kind))) {
      const unit = this.replay.units[mark.kind === "cast" ? mark.unit : (mark.target ?? mark.unit)];
      if (!unit || (this.scale < CAPTIONED && mark.kind !== "leak")) continue;
      const text = { cast: mark.ability, heal: `+${Math.ceil(mark.amount ?? 0)}` }[mark.kind] ?? mark.kind;
      const [[x, y], { width }] = [this.place(unit), this.setFont(12).measureText(text)];
      const caption = placeCaption(placed, text, width, [x, y - this.radius(unit) - 16], this.size.width);
      if (!caption) continue;
      placed.push(caption);
      const alpha = 1 - ((this.now - mark.time) / AFTERGLOW) ** 2;
      this.box(
        caption.x - width / 2 - 2,
        caption.y - CAPTION_HEIGHT / 2,
        width + 4,
        CAPTION_HEIGHT,
        this.colours.ground,
        0.8 * alpha,
      );
      this.label(text, [caption.x, caption.y], this.colours.ink, alpha);
      this.spots.push({ mark, at: [caption.x, caption.y], reach: [width / 2, CAPTION_HEIGHT / 2] });
    }
  }

  draw() {
    const { now, pen, replay } = this;
    if (!this.size.width) return;
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.drawGround();
    const present = replay.units.filter((unit) => isPresent(unit, now) && holderOf(unit, now) === undefined);
    [this.standing, this.spots] = [present, []];
    for (const unit of replay.units) {
      const since = goneSince(unit, now);
      const wasDigested = unit.holds.some(([, , until]) => until === since);
      if (since !== null && !wasDigested && (unit.died || since !== unit.leaves)) this.drawRemains(unit, since);
    }
    for (const flies of [false, true]) for (const unit of present) if (unit.flies === flies) this.drawUnit(unit);
    for (const unit of present) this.drawLife(unit);
    for (const [index, unit] of replay.units.entries()) {
      const holder = replay.units[holderOf(unit, now) ?? -1];
      if (holder) this.drawHeld(unit, holder);
      else if (unit.buffs.length && isPresent(unit, now)) this.drawBuffs(unit, index);
    }
    this.drawMissiles();
    const marks = this.recentMarks();
    for (const mark of marks) this.drawMark(mark);
    this.drawCaptions(marks);
    const ends = this.selected && this.ends(this.selected);
    if (!ends) return;
    this.line([ends.from, ends.to], this.colours.ink, 2);
    this.disc(ends.to, this.radius(ends.victim) + 5, this.colours.ink, 1, 2);
  }
}
