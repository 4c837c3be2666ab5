use insta::assert_snapshot;

use super::{EVERY_CONSTRUCT, checked, each_recursive, exercise, findings};
use crate::support::has;

#[test]
fn helpers_are_followed_and_namesakes_are_not() {
    let source = "\
def plain(n): return 0 if n < 1 else 1 + plain(n // 10)
def even(n): return n == 0 or odd(n - 1)
def odd(n): return n != 0 and even(n - 1)
def hidden(n): return count(n) if n else hidden(1)
def count(n):
    while n: n -= 1
def inner(n):
    def go(k): return go(k - 1) if k else 0
    return go(n)
def passed(xs): return list(map(count, xs))
TABLE = [n for n in range(9)]
def looked_up(n): return TABLE[n]
def shadowed(count, n): return shadowed(count, count(n))
class Tree:
    def __init__(self): self.items = []
    def append(self, x): self.items.append(x)
    def height(self): return 1 + self.left.height()
def replaced(n): return replaced(n)
def replaced(n): return len(str(n))
";
    if has("python3") {
        let functions =
            "plain even hidden inner passed looked_up shadowed Tree.append height replaced absent";
        assert_snapshot!(each_recursive("ex.py", source, functions));
    }
}

#[test]
fn a_type_that_is_only_named_is_not_called() {
    let source = "\
Words = list[str]
def size(word: str, more: dict[str, list[int]] | None = None) -> str:
    '''str(word)'''
    total: int = len(word)  # str(1)
    if isinstance(word, (str, list)) or type(word) == str:
        return dict(str=1)
def apply(str, word): return str(word)
def convert(words): return map(str, words)
def sneak(n, str=str): pass
def hinted(n: str(1)): return \u{ff53}tr(n)
";
    let rules = [
        "forbidden_calls = ['str', 'list', 'int']",
        "function = 'size', allowed_operators = ['==']",
    ];
    if has("python3") {
        assert_snapshot!(checked("ex.py", source, &rules));
    }
}

#[test]
fn each_key_finds_its_own_offences() {
    let source = "\
import os.path, math
from random import *
LIMIT, seen, total = 3, [], 0
class Stack(list): pass
def valid(n): return n not in seen and valid
def f(n):
    global total
    seen.append(n)
    for k in range(LIMIT):
        if valid(k) == True: break
        elif k == k: total += -k
    return sorted({k for k in seen}, key=lambda k: os.path.join(choice(k)))
if __name__ == '__main__': eval('[x for x in (1,)]')
";
    let rules = [
        "forbidden = ['comprehension', 'lambda', 'inheritance']",
        "required_calls = ['valid', 'sorted', '.append', 'f', 'math.sqrt']",
        "allowed_operators = ['==', '+']",
        "function = 'f', max_operators = 5",
        "forbidden_imports = ['os.path', 'random.choice']",
        "function = 'f', allowed_imports = ['random']",
        "forbidden_patterns = [{ pattern = '$A == True', message = 'Test the value itself.' }, { pattern = '$A == $A' }, { pattern = 'sorted($$$, key=$_)' }]",
        "top_level = ['function', 'main-guard']",
    ];
    if has("python3") {
        assert_snapshot!(checked("ex.py", source, &[&EVERY_CONSTRUCT[..], &rules].concat()));
    }
}

#[test]
fn the_starters_own_code_is_no_offence_and_earns_nothing() {
    let starter = "import sys\ndef total(xs):\n    pass\ndef main():\n    for line in sys.stdin:\n        print(total(line))\n";
    let rules = [
        "forbidden = ['loop'], forbidden_calls = ['print'], allowed_imports = []",
        "required = ['loop']",
    ];
    let project = exercise("ex.py", "starter = 'start.py'", &rules);
    project.write("start.py", starter);
    if has("python3") {
        let sources = ["return sum(xs)", "for line in sys.stdin:\n        print(total(line))"];
        let shown =
            sources.map(|body| findings(&project, "ex.py", &starter.replace("pass", body), &rules));
        assert_snapshot!(shown.join("\n\n"));
    }
}

#[test]
fn a_name_means_what_it_means_to_python() {
    let source = "\
def count(n):
    while n: n -= 1
def swapped(n): return swapped(n)
swapped = count
def walk(n): return n and walk(n - 1)
alias = walk
def counted(n):
    counted.calls += 1
    return counted
class Tree:
    def height(self):
        tallest = max(self.children)
        return 1 + tallest.height()
def returned(n): # \rwhile n: n -= 1
";
    let source = source.replace("\rwhile n: n -= 1", "\r  while n: n -= 1\n  return returned(n)");
    if has("python3") {
        assert_snapshot!(
            each_recursive("ex.py", &source, "swapped alias counted height returned")
                .replace('\r', "<CR>")
        );
        let escaped = "# coding: unicode_escape\n# \\nwhile True: pass\n";
        assert_snapshot!("encoding", checked("ex.py", escaped, &["forbidden = ['loop']"]));
    }
}

#[test]
fn a_notebook_is_read_by_its_cells() {
    let cell = |source: &str| serde_json::json!({"cell_type": "code", "metadata": {}, "outputs": [], "source": source});
    let cells = [cell("x = 1"), cell("%%time\nwhile x:\n    x -= 1")];
    let notebook =
        serde_json::json!({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4});
    let project = exercise(
        "ex.py",
        "",
        &["forbidden = ['loop']", "allowed_imports = [], forbidden_calls = ['exec']"],
    );
    project.write("work/ex.ipynb", notebook.to_string());
    if has("python3") {
        assert_snapshot!(project.screen("check ex work"));
    }
}
