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

pub use human::View;

use crate::model::Results;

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

pub fn render(format: Format, results: &Results, view: View) -> String {
    match format {
        Format::Human => human::render(results, view),
        Format::Json => json::render(results),
        Format::Junit => junit::render(results),
        Format::Tap => tap::render(results),
        Format::Markdown => markdown::render(results),
        Format::Github => github::render(results),
        Format::Gradescope => gradescope::render(results),
        Format::Markus => markus::render(results),
        Format::Classroom50 => classroom50::render(results),
    }
}
