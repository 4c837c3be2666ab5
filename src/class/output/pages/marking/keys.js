// The keys and the buttons, and the start of the page.

function stepLine(distance) {
  const lines = all("#code .line");
  const at = lines.indexOf(currentLine()) + distance;
  byId("code").focus({ preventScroll: true });
  pointAt(lines[Math.max(0, Math.min(at, lines.length - 1))]);
}

// Each action, with its key and the id of its button.
const ACTIONS = [
  ["n", "onward", goOnward],
  ["ArrowLeft", "previous", () => step(-1)],
  ["ArrowRight", "next", () => step(1)],
  ["/", "name", openFinder],
  ["c", "comment", () => editComment()],
  ["a", "adjust", editAdjustment],
  ["u", "undo", undo],
  ["h", "hide", () => go({ ...place(), anonymous: isAnonymous() ? "" : "1" })],
  ["?", "help", () => byId("keys").showModal()],
  ["o", null, () => editOverride()],
  ["j", null, () => stepCriterion(1)],
  ["k", null, () => stepCriterion(-1)],
  ["ArrowDown", null, () => stepLine(1)],
  ["ArrowUp", null, () => stepLine(-1)],
  ["Escape", null, () => pointAt(null)],
  ...[..."123456789"].map((digit) => [digit, null, () => chooseLevel(digit - 1)]),
];

// A level that is typed while the next student loads is meant for that student, and so it waits.
const typedAhead = [];

function replayKeys() {
  if (outage) typedAhead.length = 0;
  while (typedAhead.length > 0 && !isLoading()) typedAhead.shift()();
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const isScrolling = key.startsWith("Arrow") && target.closest("#failures pre");
  const isLineChosen = key === "Enter" && target === byId("code");
  const action = ACTIONS.find(([own]) => own === (isLineChosen ? "c" : key))?.[2];
  // A key that is held down must not mark one student after another.
  if (!action || !isShortcut(event) || isScrolling || (event.repeat && !key.startsWith("Arrow"))) return;
  event.preventDefault();
  if (!isLoading()) action();
  else if (student && /^[1-9n]$/.test(key)) typedAhead.push(action);
});
for (const [, id, action] of ACTIONS) byId(id)?.addEventListener("click", () => isLoading() || action());

byId("code").addEventListener("click", ({ target }) => {
  const line = target.closest(".line");
  if (line) pointAt(line);
  if (target.matches(".gutter")) editComment(line);
});

refresh();
