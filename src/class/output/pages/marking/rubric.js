// The rubric beside the code, and the mark that it adds up to.

// The criterion that the number keys act on.
let active = 0;

const criteria = () => roster.rubric[exercise.id] ?? [];
const isMark = (row) => row.criterion && (row.level || row.points != null);
const marksFor = (criterion) => entries().filter((row) => isMark(row) && row.criterion === criterion.name);

// What each marker gave. More than one amount is a disagreement.
function amounts(criterion) {
  const worth = (row) => row.points ?? criterion.levels.find(({ name }) => name === row.level)?.points;
  return [...new Set(marksFor(criterion).map(worth))];
}
const isSettled = (criterion) => amounts(criterion).length === 1;

function advanceFrom(index) {
  active = Math.min(index + 1, criteria().length - 1);
}

function chooseLevel(nth, index = active) {
  const criterion = criteria()[index];
  const level = criterion?.levels[nth];
  if (!level) return;
  const before = marksFor(criterion);
  // A remark beside a level stays with the criterion. The reason for an override goes with it.
  const kept = before.filter((row) => row.level && row.comment).map((row) => ({ ...row, level: "" }));
  advanceFrom(index);
  change(`${criterion.name}, ${level.name}`, before, [{ criterion: criterion.name, level: level.name }, ...kept]);
}

function stepCriterion(distance) {
  active = Math.max(0, Math.min(active + distance, criteria().length - 1));
  showMarks();
  all(".criterion")[active]?.scrollIntoView({ block: "nearest" });
}

function criterionView(criterion, index) {
  const marks = marksFor(criterion);
  const option = (key, name, points, chosen, onclick) =>
    make(
      chosen?.isUnsaved ? "button.level.unsaved" : "button.level",
      { onclick, ariaPressed: String(Boolean(chosen)) },
      key && make("kbd", {}, key),
      name,
      make("span.number", {}, `${points ?? ""}`),
    );
  const level = ({ name, points }, nth) => {
    const chosen = marks.find((row) => row.level === name);
    return option(nth < 9 && `${nth + 1}`, name, points, chosen, () => chooseLevel(nth, index));
  };
  const override = marks.find((row) => !row.level);
  const overrideName = make("span.faint", {}, criterion.levels.length > 0 ? "override…" : "give points…");
  // It keeps its room when it is not shown, so that choosing a level moves no button.
  const onclick = () => change(`clearing ${criterion.name}`, marks, []);
  const clear = make("button", { onclick, title: "Clear", ariaLabel: "Clear", disabled: marks.length === 0 }, "✕");
  const given = amounts(criterion);
  const score = make("span.number", {}, `${given.length === 1 ? given[0] : "–"} / ${criterion.points}`);
  return make(
    index === active ? "div.criterion.active" : "div.criterion",
    { role: "group", ariaLabel: criterion.name },
    make("h3", {}, make("span", {}, criterion.title ?? criterion.name), clear, score),
    given.length > 1 && make("p.bad", {}, `The markers disagree: ${given.join(" and ")}. Choose one.`),
    criterion.levels.map(level),
    option("o", overrideName, override?.points, override, () => editOverride(criterion)),
    marks.filter((row) => row.comment).map((row) => make("p.faint", {}, mask(row.comment))),
  );
}

// Sending the same marks again tells the server that they were given to the work that is shown.
function resubmittedView() {
  const confirm = () => {
    const marks = entries().filter((row) => row.level || row.points != null);
    change("keeping the marks", marks, marks);
  };
  return make(
    "div.criterion",
    {},
    make("p", {}, "This work was handed in again after it was marked. Mark it again, or:"),
    make("button.plate", { onclick: confirm }, "Keep these marks"),
  );
}

function showMarks() {
  if (!student) return showStatus();
  // Other students' progress comes from the server. This student's is known here first.
  const own = roster.students.find(({ id }) => id === student.id);
  if (own && student.has_work) {
    own.unmarked = own.unmarked.filter((id) => id !== exercise.id);
    if (!criteria().every(isSettled)) own.unmarked.push(exercise.id);
  }
  byId("headline").textContent = student.headline.replace(/^(No mark yet):.*/, "$1");
  redraw(byId("rubric"), own?.resubmitted.includes(exercise.id) && resubmittedView(), criteria().map(criterionView));
  const flags = student.flags.filter(({ kind }) => !["unmarked", "resubmitted"].includes(kind));
  fill(byId("account"), accountOf({ ...student, flags }, mask));
  showComments();
  showProgress();
  showStatus();
}
