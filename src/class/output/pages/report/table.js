// The table of students. It arrives whole and escaped, so this only hides and moves its rows.

import { all, byId, fill, hasWords, plain } from "../dom.js";

const classTable = /** @type {HTMLTableElement} */ (byId("class"));
const tableBody = classTable.tBodies[0];
const headings = all("#class th");
const collator = new Intl.Collator(undefined, { numeric: true });

/** In the order of the dossiers, however the table is sorted. */
export const rows = [...tableBody.rows];

const searchTexts = rows.map((row) => plain([...row.cells].map((cell) => cell.textContent).join(" ")));

/** The lists that `only` can name: a bar, a group of mistakes, those who failed a case, those who were late. */
export const lists = new Map(all("[data-rows]").map(({ dataset }) => [dataset.list, dataset]));

/** @param {DOMStringMap} list */
export const members = (list) => (list.rows ?? "").split(" ").filter(Boolean).map(Number);

export const shownRows = () => [...tableBody.rows].filter((row) => !row.hidden);

/** @param {string | undefined} id */
export const rowOf = (id) => rows.find((row) => row.dataset.student === id);

/** @param {Record<string, string>} choices */
export function arrange({ sort = "name", search = "", only }) {
  sortBy(sort);
  const list = lists.get(only);
  const chosen = list && new Set(members(list));
  rows.forEach((row, index) => {
    row.hidden = !hasWords(searchTexts[index], search) || chosen?.has(index) === false;
  });
  Object.assign(byId("search"), { value: search });
  Object.assign(byId("clear"), { hidden: !list, textContent: `${list?.label} ✕` });
  byId("shown").textContent = `${shownRows().length} of ${rows.length} shown`;
}

/** @param {string} order A column's key, with "-" before it for descending. */
function sortBy(order) {
  const column = headings.findIndex(({ dataset }) => dataset.key === order.replace(/^-/, ""));
  const heading = headings[column];
  const [sign, direction] = order.startsWith("-") ? [-1, "descending"] : [1, "ascending"];
  if (!heading || heading.ariaSort === direction) return;
  for (const other of headings) other.ariaSort = other === heading ? direction : null;
  /** @type {(a: string, b: string) => number} */
  const compare = heading.matches(".number") ? (a, b) => Number(a) - Number(b) : collator.compare;
  const keyed = rows.map((row) => ({ key: row.cells[column].textContent.trim(), row }));
  // Blanks are not zeros, so they come last in either direction.
  keyed.sort((a, b) => (a.key && b.key ? sign * compare(a.key, b.key) : Number(!a.key) - Number(!b.key)));
  fill(tableBody, keyed.map(({ row }) => row));
}
