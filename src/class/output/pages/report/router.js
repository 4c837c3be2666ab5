// What the report shows, and where in it the reader is.
//
// The address says what is shown: a `student`, a `case`, or the overview `at` a section with the
// table's `sort`, `search` and `only`. All else is kept in the browser's history, so that a reload
// finds the same place and an address that is sent to a colleague holds nothing of the sender's.

import { address, all, byId, fill, place } from "../dom.js";
import { caseView, studentView } from "./details.js";
import { foldsIn } from "./folds.js";
import { arrange, rowOf } from "./table.js";

/**
 * @typedef {object} Spot
 * @property {number} scroll
 * @property {boolean[]} open Of each fold.
 * @property {number} [link] The place of the link by which the overview was left.
 */

/**
 * @typedef {object} Visit
 * @property {Spot} [spot]
 * @property {{ choices: Record<string, string>, spot: Spot }} [overview] The one that led here.
 */

const reportTitle = document.title;

/** @returns {Visit} */
const visit = () => history.state ?? {};
const isDetail = (state = place()) => Boolean(state.student || state.case);
const shownPart = () => byId(isDetail() ? "detail" : "overview");
const overviewLinks = () => all("#overview a");
const tableChoices = () => (isDetail() ? (visit().overview?.choices ?? {}) : place());

/** @param {Partial<Spot>} more */
export function noteSpot(more = {}) {
  const spot = { ...visit().spot, scroll: scrollY, open: foldsIn(shownPart()).map(({ open }) => open), ...more };
  history.replaceState({ ...visit(), spot }, "");
  return spot;
}

/**
 * Sorting and searching change the address in place, so that Back does not replay each letter.
 * @param {Record<string, string>} changes
 */
export function amend(changes) {
  history.replaceState(history.state, "", address({ ...place(), ...changes }));
  arrange(place());
}

/**
 * The table's sort and filter come along, unless the link chooses a filter itself.
 * @param {HTMLAnchorElement} link
 */
export function follow(link) {
  const target = Object.fromEntries(new URLSearchParams(link.hash.slice(1)));
  const { sort, search, only } = tableChoices();
  const spot = noteSpot({ link: overviewLinks().indexOf(link) });
  const overview = isDetail() ? visit().overview : { choices: place(), spot };
  if (isDetail(target)) history.pushState({ overview }, "", address(target));
  else history.pushState(null, "", address({ ...(target.only ? {} : { search, only }), sort, ...target }));
  route();
}

/** Goes back to the overview as it was left. In the table, that is at the student who was last shown. */
export function leaveDetail() {
  const [{ overview }, row] = [visit(), rowOf(place().student)];
  noteSpot();
  history.pushState({ spot: overview?.spot }, "", address(overview?.choices ?? { at: place().student ? "students" : "cases" }));
  route();
  if (overview && !document.activeElement?.closest("#class")) return;
  row?.querySelector("a")?.focus({ preventScroll: true });
  row?.scrollIntoView({ block: overview ? "nearest" : "center" });
}

export function route() {
  const [state, { spot }] = [place(), visit()];
  arrange(tableChoices());
  const view = state.student ? studentView(state.student) : state.case ? caseView(state.case) : null;
  byId("overview").hidden = Boolean(view);
  byId("detail").hidden = !view;
  document.body.classList.toggle("detail", Boolean(view));
  const [heading] = all("h2", fill(byId("detail"), view));
  document.title = heading ? `${heading.textContent}: ${reportTitle}` : reportTitle;

  const named = view
    ? all("#detail .case").find((fold) => "labels" in fold && /** @type {string[]} */ (fold.labels).includes(state.case))
    : all("section").find(({ id }) => id === state.at);
  foldsIn(shownPart()).forEach((fold, nth) => {
    fold.open = spot?.open[nth] ?? (fold.open || fold.contains(named ?? null));
  });
  const start = view ? (named?.querySelector("summary") ?? heading) : (overviewLinks()[spot?.link ?? -1] ?? named);
  start?.focus({ preventScroll: true });
  if (named && !spot) named.scrollIntoView();
  else scrollTo(0, spot?.scroll ?? 0);
}
