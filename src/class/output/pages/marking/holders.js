// Who has a shared comment, and taking it from all of them.

import { address, byId, count, fill, make, signed } from "../dom.js";
import { save } from "./saving.js";
import { getMarks, messageOf } from "./server.js";
import { contentOf, tell } from "./state.js";

/** @import { Comment } from "./types.js" */

const dialog = /** @type {HTMLDialogElement} */ (byId("group"));

/** @param {Comment} comment */
export async function openHolders({ shared, comment, points, exercise }) {
  const students = await getMarks().catch(messageOf);
  if (typeof students === "string") return tell(students);
  const holders = students
    .map((student) => ({ ...student, rows: student.rows.filter((row) => row.shared === shared) }))
    .filter(({ rows }) => rows.length > 0);
  const edits = holders.flatMap(({ alias, rows }) =>
    [...new Map(rows.map((row) => [row.mark, row])).values()].map((row) => {
      const content = contentOf(row);
      return { student: alias, work: "", mark: row.mark, replaces: row.versions, content, deletes: true, like: null };
    }),
  );
  const onclick = () => save(`taking “${comment}” from ${count(holders.length, "student")}`, edits);
  fill(
    byId("group-form"),
    make("h2", {}, points !== null && `${signed(points)} `, comment),
    make("p.faint", {}, `Given to ${count(holders.length, "student")}:`),
    make("div.people", {}, holders.map(({ alias, label }) => make("a", { href: address({ student: alias, exercise }) }, label))),
    make("p.actions", {}, make("button.plate", { autofocus: true }, "Close"), make("button.plate", { onclick }, "Take it from all")),
  );
  dialog.showModal();
}
