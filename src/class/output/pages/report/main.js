// Starts the report, and answers clicks and keys.

import { byId, isShortcut, targetOf } from "../dom.js";
import { shortenLists, unfoldForPrinting } from "./folds.js";
import { amend, follow, leaveDetail, noteSpot, route } from "./router.js";

/** Browsers limit how often the history may be written. */
const REST_MILLISECONDS = 300;

document.addEventListener("click", (event) => {
  const target = targetOf(event);
  const heading = /** @type {HTMLElement | null} */ (target.closest("#class th"));
  const link = target.closest("a[href^='#']") ?? target.closest("#class tbody tr")?.querySelector("a");
  if (heading) {
    amend({ sort: (heading.ariaSort === "ascending" ? "-" : "") + heading.dataset.key });
  } else if (link instanceof HTMLAnchorElement && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    event.preventDefault();
    if (link.id === "back") leaveDetail();
    else follow(link);
  }
});

document.addEventListener("keydown", (event) => {
  // In a block of output the arrows scroll.
  if (!isShortcut(event) || (targetOf(event).matches("pre") && event.key !== "Escape")) return;
  const link = { ArrowLeft: "previous", ArrowRight: "next", Escape: "back" }[event.key];
  if (link) document.getElementById(link)?.click();
});

const searchField = /** @type {HTMLInputElement} */ (byId("search"));
searchField.addEventListener("input", () => amend({ search: searchField.value }));
byId("clear").addEventListener("click", () => {
  amend({ only: "" });
  searchField.focus();
});

let resting = 0;
addEventListener("scroll", () => {
  clearTimeout(resting);
  resting = setTimeout(() => noteSpot(), REST_MILLISECONDS);
});
addEventListener("beforeunload", () => void noteSpot());
addEventListener("popstate", route);
history.scrollRestoration = "manual";

shortenLists();
unfoldForPrinting();
route();
