//! The files that a Python file's `import` lines may lead to.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::patterns::pattern;
use crate::language::uses::groups;

pub fn of(text: &str) -> Vec<String> {
    static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+(\.*)([\w.]*)[ \t]+)?import[ \t]+(\([^)]*|[^\n#;]*)",
        )
    });
    // A quoted word may be a folder, as in `sys.path.append("lib")` or `join("data", name)`.
    static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r#"["']([\w-]+)["']"#));
    let mut modules: Vec<_> = groups(&WORD, text).map(|word| format!("{word}/")).collect();
    for line in IMPORT.captures_iter(text) {
        let part = |nth| line.get(nth).map_or("", |found| found.as_str());
        let above = "../".repeat(part(1).len().saturating_sub(1));
        let names = part(3).trim_start_matches('(').split(',');
        for name in names.filter_map(|name| name.split_whitespace().next()) {
            // Importing `a.b.c` runs `a` and `a.b` too.
            let mut path = above.clone();
            for step in
                part(2).split('.').chain(name.split('.')).filter(|step| !step.is_empty()).take(20)
            {
                path += step;
                modules.push(format!("{path}.py"));
                path += "/";
                modules.push(format!("{path}__init__.py"));
            }
        }
    }
    modules
}
