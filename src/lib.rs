//! Fairmark's interface is its command line and its file formats. This library exports only what
//! the `fairmark` binary and the snapshot test need.

mod digest;
mod disk;
mod fault;
mod judge;
mod results;
mod run;
mod submission;
