//! Lines at a prompt, in Python. What is particular to the compiled languages is in `compiled.rs`.

use predicates::prelude::*;
use predicates::str::contains;

use crate::support::{Project, cases, has};

/// An exercise `ex` whose cases are named `c0`, `c1` and so on.
pub struct Objects {
    pub project: Project,
    file: &'static str,
}

impl Objects {
    /// A case that starts with `>>>` is a `repl`, and any other a `call`. More keys may follow `@`.
    pub fn new(file: &'static str, reference: &str, keys: &str, texts: &[&str]) -> Self {
        let mut text = format!("file = '{file}'\nreference = 'ref/{file}'\n{keys}\n");
        for (index, case) in texts.iter().enumerate() {
            let (case, keys) = case.split_once("\n@").unwrap_or((case, ""));
            let key = if case.starts_with(">>>") { "repl" } else { "call" };
            text += &format!("[[case]]\nname = 'c{index}'\n{key} = '''\n{case}\n'''\n{keys}\n");
        }
        let project = Project::new();
        project.write("cases/ex.toml", text).write(&format!("ref/{file}"), reference);
        Self { project, file }
    }

    pub fn recorded(self) -> Self {
        self.project.fairmark("record --accept").assert().success();
        self
    }

    /// Each case as "verdict: message", or "pass".
    pub fn check(&self, source: &str) -> Vec<String> {
        self.project.write(&format!("work/{}", self.file), source);
        let line = |case: &serde_json::Value| match case["verdict"].as_str().unwrap() {
            "pass" => "pass".to_owned(),
            verdict => format!("{verdict}: {}", case["message"].as_str().unwrap()),
        };
        cases(&self.project.json("check ex work").1).iter().map(line).collect()
    }
}

const STACK: &str = "\
class Stack:
    def __init__(self):
        self.items = []
    def push(self, item):
        self.items.append(item)
    def pop(self):
        return self.items.pop()
    def show(self):
        print(*self.items, sep='\\n')
    def __repr__(self):
        return f'Stack({self.items})'
";
const PUSH_POP: &str =
    ">>> s = Stack()\n>>> s.push(3)\n>>> s.pop()\n3\n>>> s.pop()\nraised LookupError";
const SHOW: &str =
    ">>> s = Stack()\n>>> for n in (1, 2):\n...     s.push(n)\n>>> s.show()\n>>> s.pop()";

fn stack(texts: &[&str]) -> Objects {
    Objects::new("ex.py", STACK, "limits.time = '600ms'", texts)
}

#[test]
fn the_first_wrong_line_is_named_whether_the_case_is_inline_or_recorded() {
    if !has("python3") {
        return;
    }
    let stack = stack(&[PUSH_POP, SHOW]).recorded();
    let snapshot = stack.project.read("snapshots/ex/c1.snap");
    assert!(snapshot.contains("|printed: 2|\n|>>> s.pop()|\n|2|"), "{snapshot}");
    assert_eq!(stack.check(&format!("s = input()\nprint('testing')\n{STACK}")), ["pass"; 2]);
    let pop = "return self.items.pop()";
    for (old, new, inline, recorded) in [
        (pop, "return 4", "wrong-output: s.pop() gave 4; expected 3.", "gave 4; expected 2."),
        (pop, "return str(self.items.pop())", "gave '3'; expected 3.", "gave '2'; expected 2."),
        (
            pop,
            "print(self.items.pop())",
            "printed \"3\" and gave no value; expected 3.",
            "gave no value",
        ),
        (pop, "return self.items[-1]", "gave 3; it should have raised LookupError.", "pass"),
        (pop, "return 1 // 0", "crash: s.pop() raised ZeroDivisionError on line 7", "crash"),
        (pop, "while True: pass", "timeout: s.pop() was stopped after 0.6 s", "timeout: s.pop()"),
        (pop, "import os; os._exit(0)", "crash: s.pop() ended the program", "crash"),
        ("def pop", "def Pop", "ex.py has no method named pop; is Pop a misspelling", "named pop"),
        ("self, item", "self", "s.push(3) does not fit your code", "does not fit"),
        (
            "append(item)",
            "append(item); print('in')",
            "\"in\"; it should print nothing.",
            "nothing",
        ),
        ("sep='\\n'", "sep=' \\n'", "pass", "s.show() printed the wrong text. Line 1 has"),
    ] {
        let judged = stack.check(&STACK.replace(old, new));
        assert!(judged[0].contains(inline) && judged[1].contains(recorded), "{new}: {judged:?}");
    }
}

#[test]
fn a_failure_shows_the_lines_up_to_the_wrong_one_and_no_further() {
    if !has("python3") {
        return;
    }
    let project = stack(&[&format!("{PUSH_POP}\n>>> s.push('later')")]).project;
    project.write("ex.py", STACK.replace("items.pop()", "items[-1]"));
    let shown = contains(">>> s = Stack()").and(contains(">>> s.push(3)"));
    project.fairmark("check ex ex.py").assert().code(1).stdout(shown.and(contains("later").not()));
    project.fairmark("show ex").assert().success().stdout(contains(">>> s.pop()\n    3\n"));
}

