// A student's failed cases, each with its input. Cases with one cause are folded under the first.

const inputView = (input) => input && make("pre.input", { tabIndex: 0 }, input);

// `options.cases` has each case by its label, and `options.code` holds the student's listings.
// `options.link` and `options.mask` may be left out.
function failureList(exercise, options) {
  const folded = (failures) =>
    make(
      "details.alike",
      {},
      make("summary", {}, `${count(failures.length, "more case")} with the same cause`),
      failures.map((failure) => failureView(failure, false, options)),
    );
  const cause = ([first, ...alike], nth) => {
    // Where nothing ran, as when the code does not compile, one explanation serves every case.
    const isOne = alike.every(({ has_run, message }) => !has_run && message === first.message);
    const view = failureView(first, nth < 3, options, isOne ? alike : []);
    return make("div.failure", {}, view, !isOne && folded(alike));
  };
  return exercise.failures.map(cause);
}

function failureView(failure, open, { cases, code, link, mask = (text) => text }, others = []) {
  const { label, worth, message, runs, advice, location, has_run } = failure;
  const about = cases[label] ?? {};
  const goToLine = () => pointAt(lineAt(code, location.file, location.line));
  const run = ([kind, text]) => (kind ? make(`span.${kind}`, {}, mask(text)) : mask(text));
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
      make("span.message", {}, mask(message)),
    ),
    others.length === 0 && about.title && make("p.faint", {}, `Checks: ${about.title}`),
    has_run && inputView(about.input),
    runs?.length > 0 && make("pre", { tabIndex: 0 }, runs.map(run)),
    has_run && !runs && make("p.faint", {}, "The report has no room for this output. `fairmark mark` shows it."),
    advice && make("p", {}, mask(advice)),
    make(
      "p.actions",
      {},
      location && make("button", { onclick: goToLine }, `Show line ${location.line}`),
      link?.(label),
    ),
  );
}

// The lines of a student's sum, their flags and the notes on their mark.
function accountOf({ account, flags, notes }, mask = (text) => text) {
  const row = ([label, amount]) => make("tr", {}, make("td", {}, label), make("td.number", {}, amount));
  return [
    account.length > 0 && make("table.account", {}, account.map(row)),
    flags.map(({ kind, message }) => make("p", {}, make("span.tag", {}, kind), " ", mask(message))),
    notes.map((note) => make("p", {}, mask(note))),
  ];
}
