// The report's table and links. The overview arrives whole and escaped, so this only hides and moves
// its rows. The address says what is shown: `student`, `case` or `at` (a section), and the table's
// `sort`, `search` and `only`.

const table = byId("class");
const body = table.tBodies[0];
const rows = [...body.rows];
const headings = [...table.tHead.rows[0].cells];
const texts = rows.map((row) => plain([...row.cells].map((cell) => cell.textContent).join(" ")));
const collator = new Intl.Collator(undefined, { numeric: true });
// The lists that `only` can name: a bar, a group of mistakes, those who failed a case.
const lists = new Map(all("[data-rows]").map(({ dataset }) => [dataset.list, dataset]));
const members = (list) => list.rows.split(" ").filter(Boolean).map(Number);

function filter({ search = "", only }) {
  const list = lists.get(only);
  const chosen = list && new Set(members(list));
  rows.forEach((row, index) => {
    row.hidden = !hasWords(texts[index], search) || chosen?.has(index) === false;
  });
  byId("search").value = search;
  byId("clear").hidden = !list;
  byId("clear").textContent = `${list?.label} ✕`;
  byId("shown").textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length} shown`;
}

// `order` is a column's key, with "-" before it for descending.
function sort(order = "name") {
  const heading = headings.find(({ dataset }) => dataset.key === order.replace(/^-/, ""));
  const [sign, direction] = order.startsWith("-") ? [-1, "descending"] : [1, "ascending"];
  if (!heading || heading.ariaSort === direction) return;
  for (const other of headings) other.ariaSort = other === heading ? direction : null;
  const compare = heading.matches(".number") ? (a, b) => a - b : collator.compare;
  const keyed = rows.map((row) => [row.cells[heading.cellIndex].textContent.trim(), row]);
  // Blanks are not zeros, so they come last in either direction.
  keyed.sort(([a], [b]) => (a && b ? sign * compare(a, b) : !a - !b));
  fill(body, keyed.map(([, row]) => row));
}

// Sorting and searching change the address in place, so that Back does not replay each letter.
function amend(changes) {
  history.replaceState(history.state, "", address({ ...place(), ...changes }));
  sort(place().sort);
  filter(place());
}

// Follows a link. The sort and the filter come along, unless the link chooses a filter itself.
function follow(link) {
  const { sort, search, only } = place();
  const target = Object.fromEntries(new URLSearchParams(link.hash.slice(1)));
  const focused = all("#overview a").indexOf(link);
  history.replaceState({ scroll: scrollY, focused }, "");
  history.pushState(null, "", address({ ...(target.only ? {} : { search, only }), sort, ...target }));
  route();
}

function route() {
  const state = place();
  sort(state.sort);
  filter(state);
  const view = state.student ? studentView(state) : state.case ? caseView(state.case) : null;
  byId("overview").hidden = Boolean(view);
  byId("detail").hidden = !view;
  document.body.classList.toggle("detail", Boolean(view));
  fill(byId("detail"), view);
  const opened = all("details.case").find(({ labels }) => labels.includes(state.case));
  const section = all("section").find(({ id }) => id === state.at);
  const start = view ? (opened?.firstChild ?? all("#detail h2")[0]) : section;
  for (let fold = opened; fold; fold = fold.parentElement.closest("details")) fold.open = true;
  const { scroll, focused } = history.state ?? {};
  (all("#overview a")[focused] ?? start)?.focus({ preventScroll: true });
  if (scroll === undefined && (opened || section)) (opened ?? section).scrollIntoView();
  else scrollTo(0, scroll ?? 0);
}

document.addEventListener("click", (event) => {
  const { target } = event;
  const heading = target.closest("#class th");
  const link = target.closest("a[href^='#']") ?? target.closest("#class tbody tr")?.querySelector("a");
  if (heading) {
    amend({ sort: (heading.ariaSort === "ascending" ? "-" : "") + heading.dataset.key });
  } else if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    event.preventDefault();
    follow(link);
  }
});
document.addEventListener("keydown", (event) => {
  // In a block of output the arrows scroll.
  if (!isShortcut(event) || (event.target.matches("pre") && event.key !== "Escape")) return;
  byId({ ArrowLeft: "previous", ArrowRight: "next", Escape: "back" }[event.key])?.click();
});
byId("search").addEventListener("input", ({ target }) => amend({ search: target.value }));
byId("clear").addEventListener("click", () => {
  amend({ only: "" });
  byId("search").focus();
});

let unfolded = [];
addEventListener("beforeprint", () => {
  unfolded = all("details:not([open])");
  for (const fold of unfolded) fold.open = true;
});
addEventListener("afterprint", () => unfolded.forEach((fold) => (fold.open = false)));

history.scrollRestoration = "manual";
addEventListener("popstate", route);
route();
