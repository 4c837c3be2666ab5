//! Tests of the command line, as one binary so that it is linked once.

mod accidents;
mod authoring;
mod builds;
mod case_files;
mod check;
#[cfg(unix)]
mod class;
mod compiled;
mod containment;
mod course;
mod dialogues;
#[cfg(unix)]
mod docs;
mod export;
#[cfg(unix)]
mod feedback;
mod functions;
mod fuzz;
mod inspections;
mod layers;
mod limits;
mod machine;
mod memory;
mod notebooks;
mod recording;
mod repl;
mod reports;
mod scripts;
mod services;
mod several_files;
#[cfg(target_os = "linux")]
mod shortcuts;
mod starters;
mod statistics;
mod steps;
mod support;
mod unit_tests;
mod values;
mod verify;
mod warm_python;
mod wordlock;
