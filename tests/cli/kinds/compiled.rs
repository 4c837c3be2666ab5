//! `repl` and `call` in Java, C++ and C, where a submission's cases share a build.

use predicates::str::contains;

use super::repl::Objects;
use crate::support::has;

fn assert_contains(judged: &[String], expected: &[&str]) {
    assert_eq!(judged.len(), expected.len(), "{judged:#?}");
    for (line, words) in judged.iter().zip(expected) {
        assert!(line.contains(words), "no {words:?} in {judged:#?}");
    }
}

const JAVA: &str = r#"import java.util.*;
public class Stack {
    static final int LIMIT = 3;
    private final List<Integer> items = new ArrayList<>();
    void push(int item) { items.add(item); }
    int pop() { if (items.isEmpty()) throw new IllegalStateException("empty"); return items.remove(items.size() - 1); }
    boolean isEmpty() { return items.isEmpty(); }
    public String toString() { return "<" + items.size() + ">"; }
    static void sort(int[] numbers) { Arrays.sort(numbers); }
    static Map<String, Integer> lengths(List<String> words) {
        Map<String, Integer> all = new HashMap<>();
        for (String word : words) all.put(word, word.length());
        return all;
    }
    static double total(Map<Character, Double> prices) { double sum = 0; for (double p : prices.values()) sum += p; return sum; }
    static int parse(String text) { return Integer.parseInt(text); }
}"#;

