// Which student and exercise are on the screen. The address names the student by an alias.

import { address, place } from "../dom.js";
import { chooseNames, getClass, getStudent, messageOf } from "./server.js";
import { changed, criteria, isMarked, rows, state, tell, view } from "./state.js";

/** @import { ClassView, Progress } from "./types.js" */

const POLL_MILLISECONDS = 1000;
// Numbers the requests, so that a slow answer cannot replace a newer one.
let requests = 0;
let poll = 0;

/**
 * Other students' progress comes from the server. That of the work on the screen is known here first.
 * @param {Progress} student
 * @param {string} exercise
 */
export function isUnmarked(student, exercise) {
  const isShown = student.alias === state.view?.student.id && exercise === state.view.exercise.id;
  if (!isShown || !student.has_work || state.queue.length === 0) return student.unmarked.includes(exercise);
  const lacksLevel = !view().student.missing.includes(exercise) && !criteria().every(isMarked);
  return lacksLevel || rows().some((row) => row.is_disputed);
}

/** @type {(student: Progress, exercise: string) => boolean} */
export const needsMarking = (student, exercise) => isUnmarked(student, exercise) || student.resubmitted.includes(exercise);

/** Text that was typed is never dropped by going elsewhere. */
export function isHeldByDraft() {
  if (state.draft?.isTyped) tell("Save or discard the comment first.");
  return Boolean(state.draft?.isTyped);
}

/** @param {{ student: string, exercise: string }} where */
export function go(where, notice = "") {
  if (isHeldByDraft()) return;
  if (address(where) !== location.hash) history.pushState(null, "", address(where));
  state.notice = notice;
  refresh();
}

/** @param {number} distance */
export function step(distance) {
  const { course, student, exercise } = view();
  const next = course.students[course.students.findIndex(({ alias }) => alias === student.id) + distance];
  if (next) go({ student: next.alias, exercise: exercise.id });
}

/**
 * The first work that needs marking after what the address names: in its exercise, then in the others.
 * @param {ClassView} course
 */
function nextUnmarked({ students, exercises }) {
  /** @type {<T>(list: T[], first: number) => T[]} */
  const turned = (list, first) => [...list.slice(first), ...list.slice(0, first)];
  const order = turned(students, students.findIndex(({ alias }) => alias === place().student) + 1);
  for (const exercise of turned(exercises, Math.max(exercises.indexOf(place().exercise), 0))) {
    const next = order.find((student) => needsMarking(student, exercise));
    if (next) return { student: next.alias, exercise };
  }
  return null;
}

export function goOnward() {
  const next = nextUnmarked(view().course);
  if (!next) tell(view().course.part ? "Everyone in your part is marked." : "Everyone is marked.");
  else go(next, address(next) === location.hash ? "This is the last one left." : "");
}

/** The page is loaded again, so that it holds no name that it was sent before. */
export function toggleNames() {
  if (isHeldByDraft()) return;
  if (state.queue.length + state.refused.length > 0) return tell("Wait until every change is saved or dismissed.");
  chooseNames(!view().course.hides_names);
  location.reload();
}

async function load() {
  const course = await getClass();
  if (course.students.length === 0) throw new Error("There is no student to mark here.");
  let { student, exercise } = place();
  if (!student || !course.exercises.includes(exercise)) {
    const start = nextUnmarked(course) ?? { student: course.students[0].alias, exercise: course.exercises[0] };
    [student, exercise] = [student || start.student, start.exercise];
  }
  const dossier = await getStudent(student);
  const work = dossier.exercises.find(({ id }) => id === exercise) ?? dossier.exercises[0];
  return { address: address({ student, exercise }), course, student: dossier, exercise: work };
}

/**
 * Asks for the class and the student again.
 * @param {() => void} [atTheSameMoment] Runs just before the answer is shown, or the lack of one.
 */
export async function refresh(atTheSameMoment) {
  const request = ++requests;
  clearTimeout(poll);
  const loaded = await load().catch(messageOf);
  atTheSameMoment?.();
  if (request === requests) show(loaded);
  changed();
}

/** @param {NonNullable<typeof state.view> | string} loaded */
function show(loaded) {
  if (typeof loaded === "string") {
    state.outage = loaded;
  } else {
    const isOtherWork = loaded.address !== state.view?.address;
    [state.view, state.outage] = [loaded, ""];
    if (isOtherWork) {
      const first = criteria().findIndex((criterion) => !isMarked(criterion));
      const isToMarkAgain = loaded.student.flags.some(({ kind }) => kind === "resubmitted");
      state.active = first >= 0 ? first : isToMarkAgain ? 0 : criteria().length;
      state.draft = null;
    }
  }
  history.replaceState(null, "", state.view?.address ?? "#");
  if (state.outage || state.view?.course.is_publishing) poll = setTimeout(refresh, POLL_MILLISECONDS);
}

export function startNavigation() {
  addEventListener("popstate", () => {
    if (isHeldByDraft()) return history.pushState(null, "", view().address);
    state.notice = "";
    refresh();
  });
  // Another tab, a spreadsheet or a regrade may have changed things meanwhile.
  const catchUp = () => document.hidden || state.queue.length > 0 || refresh();
  addEventListener("focus", catchUp);
  document.addEventListener("visibilitychange", catchUp);
  refresh();
}
