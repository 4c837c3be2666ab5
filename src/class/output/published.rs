//! What a run leaves in memory, for the tables, the report and the summary.

use std::collections::{BTreeMap, BTreeSet};

use super::dossier::PackedDossier;
use super::mistakes::Failures;
use crate::base::fault::Fault;
use crate::base::text::{count, list, some_of, visible};
use crate::class::lms::{Filled, Person};
use crate::class::policy::Mark;
use crate::class::store::{Class, MarkSummary, Move};
use crate::model::Verdict;

/// What is kept in memory of each student, once their record is on disk.
pub struct StudentRow {
    pub person: Person,
    pub mark: Mark,
    /// The student's own due date, if they have an extension.
    pub extension: String,
    pub reply_to: String,
    pub repairs: Vec<String>,
    /// One for each case of the class.
    pub verdicts: Vec<Verdict>,
    pub failures: Vec<Failures>,
    /// For each exercise, the digest of the files, if they hold work of the student's own.
    pub own_work: Vec<Option<String>>,
    pub team: String,
    pub dossier: PackedDossier,
    pub summary: MarkSummary,
}

pub struct Published {
    pub class: Class,
    pub rows: Vec<StudentRow>,
    /// `None` on a first run.
    pub moves: Option<Vec<Move>>,
    pub gradebook: Option<Filled>,
    /// How many pieces of work each marker was given.
    pub assignments: BTreeMap<String, usize>,
    /// On the merge of `rubric.csv`.
    pub notes: Vec<String>,
}

impl StudentRow {
    pub fn needs_a_look(&self) -> bool {
        !self.mark.is_overridden && !self.mark.flags.is_empty()
    }
}

impl Published {
    /// How many students are still to be graded.
    pub fn pending(&self) -> usize {
        self.rows.iter().filter(|row| row.mark.is_pending()).count()
    }

    /// Each reason for which this run has not given everyone their mark.
    pub fn faults(&self) -> Vec<Fault> {
        let Class { unclaimed, layout, .. } = &self.class;
        let lost = (!unclaimed.is_empty()).then(|| {
            let (names, layout) =
                (some_of(unclaimed.iter().map(visible), 200), layout.about().title);
            Fault::new(format!("work may be lost: in {layout}, {names} would be nobody's")).help(
                "name each as the others are named, or move it out of the download; if the \
                 layout is wrong, pass --layout or --pattern",
            )
        });
        let pending = (self.pending() > 0).then(|| {
            Fault::new(format!("{} could not be graded", count(self.pending(), "student")))
                .help("grades.csv flags each one; all other marks are good")
        });
        let doubts = self.gradebook.iter().flat_map(|filled| filled.doubts.iter().cloned());
        lost.into_iter().chain(doubts).chain(pending).collect()
    }

    /// Each toolchain and its share of the class, if there are several, as there can be in a merge.
    fn mixed_toolchains(&self) -> Vec<String> {
        let mut users = BTreeMap::<_, usize>::new();
        for row in self.rows.iter().filter(|row| row.mark.total.is_some()) {
            *users.entry(&row.summary.versions).or_default() += 1;
        }
        users.retain(|versions, _| !versions.is_empty());
        let line = |(versions, students): (&&BTreeSet<String>, &usize)| {
            format!("{}: {}", list(versions.iter().cloned()), count(*students, "student"))
        };
        users.iter().filter(|_| users.len() > 1).map(line).collect()
    }

    /// Everyone and everything that could not be paired off or looks amiss, under a heading for each kind.
    pub fn lists(&self) -> Vec<(&str, Vec<String>)> {
        let Class { strays, strangers, layout, reference_failures, .. } = &self.class;
        let unsent =
            self.rows.iter().filter(|row| row.mark.total.is_some() && row.reply_to.is_empty());
        let unsent = unsent.filter(|_| layout.about().takes_feedback).map(|row| row.person.label());
        let above = self.rows.iter().filter(|row| row.mark.total > Some(row.mark.max));
        let extended = self.rows.iter().filter(|row| !row.extension.is_empty());
        let until = |row: &StudentRow| format!("{}, until {}", row.person.label(), row.extension);
        let mut lists = vec![
            (
                "The reference fails on this machine, so these cases give no marks",
                reference_failures.clone(),
            ),
            ("Marked with different toolchains", self.mixed_toolchains()),
            ("Above the full mark", above.map(|row| row.person.label()).collect()),
            ("Given an extension", extended.map(until).collect()),
            ("In the download, but no student's work", strays.clone()),
            ("Given a time, but not in the download", strangers.clone()),
            ("Not in feedback.zip, since the LMS could not match a file to them", unsent.collect()),
        ];
        if let Some(filled) = &self.gradebook {
            lists.extend(filled.lists().map(|(heading, names)| (heading, names.clone())));
        }
        lists.retain(|(_, names)| !names.is_empty());
        lists
    }
}
