//! Tests of the command line, as one binary so that it is linked once.

mod statistics;
mod support;