#[test]
fn java_answers_lines_and_calls_and_a_faulty_method_costs_only_its_cases() {
    if !has("javac") {
        return;
    }
    let texts = [
        ">>> Stack s = new Stack();\n>>> s.push(3)\n>>> s\n<1>\n>>> s.pop()\n3\n>>> s.pop()\n\
            raised RuntimeException\n>>> System.out.println(\"é\");\né",
        ">>> Stack s = new Stack();\n>>> s.isEmpty()\n>>> Stack.lengths(Arrays.asList(\"a\", \"bc\"))",
        ">>> new Stack().push(1);\n@hidden = true",
        "LIMIT",
        "sort([3, 1, 2])",
        "lengths(['é', 'a b'])",
        "total({'a': 1, 'b': 0.5})",
        "parse('x')\n@raises = 'NumberFormatException'",
    ];
    let exercise = Objects::new("Stack.java", JAVA, "limits.time = '10s'", &texts).recorded();
    let snapshot = |name| exercise.project.read(&format!("snapshots/ex/{name}.snap"));
    assert!(snapshot("c1").contains("|true|") && snapshot("c1").contains(r#"|{"a": 1, "bc": 2}|"#));
    assert!(snapshot("c4").contains("|argument 1 is now [1, 2, 3]|"));
    let other_types = JAVA
        .replace("int[] numbers) { Arrays.sort", "ArrayList<Long> numbers) { Collections.sort")
        .replace(
            "List<String> words",
            "String[] words) { return lengths(Arrays.asList(words)); }\n\
            static Map<String, Integer> lengths(Collection<String> words",
        );
    assert_eq!(exercise.check(&format!("package lab;\n{other_types}")), ["pass"; 8]);
    let wrong = JAVA
        .replace("boolean isEmpty", "boolean isempty")
        .replace("items.size() - 1", "items.size()")
        .replace("Arrays.sort(numbers);", "")
        .replace(
            "Integer> lengths(List<String> words) {",
            "Integer> lengths(String[] words, int n) {",
        )
        .replace("double total", "double totals");
    let expected = [
        "crash: s.pop() raised IndexOutOfBoundsException on line 6",
        "no method named isEmpty; is isempty a misspelling of it? The expected signature is `boolean isEmpty()`.",
        "pass",
        "pass",
        "left argument 1 as it was",
        "do not fit. The expected signature is `Map<String, Integer> lengths(String[])`.",
        "named total; is totals a misspelling",
        "pass",
    ];
    assert_contains(&exercise.check(&wrong), &expected);
    // `java.util.Stack` must not stand in.
    assert!(exercise.check("class Other {}").iter().all(|line| line.starts_with("wrong-output")));
}

const CPP: &str = r#"#include <algorithm>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>
using namespace std;
const vector<string> NAMES = {"a", "b"};
template <class T> struct Stack {
    vector<T> items;
    void push(T item) { items.push_back(item); }
    T pop() { T top = items.at(items.size() - 1); items.pop_back(); return top; }
    bool empty() const { return items.empty(); }
};
inline void tidy(vector<int> &numbers) { sort(numbers.begin(), numbers.end()); }
inline map<string, int> lengths(const vector<string> &words) {
    map<string, int> all;
    for (auto &word : words) all[word] = word.size();
    return all;
}
inline double max(double a, double b, double c = 0) { return a > b ? a : b + c; }
"#;

#[test]
fn a_cpp_header_answers_lines_and_calls_and_a_faulty_member_costs_only_its_cases() {
    if !has("c++") {
        return;
    }
    let texts = [
        ">>> Stack<string> s;\n>>> s.push(\"a\")\n>>> s.pop()\n\"a\"\n>>> s.pop()\nraised std::logic_error\n\
            >>> std::cout << 1.5;\n1.5",
        ">>> Stack<int> s;\n>>> s.push(1);\n>>> s.empty()\n>>> s.items",
        ">>> Stack<int> s;\n>>> s.push(1);",
        "NAMES",
        "tidy([3, 1, 2])",
        "lengths(['é', 'a b'])",
        "max(1, 2.5)",
    ];
    let exercise = Objects::new("stack.h", CPP, "flags = ['-std=c++11']", &texts).recorded();
    assert!(
        exercise.project.read("snapshots/ex/c4.snap").contains("|argument 1 is now [1, 2, 3]|")
    );
    let leftover = CPP.replace("<int> &", "<long> &") + "int main() { for (;;); }\n";
    assert_eq!(exercise.check(&leftover), ["pass"; 7]);
    let wrong = CPP
        .replace("items.pop_back();", "items.pop();")
        .replace("bool empty() const { return items.empty(); }", "bool empty() const;")
        .replace("sort(numbers.begin(), numbers.end());", "numbers[max(0, 1 << 30)] = 0;")
        .replace("const vector<string> &words", "const map<int, int> &m, vector<string> words")
        .replace("double max(", "double most(");
    let expected = [
        "s.pop() does not fit your code: stack.h:11: ",
        "empty is declared, but stack.h never defines it. The expected signature is `bool empty()`.",
        "pass",
        "pass",
        "crash: tidy([3, 1, 2]) crashed",
        "The expected signature is `std::map<std::string, int> lengths(std::vector<std::string>)`.",
        "stack.h has no function named max.",
    ];
    assert_contains(&exercise.check(&wrong), &expected);
}

#[test]
fn a_crash_in_a_destructor_fails_the_case() {
    if !has("c++") {
        return;
    }
    let source = "struct Box { int *p = nullptr; ~Box() {} };\n";
    let exercise = Objects::new("ex.cpp", source, "", &[">>> Box box;\n>>> box.p\nnullptr"]);
    let judged = exercise.check(&source.replace("{}", "{ *p = 1; }"));
    assert_contains(
        &judged,
        &["crash: After the last line, as its objects were destroyed, your code crashed"],
    );
}

const C: &str = r#"#include <stdlib.h>
#include "ex.h"
Tally *tally_new(void) { return calloc(1, sizeof(Tally)); }
void tally_add(Tally *t, int n) { t->sum += n; }
int tally_sum(Tally *t) { return t->sum; }
"#;

fn tally(texts: &[&str]) -> Objects {
    let exercise = Objects::new("ex.c", C, "extra_files = ['*.h', '*.c']", texts);
    for folder in ["ref", "work"] {
        exercise.project.write(&format!("{folder}/ex.h"), "typedef struct { int sum; } Tally;\n");
        let other = "int twice(int n) { return 2 * n; }\nint main(void) { return 1; }\n";
        exercise.project.write(&format!("{folder}/other.c"), other);
    }
    exercise
}

#[test]
fn a_c_library_of_several_files_answers_lines() {
    if !has("cc") {
        return;
    }
    let start = ">>> Tally *t = tally_new();\n>>> tally_add(t, 2);\n";
    let texts = [
        &format!(
            "{start}>>> tally_sum(t)\n2\n>>> t != NULL\ntrue\n>>> printf(\"%d\", 7);\n7\n>>> free(t);"
        ),
        &format!("{start}>>> tally_sum(t) + 0.5\n>>> free(t);"),
        ">>> int a[] = {twice(1), 3};\n>>> a\n[2, 3]",
        "twice(4)",
    ];
    let exercise = tally(&texts).recorded();
    assert_eq!(exercise.check(C), ["pass"; 4]);
    let absent = "is tally_Add a misspelling of it? The expected signature is `void tally_add(Tally *, int)`.";
    assert_contains(&exercise.check(&C.replace("_add", "_Add")), &[absent, absent, "pass", "pass"]);
    let crash = "crash: tally_add(t, 2) crashed";
    assert_contains(
        &exercise.check(&C.replace("calloc(1, sizeof(Tally))", "0")),
        &[crash, crash, "pass", "pass"],
    );
}

#[test]
fn what_cannot_be_compared_or_run_is_refused_at_record() {
    if !has("cc") || !has("javac") {
        return;
    }
    let java = |lines| Objects::new("Stack.java", JAVA, "limits.time = '10s'", &[lines]);
    for (exercise, reason) in [
        (tally(&[">>> tally_new()"]), "gives a `pointer`"),
        (tally(&[">>> twice(1"]), "do not pair up"),
        (java(">>> new Object()"), "no value to compare"),
        (java(">>> int top = new Stack().pop();\n>>> top"), "a declaration that throws"),
    ] {
        exercise.project.fairmark("record").assert().code(2).stderr(contains(reason));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_public_case_cannot_read_the_lines_of_a_hidden_one() {
    if !has("cc") {
        return;
    }
    let texts = [
        ">>> holds(\"terces\")\n0",
        ">>> holds(\"terces\") + 0 * holds(\"secret\")\n1\n@hidden = true",
    ];
    // It looks for a word, given backwards, in its own executable and in the files beside it.
    let source = r#"#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int holds(const char *word) {
    char command[99] = "grep -rqs ";
    for (int i = strlen(word); i--;) strncat(command, word + i, 1);
    return system(strcat(command, " .")) == 0;
}"#;
    let exercise = Objects::new("ex.c", source, "", &texts);
    assert_eq!(exercise.check(source), ["pass"; 2]);
}

#[cfg(unix)]
#[test]
fn the_number_of_builds_does_not_grow_with_the_cases() {
    if !has("cc") {
        return;
    }
    let lines = (0..8).map(|n| format!(">>> f{n}(1)\n{n}"));
    let texts: Vec<_> = lines.chain((0..8).map(|n| format!("f{n}(2)"))).collect();
    let source: String = (0..8).map(|n| format!("int f{n}(int a) {{ return {n}; }}\n")).collect();
    let exercise = Objects::new(
        "ex.c",
        &source,
        "memory_check = 'off'",
        &texts.iter().map(|t| &**t).collect::<Vec<_>>(),
    );
    let project = exercise.recorded().project;
    project.write("ex.c", source.replace("f3", "g3"));
    let mut check = project.fairmark("check ex ex.c");
    check
        .env("FAIRMARK_CACHE", project.path("cache"))
        .assert()
        .code(1)
        .stdout(contains("14 of 16"));
    // A cache entry is an archive, which starts with the name of what was built.
    let entries = std::fs::read_dir(project.path("cache/builds-1")).unwrap();
    let entries = entries.filter_map(|entry| std::fs::read(entry.unwrap().path()).ok());
    assert_eq!(entries.filter(|bytes| bytes.starts_with(b"fairmark-cases")).count(), 1);
}

#[test]
fn memory_is_checked_in_the_shared_build_and_a_students_strlen_is_not_the_drivers() {
    if !has("cc") || !cfg!(target_os = "linux") {
        return;
    }
    let source = "#include <stdlib.h>\nchar *make(void) { return calloc(1, 1); }\n\
        void drop(char *text) { free(text); }\nsize_t strlen(const char *s) { return 0; }\n";
    let texts = [">>> char *text = make();\n>>> drop(text)\n>>> 1\n1", "make()"];
    let exercise = Objects::new("ex.c", source, "memory_check = 'leaks'", &texts).recorded();
    assert_eq!(exercise.check(source), ["pass"; 2]);
    assert_contains(&exercise.check(&source.replace("free(text);", "")), &["never freed", "pass"]);
}

#[test]
fn the_library_never_answers_for_a_function_that_was_set() {
    if !has("cc") || !has("c++") {
        return;
    }
    let own = "int max(int a, int b) { return a > b ? a : b; }";
    let texts = [
        ">>> int a = 1;\n>>> max(a, 2)\n2",
        ">>> std::min(1, 2)\n1\n>>> string(\"ab\").find('b')\n1",
        ">>> #include <stdlib.h>\n>>> abs(-2)\n2",
    ];
    let exercise = Objects::new("ex.cpp", own, "", &texts);
    assert_eq!(exercise.check(own), ["pass"; 3]);
    let borrowed = "#include <algorithm>\nusing namespace std;\nint f() { return max(3, 4); }";
    assert_contains(&exercise.check(borrowed), &["no function named max", "pass", "pass"]);

    let own = "int atoi(const char *text) { return *text - '0'; }";
    let exercise = Objects::new("ex.c", own, "", &[">>> atoi(\"7\")\n7", "atoi('7')"]).recorded();
    assert_eq!(exercise.check(own), ["pass"; 2]);
    let borrowed = "#include <stdlib.h>\nint f(char *text) { return atoi(text); }";
    assert_contains(&exercise.check(borrowed), &["no function named atoi"; 2]);
}

#[test]
fn the_linker_says_whose_function_was_called() {
    if !has("cc") {
        return;
    }
    let own = "int ffs(int n) { return n & 1; }\nint abs(int n) { return n < 0 ? -n : n; }";
    let texts = [">>> ffs(1)\n1", "ffs(1)", ">>> abs(-2)\n2", "abs(-2)"];
    for flags in ["", "flags = ['-O2', '-s', '-static']"] {
        let exercise = Objects::new("ex.c", own, flags, &texts).recorded();
        for right in [
            own.replace("int ffs", "static inline int ffs"),
            format!(
                "#define MAKE(name) int name(int n)\n{}",
                own.replace("int ffs(int n)", "MAKE(ffs)")
            ),
        ] {
            assert_eq!(exercise.check(&right), ["pass"; 4], "{right}");
        }
        for borrowed in [
            "int ffs(int);\nint abs(int);".to_owned(),
            format!("#include <stdlib.h>\n#include <strings.h>\n#ifdef NEVER\n{own}\n#endif"),
        ] {
            assert_contains(&exercise.check(&borrowed), &["has no function named"; 4]);
        }
        let wrong = exercise.check(&own.replace("-n :", "7 :"));
        assert_contains(&wrong, &["pass", "pass", "wrong-output", "wrong-output"]);
    }
}

#[test]
fn a_library_without_its_header_is_told_what_is_there() {
    let keys = "file = ['ex.c', 'ex.h']\n[[case]]\nname = 'a'\nrepl = \">>> f()\\n1\"";
    let project = crate::support::Project::new();
    project.write("cases/ex.toml", keys).write("work/ex.c", "int f(void) { return 1; }");
    project.fairmark("check ex work").assert().code(1).stdout(contains("Only ex.c is there"));
}
