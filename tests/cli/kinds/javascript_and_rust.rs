//! `call` and `repl` in JavaScript and Rust, set-up lines, and a course's jars.

use std::process::Command;

use predicates::str::contains;

use super::repl::Objects;
use crate::support::{Project, has};

const SCRIPT: &str = "\
const LIMIT = 3;
function mask(bits) { return bits & 0xf0; }
async function later(words) { await null; return { count: words.length }; }
function sort(numbers) { numbers.sort((a, b) => a - b); }
class Stack {
  items = [];
  push(item) { this.items.push(item); }
  pop() { if (!this.items.length) throw new RangeError('empty'); return this.items.pop(); }
}
";

#[test]
fn javascript_answers_as_a_script_as_commonjs_and_as_a_module() {
    if !has("node") {
        return;
    }
    let texts = [
        "LIMIT",
        "mask(0b1010_0101)",
        "later(['a', 'b'])",
        "sort([10, 9])",
        ">>> const s = new Stack();\n>>> s.push(3)\n>>> s.pop()\n3\n>>> s.pop()\nraised RangeError",
        ">>> later([]).then((it) => it.count)\n0",
    ];
    let exercise = Objects::new("work.js", SCRIPT, "", &texts).recorded();
    let snapshot = |name| exercise.project.read(&format!("snapshots/ex/{name}.snap"));
    assert!(snapshot("c1").contains("|160|") && snapshot("c2").contains("|{'count': 2}|"));
    assert!(snapshot("c3").contains("|argument 1 is now [9, 10]|"));
    let names = "{ LIMIT, mask, later, sort, Stack }";
    for ending in
        [format!("module.exports = {names};"), "console.log(mask(1));\nprocess.exit(1);".into()]
    {
        assert_eq!(exercise.check(&format!("{SCRIPT}{ending}")), ["pass"; 6], "{ending}");
    }
    let module =
        Objects::new("work.mjs", &format!("{SCRIPT}export {names};"), "", &texts).recorded();
    assert_eq!(
        module.check(&format!("import 'fs';\n{SCRIPT}export default {names};")),
        ["pass"; 6]
    );
    let faulty = SCRIPT.replace("function mask", "function Mask").replace("(a, b) => a - b", "");
    let found =
        exercise.check(&faulty.replace("await null", "await Promise.reject(new TypeError('no'))"));
    insta::assert_snapshot!(found.join("\n"));
}

const CRATE: &str = "\
const LIMIT: u8 = 3;
fn mask(bits: u8) -> u8 { bits & 0xf0 }
fn first(words: &[&str]) -> Option<String> { words.first().map(|it| it.to_string()) }
fn sort(numbers: &mut Vec<i64>) { numbers.sort() }
fn half(number: i32) -> i32 { assert!(number % 2 == 0); number / 2 }
#[derive(Default)]
struct Stack(Vec<i32>);
impl Stack {
    fn push(&mut self, item: i32) { self.0.push(item) }
    fn pop(&mut self) -> i32 { self.0.pop().unwrap() }
}
";

#[test]
fn rust_needs_no_main_and_no_pub_and_a_panic_is_raised() {
    let texts = [
        "LIMIT",
        "mask(0o245)",
        "first(['a', 'b'])",
        "sort([10, 9])",
        "half(3)\n@raises = 'panic'",
        ">>> let mut s = Stack::default();\n>>> s.push(3)\n>>> s.pop()\n3\n>>> s.pop()\nraised panic",
    ];
    let exercise = Objects::new("work.rs", CRATE, "", &texts).recorded();
    assert!(exercise.project.read("snapshots/ex/c1.snap").contains("|160|"));
    let other_types = CRATE.replace("&[&str]", "Vec<String>").replace("&mut Vec<i64>", "&mut [u8]");
    assert_eq!(exercise.check(&format!("{other_types}fn main() {{ loop {{}} }}")), ["pass"; 6]);
    let faulty = CRATE.replace("fn mask", "fn masked").replace("assert!(number % 2 == 0);", "");
    insta::assert_snapshot!(
        exercise.check(&faulty.replace("numbers.sort()", "numbers[7] = 0")).join("\n")
    );
}

#[test]
fn set_up_lines_run_before_each_repl_case() {
    if !has("python3") {
        return;
    }
    let setup = "repl_setup = '''\n>>> def of(*items):\n...     return Bag(list(items))\n>>> of(1).size()\n1\n'''";
    let right = "class Bag:\n def __init__(self, items): self.items = items\n def size(self): return len(self.items)\n";
    let texts = [">>> of(1, 2).size()\n2", ">>> of().size()"];
    let exercise = Objects::new("bag.py", right, setup, &texts).recorded();
    let wrong = right.replace("len(self.items)", "1");
    assert_eq!(exercise.check(right), ["pass"; 2]);
    let expected = ["of(1, 2).size() gave 1; expected 2.", "of().size() gave 1; expected 0."];
    assert_eq!(exercise.check(&wrong), expected.map(|it| format!("wrong-output: {it}")));

    let project = &exercise.project;
    project.write("cases/ex.toml", project.read("cases/ex.toml").replace("list(items)", "items"));
    project.fairmark("check ex work").assert().code(2).stderr(contains("record"));
    let idle = Objects::new("bag.py", right, setup, &["Bag"]).project;
    idle.fairmark("record").assert().code(2).stderr(contains("`repl_setup`"));
}

#[test]
fn a_courses_jar_is_on_the_class_path_of_every_build_and_run() {
    if !has("javac") || !has("jar") {
        return;
    }
    let project = Project::new();
    project.write(
        "edu/Lib.java",
        "package edu; public class Lib { public static int one() { return 1; } }",
    );
    for words in ["javac edu/Lib.java", "jar cf course.jar edu/Lib.class"] {
        let mut words = words.split(' ');
        let mut tool = Command::new(words.next().unwrap());
        assert!(tool.args(words).current_dir(project.path("")).status().unwrap().success());
    }
    let source = "public class Main { static int one() { return edu.Lib.one(); }\n\
        public static void main(String[] all) { System.out.println(one()); } }";
    project.write("Main.java", source).write("work/Main.java", source);
    let top = "file = 'Main.java'\nreference = 'Main.java'\nlimits.time = '10s'\n";
    let run = "[[case]]\nname = 'runs'\ntranscript = \"1\\n\"\n";
    let own = "libraries = ['course.jar']\nbuild = 'javac Main.java'\nrun = 'java Main'";
    project.write("cases/own.toml", format!("{top}{own}\n{run}"));
    let repl = "[[case]]\nname = 'line'\nrepl = \">>> Main.one()\\n1\"";
    project.write("cases/ex.toml", format!("{top}support = ['course.jar']\n{run}{repl}"));
    project.fairmark("export student own ex --out public").assert().success();
    for id in ["own", "ex"] {
        project.fairmark(&format!("--suite public check {id} work")).assert().success();
    }
    project.write("cases/ex.toml", format!("{top}libraries = ['Main.java']\n{run}"));
    project.fairmark("check ex work").assert().code(2).stderr(contains("is for the .jar files"));
}
