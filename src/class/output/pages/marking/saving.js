// Sends changes, one at a time and in order. Each shows on the page at once, and waits in the queue
// for as long as the server does not answer.

import { go, refresh } from "./navigation.js";
import { Outage, messageOf, postChanges, postUndo } from "./server.js";
import { changed, isSameCriterion, state, tell, view } from "./state.js";

/** @import { Change, Edit, Made } from "./types.js" */

const RETRY_MILLISECONDS = 1000;

/** @type {(a: string[], b: string[]) => boolean} */
const areSame = (a, b) => a.join() === b.join();

/** @type {(a: Edit, b: Edit) => boolean} */
const isSameMark = (a, b) =>
  a.student === b.student && ((a.mark !== "" && a.mark === b.mark) || isSameCriterion(a.content, b.content));

/**
 * @param {string} words Say what the change is, in case it is undone or refused.
 * @param {Edit[]} edits
 */
export function save(words, edits) {
  const change = { words, edits, where: { student: view().student.id, exercise: view().exercise.id } };
  state.undoable.push(change);
  enqueue(change);
}

/** Undoing what was done to another student first goes back to them, so that it is seen. */
export function undo() {
  const last = state.undoable.at(-1);
  if (!last) return tell("There is nothing to undo.");
  if (last.where.student !== view().student.id || last.where.exercise !== view().exercise.id) {
    return go(last.where, `Press u again to undo: ${last.words}`);
  }
  state.undoable.pop();
  enqueue({ words: `undoing ${last.words}`, where: last.where, edits: [], undoes: last });
}

/** @param {Change} change */
function enqueue(change) {
  state.queue.push(change);
  tell("");
  if (state.queue.length === 1) sendAll();
}

async function sendAll() {
  for (let change = state.queue.at(0); change; ) {
    const sent = change;
    try {
      const made = await send(sent);
      // The page's own picture of the change gives way to the server's in one step.
      await refresh(() => (change = finish(sent, made)));
    } catch (error) {
      if (error instanceof Outage) {
        state.outage = error.message;
        changed();
        await new Promise((resume) => setTimeout(resume, RETRY_MILLISECONDS));
      } else {
        await refresh(() => (change = refuse(sent, messageOf(error))));
      }
    }
  }
}

/** @param {Change} change */
function send({ edits, undoes }) {
  if (undoes) {
    const made = (undoes.made ?? []).filter(({ version }) => version);
    return postUndo(made.map(({ version, versions }) => ({ version, replaces: versions })));
  }
  /** @param {Edit} edit */
  const revision = ({ student, work, replaces, content, deletes, like }) => ({
    student,
    work,
    remove: deletes ? [replaces] : [],
    add: deletes ? [] : [{ ...content, replaces, like }],
  });
  return postChanges(edits.map(revision));
}

/**
 * @param {Change} change
 * @param {Made[]} made
 * @returns The next change.
 */
function finish(change, made) {
  state.queue.shift();
  state.hasSaved = true;
  made.forEach((result, nth) => follow(result, change.edits.at(nth)));
  change.made = made;
  const hasEffect = made.some(({ version }) => version);
  if (!hasEffect) state.undoable = state.undoable.filter((other) => other !== change);
  if (change.undoes) state.notice = `${hasEffect ? "Undone" : "There was nothing to undo"}: ${change.undoes.words}`;
  /** @param {Edit} edit */
  const isNowSaved = (edit) => change.edits.some((saved) => isSameMark(saved, edit));
  state.refused = state.refused.filter(({ change }) => change.undoes || !change.edits.every(isNowSaved));
  return state.queue.at(0);
}

/**
 * What this page did next, or did before, now has to name the version that it has just made.
 * @param {Made} made
 * @param {Edit | undefined} edit
 */
function follow({ mark, replaced, versions }, edit) {
  for (const next of state.queue.flatMap((change) => change.edits)) {
    const isNext = edit && isSameMark(edit, next) && areSame(edit.replaces, next.replaces);
    if (isNext || (next.mark === mark && areSame(next.replaces, replaced))) [next.mark, next.replaces] = [mark, versions];
  }
  const earlier = [...state.undoable, ...state.queue.map((change) => change.undoes)];
  for (const made of earlier.flatMap((change) => change?.made ?? [])) {
    if (made.mark === mark && areSame(made.versions, replaced)) made.versions = versions;
  }
}

/**
 * @param {Change} change
 * @param {string} reason
 * @returns The next change.
 */
function refuse(change, reason) {
  state.queue.shift();
  state.hasSaved = false;
  state.refused.push({ change, reason });
  state.undoable = state.undoable.filter((other) => other !== change);
  return state.queue.at(0);
}

/** @param {Change} change */
export function dismiss(change) {
  state.refused = state.refused.filter((other) => other.change !== change);
  changed();
}

/**
 * Sends a refused change of the work on the screen again, to replace the mark that is now shown.
 * @param {Change} change
 */
export function insist(change) {
  const { student, course } = view();
  /** @param {Edit} edit */
  const standing = (edit) =>
    edit.student === ""
      ? course.comments.find(({ shared }) => shared === edit.mark)
      : student.rows.find((row) => row.mark === edit.mark || isSameCriterion(row, edit.content));
  /** @param {Edit} edit */
  const renewed = (edit) => {
    const isHere = edit.student === "" || edit.student === student.id;
    return isHere ? { ...edit, replaces: standing(edit)?.versions ?? [] } : edit;
  };
  const edits = change.edits.map(renewed).filter(({ deletes, replaces }) => !deletes || replaces.length > 0);
  dismiss(change);
  if (edits.length > 0) save(change.words, edits);
}
