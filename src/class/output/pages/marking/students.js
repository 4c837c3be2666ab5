// Which student and exercise are on the screen. The address holds `student`, `exercise` and
// `anonymous`. It names the student by an alias, so that it does not give a hidden name away.

const MOST_FOUND = 100;
// The class, as the server last described it.
let roster = { students: [], exercises: [], comments: [], rubric: {} };
// The student on the screen, and the exercise of theirs that is being marked.
let student = null;
let exercise = null;
// The address of what is on the screen.
let shown = null;
// Numbers the requests, so that a slow answer cannot replace a newer one.
let requests = 0;
let poll = null;

const isAnonymous = () => Boolean(place().anonymous);
const isLoading = () => shown !== location.hash;
const tell = (text) => (byId("notice").textContent = text);
const needsMarking = (one, id) => one.unmarked.includes(id) || one.resubmitted.includes(id);

// The order of the aliases says nothing about the names.
const inOrder = () =>
  isAnonymous() ? roster.students.toSorted((a, b) => a.alias.localeCompare(b.alias)) : roster.students;

function nameOf(id) {
  const one = roster.students.find((one) => one.id === id);
  return isAnonymous() ? `Student ${one?.alias.slice(0, 6)}` : (one?.label ?? id);
}

// Covers the student's name, id and login where they appear in a text, as in a file's heading.
function mask(text) {
  if (!isAnonymous()) return text;
  const WORD = /[\p{L}\p{M}\p{N}]{3,}/gu;
  const name = plain(student.name);
  const own = plain(`${name} ${student.id} ${student.email.split("@")[0]}`).match(WORD) ?? [];
  // Canvas runs the parts of a name together, as in "familygiven".
  const isPart = (word) => !name.includes(" ") && (name.startsWith(word) || name.endsWith(word));
  const isOwn = (word) => own.includes(plain(word)) || (/^\p{Lu}|.{4}/u.test(word) && isPart(plain(word)));
  return text.replace(WORD, (word) => (isOwn(word) ? "▒▒▒" : word));
}

function go({ student, exercise, anonymous = place().anonymous }, notice = "") {
  if (keepsDraft()) return;
  const target = address({ student, exercise, anonymous });
  if (target !== location.hash) history.pushState(null, "", target);
  tell(notice);
  return refresh();
}

function step(distance) {
  const order = inOrder();
  const next = order[order.findIndex(({ alias }) => alias === place().student) + distance];
  if (next) return go({ ...place(), student: next.alias });
}

// The first work that needs marking after what the address names: in its exercise, then in the others.
function nextUnmarked() {
  const after = (list, at) => [...list.slice(at + 1), ...list.slice(0, at + 1)];
  const order = inOrder();
  const students = after(order, order.findIndex(({ alias }) => alias === place().student));
  for (const id of after(roster.exercises, Math.max(roster.exercises.indexOf(place().exercise), 0) - 1)) {
    const next = students.find((one) => needsMarking(one, id));
    if (next) return { student: next.alias, exercise: id };
  }
}

function goOnward() {
  const next = nextUnmarked();
  if (!next) return tell("Everyone is marked.");
  const isLast = next.student === place().student && next.exercise === place().exercise;
  return go(next, isLast ? "This is the last one left." : "");
}

// Asks for the class and the student again, and draws the code only if it is other code.
async function refresh() {
  const request = ++requests;
  clearTimeout(poll);
  try {
    const newRoster = await ask("class");
    if (request !== requests) return;
    roster = newRoster;
    const named = () => roster.students.find(({ alias }) => alias === place().student);
    if (!named() || !roster.exercises.includes(place().exercise)) {
      const start = nextUnmarked() ?? { student: inOrder()[0]?.alias, exercise: roster.exercises[0] };
      history.replaceState(null, "", address({ ...place(), ...start, ...(named() && { student: named().alias }) }));
    }
    const newStudent = await ask("student", { alias: place().student });
    if (request !== requests) return;
    const before = JSON.stringify([exercise?.work, exercise?.failures]);
    student = newStudent;
    exercise = student.exercises.find(({ id }) => id === place().exercise);
    outage = "";
    if (isLoading() || (!editing && before !== JSON.stringify([exercise.work, exercise.failures]))) showWork();
  } catch ({ message }) {
    if (request !== requests) return;
    outage = message;
    if (shown) history.replaceState(null, "", shown);
  }
  showMarks();
  if (roster.is_publishing && !outage) poll = setTimeout(refresh, 1000);
  replayKeys();
}

function showWork() {
  shown = location.hash;
  closeEditor();
  active = Math.max(criteria().findIndex((criterion) => !isSettled(criterion)), 0);
  const code = fill(byId("code"), exercise.files.map((file) => listing(file, mask)));
  for (const { location } of exercise.failures.flat()) {
    if (location) lineAt(code, location.file, location.line)?.classList.add("blamed");
  }
  fill(
    byId("failures"),
    make("h2", {}, exercise.tally),
    exercise.notes.map((note) => make("p.faint", {}, mask(note))),
    failureList(exercise, { cases: roster.cases, code, mask }),
  );
  for (const pane of [document.documentElement, ...all("main > *")]) pane.scrollTop = 0;
  const tab = (id) =>
    make("a", { href: address({ ...place(), exercise: id }), ariaCurrent: id === exercise.id ? "page" : null }, id);
  fill(byId("exercises"), roster.exercises.length > 1 && roster.exercises.map(tab));
  byId("target").textContent = roster.target;
  byId("name").textContent = nameOf(student.id);
  byId("hide").textContent = isAnonymous() ? "Show names" : "Hide names";
  document.title = `${nameOf(student.id)}: marking ${exercise.id}`;
}

function showProgress() {
  const due = roster.students.filter((one) => one.has_work);
  const done = due.filter((one) => !needsMarking(one, exercise.id)).length;
  Object.assign(byId("bar"), { max: due.length || 1, value: done, hidden: criteria().length === 0 });
  byId("done").textContent = criteria().length > 0 ? `${done} of ${due.length} marked` : "No rubric";
}

function findStudent() {
  const state = (one) =>
    !one.has_work ? "no submission"
    : one.resubmitted.includes(exercise.id) ? "resubmitted"
    : one.unmarked.includes(exercise.id) ? "unmarked"
    : "done";
  const name = (one) => (isAnonymous() ? `Student ${one.alias.slice(0, 6)}` : one.label);
  const found = inOrder().filter((one) => hasWords(plain(`${name(one)} ${state(one)}`), byId("find").value));
  const link = (one) =>
    make("a", { href: address({ ...place(), student: one.alias }) }, name(one), make("span.faint", {}, state(one)));
  const more = found.length > MOST_FOUND && make("p.faint", {}, `and ${found.length - MOST_FOUND} more`);
  fill(byId("found"), found.slice(0, MOST_FOUND).map(link), more);
}

function openFinder() {
  byId("find").value = "";
  findStudent();
  byId("finder").showModal();
}

byId("find").addEventListener("input", findStudent);
byId("finder").addEventListener("submit", () => all("#found a")[0]?.click());
byId("finder").addEventListener("click", ({ target }) => target.closest("a, button") && byId("finder").close());
addEventListener("popstate", () => {
  if (keepsDraft()) return history.pushState(null, "", shown);
  tell("");
  refresh();
});
// Another tab, a spreadsheet or a regrade may have changed things meanwhile.
addEventListener("focus", () => isSending || refresh());
