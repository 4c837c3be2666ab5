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
mod hints;
mod input_text;
mod inspection;
mod job;
mod judgement;
mod literal;
mod memory;
mod outcome;
pub mod protocol;
mod repl;
pub mod replies;
mod results;
mod rubric;
pub mod script;
pub mod statistics;
mod student_view;
mod test_events;
mod unit_test;
mod value;
mod value_json;

pub use also::{AlsoRule, AlsoTable, Alternative, compile};
pub use build::{BuildError, BuildFailure};
pub use call::Call;
pub use case::{Action, Case, Expect, Input, Runnable, Step};
pub use checked::{Amount, RelativePath, Text, VariableName, Words};
pub use compare::{Compare, Leniency, WholeRegex};
pub use exercise::{Exercise, HiddenFeedback, Sample};
pub use file::File;
pub use generator::{Generator, InputPart, Origin};
pub use inspection::{Inspection, Linter, SourceRules};
pub use job::{Collect, CompileServer, Isolation, Job, Limits, Program, Purpose, Stdin};
pub use judgement::{
    Blame, Difference, Evidence, Judgement, Location, MemoryNote, Passage, Row, Verdict,
};
pub use memory::MemoryCheck;
pub use outcome::{Channel, End, Event, Limit, Outcome, Written};
pub use repl::{Exchange, PRINTED, Repl, ReplText, address_in};
pub use replies::Misfit;
pub use results::{CaseResult, ExerciseResult, Results, Tally, total};
pub use rubric::{Criterion, RubricLevel};
pub use student_view::StudentView;
pub use test_events::{
    Definition, FailureKind, FoundTest, Milestone, TestEvent, TestFailure, TestProgram,
    TestProgress, TestReport,
};
pub use unit_test::{Cut, Framework, ListedTest, TestList, TestSet, UnitTest};
pub use value::{Instance, Value};
