// Long lists show their start, and a button for the rest. The page is then the only thing that scrolls.

import { all, make } from "../dom.js";

const SHOWN_AT_FIRST = 10;

export function shortenLists() {
  for (const list of all(".long")) {
    const items = all(":scope > :is(li, .group), :scope > table > tbody > tr", list);
    // A button that hides only a few rows saves no room.
    if (items.length <= SHOWN_AT_FIRST + 3) continue;
    for (const item of items.slice(SHOWN_AT_FIRST)) item.classList.add("later");
    list.after(make("details.rest", {}, make("summary", { title: "Show or hide the rest" }, `All ${items.length}`)));
  }
}

/** @param {ParentNode} within */
export const foldsIn = (within) => /** @type {HTMLDetailsElement[]} */ (all("details", within));

export function unfoldForPrinting() {
  /** @type {HTMLDetailsElement[]} */
  let closed = [];
  addEventListener("beforeprint", () => {
    closed = foldsIn(document).filter((fold) => !fold.open);
    for (const fold of closed) fold.open = true;
  });
  addEventListener("afterprint", () => closed.forEach((fold) => (fold.open = false)));
}
