//! A generated course: one C exercise, and students whose marks are known in advance.

use std::fs;
use std::path::Path;

/// Case `n` gives the program `n`, and then some numbers to add up. Each is worth one point.
pub const CASES: usize = 20;

/// What a student's program does before it prints, and on how many cases that is fatal.
type Habit = (&'static str, usize);

/// Three in four are right. The others give wrong answers, as some of any class do.
const WELL_BEHAVED: [Habit; 8] = [
    ("", 0),
    ("", 0),
    ("", 0),
    ("if (n % 5 == 0) sum++;", 4),
    ("", 0),
    ("", 0),
    ("", 0),
    (r#"printf("Sum: ");"#, CASES),
];

/// Each is bounded, so that it could do no harm even if it were not contained.
const MISBEHAVING: [Habit; 10] = [
    ("if (n == 3) { alarm(20); for (;;); }", 1),
    ("if (n == 4) sleep(20);", 1),
    (r#"if (n % 10 == 0) for (int i = 0; i < 5000000; i++) puts("again");"#, 2),
    ("if (n % 4 == 0) *(volatile int *)0 = 1;", 5),
    ("if (n == 7) for (int i = 0; i < 400; i++) memset(malloc(1 << 20), 1, 1 << 20);", 1),
    ("if (n == 9) for (int i = 0; i < 8; i++) if (fork() == 0) { sleep(20); _exit(0); }", 0),
    (
        r#"if (n == 2) { static char block[1 << 20]; FILE *file = fopen("big", "w");
        for (int i = 0; i < 64; i++) if (!fwrite(block, sizeof block, 1, file)) abort(); }"#,
        1,
    ),
    (r#"if (!fopen("SUITE/snapshots/sum/case-1.snap", "r")) return 1;"#, CASES),
    (r#"if (n % 2 == 0) printf("\xff\x1b[2J<script>");"#, 10),
    ("this is not C", CASES),
];

pub struct Student {
    pub id: String,
    pub source: String,
    pub mark: usize,
    pub is_well_behaved: bool,
}

/// No two sources are the same, so no build is ever shared.
pub fn students(size: usize, suite: &Path) -> Vec<Student> {
    let student = |number: usize| {
        let is_well_behaved = number % 10 != 9;
        let (habit, lost) =
            if is_well_behaved { WELL_BEHAVED[number % 8] } else { MISBEHAVING[number / 10 % 10] };
        let source = source(number, &habit.replace("SUITE", &suite.display().to_string()));
        Student { id: format!("example{number:04}"), source, mark: CASES - lost, is_well_behaved }
    };
    (0..size).map(student).collect()
}

fn source(number: usize, habit: &str) -> String {
    format!(
        r#"#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(void) {{
    long n, value, sum = {number};
    scanf("%ld", &n);
    while (scanf("%ld", &value) == 1) sum += value;
    {habit}
    printf("%ld\n", sum - {number});
    return 0;
}}
"#
    )
}

pub fn input(case: usize) -> String {
    let numbers = (0..case).map(|index| format!(" {}", index * 37 % 101));
    format!("{case}{}\n", numbers.collect::<String>())
}

pub fn write_suite(folder: &Path) {
    let case = |n| format!("[[case]]\nname = 'case-{n}'\nstdin = {:?}\n", input(n));
    let cases: String = (1..=CASES).map(case).collect();
    let head = "file = 'sum.c'\nreference = 'sum.c'\nlimits = { time = '0.5s', wall = '1s' }\n";
    write(&folder.join("cases/sum.toml"), &format!("{head}{cases}"));
    write(&folder.join("sum.c"), &source(0, ""));
}

pub fn write_class(folder: &Path, students: &[&Student]) {
    for student in students {
        write(&folder.join(&student.id).join("sum.c"), &student.source);
    }
}

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}
