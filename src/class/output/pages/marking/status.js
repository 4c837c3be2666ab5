// The header, and all that the page says about what is saved.

import { address, byId, count, fill, make, prose, refill } from "../dom.js";
import { go, needsMarking } from "./navigation.js";
import { dismiss, insist } from "./saving.js";
import { criteria, state, view } from "./state.js";

export function drawHeader() {
  const { course, student, exercise } = view();
  /** @param {string} id */
  const tab = (id) =>
    make("a", { href: address({ student: student.id, exercise: id }), ariaCurrent: id === exercise.id ? "page" : null }, id);
  const tabs = course.exercises.length > 1 ? course.exercises.map(tab) : [];
  if (byId("exercises").innerHTML !== tabs.map(({ outerHTML }) => outerHTML).join("")) fill(byId("exercises"), tabs);
  const whose = [course.marker, course.part].filter(Boolean).join(", ");
  fill(byId("target"), course.target, whose && make("span.faint", {}, ` ${whose}`));
  byId("name").textContent = student.label;
  byId("hide").textContent = course.hides_names ? "Show names" : "Hide names";
  // The browser's history keeps each title, so none has a name.
  document.title = `Marking ${exercise.id}`;
  const due = course.students.filter((one) => one.has_work);
  const done = due.filter((one) => !needsMarking(one, exercise.id)).length;
  Object.assign(byId("bar"), { max: due.length || 1, value: done, hidden: criteria().length === 0 });
  byId("done").textContent = criteria().length > 0 ? `${done} of ${due.length} marked` : "No rubric";
}

function status() {
  const { queue, refused, outage, hasSaved } = state;
  if (refused.length > 0) return [`Not saved: ${count(refused.length, "change")}`, "bad"];
  if (queue.length > 0) return outage ? [`Waiting to save ${count(queue.length, "change")}`, "bad"] : ["Saving…", "faint"];
  if (!hasSaved) return ["", ""];
  return state.view?.course.is_publishing && !outage ? ["Stored. Updating the gradebook…", "faint"] : ["Saved", "good"];
}

/** @param {typeof state.refused[number]} refusal */
function refusalView({ change, reason }) {
  const { course, student, exercise } = view();
  const label = course.students.find(({ alias }) => alias === change.where.student)?.label ?? "another student";
  const isHere = change.where.student === student.id && change.where.exercise === exercise.id;
  return make(
    "p.actions",
    {},
    make("span", {}, make("b", {}, "Not saved"), ` for ${label}: ${change.words}. ${reason}`),
    !isHere && make("button", { onclick: () => go(change.where) }, "Show"),
    isHere && !change.undoes && make("button", { onclick: () => insist(change) }, "Save mine"),
    make("button", { onclick: () => dismiss(change) }, "Dismiss"),
  );
}

export function drawStatus() {
  const [textContent, className] = status();
  Object.assign(byId("status"), { textContent, className });
  Object.assign(byId("undo"), { disabled: state.undoable.length === 0 });
  byId("notice").textContent = state.notice;
  const problems = [state.outage || state.view?.course.problem, ...(state.view?.course.notes ?? [])];
  refill(byId("trouble"), problems.map((text) => text && make("p", {}, prose(text))), state.refused.map(refusalView));
}
