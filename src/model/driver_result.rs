//! What a run gives beyond its streams and files, when the case is not a plain run.

use super::answer::Answer;
use super::hunt::Hunt;
use super::replies::Replies;
use super::source_rules::SourceReport;
use super::test_report::TestReport;

#[derive(Debug, PartialEq)]
pub enum DriverResult {
    Call(Box<Answer>),
    /// Why the answer to a call could not be read.
    BrokenAnswer(String),
    /// The run ended in the code outside the student's functions, before the call was made.
    StillLoading,
    Lines(Box<Replies>),
    Test(Box<TestReport>),
    Hunt(Hunt),
    Source(Box<SourceReport>),
    /// The linter is not installed.
    NoLinter,
    /// The sentence on why the values of `given` could not be put into the script.
    NotGiven(String),
    /// One `name = value` for each time that a script was run.
    ScriptRuns(Vec<String>),
}

impl DriverResult {
    /// Whether the driver stopped some slow work, which it would have waited for in a patient run.
    pub fn was_cut_short(&self) -> bool {
        match self {
            Self::Call(answer) => answer.context.was_cut_short,
            Self::Lines(replies) => replies.was_cut_short,
            _ => false,
        }
    }

    /// Whether the run ended in the code outside the student's functions.
    pub fn is_still_loading(&self) -> bool {
        match self {
            Self::Lines(replies) => replies.opening.is_none(),
            other => *other == Self::StillLoading,
        }
    }
}
