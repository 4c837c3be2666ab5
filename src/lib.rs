//! Fairmark's interface is its command line and its file formats, so this library exports only
//! the entry point of the `fairmark` binary.

mod author;
mod class;
mod cli;
mod commands;
mod digest;
mod disk;
mod engine;
mod export;
mod fault;
mod fuzz;
mod generate;
mod judge;
mod parallel;
mod protocol;
mod report;
mod results;
mod run;
mod snapshot;
mod submission;
mod suite;
mod text;
mod verify;

pub use cli::main;

/// Settings for a property test that tries the same inputs on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
