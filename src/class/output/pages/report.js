// The page arrives whole and escaped. This only hides, moves and copies its elements, and never
// turns text into markup.
"use strict";

const byId = (id) => document.getElementById(id);
const table = byId("class");
const body = table.tBodies[0];
const rows = [...body.rows];
const dialog = byId("student");
const collator = new Intl.Collator(undefined, { numeric: true });

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const texts = rows.map((row) => plain([...row.cells].map((cell) => cell.textContent).join(" ")));
let chosen = null;
let opened = null;

function filter() {
  const words = plain(byId("search").value).split(/\s+/);
  rows.forEach((row, index) => {
    const matches = words.every((word) => texts[index].includes(word));
    row.hidden = !matches || (chosen !== null && !chosen.has(String(index)));
  });
  byId("shown").textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length} shown`;
}

function choose(indices, label) {
  chosen = label ? new Set(indices.split(" ")) : null;
  byId("clear").hidden = !label;
  byId("clear").textContent = `${label} ✕`;
  byId("search").value = "";
  filter();
  byId("students").scrollIntoView();
}

function sort(heading) {
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const compare = heading.matches(".number") ? (a, b) => a - b : collator.compare;
  const keyed = rows.map((row) => [row.cells[heading.cellIndex].textContent.trim(), row]);
  // Blanks are not zeros, so they come last in either direction.
  keyed.sort(([a], [b]) => (a && b ? sign * compare(a, b) : !a - !b));
  body.replaceChildren();
  body.append(...keyed.map(([, row]) => row));
}

function show(index) {
  opened = rows[index];
  byId("evidence").replaceChildren(byId(`student-${index}`).content.cloneNode(true));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

function step(distance) {
  const visible = [...body.rows].filter((row) => !row.hidden);
  const next = visible[visible.indexOf(opened) + distance];
  if (next) show(next.dataset.student);
}

document.addEventListener("click", ({ target }) => {
  const data = target.closest("[data-student], [data-rows], [data-step]")?.dataset ?? {};
  if (data.student) show(data.student);
  else if (data.step) step(Number(data.step));
  else if ("rows" in data) choose(data.rows, data.label);
  else if (target.closest("#class th")) sort(target.closest("th"));
});
byId("search").addEventListener("input", filter);
filter();
