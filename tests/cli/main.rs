//! Tests of the command line, as one binary so that it is linked once.

mod authoring;
mod builds;
mod built_in;
#[cfg(unix)]
mod class;
#[cfg(unix)]
mod conformance;
mod exports;
#[cfg(unix)]
mod feedback;
mod kinds;
mod machine;
mod project;
mod results;
mod sandbox;
mod support;
mod unit_tests;
