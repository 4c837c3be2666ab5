//! The spare room behind a `call`'s array is out of bounds, unless the reference uses it.
#![cfg(target_os = "linux")]

use crate::support::{Project, cases, has, judgements, verdicts};

const CALLS: [&str; 5] = [
    "total([1, 2, 3], 3)",
    "total([], 0)",
    "join('ab', 'cd')",
    "join('ab', '')",
    "insert([1, 2], 2, 7)",
];

const RIGHT: &str = "\
int total(const int *a, int n) { int s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }
void join(char *to, const char *from) { while (*to) to++; while ((*to++ = *from++)); }
int insert(int *a, int n, int x) { a[n] = a[0]; a[0] = x; return n + 1; }
";

fn recorded(file: &str, settings: &str) -> Project {
    let case = |(nth, call): (usize, &&str)| {
        format!("[[case]]\nname = 'c{nth}'\ncall = \"{call}\"\nhidden = {}\n", nth == 4)
    };
    let cases: String = CALLS.iter().enumerate().map(case).collect();
    let project = Project::new();
    project.write(&format!("right/{file}"), RIGHT).write(
        "cases/ex.toml",
        format!("file = '{file}'\nreference = 'right/{file}'\n{settings}\n{cases}"),
    );
    project.fairmark("record --accept").assert().success();
    project
}

#[test]
fn only_the_room_that_the_reference_uses_may_be_used() {
    if !has("cc") {
        return;
    }
    let project = recorded("ex.c", "memory_check = 'faults'");
    let note = project.read("snapshots/ex/array-bounds.toml");
    assert!(note.ends_with("\njoin = [2]\ntotal = [1]\n"), "{note}");

    // It uses the room of `to` even where the reference did not, and reads past the other arrays.
    let wrong = RIGHT.replace("i < n", "i <= n").replace("*from++));", "*from++)); *to = *from;");
    project.write("ex.c", wrong).fairmark("export student ex --out copy").assert().success();
    assert_eq!(
        judgements(&project.json("check ex ex.c --suite copy --case c0").1),
        [
            "crash: The output is right, but line 1 of ex.c reads outside an array that it was given."
        ]
    );
    let judged = cases(&project.json("check ex ex.c").1);
    assert_eq!(verdicts(&judged), ["crash", "crash", "crash", "crash", "pass"]);

    project.write("ex.c", RIGHT.replace("*from++));", "*from++)); to[5] = 0;"));
    assert_eq!(judgements(&project.json("check ex ex.c --case c2 --case c3").1), ["pass"; 2]);
}

#[test]
fn by_default_it_is_a_note_in_cpp_too() {
    if !has("c++") {
        return;
    }
    let project = recorded("ex.cpp", "");
    let (status, result) = project.write("ex.cpp", RIGHT.replace("i < n", "i <= n")).json("check");
    let notes = result["exercises"][0]["notes"].to_string();
    assert_eq!(status, 0);
    assert!(notes.contains("line 1 reads outside an array that it was given"), "{notes}");
}
