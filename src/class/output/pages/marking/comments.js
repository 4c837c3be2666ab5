// The comments that a student has: under their lines, or beside the rubric.

import { lineAt } from "../code.js";
import { all, byId, make, refill, signed } from "../dom.js";
import { editRow, rewording, sharedOf } from "./editor.js";
import { openHolders } from "./holders.js";
import { save } from "./saving.js";
import { contentOf, editOf, isForCriterion, rows, view } from "./state.js";

/** @import { Row } from "./types.js" */

/**
 * Settles a conflict in favour of one side: for everyone, if it is over a shared wording.
 * @param {Row} row
 */
function keep(row) {
  if (!row.comment) return save("deleting a disputed comment", [editOf(row, null)]);
  const wordings = view().course.comments.filter(({ shared }) => shared && shared === row.shared);
  const chosen = wordings.find(({ comment, points }) => comment === row.comment && points === row.points);
  const edits = chosen && wordings.length > 1 ? [rewording(chosen, contentOf(row))] : [];
  if (edits.length === 0 || row.versions.length > 1) edits.push(editOf(row, contentOf(row)));
  save(`keeping “${row.comment}”`, edits);
}

/** @param {Row} row */
function actions(row) {
  if (row.isUnsaved) return [];
  if (row.is_disputed) return [make("button", { onclick: () => keep(row) }, "Choose this")];
  const shared = sharedOf(row);
  return [
    shared && shared.uses > 1 && make("button", { onclick: () => openHolders(shared) }, `Given ${shared.uses}×`),
    make("button", { onclick: () => editRow(row) }, "Edit"),
    make("button", { onclick: () => save(`deleting “${row.comment}”`, [editOf(row, null)]) }, "Delete"),
  ];
}

/**
 * @param {Row} row
 * @param {boolean} isAtItsLine
 */
function commentView(row, isAtItsLine) {
  const line = row.line && `line ${row.line}${row.old_code === null ? "" : " of an earlier upload"}`;
  const about = [row.criterion, ...(isAtItsLine ? [] : [row.file, line])].filter(Boolean);
  const text = make(
    "p",
    {},
    row.is_disputed && make("span.bad", {}, "The markers disagree. "),
    row.points !== null && make("b", {}, `${signed(row.points)} `),
    about.length > 0 && make("span.faint", {}, `${about.join(", ")}: `),
    row.comment || `Deleted by ${row.marker || "someone"}`,
    row.old_code && make("code.old", {}, row.old_code),
  );
  return make(row.isUnsaved ? "div.remark.unsaved" : "div.remark", {}, text, actions(row));
}

export function drawComments() {
  const buttons = () => all("#code .remark button");
  const focused = buttons().findIndex((button) => button === document.activeElement);
  for (const old of all("#code .remark")) old.remove();
  const loose = [];
  for (const row of rows().filter((row) => !isForCriterion(row)).reverse()) {
    const line = lineAt(byId("code"), row.file, row.shown_line);
    if (line) line.after(commentView(row, true));
    else loose.unshift(commentView(row, false));
  }
  refill(byId("remarks"), loose);
  buttons()[focused]?.focus({ preventScroll: true });
}
