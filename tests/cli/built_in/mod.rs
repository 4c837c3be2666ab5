//! The exercises and the example course that come with Fairmark.

mod course;
mod starters;
mod wordlock;
