// What the report and the marking page share. Every element is made by `make`, which takes strings
// as text, so nothing that a student wrote can become markup.

/** @typedef {Node | string | false | 0 | null | undefined | Children} Child */
/** @typedef {Child[]} Children */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
export const all = (selector, within = document) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/**
 * make("p.faint", { id: "x" }, "text", child). Children that are false, null or "" are left out.
 * @param {string} name
 * @param {object} [properties]
 * @param {Children} children
 */
export function make(name, properties, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.classList.add(...classes);
  return fill(element, children);
}

/**
 * @param {HTMLElement} element
 * @param {Children} children
 */
export function fill(element, ...children) {
  /** @param {Child} child */
  const add = (child) => {
    if (Array.isArray(child)) child.forEach(add);
    else if (child) element.append(child);
  };
  element.replaceChildren();
  add(children);
  return element;
}

/**
 * Fills an element again, and leaves the focus on the button in the same place.
 * @param {HTMLElement} element
 * @param {Children} children
 */
export function refill(element, ...children) {
  const focused = all("button", element).findIndex((button) => button === document.activeElement);
  fill(element, children);
  all("button", element)[focused]?.focus({ preventScroll: true });
}

/**
 * A sentence, with what it has between backticks as code. What stands between quotation marks is a
 * program's own text, and keeps its backticks. `prose.rs` does the same.
 * @param {string} text
 */
export function prose(text) {
  /** @type {Children} */
  const pieces = [];
  let start = 0;
  for (const { 0: whole, 1: code, index } of text.matchAll(/"[^"]*"|\B'[^']*'\B|`([^`]+)`/g)) {
    if (!code) continue;
    pieces.push(text.slice(start, index), make("code", {}, code));
    start = index + whole.length;
  }
  return [pieces, text.slice(start)];
}

/** The page's state is in its address after the "#", so that reload and Back keep it. */
export const place = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** @param {Record<string, string>} state */
export const address = (state) => `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;

/** @param {string} text */
export const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** @type {(text: string, search: string) => boolean} */
export const hasWords = (text, search) => plain(search).split(/\s+/).every((word) => text.includes(word));

/** @type {(number: number, noun: string) => string} */
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** @param {number} points */
export const signed = (points) => (points < 0 ? `−${-points}` : `+${points}`);

/** @param {Event} event */
export const targetOf = (event) => /** @type {HTMLElement} */ (event.target);

/**
 * Whether a key press is meant for the page, and not for a form or the browser.
 * @param {KeyboardEvent} event
 */
export const isShortcut = (event) =>
  !(event.ctrlKey || event.metaKey || event.altKey || targetOf(event).closest("input, textarea, form, dialog"));
