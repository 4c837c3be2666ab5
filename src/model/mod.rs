//! The plain types that the other layers pass to each other. Nothing here does any I/O.

mod also;
mod build;
mod call;
mod case;
mod checked;
mod compare;
mod exercise;
mod file;
mod generator;
pub mod grammar;
mod inspection;
mod job;
mod judgement;
mod literal;
mod outcome;
pub mod protocol;
mod results;
pub mod statistics;
mod student_view;
mod value;

pub use also::{AlsoRule, AlsoTable, Alternative, compile};
pub use build::{BuildError, BuildFailure, CallMismatch};
pub use call::Call;
pub use case::{Action, Case, Expect, Input, Runnable};
pub use checked::{Amount, RelativePath, Text, Words};
pub use compare::{Compare, Leniency, WholeRegex};
pub use exercise::{Exercise, HiddenFeedback, Sample};
pub use file::File;
pub use generator::{Generator, InputPart, Origin};
pub use inspection::{Inspection, Linter, SourceRules};
pub use job::{Collect, Isolation, Job, Limits, Program, Purpose, Stdin};
pub use judgement::{Difference, Evidence, Judgement, Location, Passage, Row, Verdict};
pub use outcome::{Channel, End, Event, Limit, Outcome, Written};
pub use results::{CaseResult, ExerciseResult, Results, Tally, total};
pub use student_view::StudentView;
pub use value::Value;
