//! The HTML for students and staff. Every page is one file, which loads nothing.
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
/// What the report and the marking page both run.
const SHARED_SCRIPT: &str =
    concat!(include_str!("dom.js"), include_str!("code.js"), include_str!("failures.js"));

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
