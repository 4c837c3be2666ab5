//! One student's marks for the term, once their late days are spent.

use super::folder::Graded;
use super::people::Enrolled;
use crate::base::fault::Result;
use crate::class::lms::Person;
use crate::class::policy::{Cost, FlagKind, LateDays, Lateness, Mark, Timing};

pub struct Standing {
    pub person: Person,
    /// One for each assignment. There is none where the student was not in the download.
    pub entries: Vec<Option<Entry>>,
    /// `None` where unknown lateness leaves it open.
    pub days_used: Option<u32>,
    pub has_namesake: bool,
}

pub struct Entry {
    /// As this assignment's download knows the student.
    pub person: Person,
    pub mark: Mark,
    /// The late days that went on it, if that is known.
    pub days: Option<u32>,
}

impl Standing {
    pub(super) fn of(student: Enrolled, assignments: &[Graded], late_days: u32) -> Result<Self> {
        let Enrolled { person, ids, has_namesake, .. } = student;
        let mut days = LateDays::exactly(late_days);
        if has_namesake {
            days.least = 0;
        }
        let mut entries = Vec::new();
        for (index, graded) in assignments.iter().enumerate() {
            entries.push(ids.get(&index).map(|id| Entry::of(graded, id, &mut days)).transpose()?);
        }
        let days_used = days.left().map(|left| late_days - left);
        Ok(Self { person, entries, days_used, has_namesake })
    }
}

impl Entry {
    fn of(graded: &Graded, id: &str, days: &mut LateDays) -> Result<Self> {
        let mut record = graded.results.record(id)?;
        let spending = days.spend(&record.circumstances.timing, graded.terms);
        let timing = &mut record.circumstances.timing;
        if spending.cost == Cost::Unknown && timing.cost != Cost::Unknown {
            timing.doubts = vec![why_unknown(timing).to_owned()];
        }
        record.circumstances.recharge(spending.cost);
        graded.results.work_out(&mut record);
        let mut mark = record.mark;
        // What an earlier run gave stands through a fault of the grader, but not through this.
        if mark.has(FlagKind::LatenessUnknown) && !mark.is_overridden {
            mark.total = None;
        }
        Ok(Self { person: record.person, mark, days: spending.days })
    }
}

fn why_unknown(timing: &Timing) -> &'static str {
    match timing.lateness {
        Lateness::Late { .. } => "It is not known how many late days were left for this work.",
        Lateness::Unknown => "The time of submission is not known. Give it with --times.",
        Lateness::InTime => "An earlier release kept no dates. Run `fairmark grade` on it again.",
    }
}
