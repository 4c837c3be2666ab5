// Gives the marks and comments on the screen to everyone whose work is alike, after showing who.

import { all, byId, count, fill, make } from "../dom.js";
import { save } from "./saving.js";
import { getAlike, messageOf } from "./server.js";
import { contentOf, rows, state, tell, view } from "./state.js";

/** @import { Alike, Edit } from "./types.js" */

const dialog = /** @type {HTMLDialogElement} */ (byId("group"));

/** @type {(student: Alike) => Edit[]} */
const editsFor = ({ alias, work, add }) =>
  add.map(({ replaces, like, ...content }) => ({ student: alias, work, mark: "", replaces, like, content: contentOf(content), deletes: false }));

/**
 * Those who have other marks start unticked, so that no colleague's work is replaced by accident.
 * @param {Alike} student
 */
function choice({ alias, label, has_other_marks, add }) {
  const box = make("input", { type: "checkbox", value: alias, checked: add.length > 0 && !has_other_marks, disabled: add.length === 0 });
  const remark = add.length === 0 ? "has them already" : has_other_marks && "has other marks, which this would replace";
  return make("label", {}, box, label, remark && make("span.faint", {}, remark));
}

/** @param {Alike[]} students */
function give(students) {
  const ticked = all("input:checked", dialog).map((box) => /** @type {HTMLInputElement} */ (box).value);
  const chosen = students.filter(({ alias }) => ticked.includes(alias));
  if (chosen.length > 0) save(`giving these marks to ${count(chosen.length, "more student")}`, chosen.flatMap(editsFor));
}

export async function openAlike() {
  const { address, course, student, exercise } = view();
  if (rows().length === 0) return tell("Mark this work first.");
  if (rows().some((row) => row.is_disputed)) return tell("Settle the disagreement first.");
  // The server copies what it has, so it must have all that is on the screen.
  while (state.queue.length > 0 && !state.outage) await new Promise((resume) => setTimeout(resume, 50));
  const students = await getAlike(student.id, course.exercises.indexOf(exercise.id)).catch(messageOf);
  if (address !== location.hash) return;
  if (typeof students === "string") return tell(students);
  if (students.length === 0) return tell("Nobody else has the same code, or failed in the same way.");
  /** @type {(heading: string, members: Alike[]) => false | HTMLElement[]} */
  const group = (heading, members) =>
    members.length > 0 && [make("p.faint", {}, `${heading}: ${members.length}`), make("div.people", {}, members.map(choice))];
  const confirm = make("button.plate.strong", { onclick: () => give(students), autofocus: true }, "Give them ", make("kbd", {}, "Enter"));
  fill(
    byId("group-form"),
    make("h2", {}, "Give these marks and comments to"),
    group("The same code", students.filter((one) => one.has_same_code)),
    group("Other code that failed in the same way", students.filter((one) => !one.has_same_code)),
    make("p.actions", {}, confirm, make("button.plate", {}, "Cancel")),
  );
  dialog.showModal();
}
