// The bars between the panes, which are dragged or moved with the arrow keys.

import { all } from "../dom.js";

const KEY_PERCENT = 4;

/** @param {HTMLElement} bar */
function startBar(bar) {
  const whole = /** @type {HTMLElement} */ (bar.parentElement);
  const pane = /** @type {HTMLElement} */ (bar.previousElementSibling);
  const isStacked = () => getComputedStyle(whole).flexDirection === "column";
  const size = () => (isStacked() ? pane.offsetHeight / whole.offsetHeight : pane.offsetWidth / whole.offsetWidth);
  /** @param {number} percent */
  const resize = (percent) => {
    bar.ariaValueNow = `${Math.round(Math.max(15, Math.min(percent, 90)))}`;
    pane.style.setProperty("--size", `${bar.ariaValueNow}%`);
    pane.classList.add("resized");
  };
  bar.addEventListener("pointerdown", (event) => {
    bar.setPointerCapture(event.pointerId);
    event.preventDefault();
  });
  bar.addEventListener("pointermove", (event) => {
    if (!bar.hasPointerCapture(event.pointerId)) return;
    const { x, y, width, height } = whole.getBoundingClientRect();
    resize(100 * (isStacked() ? (event.clientY - y) / height : (event.clientX - x) / width));
  });
  bar.addEventListener("keydown", (event) => {
    if (!event.key.startsWith("Arrow")) return;
    resize(100 * size() + (["ArrowDown", "ArrowRight"].includes(event.key) ? KEY_PERCENT : -KEY_PERCENT));
    event.preventDefault();
    event.stopPropagation();
  });
}

export function startPanes() {
  all("[role=separator]").forEach(startBar);
}
