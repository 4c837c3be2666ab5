//! What a run leaves in memory, for the tables, the report and the summary.

use crate::class::lms::{Filled, Person};
use crate::class::policy::Mark;
use crate::class::store::{Class, Move, Standing};
use crate::model::{CaseResult, Verdict};

/// What is kept in memory of each student, once their record is on disk.
pub struct StudentRow {
    pub person: Person,
    pub mark: Mark,
    pub repairs: Vec<String>,
    /// One for each case of the class.
    pub verdicts: Vec<Verdict>,
    pub wrong_outputs: Vec<WrongOutput>,
    /// HTML, with nothing hidden.
    pub evidence: String,
    pub standing: Standing,
}

pub struct WrongOutput {
    pub case: usize,
    pub digest: String,
    pub cause: String,
    pub message: String,
}

pub struct Published {
    pub class: Class,
    pub rows: Vec<StudentRow>,
    /// `None` on a first run.
    pub moves: Option<Vec<Move>>,
    pub gradebook: Option<Filled>,
}

impl StudentRow {
    pub fn needs_a_look(&self) -> bool {
        !self.mark.is_overridden && !self.mark.flags.is_empty()
    }
}

impl WrongOutput {
    pub fn of((case, result): (usize, &CaseResult)) -> Option<Self> {
        let judgement = &result.judgement;
        let digest = &judgement.evidence.output_digest;
        (judgement.verdict.is_failure() && !digest.is_empty()).then(|| Self {
            case,
            digest: digest.clone(),
            cause: judgement.cause().into(),
            message: judgement.message.clone(),
        })
    }
}

impl Published {
    /// How many students are still to be graded.
    pub fn pending(&self) -> usize {
        self.rows.iter().filter(|row| row.mark.is_pending()).count()
    }

    /// Everyone and everything that could not be paired off, under a heading for each kind.
    pub fn lists(&self) -> Vec<(&str, &[String])> {
        let mut lists = vec![
            ("In the download, but no student's work", &self.class.strays[..]),
            ("Given a time, but not in the download", &self.class.strangers),
        ];
        if let Some(filled) = &self.gradebook {
            lists.extend([
                ("In the download, but not in the gradebook", &filled.unlisted[..]),
                ("In the gradebook, but not in the download", &filled.absent),
                ("Matched to the gradebook by name alone", &filled.matched_by_name),
                ("Excused in the gradebook, and left so", &filled.excused),
            ]);
        }
        lists.retain(|(_, names)| !names.is_empty());
        lists
    }
}
