//! Turns what a run did into a verdict and its explanation. Everything here is pure.

pub mod statistics;
mod verdict;

pub use verdict::{Difference, Evidence, Judgement, Location, Passage, Verdict};
