//! The parser stands in for CPython's own, so the two are compared on CPython's library.

use std::collections::BTreeMap;
use std::process::Command;

use serde::Deserialize;

use crate::syntax::{Node, Role};

const MODULES: &str = "argparse ast asyncio.tasks calendar dataclasses difflib fractions heapq \
    json.decoder random statistics textwrap tokenize traceback zoneinfo._zoneinfo";

#[derive(Deserialize)]
struct Described {
    path: String,
    counts: BTreeMap<Role, usize>,
    functions: Vec<(usize, String)>,
    imports: Vec<String>,
}

#[test]
fn python_is_read_as_cpython_reads_it() {
    let mut python = Command::new("python3");
    let Ok(output) =
        python.args(["-c", include_str!("twin.py")]).args(MODULES.split_whitespace()).output()
    else {
        assert!(std::env::var_os("CI").is_none(), "python3 is not installed");
        return eprintln!("SKIPPED: python3 is not installed");
    };
    let files: Vec<Described> = serde_json::from_slice(&output.stdout).unwrap();
    assert!(files.len() > 10);
    let language = crate::language::of("a.py").unwrap();
    for Described { path, counts, functions, imports } in files {
        let tree = language.parse(&std::fs::read_to_string(&path).unwrap());
        assert_eq!(tree.first_error(), None, "{path}");
        // CPython leaves the text that is given to `eval` alone.
        let nodes = || tree.root().walk(|node| node.is(Role::Code));
        for (role, count) in counts {
            assert_eq!(nodes().filter(|node| node.is(role)).count(), count, "{role:?} in {path}");
        }
        let names =
            nodes().filter(|node| node.kind() == "function_definition").filter_map(Node::name);
        let names: Vec<_> = names.map(|name| (name.line(), name.text().to_owned())).collect();
        assert_eq!(names, functions, "{path}");
        let found =
            language.imports(&tree).into_iter().filter(|it| !it.node.text().contains("__future__"));
        let mut found: Vec<_> = found.map(|import| import.shown(".")).collect();
        found.sort();
        assert_eq!(found, imports, "{path}");
    }
}
