//! Each kind of case.

mod array_bounds;
mod compiled;
mod dialogues;
mod functions;
mod growth;
mod inspections;
mod javascript_and_rust;
mod jupyter;
mod memory;
mod notebooks;
mod pixels;
mod plain_python;
mod plots;
mod repl;
mod scripts;
mod source_rules;
mod statistics;
mod steps;
mod values;
