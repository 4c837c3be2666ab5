// Talks to the server. A change is rows of rubric.csv to remove and rows to add. It shows on the
// page at once, but the page says "Saved" only when the server has it on disk.

const token = new URLSearchParams(location.search).get("token");
// Changes on their way to the server, in order.
const waiting = [];
// Changes that were not saved, each with its `reason`. They stay in view until they are dealt with.
const failed = [];
// Changes that can be undone, the latest last.
let made = [];
let isSending = false;
let hasSent = false;
// Why the server could not be asked, when it last could not.
let outage = "";

async function ask(path, query = {}, body = undefined) {
  const options = body && { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(`/${path}?${new URLSearchParams({ token, ...query })}`, options).catch(() => {
    throw new Error("The server does not answer. Run `fairmark mark` again, and use its new address.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

const FIELDS = ["exercise", "criterion", "level", "points", "file", "line", "comment"];
const isSame = (a, b) => FIELDS.every((field) => (a[field] ?? "") === (b[field] ?? ""));

// The rows for the work on the screen, as they will be once the waiting changes are saved.
function entries() {
  let rows = student.entries;
  for (const { add, remove } of waiting.filter((change) => change.student === student.id)) {
    rows = rows.filter((row) => ![...add, ...remove].some((other) => isSame(row, other)));
    rows = [...rows, ...add.map((row) => ({ ...row, isUnsaved: true }))];
  }
  return rows.filter((row) => row.exercise === exercise.id);
}

// `words` say what the change is, in case it has to be listed as not saved.
function change(words, remove, add) {
  const inExercise = ({ isUnsaved, ...row }) => ({ ...row, exercise: exercise.id });
  const about = { student: student.id, work: exercise.work, where: place(), words };
  made.push({ ...about, remove: remove.map(inExercise), add: add.map(inExercise) });
  send(made.at(-1));
}

// Undoing what was done to another student first goes back to them, so that it is seen.
function undo() {
  const last = made.at(-1);
  if (!last) return;
  if (last.student !== student.id || last.where.exercise !== place().exercise) {
    return go(last.where, `Press u again to undo: ${last.words}`);
  }
  made.pop();
  send({ ...last, words: `undoing ${last.words}`, remove: last.add, add: last.remove });
  tell(`Undone: ${last.words}`);
}

async function send(change) {
  waiting.push(change);
  showMarks();
  if (isSending) return;
  isSending = hasSent = true;
  while (waiting.length > 0) {
    const batch = [...waiting];
    const refusals = await ask("changes", {}, batch).catch(({ message }) => batch.map(() => message));
    for (const [nth, change] of batch.entries()) {
      if (!refusals[nth]) continue;
      failed.push({ ...change, reason: refusals[nth] });
      made = made.filter((other) => other !== change);
    }
    await refresh();
    waiting.splice(0, batch.length);
    showMarks();
  }
  isSending = false;
}

function showStatus() {
  const [text, kind] =
    failed.length > 0 ? [`Not saved: ${count(failed.length, "change")}`, "bad"]
    : waiting.length > 0 ? ["Saving…", "faint"]
    : outage ? ["", ""]
    : roster.is_publishing ? ["In rubric.csv. Updating the gradebook…", "faint"]
    : [hasSent ? "Saved" : "", "good"];
  Object.assign(byId("status"), { textContent: text, className: kind });
  byId("undo").disabled = made.length === 0;
  const drop = (change) => failed.splice(failed.indexOf(change), 1)[0];
  const discard = (change) => {
    drop(change);
    hasSent = false;
    showStatus();
  };
  const lost = (change) =>
    make(
      "p.actions",
      {},
      make("span", {}, make("b", {}, "Not saved"), ` for ${nameOf(change.student)}: ${change.words}. ${change.reason}`),
      make("button", { onclick: () => send(drop(change)) }, "Try again"),
      make("button", { onclick: () => discard(change) }, "Discard"),
    );
  const problem = failed.some(({ reason }) => reason === outage) ? "" : outage || roster.problem;
  redraw(byId("trouble"), problem && make("p", {}, problem), failed.map(lost));
}

// Fills an element again, and leaves the focus on the button in the same place.
function redraw(element, ...children) {
  const focused = all("button", element).indexOf(document.activeElement);
  fill(element, children);
  all("button", element)[focused]?.focus({ preventScroll: true });
}

addEventListener("beforeunload", (event) => {
  if (waiting.length > 0 || failed.length > 0 || hasDraft()) event.preventDefault();
});
