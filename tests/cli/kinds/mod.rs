//! Each kind of case.

mod compiled;
mod dialogues;
mod functions;
mod inspections;
mod jupyter;
mod memory;
mod notebooks;
mod repl;
mod scripts;
mod source_rules;
mod statistics;
mod steps;
mod values;