#[test]
fn a_doctest_passes_as_it_is_and_values_compare_by_value() {
    if !has("python3") {
        return;
    }
    let texts = [
        ">>> s = Stack(); s.push(1); s\nStack([1])\n>>> s\nStack(items=[1])\n>>> s.push(2)\nNone\n\
            >>> print(s.pop())\n2\n>>> for _ in [0]: s.pop()\n1\n>>> s.pop()\n\
            Traceback (most recent call last):\n  ...\nIndexError: pop from empty list",
        ">>> {\"b\": {2, 1}, 'a': 0.1 + 0.2}\n{'a': 0.3, \"b\": {1, 2}}\n@compare.tolerance = 1e-9",
        ">>> open('out', 'w').write(input());\n@stdin = 'typed'\nwrites = ['out']",
        ">>> 0.1 + 0.2\n0.3",
        ">>> Stack().pop()\nraised IndexError: other words",
        ">>> Stack().peek()\nraised Exception",
        ">>> print('raised KeyError')\nraised KeyError",
    ];
    let judged = stack(&texts).recorded().check(STACK);
    assert_eq!(judged[..3], ["pass"; 3]);
    assert!(judged[3..].iter().all(|line| line != "pass"), "{judged:?}");
}

#[test]
fn what_cannot_be_compared_is_refused_at_record() {
    if !has("python3") {
        return;
    }
    for (lines, reason) in [
        (">>> Stack().pop", "no value to compare"),
        (">>> print(object())", "shows an address"),
        (">>> Stack().peek()", "does not fit the reference"),
        (">>> Stack(", "does not fit the reference"),
        (">>> 1\n>>> while True: pass", "at `while True: pass`"),
        (">>> 1\n@args = ['x']", "cannot go together"),
        (">>> 1\n@compare.contains = ['1']", "line by line"),
    ] {
        stack(&[lines]).project.fairmark("record").assert().code(2).stderr(contains(reason));
    }
}

#[test]
fn the_students_process_holds_no_expected_line_and_no_other_case() {
    if !has("python3") {
        return;
    }
    let secret = ">>> Stack().push('HIDDEN' 'CODE')\n>>> 1\n1\n@hidden = true";
    let stack = stack(&[secret, ">>> search()\n'EXPECTED'"]);
    let search = "import os\ndef search():\n    \
        names = [os.path.join(d, f) for d, _, fs in os.walk('.') for f in fs if f != 'ex.py']\n    \
        text = str(os.environ) + ''.join(open(name, errors='replace').read() for name in names)\n    \
        return [word for word in ('search()', 'EXPECTED', 'HIDDEN') if word in text]\n";
    let judged = stack.check(&format!("{STACK}{search}"));
    assert_eq!(judged[1], "wrong-output: search() gave ['search()']; expected 'EXPECTED'.");
}

#[test]
fn a_changed_expected_line_is_regraded_and_a_hidden_one_stays_hidden() {
    if !has("python3") {
        return;
    }
    let project = stack(&[PUSH_POP, ">>> Stack().push('SECRET')\n1\n@hidden = true"]).project;
    // With a reference, `grade` would give no mark on a line that the reference fails too.
    let without_reference = project.read("cases/ex.toml").replace("reference =", "# reference =");
    project.write("cases/ex.toml", without_reference).write("class/student1/ex.py", STACK);
    let grade = || {
        project.fairmark("grade ex class --out out").assert().success();
        project.read("out/grades.csv")
    };
    let before = grade();
    for entry in walkdir::WalkDir::new(project.path("out/feedback")).min_depth(1) {
        let text = std::fs::read_to_string(entry.unwrap().path()).unwrap_or_default();
        assert!(!text.contains("SECRET"), "{text}");
    }
    project.write("cases/ex.toml", project.read("cases/ex.toml").replace("\n1\n", "\nNone\n"));
    assert_ne!(grade(), before);
}

#[test]
fn written_files_are_compared_or_the_case_is_refused() {
    if !has("python3") {
        return;
    }
    let saves = "def save():\n    with open('a.txt', 'w') as file: file.write('right')";
    let texts = ["save()\n@writes = ['*.txt']", ">>> save()\n@writes = ['*.txt']"];
    let exercise = Objects::new("ex.py", saves, "", &texts).recorded();
    assert_eq!(exercise.check(saves), ["pass"; 2]);
    for wrong in [&saves.replace("right", "wrong"), "def save(): pass"] {
        let judged = exercise.check(wrong);
        assert!(judged.iter().all(|line| line.contains("a.txt")), "{judged:?}");
    }
    let inline = Objects::new("ex.py", saves, "", &[">>> save()\n>>> 1\n1\n@writes = ['a.txt']"]);
    inline.project.fairmark("record").assert().code(2).stderr(contains("leave out the expected"));
}

#[test]
fn verify_names_a_call_that_only_prints() {
    if !has("python3") {
        return;
    }
    let source = "def greet(): print('Hello')\ndef first(items): return next(iter(items), None)";
    let exercise = Objects::new("ex.py", source, "", &["greet()", "first([])", "first([1])"]);
    let warning = contains("No call of `greet` returns");
    exercise.recorded().project.fairmark("verify --strict").assert().code(1).stdout(warning);
}

#[test]
fn a_long_linked_list_is_compared_to_its_end() {
    if !has("python3") {
        return;
    }
    let source = "\
class Node:
    def __init__(self, value, next):
        self.value, self.next, self.previous = value, next, None
        if next: next.previous = self
def down_from(n):
    head = None
    for value in range(n): head = Node(value, head)
    return head";
    let texts = ["down_from(250)", ">>> {'list': down_from(70)}"];
    let exercise = Objects::new("ex.py", source, "", &texts).recorded();
    assert_eq!(exercise.check(source), ["pass"; 2]);
    let judged = exercise.check(&source.replace("Node(value,", "Node(value or 9,"));
    assert!(judged[0].contains(".next (249 times).value is 9; expected 0"), "{judged:?}");
    assert!(judged[1].contains(".next (69 times).value is 9"), "{judged:?}");
    let endless = Objects::new("ex.py", source, "", &["down_from(5000)"]);
    endless.project.fairmark("record").assert().code(2).stderr(contains("nests too deeply"));
}
