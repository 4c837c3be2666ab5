//! `rubric.csv`: a view of the journal of hand marks, which staff can edit in a spreadsheet.

mod ancestor;
mod book;
mod columns;
mod merge;
mod row;
mod saved;
#[cfg(test)]
mod tests;
mod view;

pub use book::{FILE_NAME, Markbook, attribute};
pub use row::checked;
