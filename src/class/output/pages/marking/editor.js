// The one form that writes a comment, an adjustment or an override.

import { all, byId, hasWords, make, plain, refill, signed, targetOf } from "../dom.js";
import { isHeldByDraft } from "./navigation.js";
import { save } from "./saving.js";
import { changed, contentOf, criteria, editOf, rowsFor, state, tell, view } from "./state.js";
import { currentLine } from "./work.js";

/** @import { Comment, Content, Draft, Edit, Row } from "./types.js" */

const MOST_OFFERED = 6;
const form = /** @type {HTMLFormElement} */ (byId("editor"));
const textField = /** @type {HTMLTextAreaElement} */ (byId("text"));
const pointsField = /** @type {HTMLInputElement} */ (byId("points"));

/** @param {Row | undefined} row */
export const sharedOf = (row) => view().course.comments.find(({ shared }) => shared && shared === row?.shared);

/**
 * An edit that changes a shared comment for everyone who has it.
 * @type {(comment: Comment, content: Content, like?: string | null) => Edit}
 */
export const rewording = ({ shared, version, versions }, content, like = version) => ({
  student: "",
  work: "",
  mark: shared ?? "",
  replaces: versions,
  content,
  deletes: false,
  like,
});

export function editComment(line = currentLine()) {
  const purpose = line ? `Comment on line ${line.number}` : "Comment on the whole";
  open({ purpose, content: contentOf({ file: line?.file, line: line?.number }) });
}

export function editAdjustment() {
  open({ purpose: "The reason for adding points, or taking them off", content: contentOf({}), needsPoints: true });
}

export function editOverride(criterion = criteria().at(state.active)) {
  if (!criterion) return tell("Press j or k to choose a criterion.");
  const marks = rowsFor(criterion);
  const row = marks.find((row) => row.points !== null) ?? marks.at(0);
  const content = contentOf(row?.points == null ? { criterion: criterion.name } : row);
  open({ purpose: `The reason for these points for ${criterion.name}`, content, row, criterion, needsPoints: true });
}

/** @param {Row} row */
export function editRow(row) {
  open({ purpose: "Edit the comment", content: contentOf(row), row, shared: sharedOf(row) });
}

/**
 * A draft that has been typed in comes back in place of a new one.
 * @param {Omit<Draft, "isOpen" | "like">} draft
 */
function open(draft) {
  if (state.draft?.isTyped) {
    if (state.draft.isOpen) isHeldByDraft();
    return resume();
  }
  const { content, criterion, needsPoints = false, row } = draft;
  state.draft = { ...draft, isOpen: true, like: row?.version || null };
  // Where there are no levels, giving points overrides nothing, and needs no reason.
  Object.assign(textField, { value: content.comment, required: criterion?.levels.length !== 0 });
  Object.assign(pointsField, { value: content.points ?? "", required: needsPoints });
  Object.assign(pointsField, { min: criterion ? 0 : "", max: criterion?.points ?? "" });
  // Points beside a criterion would be its mark, which a plain remark on it must not become.
  pointsField.disabled = Boolean(content.criterion) && !criterion;
  resume(needsPoints ? pointsField : textField);
}

/** @param {HTMLElement} field */
function resume(field = textField) {
  if (state.draft) state.draft.isOpen = true;
  changed();
  field.focus();
  form.scrollIntoView({ block: "nearest" });
}

/** @param {boolean} keepsText */
function close(keepsText) {
  state.draft = keepsText && state.draft?.isTyped ? { ...state.draft, isOpen: false } : null;
  tell("");
  byId("code").focus({ preventScroll: true });
}

/**
 * What to ask before points that leave the total outside its range.
 * @type {(draft: Draft, points: number | null) => string}
 */
function question({ content, criterion, confirmed }, points) {
  const { so_far, max } = view().student;
  if (criterion || points === null || points === confirmed || points === content.points) return "";
  const total = Math.round((so_far + points - (content.points ?? 0)) * 100) / 100;
  if (points > 0 && total > max) return `That makes ${total} of ${max}. Save again if you mean it.`;
  return points < -max ? `That takes off more than the full mark of ${max}. Save again if you mean it.` : "";
}

