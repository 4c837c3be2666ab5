//! Renders [`Results`] in each output format.

pub mod human;
pub mod json;

pub use human::View;

use crate::results::Results;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Human,
    Json,
}

pub fn render(format: Format, results: &Results, view: View) -> String {
    match format {
        Format::Human => human::render(results, view),
        Format::Json => json::render(results),
    }
}
