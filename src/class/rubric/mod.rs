//! `rubric.csv`: the marks that staff give by hand. It is theirs, so no regrade changes it.

mod attribution;
mod book;
mod columns;
mod row;

pub use book::{FILE_NAME, Markbook, Revision};
