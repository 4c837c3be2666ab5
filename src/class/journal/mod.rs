//! The journal: every version of every mark given by hand. Nothing in it is changed or removed.
//!
//! Each version names those that it replaces, so the versions that nothing replaces are the marks
//! as they stand. Where two of them say different things of one mark, their markers did not see
//! each other's, and that is a conflict. The page, a saved sheet and a marker's copy all only add
//! versions, so they can be merged in any order, and any number of times.

mod entry;
mod file;
pub mod history;
mod marks;
mod shared;
mod versions;

pub use entry::{Author, Entry, Id, comment_id, criterion_id};
pub use marks::Reading;
pub use shared::wording;
pub use versions::Journal;
