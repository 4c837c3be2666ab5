//! What `grade` writes: marks, feedback, the report and the summary.

mod colours;
mod copies;
pub mod dossier;
mod markers;
pub mod mistakes;
mod overview;
pub mod pages;
mod publish;
mod published;
pub mod summary;
mod tables;
pub(super) mod upload;

pub use publish::Publisher;
pub use published::{Published, StudentRow};
