// A student's failed cases, each with its input. Cases with one cause are folded under the first.

import { lineAt, pointAt } from "./code.js";
import { count, make, prose } from "./dom.js";

/** @import { Child } from "./dom.js" */
/** @import { Case, Dossier, Exercise, Failure } from "./types.js" */

/**
 * @typedef {object} FailureOptions
 * @property {Record<string, Case>} cases By label.
 * @property {HTMLElement} code Holds the student's listings.
 * @property {(label: string) => Child} [link]
 */

const LONGEST_OPEN_INPUT = 15;

/**
 * It is folded away if it is long, or if the run beside it shows what was typed.
 * @param {string | undefined} input
 */
export function inputView(input, isInTheRun = false) {
  if (!input) return null;
  const block = make("pre.input", {}, input);
  const isFolded = isInTheRun || input.split("\n").length > LONGEST_OPEN_INPUT;
  return isFolded ? make("details", {}, make("summary.faint", {}, "The case’s input"), block) : block;
}

/**
 * A click gives it the whole width.
 * @param {[string, string]} picture
 */
function picture([caption, src]) {
  const onclick = () => figure.classList.toggle("large");
  const figure = make("figure", { onclick }, make("figcaption.faint", {}, caption), make("img", { src, alt: caption }));
  return figure;
}

/**
 * @param {Exercise} exercise
 * @param {FailureOptions} options
 */
export function failureList(exercise, options) {
  /** @param {Failure[]} failures */
  const folded = (failures) =>
    make(
      "details.alike",
      {},
      make("summary", {}, `${count(failures.length, "more case")} with the same cause`),
      failures.map((failure) => failureView(failure, false, options)),
    );
  /** @type {(failures: Failure[], nth: number) => HTMLElement} */
  const cause = ([first, ...alike], nth) => {
    // Where nothing ran, as when the code does not compile, one explanation serves every case.
    const isOne = alike.every(({ has_run, message }) => !has_run && message === first.message);
    const view = failureView(first, nth < 3, options, isOne ? alike : []);
    return make("div.failure", {}, view, !isOne && folded(alike));
  };
  return exercise.failures.map(cause);
}

/**
 * @param {Failure} failure
 * @param {boolean} open
 * @param {FailureOptions} options
 * @param {Failure[]} others
 */
function failureView(failure, open, { cases, code, link }, others = []) {
  const { label, worth, message, runs, pictures, advice, location, has_run } = failure;
  const about = cases[label] ?? {};
  const showsTyping = runs?.some(([kind]) => kind === "typed");
  const goToLine = () => location && pointAt(lineAt(code, location.file, location.line));
  /** @param {[string, string]} run */
  const run = ([kind, text]) => (kind ? make(`span.${kind}`, {}, text) : text);
  const heading = [
    make("b", {}, about.name ?? label),
    about.hidden && [" ", make("span.tag", {}, "hidden")],
    make("span.faint", {}, ` ${worth}`),
  ];
  return make(
    "details.case",
    { open, labels: [failure, ...others].map(({ label }) => label) },
    make(
      "summary",
      {},
      others.length > 0 ? make("b", {}, `${others.length + 1} cases`) : heading,
      make("span.message", {}, prose(message)),
    ),
    others.length === 0 && about.title && make("p.faint", {}, "Checks: ", prose(about.title)),
    pictures && make("div.pictures", {}, pictures.map(picture)),
    has_run && !showsTyping && inputView(about.input),
    runs && runs.length > 0 && make("pre", { tabIndex: 0 }, runs.map(run)),
    has_run && !runs && make("p.faint", {}, prose("The report has no room for this output. `fairmark mark` shows it.")),
    showsTyping && inputView(about.input, true),
    advice && make("p", {}, prose(advice)),
    make(
      "p.actions",
      {},
      location && make("button", { onclick: goToLine }, `Show line ${location.line}`),
      link?.(label),
    ),
  );
}

/**
 * The lines of a student's sum, their flags, when they handed in, and the notes on their mark.
 * @param {Dossier} dossier
 */
export function accountOf({ account, submitted, flags, notes }) {
  /** @param {[string, string]} line */
  const row = ([label, amount]) => make("tr", {}, make("td", {}, label), make("td.number", {}, amount));
  return [
    account.length > 0 && make("table.account", {}, account.map(row)),
    flags.map(({ kind, message }) => make("p", {}, make("span.tag", {}, kind), " ", prose(message))),
    submitted && make("p.faint", {}, `Handed in ${submitted}.`),
    notes.map((note) => make("p", {}, note)),
  ];
}
