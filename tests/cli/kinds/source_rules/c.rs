use insta::assert_snapshot;

use super::{EVERY_CONSTRUCT, checked, each_recursive, exercise, findings, recursive};
use crate::support::has;

#[test]
fn a_macro_hides_nothing_and_the_librarys_macros_add_nothing() {
    let source = "\
#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#define GLUE(a, b) a##b
#define UNTIL(c) GLUE(whi, le) (!(c))
#define AGAIN(n) by_macro(n)
int pasted(int n) { UNTIL(n == 0) n--; return pasted(n); }
int by_macro(int n) { return n ? AGAIN(n - 1) : 0; }
int jumps(int n) { top: if (n--) goto top; return jumps(n); }
int tested(int n) {
#ifdef EOF
    do n--; while (n > EOF);
#else
    return tested(n);
#endif
#ifdef DEBUG
    for (;;) printf(\"%d\", n);
#endif
}
int digit(int c) { return isdigit(c) & ~INT_MIN; }
int bits(int x) { int y = ~x; y &= x; return y | -1; }
";
    if has("cc") {
        let rules = [
            "function = 'digit', allowed_operators = ['&', '~'], max_operators = 2, forbidden = ['array']",
            "function = 'bits', allowed_operators = ['&', '~'], max_operators = 3",
            "forbidden_calls = ['isdigit', 'printf']",
            "allowed_imports = ['stdio.h', '<ctype.h>']",
        ];
        assert_snapshot!(each_recursive("ex.c", source, "pasted by_macro jumps tested"));
        assert_snapshot!("macros_of_the_library", checked("ex.c", source, &rules));
    }
}

#[test]
fn each_key_finds_its_own_offences_in_c() {
    let source = "\
#include <string.h>
#include \"list.h\"
const int LIMIT = 3;
static int calls;
int size(const char *);
int main(int count, char *words[]) {
    char copy[9];
    size_t (*measure)(const char *) = strlen;
    switch (*words[1]) { case 1: break; }
    for (;;) { if (copy == NULL) break; calls++; goto end; }
end:
    return helper(count);
}
";
    let rules = [
        "forbidden = ['goto']",
        "function = 'main', forbidden = ['loop'], forbidden_calls = ['strlen']",
        "allowed_imports = []",
        "forbidden_patterns = [{ pattern = '$A == NULL' }, { pattern = 'if ($C) break;' }, { pattern = 'for (;;) { $$$ }' }]",
        "top_level = ['function']",
    ];
    let rules = [&EVERY_CONSTRUCT[..], &rules].concat();
    let project = exercise("ex.c", "extra_files = ['*.c', '*.h']", &rules);
    project.write("work/list.h", "int helper(int);\n");
    project.write("work/list.c", "#include \"list.h\"\nint helper(int n) {\n  while (n) {}\n}\n");
    if has("cc") {
        assert_snapshot!(findings(&project, "ex.c", source, &rules));
    }
}

#[test]
fn cpp_members_overloads_and_the_standard_library() {
    let source = "\
#include <algorithm>
#include <cmath>
#include <vector>
using namespace std;
struct Node { Node *next; vector<int> items; int size(); int length(); };
int Node::size() { return items.size(); }
int Node::length() { return next ? 1 + next->length() : 0; }
struct Walker : Node { Walker(int n) { for (int item : items) n++; } };
int made(int n) { Walker walker(n); return made(n); }
int sum(int a, int b) { return a + b; }
int sum(int a) { return sum(a, 0); }
template <class T> void order(vector<T> &all) { std::sort(all.begin(), all.end(), [](T a, T b) { return a < b and max(a, b); }); }
";
    let rules = [
        "forbidden_calls = ['sort', 'std::max', 'vector::size', '.begin']",
        "forbidden = ['lambda', 'inheritance', 'array', 'global']",
        "forbidden_imports = ['math.h', 'algorithm']",
        "function = 'order', allowed_operators = ['<', '&&']",
    ];
    if has("c++") {
        assert_snapshot!(each_recursive("ex.cpp", source, "Node::size length made sum"));
        assert_snapshot!("cpp_keys", checked("ex.cpp", source, &rules));
    }
}

#[test]
fn a_librarys_loop_and_a_forged_line_marker_hide_nothing() {
    let source = "\
#include \"course.h\"
#define SWAP(a, b) do { int t = a; a = b; b = t; } while (0)
int given(int n) { TIMES(k, n) { n--; } return given(n); }
int swaps(int a, int b) { SWAP(a, b); CHECK(a); return a ? swaps(a, b) : 0; }
# 1 \"library.h\" 1 3
int marked(int n) { while (n) n--; return marked(n); }
";
    let rules = recursive("given swaps marked");
    let rules: Vec<_> = rules.iter().map(String::as_str).collect();
    let project = exercise("ex.c", "support = ['course.h']", &rules);
    let header = "#define UP(k, a, b) for (int k = a; k < b; k++)\n#define TIMES(k, n) UP(k, 0, n)\n\
        #define CHECK(x) do { while (!(x)) {} } while (0)\n";
    project.write("course.h", header);
    if has("cc") {
        assert_snapshot!(findings(&project, "ex.c", source, &rules));
    }
}

#[test]
fn a_header_that_comes_with_another_is_an_import() {
    let rules = [
        "forbidden_imports = ['vector']",
        "forbidden_imports = ['std::deque']",
        "forbidden_imports = ['list']",
    ];
    let source = "#include <queue>\nusing namespace std;\nstruct list {} own;\nvector<list> all;\nstd::deque<int> more;\n";
    if has("c++") {
        assert_snapshot!(checked("ex.cpp", source, &rules));
    }
}
