//! Renders [`Results`] in each output format.

mod classroom50;
pub mod github;
mod gradescope;
pub mod human;
pub mod json;
mod junit;
mod markdown;
mod markus;
mod sheet;
mod tap;
#[cfg(test)]
mod tests;

pub use human::ReportOptions;

use crate::model::{Results, StudentView};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Human,
    Json,
    Junit,
    Tap,
    Markdown,
    Github,
    Gradescope,
    Markus,
    Classroom50,
}

/// The first two formats are for whoever ran the command. That person has the suite, and is shown
/// its hidden cases. The other formats go to services that students read.
pub fn render(format: Format, results: &Results, options: ReportOptions) -> String {
    let (feedback, marks) = (|| StudentView::new(results), || StudentView::with_totals(results));
    match format {
        Format::Human => human::render(results, options),
        Format::Json => json::render(results),
        Format::Junit => junit::render(&feedback()),
        Format::Tap => tap::render(&feedback()),
        Format::Markdown => markdown::render(&feedback()),
        Format::Github => github::render(&feedback()),
        Format::Gradescope => gradescope::render(&marks(), results.tally().score),
        Format::Markus => markus::render(&marks()),
        Format::Classroom50 => classroom50::render(&marks()),
    }
}
