//! The HTML that `grade` writes. Every page is one file, which loads nothing.
//!
//! Templates escape all text. What they mark `safe` is our own style and script, or the output of
//! another template.

mod report;
mod student;

use askama::Template;

use crate::base::fault::{Context, Result};

pub use report::report;
pub use student::{evidence, feedback};

const STYLE: &str = include_str!("style.css");

fn render(page: &impl Template) -> Result<String> {
    page.render().context(|| "cannot make a page")
}
