// The report's views of one student and of one case. Each student's dossier is JSON that is parsed
// only when it is needed, which is why a report of thousands opens quickly.

const cases = JSON.parse(byId("case-list").textContent);
const linkTo = (state, text, properties) => make("a", { href: address(state), ...properties }, text);

let failurePool = null;

function dossier(index) {
  failurePool ??= JSON.parse(byId("failure-pool").textContent);
  const student = JSON.parse(byId(`dossier-${index}`).textContent);
  for (const exercise of student.exercises) {
    exercise.failures = exercise.failures.map((cause) => cause.map((digest) => failurePool[digest]));
  }
  return student;
}

function detailView(links, heading, ...content) {
  return [
    make("nav", { ariaLabel: "Other pages" }, linkTo({ at: "students" }, "All students", { id: "back" }), links),
    make("h2", { tabIndex: -1 }, heading),
    content,
  ];
}

function studentView({ student: id }) {
  const index = rows.findIndex((row) => row.dataset.student === id);
  if (index < 0) return detailView([], `No student here has the id ${id}`);
  const student = dossier(index);
  const shown = [...body.rows].filter((row) => !row.hidden);
  const at = shown.indexOf(rows[index]);
  const step = (row, id, text) => row && linkTo({ student: row.dataset.student }, text, { id });
  const steps = at >= 0 && [
    step(shown[at - 1], "previous", "← Previous"),
    step(shown[at + 1], "next", "Next →"),
    make("span.faint", {}, `${at + 1} of ${shown.length}`),
  ];
  const exercises = student.exercises.map((exercise) => exerciseView(id, exercise));
  const headline = make("p.total", {}, student.headline);
  return detailView(steps, student.label, make("div", { id: "evidence" }, headline, accountOf(student), exercises));
}

function exerciseView(student, exercise) {
  const code = make("div", {}, exercise.files.map((file) => listing(file)));
  for (const { location } of exercise.failures.flat()) {
    if (location) lineAt(code, location.file, location.line)?.classList.add("blamed");
  }
  const loose = [];
  for (const { file, line, text, with_place } of exercise.remarks.toReversed()) {
    const anchor = lineAt(code, file, line);
    const remark = make("div.remark", {}, make("p", {}, anchor ? text : with_place));
    if (anchor) anchor.after(remark);
    else loose.unshift(remark);
  }
  const criterion = ([title, outcome]) => make("tr", {}, make("td", {}, title), make("td.number", {}, outcome));
  const link = (label) => [
    linkTo({ student, case: label }, "Link to this failure"),
    linkTo({ case: label }, "Who else failed it"),
  ];
  const evidence = make(
    "div",
    {},
    exercise.criteria.length > 0 && make("table", {}, exercise.criteria.map(criterion)),
    loose,
    make("p.faint", {}, exercise.tally),
    exercise.notes.map((note) => make("p", {}, note)),
    failureList(exercise, { cases, code, link }),
  );
  return [
    make("h3", {}, make("span", {}, exercise.title), make("span.number", {}, exercise.score)),
    make("div.sides", {}, code, evidence),
  ];
}

function caseView(label) {
  const failed = lists.get(`case:${label}`);
  if (!failed) return detailView([], `There is no case ${label}`);
  const about = cases[label];
  const failureOf = (index) =>
    dossier(index).exercises.flatMap((exercise) => exercise.failures.flat()).find((failure) => failure.label === label);
  const byMessage = Map.groupBy(members(failed), (index) => failureOf(index).message);
  const name = (index, nth) => [
    nth > 0 && ", ",
    linkTo({ student: rows[index].dataset.student, case: label }, rows[index].cells[0].textContent),
  ];
  const group = ([message, indices]) =>
    make(
      "div.group",
      {},
      make("p", {}, make("b", {}, count(indices.length, "student")), ` ${message}`),
      make("p", {}, indices.map(name)),
    );
  return detailView(
    linkTo({ only: `case:${label}`, at: "students" }, "List those who failed"),
    [label, about.hidden && [" ", make("span.tag", {}, "hidden")]],
    make("p", {}, about.title),
    make("p.faint", {}, `Worth ${count(Number(about.points), "point")}. Failed by ${count(members(failed).length, "student")}.`),
    inputView(about.input),
    [...byMessage].sort(([, a], [, b]) => b.length - a.length).map(group),
  );
}
