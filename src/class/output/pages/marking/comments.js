// Comments, and the one form that writes a comment, an adjustment or an override.

const MOST_OFFERED = 6;
const editor = byId("editor");
const field = { text: byId("text"), points: byId("points") };
// What the open form is for: `replaces` are the rows that it edits, and `row` is what it writes.
let editing = null;

const hasDraft = () => Boolean(editing) && field.text.value.trim() !== (editing.row.comment ?? "");
const currentLine = () => all(".line.current")[0];

function showComments() {
  const buttons = () => all("#code .remark button");
  const focused = buttons().indexOf(document.activeElement);
  for (const old of all("#code .remark")) old.remove();
  const loose = [];
  for (const row of entries().filter((row) => !isMark(row)).reverse()) {
    const line = lineAt(byId("code"), row.file, row.line);
    const about = [row.criterion, !line && row.file, !line && row.line && `line ${row.line}`].filter(Boolean);
    const remove = () => change(`deleting “${row.comment}”`, [row], []);
    const view = make(
      row.isUnsaved ? "div.remark.unsaved" : "div.remark",
      {},
      make(
        "p",
        {},
        row.points != null && make("b", {}, `${signed(row.points)} `),
        about.length > 0 && make("span.faint", {}, `${about.join(", ")}: `),
        mask(row.comment),
      ),
      make("button", { onclick: () => edit("Edit the comment", row, [row]) }, "Edit"),
      make("button", { onclick: remove }, "Delete"),
    );
    if (line) line.after(view);
    else loose.unshift(view);
  }
  redraw(byId("remarks"), loose);
  if (editing) offerComments();
  buttons()[focused]?.focus({ preventScroll: true });
}

function editComment(line = currentLine()) {
  edit(line ? `Comment on line ${line.number}` : "Comment on the whole", { file: line?.file, line: line?.number });
}

function editAdjustment() {
  if (edit("The reason for adding points, or taking them off", {})) askForPoints();
}

function editOverride(criterion = criteria()[active]) {
  if (!criterion) return;
  const marks = marksFor(criterion);
  const row = marks.find((row) => !row.level) ?? { criterion: criterion.name };
  if (!edit(`The reason for these points for ${criterion.name}`, row, marks)) return;
  Object.assign(field.points, { min: 0, max: criterion.points });
  // Where there are no levels, giving points overrides nothing.
  field.text.required = criterion.levels.length > 0;
  askForPoints();
}

function askForPoints() {
  field.points.required = true;
  field.points.focus();
}

function edit(purpose, row, replaces = []) {
  if (keepsDraft()) return false;
  editing = { row, replaces, opener: document.activeElement };
  byId("purpose").textContent = `${purpose}. The student will read it.`;
  Object.assign(field.text, { value: row.comment ?? "", required: true });
  // Points beside a criterion would be its mark, which a plain remark on it must not become.
  const isRemark = Boolean(row.criterion) && replaces.some((old) => !isMark(old));
  Object.assign(field.points, { value: row.points ?? "", required: false, min: "", max: "", disabled: isRemark });
  const line = lineAt(byId("code"), row.file, row.line);
  if (line) line.after(editor);
  else byId("general").append(editor);
  editor.hidden = false;
  offerComments();
  field.text.focus();
  editor.scrollIntoView({ block: "nearest" });
  return true;
}

// Text that was typed is never dropped by going elsewhere: it has to be saved or cancelled.
function keepsDraft() {
  if (!hasDraft()) return false;
  tell("Save or cancel the comment first.");
  field.text.focus();
  return true;
}

function closeEditor() {
  const opener = editing?.opener;
  editing = null;
  editor.hidden = true;
  document.body.append(editor);
  opener?.focus({ preventScroll: true });
}

// The comments that were given before, the commonest first, narrowed by what is typed.
function offerComments() {
  const criterion = editing.row.criterion ?? "";
  const fits = (used) =>
    used.exercise === exercise.id && used.criterion === criterion && hasWords(plain(used.comment), field.text.value);
  const offer = ({ comment, points, uses }) => {
    const onclick = () => {
      field.text.value = comment;
      field.points.value = points ?? "";
      editor.requestSubmit();
    };
    const worth = points != null && `${criterion ? points : signed(points)} `;
    const text = make("span", {}, worth && make("b", {}, worth), comment);
    return make("button", { type: "button", onclick }, text, make("span.faint.number", {}, `used ${uses}×`));
  };
  redraw(byId("reuse"), roster.comments.filter(fits).slice(0, MOST_OFFERED).map(offer));
}

editor.addEventListener("submit", (event) => {
  event.preventDefault();
  // Spaces alone are no reason.
  field.text.value = field.text.value.trim();
  if (!editor.reportValidity()) return;
  const { row, replaces } = editing;
  const points = field.points.value === "" ? null : field.points.valueAsNumber;
  const comment = field.text.value;
  closeEditor();
  tell("");
  const overridden = criteria().findIndex(({ name }) => points !== null && name === row.criterion);
  if (overridden >= 0) advanceFrom(overridden);
  const words = [row.criterion, row.line && `line ${row.line}`, points?.toString(), comment && `“${comment}”`];
  change(words.filter(Boolean).join(", "), replaces, [{ ...row, points, comment }]);
});

editor.addEventListener("keydown", (event) => {
  const stops = [field.text, ...all("#reuse button")];
  const at = stops.indexOf(event.target);
  const isOnLastLine = at > 0 || !field.text.value.includes("\n", field.text.selectionEnd);
  if (event.key === "Escape") closeEditor();
  else if (event.key === "Enter" && at === 0 && !event.shiftKey && !event.isComposing) editor.requestSubmit();
  else if (event.key === "ArrowDown" && at >= 0 && isOnLastLine) stops[at + 1]?.focus();
  else if (event.key === "ArrowUp" && at > 0) stops[at - 1].focus();
  else return event.stopPropagation();
  event.preventDefault();
  event.stopPropagation();
});
field.text.addEventListener("input", offerComments);
byId("cancel").addEventListener("click", closeEditor);
