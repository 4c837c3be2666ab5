//! The services that a class comes from and its marks go back to, with one file for each.

mod blackboard;
mod brightspace;
mod canvas;
mod download;
mod folders;
mod gradebook;
mod gradescope;
mod item;
mod moodle;
mod pattern;
mod registry;
pub mod roster;
mod service;
mod student;

pub use download::Download;
pub use gradebook::{Filled, Gradebook, StudentMark};
pub use pattern::OwnPattern;
pub use registry::Layout;
pub use roster::Roster;
pub use service::{Hints, Listing};
pub use student::{Attempt, Person, Student};
