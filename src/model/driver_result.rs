//! What a run gives beyond its streams and files, when the case is not a plain run.

use super::answer::Answer;
use super::replies::Replies;
use super::test_report::TestReport;

#[derive(Debug, PartialEq)]
pub enum DriverResult {
    Call(Box<Answer>),
    /// Why the answer to a call could not be read.
    BrokenAnswer(String),
    /// The run ended in the code outside the student's functions, before the call was made.
    StillLoading,
    Lines(Box<Replies>),
    Test(TestReport),
    /// The linter is not installed.
    NoLinter,
    /// The sentence on why the values of `given` could not be put into the script.
    NotGiven(String),
    /// One `name = value` for each time that a script was run.
    ScriptRuns(Vec<String>),
}
