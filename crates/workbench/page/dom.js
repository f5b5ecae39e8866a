// Builds and updates elements. Strings only ever become text nodes, so names stay text.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | readonly (Leaf | readonly (Leaf | readonly Leaf[])[])[]} Child */
/** @typedef {(event: Event & { currentTarget: HTMLInputElement }) => unknown} Handler */
/** @typedef {Record<string, string | number | boolean | null | undefined | Handler>} Attributes */

/** What attributes cannot say about an element: its handlers and its value. @type {WeakMap<Node, Attributes>} */
const properties = new WeakMap();

/** The boxes whose text `pending.js` has yet to commit. Drawing leaves them alone. @type {Set<HTMLInputElement | HTMLTextAreaElement>} */
export const typedBoxes = new Set();

/** The value that a box was last drawn with. @param {Element} box */
export const drawnValue = (box) => properties.get(box)?.value?.toString();

/** @param {Child[]} children */
function nodes(children) {
  const leaves = /** @type {Leaf[]} */ (children.flat(4));
  const present = leaves.filter((it) => it !== false && it != null && it !== "");
  return present.map((it) => (it instanceof Node ? it : document.createTextNode(String(it))));
}

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element @param {string[]} classes @param {Attributes} attributes @param {Child[]} children
 */
function fill(element, classes, attributes, children) {
  element.append(...nodes(children));
  /** @type {Attributes} */
  const own = {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on") || name === "value" || name === "checked") own[name] = value ?? null;
    else if (value == null || (value === false && !name.startsWith("aria-"))) continue;
    else if (name === "class") classes.push(String(value));
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, String(value));
  }
  if (classes.length) element.setAttribute("class", classes.join(" "));
  properties.set(element, own);
  return Object.assign(element, own);
}

/**
 * An element, as in `h("button.primary", { onclick }, "Save")`.
 * @param {string} selector @param {Attributes} attributes @param {Child[]} children
 * @returns {HTMLElement}
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag || "div"), classes, attributes, children);
}

/**
 * The same in SVG.
 * @param {string} selector @param {Attributes} attributes @param {Child[]} children
 * @returns {SVGElement}
 */
export function s(selector, attributes = {}, ...children) {
  const [tag = "g", ...classes] = selector.split(".");
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(element, classes, attributes, children);
}

/**
 * Makes `parent` hold `children`, reusing its elements so that focus, scrolling and typing survive.
 * An element is reused only for one with the same `data-key`.
 * @param {Element} parent @param {Child[]} children
 */
export function render(parent, ...children) {
  /** @param {Node} node */
  const kind = (node) => `${node.nodeName} ${node instanceof Element && node.getAttribute("data-key")}`;
  const wanted = nodes(children);
  const kinds = new Set(wanted.map(kind));
  for (const old of [...parent.childNodes]) if (!kinds.has(kind(old))) old.remove();
  let old = parent.firstChild;
  for (const fresh of wanted) {
    if (old && kind(old) === kind(fresh)) {
      update(old, fresh);
      old = old.nextSibling;
    } else parent.insertBefore(fresh, old);
  }
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}

/** @param {Node} old @param {Node} fresh */
function update(old, fresh) {
  if (!(old instanceof Element && fresh instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    // The user opens and closes a fold, unless it is marked as drawn from the page's state.
    if ((name === "open" && !fresh.hasAttribute("data-lazy")) || value === old.getAttribute(name)) continue;
    if (name === "style" && (old instanceof HTMLElement || old instanceof SVGElement)) old.style.cssText = value ?? "";
    else if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  render(old, [...fresh.childNodes]);
  const [before, now] = [properties.get(old) ?? {}, properties.get(fresh) ?? {}];
  const isTypedIn = typedBoxes.has(/** @type {HTMLInputElement} */ (old));
  for (const name of Object.keys({ ...before, ...now })) {
    // Setting a value that it already has would disturb an open menu.
    const isSettled = name === "value" && (isTypedIn || Reflect.get(old, name) === `${now[name]}`);
    if (!isSettled) Reflect.set(old, name, now[name] ?? null);
  }
  properties.set(old, now);
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
