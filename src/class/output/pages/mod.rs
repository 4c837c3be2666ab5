//! The HTML for students and staff. The feedback and the report are each one file, which loads nothing.
//!
//! Templates escape all text. What they mark `safe` is our own style and script, the output of
//! another template, or JSON from `dossier::embedded`.

mod report;
mod student;

use askama::Template;

use crate::base::fault::{Context, Result};

pub use report::report;
pub use student::feedback;

const STYLE: &str = include_str!("style.css");
/// Each module that the marking page imports, by its path from this folder.
macro_rules! scripts {
    ($($path:literal),* $(,)?) => { [$(($path, include_str!($path))),*] };
}
const SCRIPTS: &[(&str, &str)] = &scripts![
    "dom.js",
    "code.js",
    "failures.js",
    "marking/alike.js",
    "marking/comments.js",
    "marking/editor.js",
    "marking/finder.js",
    "marking/holders.js",
    "marking/keys.js",
    "marking/main.js",
    "marking/navigation.js",
    "marking/panes.js",
    "marking/rubric.js",
    "marking/saving.js",
    "marking/server.js",
    "marking/state.js",
    "marking/status.js",
    "marking/work.js",
];

pub fn script(path: &str) -> Option<&'static str> {
    SCRIPTS.iter().find(|(known, _)| *known == path).map(|(_, text)| *text)
}

/// Modules as one script, for a page that is one file. Each must come after those that it imports,
/// and have each `import` on one line.
fn joined(paths: &[&str]) -> String {
    let lines = paths.iter().flat_map(|path| script(path).expect("it is listed").lines());
    let lines = lines.filter(|line| !line.starts_with("import "));
    lines.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect()
}

#[derive(Template)]
#[template(path = "marking.html")]
struct MarkingPage<'a> {
    nonce: &'a str,
}

/// The page of `fairmark mark`. It holds no marks, and asks the server for them.
pub fn marking(nonce: &str) -> Result<String> {
    render(&MarkingPage { nonce })
}

fn render(page: &impl Template) -> Result<String> {
    page.render().context(|| "cannot make a page")
}