/** @param {boolean} isOnlyHere */
function submit(isOnlyHere) {
  const { draft } = state;
  // Spaces alone are no reason.
  textField.value = textField.value.trim();
  if (!draft || !form.reportValidity()) return;
  const points = pointsField.value === "" ? null : pointsField.valueAsNumber;
  const doubt = question(draft, points);
  if (doubt) {
    draft.confirmed = points ?? undefined;
    return tell(doubt);
  }
  const { row, shared, criterion, like } = draft;
  const content = { ...draft.content, points, comment: textField.value };
  const isForAll = shared && shared.uses > 1 && !isOnlyHere;
  const words = [content.criterion, content.line && `line ${content.line}`, points?.toString(), content.comment && `“${content.comment}”`];
  if (criterion) state.active = criteria().findIndex(({ name }) => name === criterion.name) + 1;
  close(false);
  if (isForAll) save(`changing all ${shared.uses} to “${content.comment}”`, [rewording(shared, content, like)]);
  else save(words.filter(Boolean).join(", "), [editOf(row, content, like)]);
}

/**
 * The comments that were given before, the commonest first, narrowed by what is typed.
 * @param {Draft} draft
 */
function offers(draft) {
  /** @param {Comment} used */
  const fits = (used) =>
    used.exercise === draft.content.exercise &&
    (used.shared === null) === Boolean(draft.criterion) &&
    used.criterion === draft.content.criterion &&
    used.shared !== draft.shared?.shared &&
    hasWords(plain(used.comment), textField.value);
  /** @param {Comment} used */
  const offer = ({ comment, points, uses, version }) => {
    const onclick = () => {
      [textField.value, pointsField.value, draft.like] = [comment, `${points ?? ""}`, version];
      submit(true);
    };
    const worth = points !== null && make("b", {}, `${draft.criterion ? points : signed(points)} `);
    return make("button", { type: "button", onclick }, make("span", {}, worth, comment), make("span.faint.number", {}, `used ${uses}×`));
  };
  return view().course.comments.filter(fits).slice(0, MOST_OFFERED).map(offer);
}

export function drawEditor() {
  const { draft } = state;
  form.hidden = !draft?.isOpen;
  byId("parked").hidden = !draft || draft.isOpen;
  if (!draft) return;
  const uses = draft.shared?.uses ?? 1;
  byId("purpose").textContent = `${draft.purpose}. The student will read it.`;
  byId("parked-text").textContent = `Not saved yet: “${textField.value}”`;
  byId("save-words").textContent = uses > 1 ? `Change all ${uses}` : "Save";
  byId("only-here").hidden = uses < 2;
  refill(byId("reuse"), offers(draft));
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const stops = [textField, ...all("#reuse button")];
  const at = stops.indexOf(targetOf(event));
  const isOnLastLine = at > 0 || !textField.value.includes("\n", textField.selectionEnd);
  if (event.isComposing) return;
  if (event.key === "Escape") close(true);
  else if (event.key === "Enter" && at === 0 && !event.shiftKey) submit(false);
  else if (event.key === "ArrowDown" && at >= 0 && isOnLastLine) stops.at(at + 1)?.focus();
  else if (event.key === "ArrowUp" && at > 0) stops[at - 1].focus();
  else return;
  event.preventDefault();
}

export function startEditor() {
  form.addEventListener("keydown", onKey);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit(false);
  });
  textField.addEventListener("input", () => {
    if (state.draft) state.draft.isTyped = textField.value.trim() !== state.draft.content.comment;
    drawEditor();
  });
  byId("only-here").addEventListener("click", () => submit(true));
  byId("resume").addEventListener("click", () => resume());
  for (const button of all(".discard")) button.addEventListener("click", () => close(false));
}
